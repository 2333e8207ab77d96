//! The hint that `select`, `edit` and `apply` give when a selector matched nothing only because of
//! how the pages were parsed.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use coppice_html::records::OtherParses;
use coppice_html::{Dialect, Selector};

use crate::batch::Page;

/// What is known of one selector over all the pages of a run.
#[derive(Default)]
pub struct Hint {
    has_matched: AtomicBool,
    advice: OnceLock<String>,
}

impl Hint {
    /// Whether some page has had a match, so that there will be no hint.
    pub fn has_matched(&self) -> bool {
        self.has_matched.load(Ordering::Relaxed)
    }

    /// Takes note of whether `selector` matched in `page`, whose other parses are `others`.
    pub fn observe(
        &self,
        page: &Page,
        others: &OtherParses,
        selector: &Selector,
        has_matched: bool,
    ) {
        let any_has_matched =
            self.has_matched.fetch_or(has_matched, Ordering::Relaxed) || has_matched;
        if any_has_matched || self.advice.get().is_some() {
            return;
        }
        let (cause, option) = match others.dialect_that_matches(selector) {
            None => return,
            Some(Dialect::StandardScriptless) => {
                ("is inside <noscript>, which is read as text", "--noscript")
            }
            Some(Dialect::Standard) => {
                ("is only in the tree that a browser builds", "--parser standard")
            }
            Some(_) => {
                ("is in markup that a browser drops, moves or reads as text", "--parser lenient")
            }
        };
        self.advice.get_or_init(|| {
            format!("hint: {page}: a match for `{selector}` {cause}; {option} finds it")
        });
    }

    /// The line to show at the end, if no page had a match and some option would find one.
    pub fn advice(&self) -> Option<&str> {
        self.advice.get().filter(|_| !self.has_matched()).map(|line| &**line)
    }
}
