//! Recipes: rules of a selector and an edit, stored as TOML and run in order on any number of pages.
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

mod error;
#[cfg(feature = "recipe")]
mod file;
mod partial;
mod rule;

pub use error::ApplyError;
#[cfg(feature = "recipe")]
pub use file::RecipeError;
pub use rule::{Count, Rule};

use crate::Html;

/// A list of [`Rule`]s. Each sees the page as the ones before it left it.
#[derive(Clone, Debug)]
pub struct Recipe {
    rules: Vec<Rule>,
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
        Recipe { rules: rules.into_iter().collect() }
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
        file::read_rules(text).map(Recipe::new)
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
            let again = self.run_rules(&other.page).ok().map(Applied::into_html);
            applied.html = other.confirm(applied.html, again);
        }
        Ok(applied)
    }

    /// Where the things that the rules rename still occur in the code of `edited`, their result.
    pub fn leftovers(&self, edited: &Html) -> Vec<crate::edit::Leftover> {
        edited.leftovers(self.rules.iter().map(|rule| &rule.edit))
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
        for (index, rule) in self.rules.iter().enumerate() {
            let (html, count) = rule
                .apply(&applied.html)
                .map_err(|cause| ApplyError::new(index, &applied.html, cause))?;
            applied.html = html;
            applied.counts.push(count);
        }
        Ok(applied)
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
