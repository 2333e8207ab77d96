//! `coppice diff` on two folders: pages are paired by their paths, and a change that repeats is
//! shown once.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use coppice_html::diff::{DiffOptions, RepeatedChange, ReviewChange, ReviewKind, Tally, review};
use coppice_html::report::printable;
use rayon::prelude::*;
use serde_json::json;

use super::listing::{self, Listing};
use super::{DiffPages, Format};
use crate::files::{self, Input};
use crate::status::{self, Status};

/// How many pages are compared before their changes are counted, which bounds the memory.
const BATCH: usize = 256;

/// How many of the pages that have a change are named.
const NAMED_PAGES: usize = 3;

type Excerpts = [Option<String>; 2];

struct Summary {
    /// The pages that only the old folder has, and those that only the new one has.
    unpaired: [Vec<String>; 2],
    groups: Vec<RepeatedChange>,
    /// The source lines of the first change in each group.
    excerpts: HashMap<ReviewKind, Excerpts>,
}

impl DiffPages {
    pub(super) fn compare_folders(&self, options: &DiffOptions) -> Result<Status> {
        ensure!(self.to != Format::Html, "--to html draws two pages; name a page in each folder");
        let finder = self.filter.finder()?.kinds(self.input.kinds()?);
        let mut pages: BTreeMap<PathBuf, [Option<Input>; 2]> = BTreeMap::new();
        for (side, folder) in [&self.old, &self.new].into_iter().enumerate() {
            for input in files::list(std::slice::from_ref(folder), &finder) {
                let input = input?;
                let relative = input.path().and_then(|path| path.strip_prefix(folder).ok());
                let relative = relative.map(PathBuf::from).unwrap_or_default();
                pages.entry(relative).or_default()[side] = Some(input);
            }
        }
        let (mut paired, mut unpaired) = (Vec::new(), [Vec::new(), Vec::new()]);
        for (path, inputs) in pages {
            match inputs {
                [Some(old), Some(new)] => paired.push((path.display().to_string(), [old, new])),
                [old, _] => unpaired[usize::from(old.is_none())].push(path.display().to_string()),
            }
        }

        let (mut tally, mut excerpts, mut worst) =
            (Tally::default(), HashMap::new(), Status::Success);
        for batch in paired.chunks(BATCH) {
            let reviews: Vec<_> =
                batch.par_iter().map(|(_, inputs)| self.review(inputs, options)).collect();
            for ((name, _), changes) in batch.iter().zip(reviews) {
                let changes = changes.inspect_err(|error| worst = status::report(error));
                for (change, lines) in changes.unwrap_or_default() {
                    excerpts.entry(change.kind().clone()).or_insert(lines);
                    tally.add(name, [change]);
                }
            }
        }

        let summary = Summary { unpaired, groups: tally.into_groups(), excerpts };
        let mut out = Listing::new();
        let printed = if self.to == Format::Json {
            summary.write_json(&mut out)
        } else {
            summary.write_text(&mut out)
        };
        status::printed(printed.and_then(|()| out.flush()))?;
        let is_same = summary.groups.is_empty() && summary.unpaired.iter().all(Vec::is_empty);
        Ok(worst.max(if is_same { Status::Success } else { Status::Negative }))
    }

    fn review(
        &self,
        inputs: &[Input; 2],
        options: &DiffOptions,
    ) -> Result<Vec<(ReviewChange, Excerpts)>> {
        let versions @ [old, new] = &self.read_both(inputs.clone())?;
        let with_excerpts = |change| {
            let excerpts = listing::excerpts(&change, versions);
            (change, excerpts)
        };
        Ok(review(&old.page, &new.page, options).into_iter().map(with_excerpts).collect())
    }
}

impl Summary {
    fn write_text(&self, out: &mut Listing) -> io::Result<()> {
        for (side, names) in self.unpaired.iter().enumerate() {
            for name in names {
                out.write_line(
                    side,
                    &format!("{} page {}", ["removed", "added"][side], printable(name)),
                )?;
            }
        }
        for group in &self.groups {
            let count = match (group.count(), group.pages()) {
                (1, _) => String::new(),
                (count, [page]) => format!(" ({count} times in {})", printable(page)),
                (count, pages) => {
                    let named = printable(&pages[..pages.len().min(NAMED_PAGES)].join(", "));
                    let more = if pages.len() > NAMED_PAGES { ", …" } else { "" };
                    format!(" ({count} times in {} pages: {named}{more})", pages.len())
                }
            };
            out.write_change(group.first(), &count, &self.excerpts[group.first().kind()])?;
        }
        Ok(())
    }

    fn write_json(&self, out: &mut Listing) -> io::Result<()> {
        let changes = self.groups.iter().map(|group| {
            json!({"change": group.first().to_string(), "count": group.count(), "pages": group.pages()})
        });
        let [removed, added] = &self.unpaired;
        writeln!(
            out,
            "{}",
            json!({"added": added, "removed": removed, "changes": Vec::from_iter(changes)})
        )
    }
}
