//! Frames, video and audio, which become links where they cannot be embedded.

use super::style;
use crate::syntax::{Tag, TagSet, is_blank};
use crate::tree::Node;

pub(crate) const EMBEDS: TagSet = TagSet::named(&["audio", "embed", "iframe", "object", "video"]);

/// What one of the [`EMBEDS`] shows.
pub(crate) struct Embed<'a> {
    /// As written, and not yet judged safe.
    pub(crate) url: &'a str,
    pub(crate) title: Option<&'a str>,
}

impl<'a> Embed<'a> {
    /// `None` if `element` has no source, or is hidden or too small to see, as trackers are.
    pub(crate) fn of(element: &'a Node) -> Option<Embed<'a>> {
        let is_tiny = |name| matches!(element.attribute(name), Some("0" | "1" | "0px" | "1px"));
        if is_tiny("width") || is_tiny("height") || style::is_hidden(element) {
            return None;
        }
        let value = |node: &'a Node, names: &[&str]| {
            let values = names.iter().filter_map(|name| node.attribute(name));
            let mut values = values.map(|value| value.trim_matches(is_blank));
            values.find(|value| !value.is_empty() && !value.starts_with("about:"))
        };
        let sources = element.children().iter().filter(|child| child.tag() == Tag::Source);
        let url = std::iter::once(element)
            .chain(sources)
            .find_map(|node| value(node, &["data-src", "data-lazy-src", "src", "data"]))?;
        Some(Embed { url, title: value(element, &["title", "aria-label"]) })
    }
}
