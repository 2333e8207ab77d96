//! Recipes: rules that find, report and change, stored as TOML and run in order on any number of pages.
//!
//! ```
//! use coppice_html::{Html, Recipe};
//!
//! let recipe = Recipe::from_toml(r#"
//!     version = 1
//!
//!     [[rule]]
//!     select = "a[href^='http']"
//!     add-token = { rel = "noopener" }
//! "#)?;
//! let applied = recipe.apply(&Html::parse("<A HREF=http://example.org rel='me'>"))?;
//! assert_eq!(applied.html().to_source().unwrap(), "<A HREF=http://example.org rel='me noopener'>");
//! assert_eq!(applied.counts()[0].changed, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod add_line;
#[cfg(feature = "recipe")]
mod calls;
mod error;
mod example;
#[cfg(feature = "recipe")]
mod file;
mod finding;
mod partial;
mod reach;
mod report;
mod rule;
mod run;
mod silence;
#[cfg(feature = "folders")]
mod syntaxes;

pub use error::ApplyError;
pub use example::Trial;
#[cfg(feature = "recipe")]
pub use file::RecipeError;
pub use finding::{Finding, Fix, Severity};
pub use rule::{Count, Rule};

use crate::Html;

/// A list of [`Rule`]s. Each sees the page as the ones before it left it.
#[derive(Clone, Debug)]
pub struct Recipe {
    rules: Vec<Rule>,
    examples: Vec<example::Example>,
    version: u32,
    /// Each glob of the `[syntax]` table, with the name of its syntax.
    #[cfg_attr(not(feature = "folders"), allow(dead_code))]
    syntaxes: Vec<(String, String)>,
}

/// The result of [`Recipe::apply`] on one page.
#[derive(Clone, Debug)]
pub struct Applied {
    html: Html,
    counts: Vec<Count>,
}

impl Recipe {
    /// A recipe of these rules.
    pub fn new(rules: impl IntoIterator<Item = Rule>) -> Recipe {
        Recipe {
            rules: rules.into_iter().collect(),
            examples: Vec::new(),
            version: 1,
            syntaxes: Vec::new(),
        }
    }

    /// Reads a recipe file. A byte order mark and CRLF line ends make no difference. It needs the
    /// `recipe` feature.
    ///
    /// # Errors
    ///
    /// If it is not TOML, is of a later version, or has an unknown key, a bad selector, name or
    /// regular expression, or two actions in one rule that conflict. The error gives the line.
    #[cfg(feature = "recipe")]
    pub fn from_toml(text: &str) -> Result<Recipe, RecipeError> {
        Recipe::from_toml_including(text, |_| {
            Err(std::io::Error::other(
                "a recipe that is given as text has no folder; load it from its file",
            ))
        })
    }

    /// [`Recipe::from_toml`] for a recipe that includes others. `read` gives the text of each, by its path
    /// from this recipe's folder.
    ///
    /// # Errors
    ///
    /// As for [`Recipe::from_toml`], if `read` fails, and if a recipe includes itself.
    #[cfg(feature = "recipe")]
    pub fn from_toml_including(
        text: &str,
        mut read: impl FnMut(&str) -> std::io::Result<String>,
    ) -> Result<Recipe, RecipeError> {
        file::read(text, &mut read)
    }

