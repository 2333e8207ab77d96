//! Making an attribute edit reach the code that gives the attribute: `:alt`, `[alt]`, `class:on`.
//!
//! `AttributeEdits::apply` calls this first, and then changes the plain attributes as in any page.

use std::ops::Range;

use super::classes;
use super::components::is_component;
use crate::edit::change::attributes::{AttributeEdits, NamedEdits};
use crate::edit::change::error::Refusal;
use crate::syntax::Syntax;
use crate::syntax::languages::Binding;
use crate::syntax::template::{BlockTag, Context};
use crate::tree::{Attribute, AttributeBuf, Node};

impl AttributeEdits<'_> {
    /// `element` with its bindings edited, and whether its code now gives any new classes, so that
    /// `class` itself must be left alone. `root` is that of the page.
    pub(in crate::edit::change) fn through_bindings(
        &self,
        element: &Node,
        root: &Node,
        syntax: Syntax,
    ) -> Result<(Node, bool), Refusal> {
        let mut all = Vec::new();
        for own in element.attributes() {
            // Angular's `i18n-title` marks `title` for translation, and so follows it.
            let marked = own.name().strip_prefix("i18n-").filter(|_| syntax == Syntax::Angular);
            let marked = marked.and_then(|name| self.named(name));
            if let Some(edits) = marked.filter(|it| it.is_removed || it.new_name.is_some()) {
                let renamed = edits.new_name.map(|new| format!("i18n-{new}"));
                all.extend(renamed.map(|name| AttributeBuf::from_parts(&name, own.value(), None)));
                continue;
            }
            // An edit that names the binding itself means just that, and `{alt}` is expanded later.
            let is_plain = self.named(own.name()).is_some() || own.name().starts_with('{');
            let bound = syntax.bound_attribute(own.name()).filter(|_| !is_plain);
            match bound.and_then(|name| self.named(name)) {
                Some(edits) => all.extend(edit_binding(own, edits, element, syntax)?),
                None => all.push(own.into()),
            }
        }
        self.check_new_names(element, syntax)?;
        self.check_model(element, syntax)?;
        self.check_spellings(element, syntax)?;
        self.check_values_are_whole(element, syntax)?;
        let mut has_new_classes = false;
        for edits in self.all_named().filter(|edits| !edits.tokens.is_empty()) {
            match edits.name.eq_ignore_ascii_case("class") {
                true => has_new_classes = classes::edit(&mut all, edits, element, root, syntax)?,
                false => classes::check_spreads(&all, edits, root, syntax)?,
            }
        }
        let is_same = element.attributes().eq(all.iter().map(AttributeBuf::as_attribute));
        Ok((if is_same { element.clone() } else { element.with_attributes(all) }, has_new_classes))
    }

    /// Refuses to set the `value` or `checked` of a control that takes it from a model.
    fn check_model(&self, element: &Node, syntax: Syntax) -> Result<(), Refusal> {
        let is_model = |name: &&str| match syntax {
            Syntax::Vue => name.split('.').next() == Some("v-model"),
            Syntax::Angular => {
                ["[(ngModel)]", "[ngModel]", "[formControl]", "formControlName"].contains(name)
            }
            _ => false,
        };
        let is_toggle = matches!(element.attribute("type"), Some("checkbox" | "radio"));
        let given = if is_toggle { "checked" } else { "value" };
        let is_set =
            element.has_name("input") && self.named(given).is_some_and(|it| it.value.is_some());
        match element.attributes().map(Attribute::name).find(is_model).filter(|_| is_set) {
            Some(model) => {
                Err(Refusal::CutsCode(format!("`{model}` gives {given:?} through code")))
            }
            None => Ok(()),
        }
    }

    /// Refuses to edit a Vue component's `show-close` where it is spelled `showClose`, or the reverse.
    fn check_spellings(&self, element: &Node, syntax: Syntax) -> Result<(), Refusal> {
        let plain = |name: &str| name.replace('-', "").to_ascii_lowercase();
        let is_prop = syntax == Syntax::Vue && is_component(element, syntax);
        for own in element.attributes().take_while(|_| is_prop) {
            let name = syntax.bound_attribute(own.name()).unwrap_or(own.name());
            let is_named = self.named(name).is_some() || self.named(own.name()).is_some();
            let is_cased = |it: &str| it.contains(char::is_uppercase);
            let mut twins = self.all_named().filter(|it| {
                (is_cased(name) || is_cased(it.name)) && plain(it.name) == plain(name)
            });
            if let Some(edits) = twins.next().filter(|_| !is_named) {
                let reason =
                    format!("{:?} is spelled {name:?} here; edit that name too", edits.name);
                return Err(Refusal::CutsCode(reason));
            }
        }
        Ok(())
    }

    /// Refuses to add to a value that has only a part of a block, as that of `class=a{% if b %} c{% endif %}`
    /// has. Its closing quote would be printed only in one branch.
    fn check_values_are_whole(&self, element: &Node, syntax: Syntax) -> Result<(), Refusal> {
        for own in element
            .attributes()
            .filter(|it| self.named(it.name()).is_some_and(|it| it.tokens.adds()))
        {
            let value = own.value().unwrap_or_default();
            let tags =
                syntax.code_in(value, Context::Tag).flat_map(|it| syntax.block_tags(&value[it]));
            let depth = tags.map(|tag| match tag {
                BlockTag::Open(_) => 1,
                BlockTag::Close(_) => -1,
                BlockTag::MaybeOpen(_) | BlockTag::Middle => 0,
            });
            if depth.sum::<isize>() > 0 {
                let reason = format!(
                    "a block begins in the value of {:?}, and ends outside it; quote the value",
                    own.name()
                );
                return Err(Refusal::CutsCode(reason));
            }
        }
        Ok(())
    }

    /// Refuses a rename after which a binding and another attribute would give the same thing.
    fn check_new_names(&self, element: &Node, syntax: Syntax) -> Result<(), Refusal> {
        for (old, new) in self.all_named().filter_map(|it| Some((it.name, it.new_name?))) {
            let giver = |name: &str| {
                element.attributes().map(Attribute::name).find(|own| {
                    syntax.is_same_attribute(syntax.bound_attribute(own).unwrap_or(own), name)
                })
            };
            let leaves = self.named(new).is_some_and(|it| it.is_removed || it.new_name.is_some());
            if let Some((from, to)) = giver(old).zip(giver(new)).filter(|_| !leaves)
                && from != to
                && [from, to].iter().any(|name| syntax.bound_attribute(name).is_some())
            {
                let reason = format!("`{from}` cannot be renamed, since `{to}` gives {new:?} too");
                return Err(Refusal::CutsCode(reason));
            }
        }
        Ok(())
    }
}

