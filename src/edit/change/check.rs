//! Finds the mistakes in an edit that show without a page, so that a recipe is refused when read.

use super::Edit;
use super::action::{Action, Update};
use super::conflicts::check_actions;
use super::error::Refusal;
use super::insert::NOT_A_WRAPPER;
use crate::parse::lenient::parse_document;
use crate::render::MarkupRules;
use crate::tree::Dialect;

impl Edit {
    /// Whether it has no action.
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Why this edit would be refused on any element of any page, if it would.
    pub(crate) fn check(&self) -> Result<(), String> {
        match check_actions(&self.0, None) {
            Err(Refusal::Conflict(reason)) => {
                Err(format!("it conflicts with another action: {reason}"))
            }
            Err(Refusal::Unwritable(reason)) => Err(reason),
            _ => self.0.iter().find_map(mistake_in).map_or(Ok(()), Err),
        }
    }
}

fn mistake_in(action: &Action) -> Option<String> {
    // The page's syntax is not known yet, so this goes by the most liberal rules.
    let rules = MarkupRules::of(Dialect::Standard);
    let may_hold_code = |text: &str| ["{", "<%", "<?"].iter().any(|start| text.contains(start));
    let bad_attribute = |name: &String| {
        let is_valid =
            may_hold_code(name) || (rules.is_attribute_name(name) && !name.contains(['"', '\'']));
        (!is_valid).then(|| format!("{name:?} is not a valid attribute name"))
    };
    match action {
        Action::Attribute(old, Update::Rename(new)) => bad_attribute(old).or(bad_attribute(new)),
        Action::Attribute(name, _) => bad_attribute(name),
        Action::Rename(name)
            if name.is_ascii() && !may_hold_code(name) && !rules.is_tag_name(name) =>
        {
            Some(format!("{name:?} is not a valid element name"))
        }
        Action::WrapMarkup(markup) if !may_hold_code(markup) => {
            let parsed = parse_document(markup.trim_ascii());
            let is_wrapper = matches!(&parsed.children().to_vec()[..], [only] if only.is_element() && !rules.is_void(only));
            (!is_wrapper).then(|| NOT_A_WRAPPER.into())
        }
        _ => None,
    }
}
