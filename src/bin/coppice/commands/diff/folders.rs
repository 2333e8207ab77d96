//! `coppice diff` on two builds of a site: files are paired by their paths, and surveyed as the
//! outputs of `coppice compare` are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use coppice_html::compare::{Builds, Survey};
use coppice_html::diff::{DiffOptions, redline};
use rayon::prelude::*;
use serde_json::json;

use super::{DiffFormat, DiffPages};
use crate::files::Input;
use crate::status::{self, Status};

/// How many files are compared before their surveys are merged, which bounds the memory.
const BATCH: usize = 256;

/// What has one name in the old build, the new one, and the old one's second build.
#[derive(Default)]
struct Counterparts {
    inputs: [Option<Input>; 3],
    is_page: bool,
}

impl DiffPages {
    /// Surveys two folders, or two pages as folders of one.
    pub(super) fn survey(&self, options: &DiffOptions) -> Result<Status> {
        let known = self.accepting.known()?;
        let builds = Builds::default().ignoring(options.clone()).accepting(known.clone());
        let files = self.counterparts()?;
        let (mut survey, mut worst) = (Survey::default(), Status::Success);
        let mut pages_of: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
        for batch in Vec::from_iter(&files).chunks(BATCH) {
            let found: Vec<_> =
                batch.par_iter().map(|(name, file)| self.examine(&builds, name, file)).collect();
            for ((name, _), found) in batch.iter().zip(found) {
                let found =
                    found.inspect_err(|error| worst = status::report(error)).unwrap_or_default();
                let groups = found.groups().iter().filter(|_| self.to == DiffFormat::Json);
                for change in groups.flat_map(|group| group.changes()) {
                    pages_of.entry(change.text().into()).or_default().insert(name);
                }
                survey.merge(found);
            }
        }
        survey.consolidate();
        survey.accept(&known);
        survey.fold();

        let report = match self.to {
            // As for two pages, and for `diff` itself, silence means the same.
            DiffFormat::Text
                if survey.differing() + survey.unused().len() + survey.unstable().len() == 0 =>
            {
                String::new()
            }
            DiffFormat::Text => self.accepting.text(&survey),
            DiffFormat::Json => json_of(&survey, &files, pages_of)?,
            DiffFormat::Html => survey.to_html_with(|name| {
                let Counterparts { inputs: [Some(old), Some(new), _], is_page: true } =
                    files.get(name)?
                else {
                    return None;
                };
                let [old, new] = [old, new]
                    .map(|input| input.path().and_then(|_| self.read(input.clone()).ok()));
                Some(redline(old?.compared(), new?.compared(), options))
            }),
        };
        self.accepting.finish(&report, &survey, &known, worst)
    }

    /// Every file of the builds, by its path below them, with `/` on every system.
    fn counterparts(&self) -> Result<BTreeMap<String, Counterparts>> {
        let roots = [Some(&self.old), Some(&self.new), self.old_again.as_ref()];
        if !self.old.is_dir() {
            let inputs = roots.map(|root| Some(Input::named(root?)));
            return Ok([(
                Input::named(&self.new).to_string(),
                Counterparts { inputs, is_page: true },
            )]
            .into());
        }
        let finder = self.filter.finder_for_builds()?.kinds(self.input.kinds()?);
        let mut files: BTreeMap<String, Counterparts> = BTreeMap::new();
        for (side, root) in roots.into_iter().enumerate() {
            let Some(root) = root else { continue };
            let found = finder.find(root);
            found.errors.into_iter().try_for_each(Err)?;
            let pages = found.pages.into_iter().map(|path| (path, true));
            for (path, is_page) in pages.chain(found.others.into_iter().map(|path| (path, false))) {
                let relative: PathBuf = path.strip_prefix(root)?.into();
                let parts = Vec::from_iter(relative.iter().map(|part| part.to_string_lossy()));
                if !parts.iter().any(|part| part == ".git") {
                    let file = files.entry(parts.join("/")).or_default();
                    ensure!(
                        file.inputs[side].is_none(),
                        "{}: its name is not valid Unicode",
                        path.display()
                    );
                    (file.inputs[side], file.is_page) =
                        (Some(Input::File { path, relative }), is_page);
                }
            }
        }
        files.retain(|_, file| file.inputs[..2].iter().any(Option::is_some));
        ensure!(
            !files.is_empty(),
            "nothing was compared, since the folders hold no file that the globs allow"
        );
        Ok(files)
    }

    fn examine(&self, builds: &Builds, name: &str, file: &Counterparts) -> Result<Survey> {
        if let Counterparts { inputs: [Some(old), Some(new), again], is_page: true } = file {
            let [old, new] = self.read_both([old.clone(), new.clone()])?;
            let again = again.clone().map(|again| self.read(again)).transpose()?;
            let again = again.as_ref().map(|again| again.compared());
            return Ok(builds.examine(name, [old.compared(), new.compared()], again));
        }
        let read = |path: &Path| std::fs::read(path).with_context(|| path.display().to_string());
        let [old, new, again] =
            file.inputs.each_ref().map(|input| input.as_ref()?.path().map(read));
        let [old, new, again] = [old.transpose()?, new.transpose()?, again.transpose()?];
        Ok(builds.examine_file(name, [old.as_deref(), new.as_deref()], again.as_deref()))
    }
}

/// The survey, with the files that only one build has, and with every page of each change.
fn json_of(
    survey: &Survey,
    files: &BTreeMap<String, Counterparts>,
    pages_of: BTreeMap<String, BTreeSet<&str>>,
) -> Result<String> {
    let mut json = serde_json::to_value(survey)?;
    let mut lone = BTreeSet::new();
    for (key, lacking) in [("added", 0), ("removed", 1)] {
        let names = files.iter().filter(|(_, file)| file.inputs[lacking].is_none());
        let names = Vec::from_iter(names.map(|(name, _)| name.as_str()));
        json[key] = json!(names);
        lone.extend(names);
    }
    let mut changes =
        Vec::from_iter(pages_of.into_iter().filter(|(_, pages)| pages.is_disjoint(&lone)));
    changes.sort_by_key(|(_, pages)| std::cmp::Reverse(pages.len()));
    let changes = changes
        .iter()
        .map(|(change, pages)| json!({"change": change, "count": pages.len(), "pages": pages}));
    json["changes"] = changes.collect();
    Ok(format!("{json}\n"))
}
