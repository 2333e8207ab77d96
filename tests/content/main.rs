//! Articles, Markdown, and the tools for testing transforms.

mod article;
mod markdown;
mod seen_text;
#[path = "../support/mod.rs"]
mod support;
mod testing;
