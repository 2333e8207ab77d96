//! `--include`, `--exclude` and `--gitignore`: which of the files in a folder `files.rs` lists.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{Walk, WalkBuilder};

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Filter {
    /// Read only the files that this glob matches, such as 'blog/**' or '*.tpl'; may be repeated
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,

    /// Skip the files and folders that this glob matches; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// In folders, skip .git and what git ignores
    #[arg(long)]
    pub gitignore: bool,
}

/// The compiled globs of a [`Filter`], which have the syntax of `.gitignore`.
pub struct Globs {
    include: Gitignore,
    /// The globs of `include` that end in an extension, and so ask for files of any kind.
    by_extension: Gitignore,
    exclude: Gitignore,
}

impl Filter {
    pub fn globs(&self) -> Result<Globs> {
        let by_extension = self.include.iter().filter(|glob| ends_in_extension(glob));
        Ok(Globs {
            include: compile(&self.include).context("--include")?,
            by_extension: compile(by_extension)?,
            exclude: compile(&self.exclude).context("--exclude")?,
        })
    }

    /// The entries below `folder` in order of name, without the folders that are left out whole.
    pub fn walk(&self, folder: &Path, globs: &Globs) -> Walk {
        let obeys_git = self.gitignore;
        // Outside a repository, such as in an unpacked archive, only the folder's own rules count.
        let is_in_repository = obeys_git
            && folder
                .canonicalize()
                .is_ok_and(|real| real.ancestors().any(|it| it.join(".git").exists()));
        let (root, exclude) = (folder.to_owned(), globs.exclude.clone());
        WalkBuilder::new(folder)
            .standard_filters(false)
            .git_ignore(obeys_git)
            .git_exclude(obeys_git)
            .git_global(is_in_repository)
            .parents(is_in_repository)
            .require_git(is_in_repository)
            .sort_by_file_name(Ord::cmp)
            .filter_entry(move |entry| {
                let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
                !(obeys_git && entry.file_name() == ".git"
                    || matches(&exclude, &root, entry.path(), is_folder))
            })
            .build()
    }

    /// What to add to the complaint that a folder has no pages.
    pub fn proviso(&self) -> &'static str {
        match (self.include.is_empty() && self.exclude.is_empty(), self.gitignore) {
            (true, false) => "",
            (true, true) => " that git does not ignore",
            (false, false) => " that the globs allow",
            (false, true) => " that the globs allow and git does not ignore",
        }
    }
}

impl Globs {
    /// Whether the file at `path`, which was found in `folder`, is included and not excluded.
    pub fn admit(&self, folder: &Path, path: &Path) -> bool {
        let covers = |globs: &Gitignore| {
            let mut below_folder = path.ancestors().take_while(|above| *above != folder);
            !globs.is_empty()
                && below_folder.any(|above| matches(globs, folder, above, above != path))
        };
        (self.include.is_empty() || covers(&self.include)) && !covers(&self.exclude)
    }

    /// Whether `path` is asked for by its extension, as by `--include '*.tpl'`.
    pub fn name_extension_of(&self, folder: &Path, path: &Path) -> bool {
        matches(&self.by_extension, folder, path, false)
    }
}

/// People write a glob from the folder that they named or from where they are, so both are tried.
fn matches(globs: &Gitignore, folder: &Path, path: &Path, is_folder: bool) -> bool {
    !globs.is_empty()
        && [path.strip_prefix(folder).unwrap_or(path), path].iter().any(|path| {
            let names: PathBuf = path
                .components()
                .filter(|it| matches!(it, Component::Normal(_) | Component::ParentDir))
                .collect();
            globs.matched(names, is_folder).is_ignore()
        })
}

fn compile<'a>(globs: impl IntoIterator<Item = &'a String>) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new("");
    builder.allow_unclosed_class(false);
    for glob in globs {
        builder.add_line(
            None,
            glob.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(glob),
        )?;
    }
    Ok(builder.build()?)
}

fn ends_in_extension(glob: &str) -> bool {
    glob.rsplit_once('.').is_some_and(|(_, end)| !end.contains(['*', '?', '/']))
}
