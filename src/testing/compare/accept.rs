//! The file of changes that a team has reviewed, so that only others fail its checks.
//! `docs/formats/accept-file.md` describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::de::Error;

use super::change::fingerprint;
use super::surroundings::without_surroundings;
use super::{Group, Survey};
use crate::testing::laws::matches_pattern;

/// The first line of a file, before its version. One of version 1 has no such line.
const MARK: &str = "coppice-accept";
/// What begins a line of fingerprints.
const MORE: &str = "and more:";
/// How many changes of a group one update spells out. The rest are pinned by their fingerprints.
const SPELLED: usize = 20;

/// The changes that are known, for [`Comparison::accepting`](crate::testing::Comparison::accepting).
///
/// `Display` writes the file. Under the key of each group it has a line for each
/// [change](super::Change), which accepts that change and no other. A `*` in a line widens it.
///
/// ```
/// use coppice_html::compare::{Accepted, Builds};
/// use coppice_html::Html;
///
/// let [old, new, worse] = ["<p>10 km", "<p>11 km", "<p>99 km"].map(Html::parse);
/// let known = Accepted::from(&Builds::default().examine("a", [&old, &new], None));
/// assert!(known.to_string().ends_with("text-replaced\n  p: `10` -> `11` in `___ km`\n"));
///
/// let builds = Builds::default().accepting(Accepted::parse(&known.to_string())?);
/// assert!(builds.examine("a", [&old, &new], None).groups().is_empty());
/// assert!(!builds.examine("a", [&old, &worse], None).groups().is_empty());
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Accepted(Arc<Index>);

#[derive(Debug, Default, PartialEq, Eq)]
struct Index {
    sections: Sections,
    /// Whether it was read from a bare list of keys.
    is_version_1: bool,
    /// The fingerprint of each pinned change. Its key does not count, since the key of one change can
    /// depend on what else changed on its page.
    pinned: BTreeSet<u64>,
    /// The key and the line of each entry that has a `*`.
    widened: Vec<(String, String)>,
}

type Sections = BTreeMap<String, Section>;

/// What stands under one key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Section {
    /// The comments above the key.
    notes: Vec<String>,
    /// Each entry, with the comments above it.
    entries: BTreeMap<String, Vec<String>>,
    more: BTreeSet<u64>,
}

impl Accepted {
    /// Reads an accept file of any version, or else a survey in JSON, all of whose changes are then
    /// accepted. Each key of a version 1 file accepts its whole group.
    ///
    /// # Errors
    ///
    /// If the text is of a later version, has a line that is no entry, or begins with `{` and is not
    /// a survey.
    pub fn parse(text: &str) -> Result<Accepted, serde_json::Error> {
        let text = text.trim_start_matches('\u{FEFF}');
        if text.trim_start().starts_with('{') {
            return Ok(Accepted::from(&serde_json::from_str::<Survey>(text)?));
        }
        let lines = text.lines().map(str::trim);
        let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).peekable();
        match lines.peek().and_then(|first| first.strip_prefix(MARK)).map(str::trim) {
            Some("2") => Ok(Accepted::new(read_sections(text).map_err(Error::custom)?, false)),
            Some(other) => Err(Error::custom(format_args!(
                "this release reads accept files up to version 2, not {other:?}; upgrade Coppice"
            ))),
            // Read as keys, the headings of a later file would each accept a whole group.
            None if lines.clone().any(|line| is_change(line) || line.starts_with(MARK)) => {
                Err(Error::custom(format_args!(
                    "it lists changes, so `{MARK} 2` must be its first line"
                )))
            }
            None => {
                let whole =
                    Section { entries: [("*".into(), Vec::new())].into(), ..Section::default() };
                let sections: Sections = lines.map(|key| (key.into(), whole.clone())).collect();
                let has_keys = !sections.is_empty();
                Ok(Accepted::new(sections, has_keys))
            }
        }
    }

    fn new(sections: Sections, is_version_1: bool) -> Accepted {
        let mut index = Index { is_version_1, ..Index::default() };
        for (key, section) in &sections {
            index.pinned.extend(&section.more);
            for entry in section.entries.keys() {
                match entry.contains('*') {
                    true => index.widened.push((key.clone(), entry.clone())),
                    false => index.pinned.extend([fingerprint(entry)]),
                }
            }
        }
        Accepted(Arc::new(Index { sections, ..index }))
    }

    /// Whether anything is accepted under this key.
    pub fn contains(&self, key: &str) -> bool {
        self.0.sections.contains_key(key)
    }

    /// Whether this was a file of version 1, each of whose keys accepts every change of its kind.
    pub fn is_version_1(&self) -> bool {
        self.0.is_version_1
    }

    /// The file to keep after `survey`, which was made while accepting this one. Entries that no longer
    /// occur are gone, the others stay with their comments, and each new change is pinned.
    #[must_use]
    pub fn updated(&self, survey: &Survey) -> Accepted {
        let mut sections = self.0.sections.clone();
        for (key, section) in &mut sections {
            section.entries.retain(|entry, _| survey.used.contains(&identify(key, entry)));
            section.more.retain(|pinned| survey.used.contains(pinned));
        }
        for group in survey.groups() {
            let section = sections.entry(group.key.clone()).or_default();
            let mut changes = group.changes().into_iter().map(|change| change.text().to_owned());
            section.entries.extend(changes.by_ref().take(SPELLED).map(|text| (text, Vec::new())));
            section.more.extend(changes.map(fingerprint));
            if group.changes().is_empty() {
                // A survey that was stored before changes were pinned has only its keys.
                section.entries.insert("*".into(), Vec::new());
            }
        }
        sections.retain(|_, section| !section.entries.is_empty() || !section.more.is_empty());
        Accepted::new(sections, false)
    }

    /// Whether the change `text` of `group` is known. If so, it and the entries that say so are `used`.
    pub(super) fn covers(&self, group: &Group, text: &str, used: &mut BTreeSet<u64>) -> bool {
        let own = fingerprint(text);
        let bare = without_surroundings(text);
        let anywhere = bare.map(fingerprint).filter(|bare| self.0.pinned.contains(bare));
        let mut is_known = self.0.pinned.contains(&own) || anywhere.is_some();
        used.extend(anywhere);
        for (key, entry) in &self.0.widened {
            let is_under = *key == group.key
                || group.part_of.as_ref() == Some(key)
                || (!self.0.is_version_1 && matches_pattern(&group.key, key, "*"));
            if is_under && bare.into_iter().chain([text]).any(|it| matches_pattern(it, entry, "*"))
            {
                used.insert(identify(key, entry));
                is_known = true;
            }
        }
        used.extend(is_known.then_some(own));
        is_known
    }

    /// A line for each entry that is not among the `used`.
    pub(super) fn unused(&self, used: &BTreeSet<u64>) -> BTreeSet<String> {
        let mut lines = BTreeSet::new();
        for (key, section) in &self.0.sections {
            let idle = section.entries.keys().filter(|entry| !used.contains(&identify(key, entry)));
            lines.extend(idle.map(|entry| format!("{key}: {entry}")));
            let count = section.more.difference(used).count();
            lines.extend((count > 0).then(|| format!("{key}: {count} of those after `{MORE}`")));
        }
        lines
    }
}

