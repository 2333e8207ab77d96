//! Gives a rule that has captures its actions, for a recipe's file and for `edit --pattern`.
//!
//! An action with no capture in it is an ordinary [`Edit`]. One that has some is a [`Call`], from which
//! each match gets an edit of its own. `replace` is neither: it rewrites the source, so that captured
//! markup keeps its bytes. So does any action on a match that is not one element.

use std::sync::Arc;

use super::Rule;
use super::rule::Search;
use crate::edit::pattern::{Filters, Template};
use crate::edit::{ActionError, NamedAction};
use crate::{Edit, Pattern, Selector};

#[derive(Clone, Debug)]
pub(super) struct Call {
    pub(super) action: &'static NamedAction,
    pub(super) arguments: Vec<Template>,
}

/// An action with its arguments, as they are written.
pub(super) type Written<'w> = (&'static NamedAction, Vec<&'w str>);

/// The selector of a rule that none narrows.
pub(super) fn any_element() -> Selector {
    Selector::parse("*").expect("it is valid")
}

impl Rule {
    /// The rule that does `actions` to each match of `pattern`. Their arguments may have its captures
    /// in them, and template code. It needs the `recipe` feature.
    ///
    /// ```
    /// use coppice_html::edit::ACTIONS;
    /// use coppice_html::{Html, Recipe, recipe::Rule};
    ///
    /// let wrap = ACTIONS.iter().find(|action| action.name() == "wrap").unwrap();
    /// let rule = Rule::for_pattern(r#"<img src="$SRC">"#.parse()?, &[(wrap, vec![r#"<a href="$SRC"></a>"#])])?;
    /// let applied = Recipe::new([rule]).apply(&Html::parse("<img src=a.png>"))?;
    /// assert_eq!(applied.html().to_source()?, r#"<a href="a.png"><img src=a.png></a>"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an argument names a capture that the pattern lacks, or two actions conflict.
    pub fn for_pattern(
        pattern: Pattern,
        actions: &[(&'static NamedAction, Vec<&str>)],
    ) -> Result<Rule, ActionError> {
        let mut rule = Rule::new(any_element(), Edit::default());
        rule.search = Some(Search::Pattern(pattern));
        rule.take_actions(actions, &Arc::default())
            .map_err(|(_, reason)| ActionError::new(reason))?;
        Ok(rule)
    }

    /// This rule with [tidy](Edit::tidy) layout, and [reindenting](Rule::reindenting).
    pub fn tidy(mut self) -> Rule {
        self.replacement.iter_mut().for_each(Template::tidy_if_wrapper);
        Rule { edit: self.edit.clone().tidy(), ..self }.reindenting()
    }

    pub(super) fn capture_names(&self) -> Vec<String> {
        match &self.search {
            Some(Search::Pattern(pattern)) => pattern.names(),
            Some(Search::Prose(prose)) => prose.names(),
            None => Vec::new(),
        }
    }

    /// Takes all the rule's actions. A failure gives the index of the one to blame.
    pub(super) fn take_actions(
        &mut self,
        actions: &[Written<'_>],
        filters: &Arc<Filters>,
    ) -> Result<(), (usize, String)> {
        let names = self.capture_names();
        let is_one_element =
            matches!(&self.search, Some(Search::Pattern(it)) if it.is_one_element());
        let template =
            |text: &str| Template::new(text, &names, filters).map_err(|it| it.reason().to_owned());
        let blame =
            |at: usize| move |reason: String| (at, format!("`{}`: {reason}", actions[at].0.name()));
        let wraps_match = |(action, arguments): &Written<'_>| {
            action.name() == "wrap" && arguments.iter().any(|it| it.contains("$MATCH"))
        };
        if !actions.is_empty()
            && (!is_one_element
                || actions.iter().any(|it| it.0.name() == "replace" || wraps_match(it)))
        {
            let (mut before, mut own, mut after) = (String::new(), None, String::new());
            for (at, written @ (action, arguments)) in actions.iter().enumerate() {
                let markup = arguments.first().copied().unwrap_or_default();
                template(markup).map_err(blame(at))?;
                let new = match action.name() {
                    "before" | "after" => {
                        if action.name() == "before" { &mut before } else { &mut after }.push_str(markup);
                        continue;
                    }
                    "wrap" if !wraps_match(written) => around_match(markup).map_err(blame(at))?,
                    "replace" | "wrap" | "remove" => markup.to_owned(),
                    _ if is_one_element => return Err(blame(at)("it conflicts with `replace`; write it into the replacement".into())),
                    _ => return Err(blame(at)("the match is not one element, so the rule can have only `replace`, `remove`, `wrap`, `before` and `after`".into())),
                };
                self.keeps_unnamed = action.name() == "replace";
                if own.replace(new).is_some() {
                    return Err(blame(at)(
                        "another action takes the place of the match too".into(),
                    ));
                }
            }
            let all = template(&[before, own.unwrap_or("${MATCH}".into()), after].concat());
            let all = all.and_then(|it| it.into_replacement().map_err(|it| it.to_string()));
            self.replacement = Some(all.map_err(blame(actions.len() - 1))?);
            return Ok(());
        }

        // Checked with a word for each capture, the actions show their conflicts.
        let mut trial = Edit::default();
        for (at, (action, written)) in actions.iter().enumerate() {
            let arguments: Vec<_> = written
                .iter()
                .map(|it| template(it))
                .collect::<Result<_, _>>()
                .map_err(blame(at))?;
            let samples: Vec<String> = arguments.iter().map(Template::sample).collect();
            let edit = action.edit(&Vec::from_iter(samples.iter().map(String::as_str)));
            let edit = edit.map_err(|it| blame(at)(it.to_string()))?.with_code();
            trial = trial.and(edit.clone());
            trial.check().map_err(|it| blame(at)(it.to_string()))?;
            self.keeps_unnamed |= action.name() == "replace-with-text";
            match arguments.iter().any(Template::has_captures) {
                true => self.calls.push(Call { action, arguments }),
                false => self.edit = std::mem::take(&mut self.edit).and(edit),
            }
        }
        Ok(())
    }
}

/// `wrapper` with the match where [`Edit::wrap_markup`] would put it: in the innermost of elements that
/// hold nothing else, or else last in the outermost.
fn around_match(wrapper: &str) -> Result<String, String> {
    let (first, last) =
        wrapper.find("</").zip(wrapper.rfind("</")).ok_or("the wrapper needs an end tag")?;
    let only_closes = wrapper[first..]
        .split_inclusive('>')
        .all(|tag| tag.trim().is_empty() || tag.starts_with("</"));
    let (start, end) =
        wrapper.split_at(if only_closes && wrapper[..first].ends_with('>') { first } else { last });
    Ok(format!("{start}${{MATCH}}{end}"))
}
