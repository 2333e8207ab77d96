//! Sanitizing as a stage of a pass.

use super::{Cleaner, SanitizeOptions, settle};
use crate::Html;
use crate::edit::pass::{Memory, Pass, Stage};

impl Pass {
    /// [`Html::sanitize`] as a pass.
    pub fn sanitize(options: SanitizeOptions) -> Pass {
        Pass::of(options)
    }
}

impl Stage for SanitizeOptions {
    fn name(&self) -> &'static str {
        "sanitize"
    }

    fn run_afresh(&self, page: &Html) -> Html {
        page.sanitize(self)
    }

    fn run_after(&self, last: Option<Memory>, page: &Html) -> (Html, Memory) {
        let (output, memory) = Memory::run(last, page, Cleaner::new(self, page.dialect()), settle);
        (output.into_cleaned(), memory)
    }
}
