//! The rules of tree construction: one method for each insertion mode, in the Standard's order.
//!
//! A mode's method is entered through [`TreeBuilder::apply`](super::TreeBuilder::apply), also when
//! another mode borrows its rules, so that an error names the mode whose rule objected.

mod after;
mod body;
mod body_end;
mod foreign;
mod head;
mod table;
mod template;

pub(super) use body::HEADINGS;