/// What becomes of `own`, which binds the attribute that `edits` name.
fn edit_binding(
    own: Attribute<'_>,
    edits: &NamedEdits<'_>,
    element: &Node,
    syntax: Syntax,
) -> Result<Option<AttributeBuf>, Refusal> {
    let name = own.name();
    let refusal = || Refusal::CutsCode(format!("`{name}` gives {:?} through code", edits.name));
    let binding = (syntax.language().binding)(name);
    let is_both_ways = matches!(binding, Some(Binding::Fixed(_))) && !name.starts_with(['@', ':'])
        || name.starts_with("v-model:");
    match (binding, edits.new_name) {
        (Some(Binding::Value(range)), Some(new)) => {
            // Vue's `:alt` is short for `:alt="alt"`.
            let value = own.value().unwrap_or(&name[range.clone()]);
            if own.value().is_none() && value.contains('-') {
                return Err(refusal());
            }
            Ok(Some(AttributeBuf::new(renamed(name, range, new), value)))
        }
        (_, Some(_)) => Err(refusal()),
        _ if is_both_ways && (edits.is_removed || edits.value.is_some()) => Err(refusal()),
        _ if edits.is_removed => Ok(None),
        // The new value takes the place of the first binding, unless there is a plain attribute.
        _ if edits.value.is_some() => {
            let gives_it = |other: &Attribute<'_>| {
                syntax.bound_attribute(other.name()).is_some_and(|it| it == edits.name)
            };
            let is_first = element.attributes().find(gives_it).is_some_and(|first| first == own);
            let takes_place = is_first && !element.has_attribute(edits.name);
            Ok(takes_place.then(|| AttributeBuf::valueless(edits.name)))
        }
        _ if edits.tokens.adds() && !edits.name.eq_ignore_ascii_case("class") => Err(refusal()),
        _ => Ok(Some(own.into())),
    }
}

/// The binding called `name`, with `new` in `range`. Angular's `[a]` sets a property, and no property
/// has a hyphen, so such a name needs `[attr.a]`.
fn renamed(name: &str, range: Range<usize>, new: &str) -> String {
    let (before, after) = (&name[..range.start], &name[range.end..]);
    let prefix = if before == "[" && new.contains('-') { "attr." } else { "" };
    [before, prefix, new, after].concat()
}
