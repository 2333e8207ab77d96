//! Markdown: how each construct is spelled, and that all of it reads back as it was.

mod conventions;
mod read_back;
mod spelling;

use coppice_html::Html;

/// `source` as each parser reads it.
fn trees(source: &str) -> [Html; 2] {
    [Html::parse(source), Html::parse_standard(source).unwrap()]
}
