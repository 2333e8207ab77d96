//! The part of the [`Filler`] that keeps what a template's attributes mean when a replacement moves
//! them: which of two values wins, what type a value has, and what a loop repeats.

use super::fill::Filler;
use super::fill_tag::TagEntry;
use super::glob::stretches;
use super::shape::words_in;
use crate::edit::change::{Joining, with_item};
use crate::syntax::Syntax;
use crate::syntax::languages::{Binding, ClassValue, Logic};
use crate::tree::Node;

impl<'a> Filler<'_, 'a> {
    /// Makes `entries`, which are for an `element` of the replacement, mean what they did in the match.
    pub(super) fn keep_logic(
        &self,
        element: &str,
        entries: &mut Vec<TagEntry<'a>>,
    ) -> Result<(), String> {
        let Some(syntax) = self.spelling.page.syntax() else { return Ok(()) };
        let captured: Vec<_> = entries
            .iter()
            .filter_map(|entry| match *entry {
                TagEntry::Captured(node, index) => Some((node, index)),
                TagEntry::Own { .. } => None,
            })
            .collect();
        for run in captured.chunk_by(|one, other| Node::ptr_eq(one.0, other.0)) {
            let (node, names) =
                (run[0].0, Vec::from_iter(run[0].0.attributes().map(|it| it.name())));
            for &(_, index) in run {
                self.check_scope(node, names[index])?;
                if syntax.binds_otherwise(names[index], [node.name().unwrap_or_default(), element])
                {
                    return Err(format!(
                        "`{}` would be run by another program on <{element}>",
                        names[index]
                    ));
                } else if matches!(
                    (syntax.language().binding)(names[index]),
                    Some(Binding::Spread(_))
                ) {
                    keep_sides(entries, node, &names, index);
                }
            }
        }
        match syntax {
            Syntax::Svelte | Syntax::Ember => self.keep_types(syntax, element, entries),
            _ => Ok(()),
        }
    }

    /// Refuses to put the match's own `v-for` or `*ngIf` inside a new element, which would then be
    /// there once and always, and could not see the loop's variable.
    pub(super) fn check_scope(&self, node: &Node, attribute: &str) -> Result<(), String> {
        let logic = self.spelling.page.syntax().and_then(|it| (it.language().logic)(attribute));
        let is_whole = Node::ptr_eq(node, self.found.node()) && self.found.nodes().count() == 1;
        match self.open.last().filter(|_| is_whole && logic == Some(Logic::Repeats)) {
            Some(outer) => Err(format!(
                "the <{}> would be outside the `{attribute}`; name that in the pattern, and put it on the outermost element",
                outer.name
            )),
            None => Ok(()),
        }
    }

    /// In Svelte and Ember, `to={u}` passes any value, while quotes or more words make a string of it. So a
    /// captured value of that kind loses the replacement's quotes, and classes join it as an edit's do.
    fn keep_types(
        &self,
        syntax: Syntax,
        element: &str,
        entries: &mut Vec<TagEntry<'a>>,
    ) -> Result<(), String> {
        let mut passed = Vec::new();
        for node in self.found.elements() {
            let places =
                self.spelling.start_tag(node).map(|tag| tag.attributes).unwrap_or_default();
            for (own, place) in node.attributes().zip(places) {
                let text = own.value().unwrap_or(own.name());
                let is_quoted = self.spelling.source[..place.end].ends_with(['"', '\'']);
                let is_all_code =
                    matches!(stretches(text, 0..text.len(), Some(syntax))[..], [(_, true)]);
                passed.extend((is_all_code && !is_quoted).then_some(text));
            }
        }
        let mut toggles = Vec::new();
        for entry in entries.iter_mut() {
            let TagEntry::Own { name, value, quote, .. } = entry else { continue };
            if passed.contains(&&**value) {
                *quote = None;
                continue;
            }
            let words: Vec<&str> =
                words_in(value, Some(Syntax::Svelte)).into_iter().map(|it| &value[it]).collect();
            let is_doubtful =
                |it: &&&str| passed.contains(it) && ClassValue::of(it) != ClassValue::String;
            let Some(&code) = words
                .iter()
                .find(is_doubtful)
                .filter(|_| name == "class" && syntax == Syntax::Svelte)
            else {
                continue;
            };
            let classes: Vec<&str> = words.iter().copied().filter(|it| *it != code).collect();
            let is_plain = !classes.iter().any(|it| it.contains(['{', '&', '\'', '\\']));
            *value =
                match Joining::in_svelte(code, element, &classes, self.spelling.page.document()) {
                    Joining::Words => continue,
                    Joining::Items if is_plain => {
                        with_item(code, &format!("'{}'", classes.join(" ")))
                    }
                    Joining::Toggles if is_plain => {
                        toggles.extend(classes.iter().map(|it| format!("class:{it}")));
                        code.into()
                    }
                    _ => return Err(Joining::doubt(code)),
                };
            *quote = None;
        }
        entries.extend(toggles.into_iter().map(|name| TagEntry::Own {
            space: " ".into(),
            name,
            equals: "=".into(),
            value: "{true}".into(),
            quote: None,
        }));
        Ok(())
    }
}

/// Puts each attribute that the replacement spells out on the side of a spread on which `node` has it,
/// since that decides which value wins. The spread is the one at `spread` among the `names` of `node`.
fn keep_sides(entries: &mut Vec<TagEntry<'_>>, node: &Node, names: &[&str], spread: usize) {
    for (index, name) in names.iter().enumerate() {
        let own = entries
            .iter()
            .position(|it| matches!(it, TagEntry::Own { name: own, .. } if own == name));
        let place = entries.iter().position(
            |it| matches!(*it, TagEntry::Captured(own, at) if Node::ptr_eq(own, node) && at == spread),
        );
        if let Some((own, place)) =
            own.zip(place).filter(|(own, place)| (own < place) != (index < spread))
        {
            let entry = entries.remove(own);
            entries.insert(place, entry);
        }
    }
}
