//! Makes the ids of `Edit::slug_id`, for `perform.rs`: `Getting started!` gives `getting-started`.

use ahash::{AHashMap, AHashSet};

use super::text::holds_code;
use crate::syntax::Tag;
use crate::tree::{Dialect, Node, Walk};

/// A slug is cut off at this many characters.
const MAX_SLUG_CHARS: usize = 100;

/// The ids that a page has, or has been given.
pub(super) struct Slugs {
    taken: AHashSet<String>,
    /// The last number put after each slug, so that many alike take linear time.
    last_suffix: AHashMap<String, usize>,
}

impl Slugs {
    pub(super) fn of(root: &Node) -> Slugs {
        // A fragment of a URL finds the `name` of an `a` too.
        let targets = Walk::uncapped(root).flat_map(|node| {
            [node.attribute("id"), node.attribute("name").filter(|_| node.tag() == Tag::A)]
        });
        Slugs { taken: targets.flatten().map(Into::into).collect(), last_suffix: AHashMap::new() }
    }

    /// An id from the text of `element` that nothing else in the page has.
    pub(super) fn unique_for(&mut self, element: &Node, dialect: Dialect) -> String {
        let slug = slug_of(element, dialect);
        let mut id = slug.clone();
        let suffix = self.last_suffix.entry(slug.clone()).or_default();
        while !self.taken.insert(id.clone()) {
            *suffix += 1;
            id = format!("{slug}-{suffix}");
        }
        id
    }
}

fn slug_of(element: &Node, dialect: Dialect) -> String {
    let (mut slug, mut chars, mut needs_hyphen) = (String::new(), 0, false);
    let mut walk = Walk::uncapped(element);
    while let Some(node) = walk.next().filter(|_| chars < MAX_SLUG_CHARS) {
        if holds_code(node, dialect) {
            walk.skip_children();
        }
        needs_hyphen |= node.tag() == Tag::Br;
        for c in node.as_text().unwrap_or_default().chars() {
            if c.is_alphanumeric() && chars < MAX_SLUG_CHARS {
                slug.extend((std::mem::take(&mut needs_hyphen) && chars > 0).then_some('-'));
                slug.extend(c.to_lowercase().filter(|c| c.is_alphanumeric()));
                chars += 1;
            } else {
                // An apostrophe, a soft hyphen or a combining mark is inside a word.
                needs_hyphen |= c.is_whitespace()
                    || (c.is_ascii_punctuation() && c != '\'')
                    || matches!(c, '‐'..='―');
            }
        }
    }
    if slug.is_empty() { "section".into() } else { slug }
}

/// Whether template code prints all the words of `element`, so that no slug can be made of them.
pub(super) fn is_named_by_code(element: &Node) -> bool {
    let has_words =
        |node: &Node| node.as_text().is_some_and(|it| it.contains(char::is_alphanumeric));
    Walk::uncapped(element).any(|node| node.as_code().is_some())
        && !Walk::uncapped(element).any(has_words)
}
