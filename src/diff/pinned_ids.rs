//! The ids that a page may use in a way that `id_names` cannot follow, and that so keep their names.
//!
//! `for=a` and `#a` are mentions, which a renaming takes along. `a.remove()` may be a use that no
//! renaming can take along, and `color="#abc"` only looks like a mention. Either pins the name.

use ahash::AHashSet;

use crate::syntax::{Tag, lowercased, range_within};
use crate::tree::{Node, Walk};

/// A control with one of these ids hides the form's own property of that name.
const FORM_PROPERTIES: &[&str] = &[
    "action", "elements", "enctype", "id", "length", "method", "name", "reset", "submit", "target",
];

#[derive(Default)]
pub(super) struct PinnedIds {
    names: AHashSet<String>,
    /// Parts of names, as in `[id^=tab]` and `"tab" + n`.
    parts: AHashSet<String>,
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_')
}

/// Each name in `text`, with all that is before it and all that is after it.
fn names_in(text: &str, is_in: impl Fn(char) -> bool) -> impl Iterator<Item = [&str; 3]> {
    text.split(move |c| !is_in(c)).filter(|name| !name.is_empty()).map(move |name| {
        let range = range_within(text, name);
        [&text[..range.start], name, &text[range.end..]]
    })
}

impl PinnedIds {
    /// `holds_ids` tells the attributes whose values are just ids.
    pub(super) fn of(root: &Node, holds_ids: impl Fn(&str) -> bool) -> PinnedIds {
        let mut pinned = PinnedIds::default();
        for element in Walk::uncapped(root) {
            for own in element.attributes().filter(|own| !holds_ids(&lowercased(own.name()))) {
                pinned.attribute(&lowercased(own.name()), own.value().unwrap_or_default());
            }
            let code = element.children().first().and_then(Node::as_text).unwrap_or_default();
            match element.tag() {
                Tag::Script => pinned.script(code),
                Tag::Style => pinned.style(code),
                Tag::Noscript => pinned.every_name(code),
                Tag::Button | Tag::Input | Tag::Select | Tag::Textarea => {
                    let id = element.attribute("id").filter(|id| FORM_PROPERTIES.contains(id));
                    pinned.names.extend(id.map(Into::into));
                }
                _ => {}
            }
        }
        pinned
    }

    pub(super) fn contains(&self, id: &str) -> bool {
        self.names.contains(id) || self.parts.iter().any(|part| id.contains(part))
    }

    fn every_name(&mut self, text: &str) {
        self.names.extend(names_in(text, is_in_name).map(|[_, name, _]| name.into()));
    }

    fn attribute(&mut self, name: &str, value: &str) {
        match name {
            "href" | "xlink:href" => self.link(value),
            "style" => self.style(value),
            "begin" | "end" | "srcdoc" => self.every_name(value),
            _ if name.starts_with("on") => self.script(value),
            _ if name.starts_with("data-") || value.contains("url(") => self.fragments(value),
            _ if value.contains(['#', '"', '\'']) => self.every_name(value),
            _ => {}
        }
    }

    /// A link that is code, goes through the page's own address, or has more than a plain name.
    fn link(&mut self, url: &str) {
        if lowercased(url.trim_ascii_start()).starts_with("javascript:") {
            self.every_name(url);
        } else if let Some((path, fragment)) = url.split_once('#')
            && (!path.is_empty() || fragment.contains('%') || fragment.contains(":~:"))
        {
            let name = fragment.split(":~:").next().unwrap_or_default();
            let escaped = name.replace('+', "%2B").replace('=', "%3D").replace('&', "%26");
            let decoded = url::form_urlencoded::parse(escaped.as_bytes());
            self.names.extend(decoded.map(|(name, _)| name.into_owned()));
        }
    }

    fn script(&mut self, code: &str) {
        self.selectors(code);
        for [before, name, after] in names_in(code, is_in_name) {
            let Some(opening) =
                before.strip_suffix('#').unwrap_or(before).strip_suffix(['"', '\'', '`'])
            else {
                // An id is a global variable too, as in `menu.remove()`.
                let is_variable = !before.ends_with(['.', '#']) || before.ends_with("window.");
                self.names.extend(is_variable.then(|| name.into()));
                continue;
            };
            let is_joined = opening.trim_ascii_end().ends_with('+')
                || after.starts_with("${")
                || after.get(1..).is_some_and(|rest| rest.trim_ascii_start().starts_with('+'));
            self.parts.extend(is_joined.then(|| name.into()));
            // A plain word may as well be that of an event or a tag.
            let is_word = name.bytes().all(|byte| byte.is_ascii_alphabetic());
            let is_id = before.ends_with('#') || opening.ends_with("getElementById(");
            self.names.extend((is_word && !is_id).then(|| name.into()));
        }
    }

    fn style(&mut self, css: &str) {
        self.selectors(css);
        for [before, name, _] in names_in(css, |c| is_in_name(c) || "\\:./".contains(c)) {
            let start = name.split(|c| !is_in_name(c)).next().unwrap_or_default();
            let is_colour = matches!(start.len(), 3 | 4 | 6 | 8)
                && start.bytes().all(|byte| byte.is_ascii_hexdigit());
            if before.ends_with('#') && (is_colour || name.contains('\\')) {
                self.names.insert(if is_colour { start.into() } else { name.replace('\\', "") });
            }
        }
    }

    /// What selects by an id without naming it as `#name` does.
    fn selectors(&mut self, code: &str) {
        self.fragments(code);
        for rest in code.split("[id").skip(1) {
            let Some((operator, value)) =
                rest.get(..rest.len().min(256)).unwrap_or(rest).split_once('=')
            else {
                continue;
            };
            let value = value.trim_start_matches([' ', '\\', '"', '\'']);
            let name = value.split(|c| !is_in_name(c)).next().unwrap_or_default();
            match operator.trim_ascii() {
                "" => drop(self.names.insert(name.into())),
                "^" | "$" | "*" | "|" | "~" => drop(self.parts.insert(name.into())),
                _ => {}
            }
        }
        // `#1a` is no selector, so it does not follow a renaming to `1a`.
        for [before, name, _] in names_in(code, is_in_name) {
            let is_number = name.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
            self.names.extend((is_number && before.ends_with('#')).then(|| name.into()));
        }
    }

    /// The names after the address of a file, as in `url(icons.svg#a)` and `"/other#a"`.
    fn fragments(&mut self, text: &str) {
        let is_in_address = |c: char| !c.is_whitespace() && !"\"'`(),;{}".contains(c);
        for [before, address, _] in names_in(text, is_in_address) {
            let Some((file, name)) = address.split_once('#') else { continue };
            let is_url = before.trim_end_matches(['"', '\'']).ends_with("url(");
            let is_file = file.contains('/') || file.contains(".htm") || file.ends_with(".svg");
            if is_file || (is_url && !file.is_empty()) {
                self.every_name(name);
            }
        }
    }
}
