//! Keeping a caller's strings text in a template, unless the edit says that they hold code.
//!
//! A text node is always written as text. But code in an attribute's value or in a comment is a part
//! of that string, so a new one must be escaped here, before it joins the tree.

use crate::edit::change::error::Refusal;
use crate::render::template::write_plain;
use crate::syntax::template::Context;
use crate::syntax::{Syntax, escape};
use crate::tree::{AttributeBuf, Node, Walk, rewrite_document};

/// How a template must hold `new`, the value of an attribute of `element`, for it to be text; `None`
/// if as it is. It may have been made from parts of an `old` value.
///
/// Code that the element's tag has already stays code, so that copying `src="{{ url }}"` to another
/// attribute works. So does that in the strings which were `given` as code.
pub(in crate::edit::change) fn value_as_text<'a>(
    new: &str,
    old: Option<&str>,
    element: &'a Node,
    given: impl Iterator<Item = &'a str>,
    syntax: Syntax,
) -> Option<String> {
    let own_values = || element.attributes().filter_map(|own| own.value());
    if !syntax.is_verbatim_value("", new) || own_values().any(|own| own == new) {
        return None;
    }
    let code_of = |text: &'a str| syntax.code_in(text, Context::Tag).map(|code| &text[code]);
    let known: Vec<&str> = own_values().chain(given).flat_map(code_of).collect();
    let (kept, strange): (Vec<_>, Vec<_>) =
        syntax.code_in(new, Context::Tag).partition(|code| known.contains(&&new[code.clone()]));
    // A value with code in it is held as it is spelled, so its references are references already.
    let is_spelled = !kept.is_empty() || old.is_some_and(|old| syntax.is_verbatim_value("", old));
    if is_spelled && strange.is_empty() {
        return None;
    }
    let escape = |out: &mut String, text: &str| match is_spelled {
        true => out.push_str(text),
        false => escape::push_escaped(
            out,
            text,
            [b'&', b'\r', if syntax == Syntax::Xml { b'<' } else { b'&' }],
        ),
    };
    let (mut value, mut done) = (String::new(), 0);
    for code in kept.into_iter().chain(std::iter::once(new.len()..new.len())) {
        write_plain(&mut value, &new[done..code.start], syntax, Context::Tag, escape);
        value.push_str(&new[code.clone()]);
        done = code.end;
    }
    // XML would read a line break in a value as a space.
    Some(if syntax == Syntax::Xml && !is_spelled { value.replace('\n', "&#10;") } else { value })
}

/// A caller's `node`, which is to join a template at `target`, with its values as text.
///
/// Those are the values of elements that were built by hand or parsed as HTML, and the changed ones of
/// a copy of the target. Any other element is from a template, and its code is its own.
pub(in crate::edit::change) fn node_as_text(
    node: &Node,
    target: &Node,
    syntax: Syntax,
) -> Result<Node, Refusal> {
    let with_text_values = |element: &Node| {
        let as_text = |value| value_as_text(value, None, target, [].into_iter(), syntax);
        if element.attributes().filter_map(|own| own.value()).all(|it| as_text(it).is_none()) {
            return element.clone();
        }
        element.with_attributes(element.attributes().map(|own| {
            let escaped = own.value().and_then(as_text);
            AttributeBuf::from_parts(
                own.name(),
                escaped.as_deref().or(own.value()),
                own.namespace(),
            )
        }))
    };
    if node.dialect().has_syntax() {
        let is_copy = node.same_name(target) && node.children().iter().eq(target.children());
        return Ok(if is_copy { with_text_values(node) } else { node.clone() });
    }
    let mut walk = Walk::uncapped(node);
    while let Some(inner) = walk.next() {
        if inner.dialect().has_syntax() || Node::ptr_eq(inner, target) {
            walk.skip_children();
        } else if let Some(comment) = inner.as_comment() {
            check_comment(comment, target.as_comment(), syntax)?;
        }
    }
    let is_plain = |node: &Node| node.is_element() && !node.dialect().has_syntax();
    Ok(rewrite_document(node, |it| if is_plain(it) { with_text_values(it) } else { it.clone() }).0)
}

/// Checks that a comment has no code but what the `old` one had. Nothing can be escaped in there.
pub(in crate::edit::change) fn check_comment(
    new: &str,
    old: Option<&str>,
    syntax: Syntax,
) -> Result<(), Refusal> {
    let is_old = |code: &str| old.is_some_and(|old| old.contains(code));
    match syntax.code_in(new, Context::Raw).all(|code| is_old(&new[code])) {
        true => Ok(()),
        false => Err(Refusal::unmarked_code("a comment")),
    }
}
