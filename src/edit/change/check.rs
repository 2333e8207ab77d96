//! Finds the mistakes in an edit that show without a page. `perform.rs` checks the names of every
//! edit here, and a recipe or a command line is refused for these before any page is read.

use super::action::{Action, Update};
use crate::render::MarkupRules;
use crate::tree::Dialect;

/// Why the names in `action` are not valid, if they are not.
///
/// This goes by the most liberal rules, and the page's own are applied to what the edit makes.
pub(super) fn bad_name_in(action: &Action) -> Option<String> {
    let rules = MarkupRules::of(Dialect::Standard);
    let bad_attribute = |name: &String| {
        let is_valid =
            (rules.is_attribute_name(name) && !name.contains(['"', '\''])) || may_hold_code(name);
        (!is_valid).then(|| format!("{name:?} is not a valid attribute name"))
    };
    match action {
        Action::Attribute(old, Update::Rename(new), _) => bad_attribute(old).or(bad_attribute(new)),
        Action::Attribute(name, ..) => bad_attribute(name),
        Action::Rename(name)
            if name.is_ascii() && !may_hold_code(name) && !rules.is_tag_name(name) =>
        {
            Some(format!("{name:?} is not a valid element name"))
        }
        _ => None,
    }
}

fn may_hold_code(text: &str) -> bool {
    ["{", "<%", "<?"].iter().any(|start| text.contains(start))
}

#[cfg(feature = "recipe")]
mod before_any_page {
    use super::super::conflicts::check_actions;
    use super::super::error::Refusal;
    use super::super::insert::NOT_A_WRAPPER;
    use super::super::{ActionError, Edit};
    use super::{Action, Dialect, MarkupRules, may_hold_code};
    use crate::parse::lenient::parse_document;

    impl Edit {
        /// Checks what can be checked without a page. It needs the `recipe` feature.
        ///
        /// # Errors
        ///
        /// If this edit would be refused on any element of any page.
        pub fn check(&self) -> Result<(), ActionError> {
            let reason = match check_actions(&self.0, None) {
                Err(Refusal::Conflict(reason)) => {
                    format!("it conflicts with another action: {reason}")
                }
                Err(Refusal::Unwritable(reason)) => reason,
                _ if self.0.iter().any(is_bad_wrapper) => NOT_A_WRAPPER.into(),
                _ => return Ok(()),
            };
            Err(ActionError(reason))
        }
    }

    fn is_bad_wrapper(action: &Action) -> bool {
        let Action::WrapMarkup(markup) = action else { return false };
        let nodes = parse_document(markup.trim_ascii()).children().to_vec();
        let rules = MarkupRules::of(Dialect::Standard);
        !may_hold_code(markup)
            && !matches!(&nodes[..], [only] if only.is_element() && !rules.is_void(only))
    }
}
