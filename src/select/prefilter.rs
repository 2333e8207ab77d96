//! Ruling elements out before they have a node, by what the parser has seen of them.
//!
//! Each test here may say yes in doubt. The selector then judges the node itself.

use super::Selector;
use super::pattern::{Feature, Pattern};
use crate::syntax::{Tag, scan};
use crate::tree::Node;

impl Selector {
    /// Whether an element's match depends on nothing around it.
    pub(crate) fn is_local(&self) -> bool {
        self.pattern().relations.is_empty()
    }

    /// Whether `node` matches, if its surroundings do.
    pub(crate) fn admits(&self, node: &Node) -> bool {
        self.pattern().admits(node)
    }

    /// False if to set the attribute `name` has no bearing on whether it [admits](Selector::admits) a node,
    /// which `has_it` already or not.
    #[inline]
    pub(crate) fn may_ask_about(&self, name: &str, has_it: bool) -> bool {
        self.pattern().may_ask_about(name, has_it)
    }

    /// Whether this selector looks at an element's content too.
    pub(crate) fn looks_inside(&self) -> bool {
        self.pattern().looks_inside()
    }

    /// The [summary bits](Tag::summary_bit) of the tags that could match.
    pub(crate) fn name_summary(&self) -> u64 {
        self.pattern().names
    }

    /// False only if no element of plain HTML with this `tag` and these attributes matches.
    #[inline]
    pub(crate) fn may_match<'a>(
        &self,
        tag: Tag,
        attribute: &impl Fn(&str) -> Option<&'a str>,
    ) -> bool {
        self.pattern().may_match(tag, Some(attribute))
    }

    /// False only if no element with this `tag` matches, whatever its attributes.
    pub(crate) fn may_match_tag(&self, tag: Tag) -> bool {
        self.pattern().may_match(tag, None::<&fn(&str) -> Option<&'static str>>)
    }

    /// False only if no element that `markup` parses to, as the content of a `body`, matches.
    pub(crate) fn may_match_in(&self, markup: &str) -> bool {
        let (bytes, mut at) = (markup.as_bytes(), 0);
        loop {
            at = scan::find(bytes, at, [b'<']) + 1;
            let Some(rest) = markup.get(at..) else { return false };
            // An end tag can make an element too, as `</p>` does.
            let rest = rest.strip_prefix('/').unwrap_or(rest);
            if !rest.starts_with(|first: char| first.is_ascii_alphabetic()) {
                continue;
            }
            let name = &rest[..scan::find(rest.as_bytes(), 0, *b" \t\n\x0C\r/>")];
            let made: &[Tag] = match Tag::of(name) {
                Tag::Table => &[Tag::Table, Tag::Tbody, Tag::Tr, Tag::Colgroup],
                Tag::Image => &[Tag::Image, Tag::Img],
                Tag::Template => return true,
                tag => &[tag],
            };
            if made.iter().any(|&tag| self.may_match_tag(tag)) {
                return true;
            }
            at += name.len();
        }
    }
}

impl Pattern {
    pub(super) fn looks_inside(&self) -> bool {
        self.features.iter().any(|feature| match feature {
            Feature::Among(options, _) => options.iter().any(Pattern::looks_inside),
            other => matches!(other, Feature::Empty),
        })
    }

    fn may_ask_about(&self, name: &str, has_it: bool) -> bool {
        self.features.iter().any(|feature| match feature {
            Feature::Name(..) => false,
            Feature::Class(_) => name.contains("class"),
            Feature::Attribute(own, test) => {
                (test.is_some() || !has_it) && own.eq_ignore_ascii_case(name)
            }
            Feature::Among(options, _) => options.iter().any(|it| it.may_ask_about(name, has_it)),
            _ => true,
        })
    }

    fn may_match<'a>(
        &self,
        tag: Tag,
        attribute: Option<&impl Fn(&str) -> Option<&'a str>>,
    ) -> bool {
        let may_hold = |feature: &Feature| match (feature, attribute) {
            (Feature::Name(own, _), _) => *own == tag,
            (Feature::Among(options, true), _) => {
                options.iter().any(|it| it.may_match(tag, attribute))
            }
            (Feature::Class(class), Some(value)) => {
                value("class").is_some_and(|it| it.contains(&**class))
            }
            (Feature::Attribute(name, _), Some(value)) => value(name).is_some(),
            _ => true,
        };
        tag.summary_bit() & self.names != 0 && self.features.iter().all(may_hold)
    }
}
