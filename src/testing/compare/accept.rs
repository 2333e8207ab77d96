//! The file of groups that a team knows about, so that only new ones fail its checks.

use std::collections::BTreeSet;
use std::fmt;

use super::Survey;

/// The keys of known groups, for [`Survey::accept`].
///
/// As text, which `Display` writes, it has one key on each line. Blank lines and those that begin
/// with `#` are passed over.
///
/// ```
/// use coppice_html::compare::Accepted;
///
/// let known = Accepted::parse("# We want this one.\r\nattribute-added rel\r\n")?;
/// assert!(known.contains("attribute-added rel"));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Accepted(BTreeSet<String>);

impl Accepted {
    /// Reads a list of keys, or else a survey in JSON, all of whose groups are then accepted.
    ///
    /// # Errors
    ///
    /// If the text begins with `{` and is not a survey.
    pub fn parse(text: &str) -> Result<Accepted, serde_json::Error> {
        let text = text.trim_start_matches('\u{FEFF}').trim_start();
        if text.starts_with('{') {
            return Ok(Accepted::from(&serde_json::from_str::<Survey>(text)?));
        }
        let keys =
            text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        Ok(Accepted(keys.map(str::to_owned).collect()))
    }

    /// Whether the group of this key is known.
    pub fn contains(&self, key: &str) -> bool {
        self.0.contains(key)
    }
}

/// Every group that the survey found, whether or not it was accepted before.
impl From<&Survey> for Accepted {
    fn from(survey: &Survey) -> Accepted {
        let keys = survey.groups().iter().map(|group| &group.key);
        Accepted(keys.chain(&survey.accepted).cloned().collect())
    }
}

impl fmt::Display for Accepted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# Known differences for `coppice compare --accept`, one key on each line.")?;
        self.0.iter().try_for_each(|key| writeln!(f, "{key}"))
    }
}
