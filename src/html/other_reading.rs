//! Refusing to write a page whose language is in doubt.
//!
//! A doubt is noted on the version when it arises, passes to every later one, and makes
//! [`Html::to_source`] fail. There are three: the file's name is that of a language which is not read,
//! an edited tag has code of no known kind, or an edit would have come out otherwise had the page
//! been read as the template that it seems to be.

use super::unmarked_template::{first_code, foreign_sign};
use crate::Html;
use crate::write_back::{AlteredCode, SourceError};

/// A page that was read as HTML, read again in the syntax that it seems to have.
pub(crate) struct OtherReading {
    pub(crate) page: Html,
    /// What made it seem so.
    sign: SourceError,
}

impl Html {
    /// The other reading of this version, if it has what looks like code and nothing says it is none.
    pub(crate) fn other_reading(&self) -> Option<OtherReading> {
        if self.syntax().is_some() || self.is_plain_html() || self.doubt().is_some() {
            return None;
        }
        let source = self.parsed_source().filter(|_| {
            (self.is_unbuilt() && !self.is_cleaned()) || self.patchable_source().is_some()
        })?;
        let (syntax, code) = self.first_code_in(&source)?;
        let page = Html::parse_with(self.to_source_lossy(), syntax);
        let sign = match foreign_sign(&source) {
            Some(sign) => SourceError::unknown_language(format!(
                "`{sign}` looks like code in a language that is not known"
            )),
            None => AlteredCode::deciding(syntax, code).into(),
        };
        Some(OtherReading { page, sign })
    }

    /// This version, which is not to be written for the `reason` that it has code of an unknown kind.
    pub(crate) fn with_unknown_code(self, reason: String) -> Html {
        self.with_doubt(SourceError::unknown_language(reason))
    }

    /// Whether an edit must look out for tags with code of an unknown kind.
    pub(crate) fn may_have_unknown_code(&self) -> bool {
        self.syntax().is_some() || (self.is_loaded() && !self.is_plain_html())
    }

    /// Whether this page seems to have code of a known kind. Its other reading then judges its tags.
    pub(crate) fn seems_to_be_template(&self) -> bool {
        self.parsed_source().is_some_and(|source| first_code(&source).is_some())
    }
}

impl OtherReading {
    /// `edited`, which is not to be written unless the same edit gave `other` the same text.
    pub(crate) fn confirm(self, edited: Html, other: Option<Html>) -> Html {
        let text = other.and_then(|other| other.to_source().ok());
        let is_same = text.is_some_and(|text| text == edited.to_source_lossy());
        self.confirm_if(edited, is_same)
    }

    pub(crate) fn confirm_if(self, edited: Html, is_same: bool) -> Html {
        if is_same { edited } else { edited.with_doubt(self.sign) }
    }
}
