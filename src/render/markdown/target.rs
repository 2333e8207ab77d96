//! Where a link or an image points.

use std::borrow::Cow;

use super::escape::push_enclosed;
use super::line::LineKind;
use crate::syntax::url::{passes_floor, unmask, with_spaces_encoded};
use crate::syntax::{collapse_runs, is_blank};
use crate::tree::Node;

/// A URL that passes the floor, and a title. Either may be empty.
#[derive(Default)]
pub(super) struct Target<'a> {
    url: Cow<'a, str>,
    title: &'a str,
}

impl<'a> Target<'a> {
    /// The target that the attribute called `name` gives, if it may be kept.
    pub(super) fn of(element: &'a Node, name: &str) -> Option<Target<'a>> {
        let judge = |value| unmask(value).filter(|url| !url.is_empty() && passes_floor(url));
        let value = element.attribute(name)?;
        let mut url = judge(value)?;
        // The floor removes spaces, which would leave the name of some other file.
        if url.len() != value.len()
            && let Cow::Owned(encoded) = with_spaces_encoded(value)
        {
            url = Cow::Owned(unmask(&encoded).filter(|url| passes_floor(url))?.into_owned());
        }
        let title = element.attribute("title").unwrap_or_default().trim_matches(is_blank);
        Some(Target { url, title })
    }

    /// Appends all that follows the text of the link or the image.
    pub(super) fn write(&self, out: &mut String, kind: LineKind) {
        out.push_str("](");
        push_enclosed(out, &self.url, kind, *b"()");
        if !self.title.is_empty() {
            out.push_str(" \"");
            push_enclosed(out, &collapse_runs(self.title), kind, *b"\"\"");
            // GitHub-style readers take `\\"` for an escaped quote if another quote follows.
            if self.title.ends_with('\\') {
                out.replace_range(out.len() - 2.., "&#92;");
            }
            out.push('"');
        }
        out.push(')');
    }
}
