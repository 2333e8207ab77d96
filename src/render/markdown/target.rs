//! The URL and title of a link or an image: judged by the sanitizer's floor when the writer meets
//! the element, and escaped when the line is written.

use std::borrow::Cow;

use super::escape::push_enclosed;
use super::line::LineKind;
use crate::render::conventions::base::Base;
use crate::syntax::url::as_browser_reads;
use crate::syntax::{collapse_runs, is_blank};

/// A URL that passes the floor, and a title. Either may be empty.
#[derive(Default)]
pub(super) struct Target<'a> {
    url: Cow<'a, str>,
    title: &'a str,
}

impl<'a> Target<'a> {
    /// The target for a URL as the page writes it, if that may be kept.
    pub(super) fn new(
        value: &'a str,
        title: Option<&'a str>,
        base: Option<&Base>,
    ) -> Option<Target<'a>> {
        let title = title.unwrap_or_default().trim_matches(is_blank);
        let resolved = base.filter(|_| !value.trim_ascii().is_empty()).map(|base| base.join(value));
        let url = match resolved {
            Some(Some(resolved)) => as_browser_reads(resolved.as_str())?.into_owned().into(),
            _ => as_browser_reads(value).filter(|url| !url.is_empty())?,
        };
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
