//! Noticing code in a language that Coppice has no name for.
//!
//! In `<a ${f(a > b)}>` a parser ends the tag at the first `>`, and takes `${f(a` for an attribute.
//! No author spells an attribute so. Such a tag is not edited, since its true end is unknown.

use super::attributes::with_code_blanked;
use super::blocks::quoted;
use crate::Html;
use crate::syntax::{Syntax, Tag, is_plain_name};
use crate::tree::{Node, Walk};

/// Why `element`, a node of `page`, must be left alone, if its tag has such an attribute.
pub(in crate::edit::change) fn odd_attribute(page: &Html, element: &Node) -> Option<String> {
    let is_bare = |at: usize| {
        let (_, tag) = page.start_tag(element)?;
        let place = tag.attributes.get(at)?;
        Some(place.value.as_ref()?.end == place.end)
    };
    odd_in_tag(element, page.syntax(), |at| is_bare(at) == Some(true))
}

/// [`odd_attribute`], where `is_bare` says whether the value of the attribute at an index has no quotes.
pub(in crate::edit::change) fn odd_in_tag(
    element: &Node,
    syntax: Option<Syntax>,
    is_bare: impl Fn(usize) -> bool,
) -> Option<String> {
    let is_unbalanced = |text: &str| {
        text.contains(['(', ')', '[', ']', '{', '}'])
            && [('(', ')'), ('[', ']'), ('{', '}')]
                .iter()
                .any(|&(open, close)| text.matches(open).count() != text.matches(close).count())
    };
    // In `class="<c:out value="a"/>"` the value ends at the second quote, and leaves a name with one.
    let is_cut_off = |name: &str| {
        let mut values = element.attributes().filter_map(|own| own.value());
        name.contains(['"', '\'']) && values.any(|it| it.ends_with('=') && it.contains('<'))
    };
    // In `class={% if a %}"x"{% endif %}` the quotes are no part of the value.
    let has_own_quotes =
        |spelled: &str, blanked: &str| blanked != spelled && blanked.contains(['"', '\'']);
    let odd = element.attributes().enumerate().find_map(|(at, own)| {
        let has_bracket = |it: &str| memchr::memchr3(b'{', b'(', b'<', it.as_bytes()).is_some();
        if is_plain_name(own.name()) && !own.value().is_some_and(has_bracket) {
            return None;
        }
        let name = with_code_blanked(own.name(), syntax);
        if name.contains(['{', '}'])
            || name.starts_with('<')
            || is_unbalanced(&name)
            || is_cut_off(&name)
        {
            return Some(own.name());
        }
        let spelled = own.value().filter(|it| has_bracket(it))?;
        let value = with_code_blanked(spelled, syntax);
        let is_odd = has_own_quotes(spelled, &value)
            || spelled.contains(['{', '('])
                && (value.starts_with('{') || value.contains("${") || is_unbalanced(&value));
        (is_odd && is_bare(at)).then_some(spelled)
    })?;
    let name = element.name()?;
    if has_own_quotes(odd, &with_code_blanked(odd, syntax)) {
        return Some(format!("code chooses the quotes of {} in a <{name}>", quoted(odd)));
    }
    Some(format!("{} in a <{name}> looks like code in a language that is not known", quoted(odd)))
}

/// Why the text of `old` may not become that of `new`, if that alters a `${name}` or an `@Model.Name`.
pub(in crate::edit::change) fn altered_expression(old: &Node, new: &Node) -> Option<String> {
    let mut kept = expressions(new).into_iter();
    let lost = expressions(old).into_iter().find(|code| !kept.any(|it| it == *code))?;
    Some(format!("{} looks like code in a language that is not known", quoted(lost)))
}

fn expressions(root: &Node) -> Vec<&str> {
    let (mut found, mut walk) = (Vec::new(), Walk::uncapped(root));
    while let Some(node) = walk.next() {
        if matches!(node.tag(), Tag::Script | Tag::Style | Tag::Pre | Tag::Code) {
            walk.skip_children();
        }
        let text = node.as_text().unwrap_or_default();
        for sign in ["${", "@Model.", "@Html.", "@ViewBag."] {
            let ends = |c: char| if sign == "${" { c == '}' } else { c.is_whitespace() };
            let starts =
                text.split_inclusive(ends).filter_map(|it| it.find(sign).map(|at| &it[at..]));
            found.extend(starts.map(str::trim_end));
        }
    }
    found
}
