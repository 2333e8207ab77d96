//! Articles, Markdown, and the tools for testing transforms.

mod article;
mod markdown;
#[path = "../support/mod.rs"]
mod support;
mod testing;
