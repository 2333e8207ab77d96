//! Walking a folder as git sees it: without `.git`, and without what it ignores and does not track.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ignore::WalkBuilder;

use super::FolderError;
use super::globs::Globs;

/// What lies below a folder, in no order.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) files: Vec<PathBuf>,
    /// The outermost files and folders that git ignores.
    pub(super) ignored: Vec<PathBuf>,
    pub(super) errors: Vec<FolderError>,
}

/// Links to files are followed. Links to folders are not, so there are no cycles.
pub(super) fn walk(folder: &Path, globs: &Globs, obeys_git: bool) -> Contents {
    // Outside a repository, such as in an unpacked archive, only the folder's own rules count.
    let is_in_repository = obeys_git
        && folder
            .canonicalize()
            .is_ok_and(|real| real.ancestors().any(|it| it.join(".git").exists()));
    let (root, own_globs) = (folder.to_owned(), globs.clone());
    let is_skipped = move |path: &Path, is_folder| {
        obeys_git && path.ends_with(".git") || own_globs.exclude(&root, path, is_folder)
    };
    let skips = is_skipped.clone();
    let entries = WalkBuilder::new(folder)
        .standard_filters(false)
        .git_ignore(obeys_git)
        .git_exclude(obeys_git)
        .git_global(is_in_repository)
        .parents(is_in_repository)
        .require_git(is_in_repository)
        .filter_entry(move |entry| {
            !skips(entry.path(), entry.file_type().is_some_and(|it| it.is_dir()))
        })
        .build();

    let (mut contents, mut folders, mut seen) = (Contents::default(), Vec::new(), HashSet::new());
    for entry in entries {
        match entry {
            Ok(entry) => {
                seen.insert(entry.path().to_owned());
                match entry.file_type() {
                    Some(kind) if kind.is_dir() || entry.depth() == 0 => {
                        folders.push(entry.into_path())
                    }
                    Some(kind) if kind.is_file() || kind.is_symlink() && !entry.path().is_dir() => {
                        contents.files.push(entry.into_path());
                    }
                    _ => {}
                }
            }
            // Git too passes over a line of an ignore file that it cannot read.
            Err(error) => contents.errors.extend(error.is_io().then(|| error.into())),
        }
    }
    // The walk does not say what it skipped, so that is whatever else its folders hold.
    let children = folders.iter().filter(|_| obeys_git).flat_map(fs::read_dir).flatten().flatten();
    let unseen = children.map(|child| child.path()).filter(|path| !seen.contains(path));
    contents.ignored = unseen.filter(|path| !is_skipped(path, path.is_dir())).collect();
    if is_in_repository && !contents.ignored.is_empty() {
        let tracked: HashSet<_> = tracked_though_ignored(folder).into_iter().collect();
        contents.ignored.retain(|path| !tracked.contains(path));
        contents.files.extend(tracked.into_iter().filter(|it| it.is_file() && !seen.contains(it)));
    }
    contents
}

/// The files below `folder` that were added to git in spite of its rules. Without git there are none.
fn tracked_though_ignored(folder: &Path) -> Vec<PathBuf> {
    // A repository's own settings could name a program as its monitor.
    let listed = Command::new("git")
        .args([
            "-c",
            "core.fsmonitor=false",
            "ls-files",
            "-z",
            "--cached",
            "--ignored",
            "--exclude-standard",
        ])
        .current_dir(folder)
        .stdin(Stdio::null())
        .output();
    let names = listed.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&names).split_terminator('\0').map(|name| folder.join(name)).collect()
}