    /// Reads the recipe at `path`, with those that it includes. It needs the `recipe` feature.
    ///
    /// # Errors
    ///
    /// As for [`Recipe::from_toml_including`]. If the file itself cannot be read, the line is 0.
    #[cfg(feature = "recipe")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Recipe, RecipeError> {
        let (path, read) = (path.as_ref(), file::read_text);
        let text = read(path).map_err(RecipeError::unreadable)?;
        Recipe::from_toml_including(&text, |name| read(&path.with_file_name("").join(name)))
    }

    /// The version of the format that its file has. It is 1 for a recipe that was built from rules.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The rules, in order.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// Runs every rule on `page`, each at the cost of one [`Html::rewrite`].
    ///
    /// A partial page, whose source has no `html`, `head` or `body` tag, is not given one. Where the
    /// result could be written only by adding such a tag, the rules run on the source as a fragment
    /// instead, provided that they change as many elements there.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Recipe, recipe::Rule};
    ///
    /// let recipe = Recipe::new([Rule::new("hr".parse()?, Edit::remove())]);
    /// let partial = Html::parse_standard("<hr><script></script>")?;
    /// assert_eq!(recipe.apply(&partial)?.html().to_source()?, "<script></script>");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a rule's edit is refused on this page.
    pub fn apply(&self, page: &Html) -> Result<Applied, ApplyError> {
        let mut applied = self.apply_as_read(page)?;
        if let Some(other) = page.other_reading() {
            let again = self.run_rules(&other.page).ok().filter(|again| {
                let mut counts = self.rules.iter().zip(applied.counts.iter().zip(&again.counts));
                counts.all(|(rule, (one, two))| {
                    one.matched == two.matched || rule.matches_alike([page, &other.page])
                })
            });
            applied.html = other.confirm(applied.html, again.map(Applied::into_html));
        }
        Ok(applied)
    }

    /// What the rules outdated and could not change, when they made `edited` of the template `page`.
    pub fn leftovers(&self, page: &Html, edited: &Html) -> Vec<crate::edit::Leftover> {
        edited.leftovers(page, self.rules.iter().map(|rule| &rule.edit))
    }

    fn apply_as_read(&self, page: &Html) -> Result<Applied, ApplyError> {
        let applied = self.run_rules(page)?;
        let changes =
            |applied: &Applied| applied.counts.iter().map(|it| it.changed).collect::<Vec<_>>();
        let fragment = partial::as_fragment(page, &applied.html);
        Ok(match fragment.and_then(|fragment| self.run_rules(&fragment).ok()) {
            // The counts stay those of the page that was given.
            Some(other) if changes(&other) == changes(&applied) => {
                Applied { html: other.html.with_doubt_of(&applied.html), ..applied }
            }
            _ => applied,
        })
    }

    fn run_rules(&self, page: &Html) -> Result<Applied, ApplyError> {
        let mut applied = Applied { html: page.clone(), counts: Vec::new() };
        let has_comments = self.rules.len() > 1 && silence::may_be_silenced(page);
        for (index, rule) in self.rules.iter().enumerate() {
            let outcome = match &rule.add_line {
                Some(line) => line.apply([page, &applied.html], rule.label(), &applied.counts),
                None if has_comments && index > 0 => {
                    Rule { original: Some(page.clone()), ..rule.clone() }.apply(&applied.html)
                }
                None => rule.apply(&applied.html),
            };
            let (html, count) =
                outcome.map_err(|cause| ApplyError::new(index, page, &applied.html, cause))?;
            applied.html = html;
            applied.counts.push(count);
        }
        Ok(applied)
    }
}

#[cfg(feature = "recipe")]
impl Html {
    /// Puts `replacement`, with its captures filled in, in the place of each match of `pattern`, as a
    /// rule with `pattern` and `replace` does. It needs the `recipe` feature.
    ///
    /// The replacement is markup in the page's syntax, and is not sanitized. Captured markup keeps its
    /// bytes, and any other capture is escaped for its new place.
    ///
    /// ```
    /// use coppice_html::Html;
    ///
    /// let page = Html::parse("<p><B title='a &amp; b'>Oak</B>");
    /// let page = page.replace_pattern(&"<b $...REST>$...TEXT</b>".parse()?, "<em $...REST>$...TEXT</em>")?;
    /// assert_eq!(page.to_source()?, "<p><em title='a &amp; b'>Oak</em>");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the replacement is malformed, would drop something that the pattern does not name, has a
    /// capture where it cannot be escaped, or would not be read back as it is written.
    pub fn replace_pattern(
        &self,
        pattern: &crate::Pattern,
        replacement: &str,
    ) -> Result<Html, crate::edit::EditError> {
        let replace = crate::edit::ACTIONS.iter().filter(|action| action.name() == "replace");
        let rule = Rule::for_pattern(
            pattern.clone(),
            &Vec::from_iter(replace.map(|it| (it, vec![replacement]))),
        );
        let rule = rule.map_err(|error| crate::edit::PatternError::new(error.to_string()))?;
        Recipe::new([rule])
            .apply(self)
            .map(Applied::into_html)
            .map_err(|error| error.cause().clone())
    }
}

impl Applied {
    /// The page after the last rule.
    pub fn html(&self) -> &Html {
        &self.html
    }

    /// The same, by value.
    pub fn into_html(self) -> Html {
        self.html
    }

    /// What each rule did, in the order of [`Recipe::rules`].
    pub fn counts(&self) -> &[Count] {
        &self.counts
    }
}
