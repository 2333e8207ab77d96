//! Sanitizing as a stage of a pass.

use super::{Cleaner, SanitizeOptions, settle};
use crate::Html;
use crate::edit::pass::{Pass, Stage, StageCache};

impl Pass {
    /// [`Html::sanitize`] as a pass.
    pub fn sanitize(options: SanitizeOptions) -> Pass {
        match options.0.normalize_pasted {
            true => Pass::normalize_pasted().then(Pass::of(options.normalize_pasted(false))),
            false => Pass::of(options),
        }
    }
}

impl Stage for SanitizeOptions {
    fn name(&self) -> &'static str {
        "sanitize"
    }

    fn run_afresh(&self, page: &Html) -> Html {
        page.sanitize(self)
    }

    fn run_after(&self, last: Option<StageCache>, page: &Html) -> (Html, StageCache) {
        let (output, cache) =
            StageCache::run(last, page, Cleaner::new(self, page.dialect()), settle);
        (output.into_cleaned(), cache)
    }
}
