//! Checks a rewritten transform against the one that it replaces.
//!
//! Run it with `cargo run --example compare --features testing`. Any arguments are HTML files to
//! try first, and to learn classes and words from.

use coppice_html::edit::EditError;
use coppice_html::testing::{Comparison, laws};
use coppice_html::{Edit, Html};

/// Renames the class `btn` to `button`.
fn old(page: &Html) -> Result<Html, EditError> {
    page.rewrite(".btn", |_| Edit::rename_class("btn", "button"))
}

/// Meant to do the same.
fn new(page: &Html) -> Html {
    page.map(|node| match node.attribute("class") {
        Some(list) if list.contains("btn") => {
            node.with_attribute("class", list.replace("btn", "button"))
        }
        _ => node.clone(),
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut corpus = Vec::new();
    for path in std::env::args().skip(1) {
        let bytes = std::fs::read(&path).map_err(|error| format!("cannot read {path}: {error}"))?;
        corpus.push(Html::parse(String::from_utf8_lossy(&bytes)));
    }

    laws::idempotent(old).corpus(corpus.clone()).assert();
    laws::changes_only(".btn", old)?.corpus(corpus.clone()).assert();

    match Comparison::new(old, new).corpus(corpus).seed(1).run() {
        Some(found) => print!("{found}"),
        None => println!("no difference found"),
    }
    Ok(())
}
