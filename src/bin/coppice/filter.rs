//! `--include`, `--exclude` and `--no-ignore`: which of the files in a folder `files.rs` lists.

use anyhow::{Context, Result};
use clap::Args;
use coppice_html::files::folder::PageFinder;

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Filter {
    /// Read only the files that this glob matches, such as 'blog/**' or '*.tpl'; may be repeated
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,

    /// Skip the files and folders that this glob matches; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// In folders, read .git and what git ignores too
    #[arg(long, overrides_with = "gitignore")]
    no_ignore: bool,

    /// In folders, skip .git and what git ignores and does not track [default, except in diff]
    #[arg(long, overrides_with = "no_ignore", hide_short_help = true)]
    gitignore: bool,
}

impl Filter {
    pub fn finder(&self) -> Result<PageFinder> {
        let _ = PageFinder::new(&self.include, &[]).context("--include")?;
        let finder = PageFinder::new(&self.include, &self.exclude).context("--exclude")?;
        Ok(finder.obey_git(!self.no_ignore))
    }

    /// What a site generator writes is usually just what git ignores, so that is skipped only on request.
    pub fn finder_for_builds(&self) -> Result<PageFinder> {
        Ok(self.finder()?.obey_git(self.gitignore))
    }
}
