//! A survey of outputs that exist already, such as two builds of a site.

use super::cause::FileChange;
use super::change::{NOTHING, escape, fingerprint};
use super::{Accepted, Cause, Findings, Survey, unstable};
use crate::Html;
use crate::diff::DiffOptions;
use crate::testing::check::are_same;

/// Compares two builds of a site, a file at a time. The [`Survey`]s merge into the report that a
/// comparison of programs gives, without the shrunk examples.
///
/// ```
/// use coppice_html::compare::{Builds, Survey};
/// use coppice_html::Html;
///
/// let (builds, mut survey) = (Builds::default(), Survey::default());
/// let [old, new] = ["<p>Version 1", "<p>Version 2"].map(Html::parse);
/// survey.merge(builds.examine("index.html", [&old, &new], None));
/// survey.merge(builds.examine_file("app.css", [Some(b"p{}"), None], None));
///
/// let keys: Vec<_> = survey.groups().iter().map(|group| group.key()).collect();
/// assert_eq!(keys, ["file-removed", "text-replaced"]);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builds {
    options: DiffOptions,
    known: Accepted,
}

impl Builds {
    /// Which differences between two pages do not count. By default, all do.
    pub fn ignoring(self, options: DiffOptions) -> Builds {
        Builds { options, ..self }
    }

    /// Which changes are known, as for [`Comparison::accepting`](crate::testing::Comparison::accepting).
    pub fn accepting(self, known: Accepted) -> Builds {
        Builds { known, ..self }
    }

    /// The survey of the old and the new page called `name`. If the old site was built twice, `again`
    /// is the page of the second build, and the words in which those two differ are set apart.
    #[must_use]
    pub fn examine(&self, name: &str, pages: [&Html; 2], again: Option<&Html>) -> Survey {
        let findings = match are_same(pages[0], pages[1], &self.options) {
            true => Findings::default(),
            false => Findings::between(pages, again, &self.options),
        };
        Survey::of_page(name, None, findings, &self.known)
    }

    /// The survey of a file that is compared by its bytes, or that one build lacks. What differs in
    /// `again`, the file of the old site's second build, is set apart as in a page.
    #[must_use]
    pub fn examine_file(
        &self,
        name: &str,
        bytes: [Option<&[u8]>; 2],
        again: Option<&[u8]>,
    ) -> Survey {
        let mut findings = Findings::default();
        let steady = match (bytes, again) {
            ([Some(old), Some(new)], Some(again)) if old != new && old != again => {
                Some(unstable::steady_parts(old, again, new))
            }
            _ => None,
        };
        if steady.as_ref().is_some_and(|[old, _]| Some(&old[..]) != bytes[0]) {
            findings.unstable.insert(escape(name));
        }
        let bytes = steady.as_ref().map_or(bytes, |both| both.each_ref().map(|it| Some(&it[..])));
        let change = match bytes {
            [old, new] if old == new => None,
            [None, _] => Some(FileChange::Added),
            [_, None] => Some(FileChange::Removed),
            _ => Some(FileChange::Changed),
        };
        if let Some(change) = change {
            let [old, new] = bytes.map(|bytes| {
                bytes.map_or(NOTHING.into(), |own| {
                    format!("{} bytes #{:012x}", own.len(), fingerprint(own))
                })
            });
            findings.note(Cause::File(change), format!("file {}: {old} -> {new}", escape(name)));
        }
        Survey::of_page(name, None, findings, &self.known)
    }
}