/// The number by which a survey remembers that an entry accepted something.
fn identify(key: &str, entry: &str) -> u64 {
    if entry.contains('*') { fingerprint(format!("{key}\n{entry}")) } else { fingerprint(entry) }
}

/// Whether `line` has what no key has.
fn is_change(line: &str) -> bool {
    line.contains(": `") || line.contains(" -> ")
}

fn read_sections(text: &str) -> Result<Sections, String> {
    let (mut sections, mut key, mut notes) = (Sections::new(), None, Vec::new());
    for (number, line) in (1..).zip(text.lines()) {
        let fault = |what: &str| Err(format!("line {number}: {what}"));
        match (line.trim(), line.starts_with([' ', '\t'])) {
            ("", _) => {}
            (note, _) if note.starts_with('#') => notes.push(note.to_owned()),
            (mark, _) if mark.starts_with(MARK) => notes.clear(),
            (entry, false) if is_change(entry) => return fault("a change must be indented"),
            (heading, false) => {
                sections.entry(heading.into()).or_default().notes.append(&mut notes);
                key = Some(heading);
            }
            (entry, true) => {
                let Some(section) = key.and_then(|key| sections.get_mut(key)) else {
                    return fault("a change must stand under the key of its group");
                };
                let Some(more) = entry.strip_prefix(MORE) else {
                    section.entries.entry(entry.into()).or_default().append(&mut notes);
                    continue;
                };
                for word in more.split_whitespace() {
                    let Ok(pinned) = u64::from_str_radix(word, 16) else {
                        return fault(&format!("{word:?} is not a fingerprint"));
                    };
                    section.more.insert(pinned);
                }
            }
        }
    }
    Ok(sections)
}

/// Every change that the survey found, whether or not it was accepted before.
impl From<&Survey> for Accepted {
    fn from(survey: &Survey) -> Accepted {
        let mut sections = Accepted::default().updated(survey).0.sections.clone();
        if survey.used.is_empty() {
            // As above, an older survey has only keys.
            for key in &survey.accepted {
                sections.entry(key.clone()).or_default().entries.insert("*".into(), Vec::new());
            }
        } else {
            sections.entry("accepted-before".into()).or_default().more.extend(&survey.used);
        }
        Accepted::new(sections, false)
    }
}

impl fmt::Display for Accepted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "# Each indented line accepts one change. To accept more, put * for any part of it."
        )?;
        writeln!(f, "{MARK} 2")?;
        for (key, section) in &self.0.sections {
            writeln!(f)?;
            section.notes.iter().try_for_each(|note| writeln!(f, "{note}"))?;
            writeln!(f, "{key}")?;
            for (entry, notes) in &section.entries {
                notes.iter().chain([entry]).try_for_each(|line| writeln!(f, "  {line}"))?;
            }
            if !section.more.is_empty() {
                write!(f, "  {MORE}")?;
                section.more.iter().try_for_each(|pinned| write!(f, " {pinned:012x}"))?;
                writeln!(f)?;
            }
        }
        Ok(())
    }
}
