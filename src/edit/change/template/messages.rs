//! Finding the messages that an edit changed, for `leftovers.rs`.
//!
//! A catalogue of translations has each message as its key, markup and all. So after a class is added
//! to the link in `{% blocktrans %}<a>Help</a>{% endblocktrans %}`, every language shows the English
//! until the catalogue is brought up to date. No edit can do that, but it can say where it is needed.

use ahash::AHashSet;

use crate::Html;
use crate::syntax::Syntax;
use crate::syntax::template::BlockTag;
use crate::tree::{Node, Walk};

/// Whether `source` is worth a search.
pub(super) fn may_have_any(source: &str, syntax: Syntax) -> bool {
    syntax.language().message_blocks.iter().any(|name| source.contains(&format!("end{name}")))
        || syntax == Syntax::Angular && source.contains("i18n")
}

/// The offset and the key of each message of `new` that takes the place of one in `old`. Both pages
/// are as they were parsed.
pub(super) fn changed(old: &Html, new: &Html, syntax: Syntax) -> Vec<(usize, String)> {
    let (before, mut after) = (messages(old, syntax), messages(new, syntax));
    let keys = |all: &[(usize, String)]| AHashSet::from_iter(all.iter().map(|it| it.1.clone()));
    let known = keys(&before);
    let lost_any = !known.is_subset(&keys(&after));
    after.retain(|(_, key)| lost_any && !known.contains(key));
    after
}

fn messages(page: &Html, syntax: Syntax) -> Vec<(usize, String)> {
    let source = page.parsed_source().unwrap_or_default();
    let (mut found, mut opener) = (Vec::new(), None);
    let is_message = |name| syntax.language().message_blocks.contains(&name);
    for node in page.walk() {
        let Some(bytes) = page.span(node).map(|span| span.bytes()) else { continue };
        // `i18n="@@id"` gives the key itself.
        let has_own_key = node.attribute("i18n").is_some_and(|it| it.contains("@@"));
        if syntax == Syntax::Angular && node.has_attribute("i18n") && !has_own_key {
            found.push((bytes.start, angular_key(node)));
        }
        for tag in node.as_code().map(|code| syntax.block_tags(code)).unwrap_or_default() {
            match tag {
                // Django's `{% trans "a" %}` has no closing tag, so the next opener replaces it.
                BlockTag::Open(name) | BlockTag::MaybeOpen(name) if is_message(name) => {
                    opener = Some(bytes.clone());
                }
                BlockTag::Close(name) if is_message(name) => {
                    found.extend(
                        opener.take().map(|it| (it.start, source[it.end..bytes.start].into())),
                    );
                }
                _ => {}
            }
        }
    }
    found
}

/// Angular's key has the words of a message and the names of its elements, but not their attributes.
fn angular_key(element: &Node) -> String {
    let parts = Walk::uncapped(element).skip(1).filter_map(|node| {
        node.name().map(|name| format!("<{name}>")).or(node.as_text().map(String::from))
    });
    Vec::from_iter(parts.collect::<String>().split_ascii_whitespace()).join(" ")
}
