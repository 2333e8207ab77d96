//! A recipe's `[syntax]` table, by which a project says once what language its `.html` files are in.

use std::path::Path;

use super::Recipe;
use crate::LoadOptions;
use crate::files::folder::PageFinder;

impl Recipe {
    /// `options`, with the syntax that this recipe names for the file at `path`, unless they name a
    /// parser, a syntax or a context themselves. It needs the `folders` feature.
    ///
    /// The last glob that fits counts. One with a slash may begin at any folder of the path.
    ///
    /// ```
    /// use coppice_html::{LoadOptions, Recipe, Syntax};
    ///
    /// let recipe = Recipe::from_toml(r#"
    ///     version = 2
    ///     syntax = { "templates/**/*.html" = "django" }
    ///     rule = [{ select = "hr", remove = true }]
    /// "#)?;
    /// let options = recipe.load_options("shop/templates/cart.html", LoadOptions::default());
    /// assert_eq!(options.chosen_syntax(), Some(Syntax::Django));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load_options(&self, path: impl AsRef<Path>, options: LoadOptions) -> LoadOptions {
        let name = options.is_open().then(|| self.syntax_for(path)).flatten();
        name.and_then(|name| options.clone().syntax_named(name).ok()).unwrap_or(options)
    }

    /// The name of the syntax that this recipe has for the file at `path`. It needs the `folders` feature.
    pub fn syntax_for(&self, path: impl AsRef<Path>) -> Option<&str> {
        // The answer must not depend on the folder from which the file was named.
        let path = std::path::absolute(&path).unwrap_or_else(|_| path.as_ref().into());
        let fits = |(glob, _): &&(String, String)| {
            let mut tails = path.ancestors().skip(1).filter_map(|it| path.strip_prefix(it).ok());
            PageFinder::new(std::slice::from_ref(glob), &[])
                .is_ok_and(|finder| tails.any(|tail| finder.admits(tail)))
        };
        self.syntaxes.iter().rev().find(fits).map(|(_, name)| &**name)
    }
}
