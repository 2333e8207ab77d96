//! [`Filters`]: what may follow the bar in `${NAME|kebab}`.

use std::fmt;
use std::sync::Arc;

use ahash::AHashMap;

use crate::syntax::encode_attribute;

type Filter = Arc<dyn Fn(&str) -> Result<String, String> + Send + Sync>;

const BUILT_IN: [&str; 10] =
    ["lower", "upper", "capital", "kebab", "snake", "camel", "pascal", "url", "text", "html"];

/// The changes of case, with the tables and regular expressions that a recipe has named.
#[derive(Clone, Default)]
pub(crate) struct Filters(AHashMap<String, (Filter, bool)>);

impl Filters {
    /// Adds a filter, unless its name is taken. It fails with the reason for a refusal.
    #[cfg(feature = "recipe")]
    pub(crate) fn define(
        &mut self,
        name: &str,
        is_table: bool,
        change: impl Fn(&str) -> Result<String, String> + Send + Sync + 'static,
    ) -> Result<(), String> {
        if BUILT_IN.contains(&name) {
            return Err(format!("`{name}` is the name of a built-in filter"));
        }
        self.0.insert(name.into(), (Arc::new(change), is_table));
        Ok(())
    }

    pub(super) fn check(&self, name: &str) -> Result<(), String> {
        match BUILT_IN.contains(&name) || self.0.contains_key(name) {
            true => Ok(()),
            false => Err(format!(
                "there is no filter `{name}`; name a [table] or a [regex] of the recipe, or one of {}",
                BUILT_IN.join(", ")
            )),
        }
    }

    /// Whether the filter is a table, and so gives the recipe's own text.
    pub(super) fn is_table(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|(_, is_table)| *is_table)
    }

    pub(super) fn apply(&self, name: &str, text: &str) -> Result<String, String> {
        let lower = || words(text).into_iter().map(str::to_lowercase);
        Ok(match name {
            "lower" => text.to_lowercase(),
            "upper" => text.to_uppercase(),
            "capital" => capital(text),
            "kebab" => lower().collect::<Vec<_>>().join("-"),
            "snake" => lower().collect::<Vec<_>>().join("_"),
            "camel" => lower().take(1).chain(lower().skip(1).map(|it| capital(&it))).collect(),
            "pascal" => lower().map(|it| capital(&it)).collect(),
            "url" => url::form_urlencoded::byte_serialize(text.as_bytes())
                .collect::<String>()
                .replace('+', "%20"),
            "html" => encode_attribute(text).replace('<', "&lt;").replace('>', "&gt;"),
            _ => {
                return self
                    .0
                    .get(name)
                    .map_or_else(|| Ok(text.into()), |(change, _)| change(text));
            }
        })
    }
}

fn capital(word: &str) -> String {
    let mut chars = word.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// The words of `arrow-up`, `arrow up`, `arrowUp` or `HTMLParser`.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()) {
        let (mut start, mut was_upper) = (0, true);
        for (at, c) in run.char_indices() {
            let precedes_lower = run[at + c.len_utf8()..].starts_with(char::is_lowercase);
            if at > 0 && c.is_uppercase() && (!was_upper || precedes_lower) {
                words.push(&run[std::mem::replace(&mut start, at)..at]);
            }
            was_upper = c.is_uppercase();
        }
        words.push(&run[start..]);
    }
    words
}

impl fmt::Debug for Filters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
