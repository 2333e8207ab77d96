//! Fills captures into the arguments of an action, such as the value of `set-attr`.
//!
//! An edit takes decoded text, in which it can be told to take code as code. So the captures go in
//! decoded too, and the edit is made with code only if that makes no code of captured text.

use super::fill::{Filled, Filler};
use super::glob::stretches;
use super::hole::TextPart;
use super::spelling::Spelling;
use super::template::Template;
use super::value::Segment;
use super::{Match, tokens};
use crate::Edit;
use crate::edit::NamedAction;

impl Template {
    /// The edit that `action` is for one match, given a template for each of its parameters.
    pub(crate) fn edit(
        action: &NamedAction,
        arguments: &[Template],
        found: &Match<'_>,
        spelling: &Spelling<'_>,
    ) -> Result<Edit, String> {
        let (mut filled, mut has_code, mut mimics_code) = (Vec::new(), false, false);
        let is_regex = matches!(action.name(), "replace-in-attr" | "replace-in-text");
        for (template, &parameter) in arguments.iter().zip(action.parameters()) {
            let filler = Filler::new(template, found, spelling);
            let (text, code) = match parameter {
                "markup" => (filler.into_markup()?, false),
                "from" if is_regex => filler.into_plain(regex::escape, None)?,
                "to" if is_regex => filler.into_plain(|text| text.replace('$', "$$"), None)?,
                "text" => filler.into_plain(str::to_owned, None)?,
                _ => filler.into_plain(str::to_owned, Some(arguments[0].text.as_str()))?,
            };
            let looks_like_code =
                stretches(&text, 0..text.len(), spelling.page.syntax()).iter().any(|it| it.1);
            has_code |= code;
            mimics_code |= looks_like_code && !code && parameter != "markup";
            filled.push(text);
        }
        if has_code
            && (mimics_code
                || action.name().ends_with("-text")
                    && !matches!(action.name(), "set-text" | "replace-in-text"))
        {
            return Err(format!("`{}` would mix up code and text here", action.name()));
        }
        let edit = action.edit(&Vec::from_iter(filled.iter().map(String::as_str)));
        edit.map(|edit| if has_code { edit.with_code() } else { edit }).map_err(|it| it.to_string())
    }
}

impl Filler<'_, '_> {
    fn into_markup(self) -> Result<String, String> {
        let (text, source) = (&self.template.text, &self.spelling.source);
        let tokens = tokens::read(text, self.spelling.page.syntax()).map_err(|it| it.reason)?;
        let parts = self.markup(&tokens.list, true)?.into_iter().map(|output| match output {
            Filled::Text(text) | Filled::Exact(text) => text,
            Filled::Attribute { range, .. } | Filled::Copy { padded: range, .. } => {
                source[range].into()
            }
            Filled::Mark(_) | Filled::Nothing => String::new(),
        });
        Ok(parts.collect())
    }

    /// The template as a string of an edit, and whether it has code. `quote` is applied to each captured
    /// text. `attribute` is the name of the attribute, if the string is a value.
    fn into_plain(
        self,
        quote: fn(&str) -> String,
        attribute: Option<&str>,
    ) -> Result<(String, bool), String> {
        let (text, syntax) = (&self.template.text, self.spelling.page.syntax());
        let is_program =
            attribute.is_some_and(|name| name != text && super::glob::holds_program(name, syntax));
        let (mut plain, mut has_code, mut captured) = (String::new(), false, Vec::new());
        for (range, is_code) in stretches(text, 0..text.len(), syntax) {
            has_code |= is_code;
            if is_code {
                plain.push_str(&self.code(range, attribute.map(|_| '"'))?);
                continue;
            } else if is_program {
                let code = self.program(range, super::place::Host::Attribute('"'))?;
                let is_as_spelled =
                    syntax.is_some_and(|it| it.is_directive(attribute.unwrap_or_default()));
                plain.push_str(&if is_as_spelled {
                    code
                } else {
                    super::value::decode_closed(&code)
                });
                continue;
            }
            for part in super::hole::split(text, range) {
                let hole = match part {
                    TextPart::Literal(text) => {
                        plain.push_str(&text);
                        continue;
                    }
                    TextPart::Hole(hole) => hole,
                };
                for segment in
                    self.blame(&hole, self.value(&hole).and_then(|it| it.unquoted()))?.segments
                {
                    let start = plain.len();
                    match segment {
                        Segment::Code(code) => {
                            plain.push_str(&code);
                            has_code = true;
                        }
                        Segment::Text { meaning, .. } => {
                            plain.push_str(&quote(&meaning));
                            captured.push(start..plain.len());
                        }
                    }
                }
            }
        }
        let code = stretches(&plain, 0..plain.len(), syntax);
        let starts_code = |text: &std::ops::Range<usize>| {
            code.iter().any(|(at, is_code)| *is_code && text.contains(&at.start))
        };
        if has_code && captured.iter().any(starts_code) {
            return Err("some captured text would be taken for code".into());
        } else if has_code && attribute.is_some() {
            // A value with code in it is held as it is spelled.
            let spelled =
                captured.into_iter().map(|at| (at.clone(), plain[at].replace('&', "&amp;")));
            plain = crate::syntax::with_replacements(&plain, spelled);
        }
        Ok((plain, has_code))
    }
}
