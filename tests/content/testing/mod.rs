//! The `testing` feature: generators, shrinking, comparisons and laws.

mod accepting;
mod assertions;
mod comparison;
mod generators;
mod laws;
mod planted;
mod shrink;
mod survey;

use coppice_html::{Edit, Html, Node};

/// The transform that gives each match of `selector` to `edit`.
fn rewriting<E: Into<Edit>>(selector: &str, edit: impl Fn(&Node) -> E) -> impl Fn(&Html) -> Html {
    move |page| page.rewrite(selector, &edit).unwrap()
}

fn has(page: &Html, selector: &str) -> bool {
    page.select(selector).unwrap().next().is_some()
}

/// The message with which `test` panics.
fn panic_message(test: impl FnOnce()) -> String {
    let payload = std::panic::catch_unwind(std::panic::AssertUnwindSafe(test)).unwrap_err();
    *payload.downcast().unwrap()
}
