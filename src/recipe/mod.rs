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
//! assert_eq!(applied.html().to_source(), "<A HREF=http://example.org rel='me noopener'>");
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

use crate::syntax::Tag;
use crate::{Dialect, Html, Node};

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

    /// Runs every rule on `page`. Nothing is parsed again, and each rule costs one
    /// [`Html::rewrite`].
    ///
    /// # Errors
    ///
    /// If a rule's edit is refused on this page.
    pub fn apply(&self, page: &Html) -> Result<Applied, ApplyError> {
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

    /// Whether the rules would change markup that `page` holds as the text of a `noscript`, and
    /// that [`Recipe::apply`] therefore leaves alone. A parse with scripting disabled reaches it.
    ///
    /// Each such piece is tried by itself, so a selector that needs its ancestors is not noticed.
    pub fn would_change_noscript(&self, page: &Html) -> bool {
        let mut walk = page.walk();
        while let Some(node) = walk.next().filter(|_| page.dialect() == Dialect::Standard) {
            let text = node.children().first().filter(|_| node.html_tag() == Tag::Noscript);
            if let Some(markup) = text.and_then(Node::as_text) {
                let inside = Html::parse(markup);
                if self.apply(&inside).is_ok_and(|applied| applied.html != inside) {
                    return true;
                }
            } else if !node.may_contain(Tag::Noscript) {
                walk.skip_children();
            }
        }
        false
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
