//! The globs that choose among files. They have the syntax of `.gitignore`.

use std::path::{Component, Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::FolderError;

#[derive(Clone, Debug)]
pub(super) struct Globs {
    include: Gitignore,
    /// The globs of `include` that end in an extension, and so ask for files of any kind.
    by_extension: Gitignore,
    exclude: Gitignore,
}

impl Globs {
    pub(super) fn new(include: &[String], exclude: &[String]) -> Result<Globs, FolderError> {
        let by_extension = include.iter().filter(|glob| ends_in_extension(glob));
        Ok(Globs {
            include: compile(include)?,
            by_extension: compile(by_extension)?,
            exclude: compile(exclude)?,
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.include.is_empty() && self.exclude.is_empty()
    }

    /// Whether `path`, which was found in `folder`, is left out along with all that it holds.
    pub(super) fn exclude(&self, folder: &Path, path: &Path, is_folder: bool) -> bool {
        matches(&self.exclude, folder, path, is_folder)
    }

    /// Whether the file at `path`, which was found in `folder`, is included and not excluded.
    pub(super) fn admit(&self, folder: &Path, path: &Path) -> bool {
        let covers = |globs: &Gitignore| {
            let mut below_folder = path.ancestors().take_while(|above| *above != folder);
            !globs.is_empty()
                && below_folder.any(|above| matches(globs, folder, above, above != path))
        };
        (self.include.is_empty() || covers(&self.include)) && !covers(&self.exclude)
    }

    /// Whether `path` is asked for by its extension, as by `*.tpl`.
    pub(super) fn name_extension_of(&self, folder: &Path, path: &Path) -> bool {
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

fn compile<'a>(globs: impl IntoIterator<Item = &'a String>) -> Result<Gitignore, FolderError> {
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
