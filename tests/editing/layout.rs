//! No module of the library imports from one above it.

use std::fs;
use std::path::{Path, PathBuf};

/// The modules of the crate, from the top down, as docs/architecture.md lists them.
const STOREYS: &[&[&str]] = &[
    &["testing", "assert_html_eq", "assertions"],
    &["specified", "source"],
    &["history", "recipe"],
    &["files"],
    &["merge", "content"],
    &["edit", "diff"],
    &["html"],
    &["write_back", "render", "select"],
    &["parse"],
    &["provenance"],
    &["tree"],
    &["syntax"],
    &["random", "persistent", "string_enum"],
];

#[test]
fn imports_point_down() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = code(&src.join("lib.rs"));
    let mut upward = Vec::new();
    for entry in entries(&src) {
        let module = entry.file_stem().unwrap().to_str().unwrap();
        if ["lib", "bin", "bindings"].contains(&module) {
            continue;
        }
        let own = storey(module).unwrap_or_else(|| panic!("`{module}` is in no storey"));
        for file in files(&entry) {
            for name in code(&file).split("crate::").skip(1).flat_map(first_segments) {
                if storey(name).unwrap_or_else(|| storey_of_export(&lib, name)) < own {
                    upward.push(format!("{} imports `{name}`", file.display()));
                }
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn every_branch_of_an_import_is_read() {
    assert_eq!(first_segments("html::Html; use x"), ["html"]);
    assert_eq!(first_segments("{a::{b, c},\n Html, d::e,}; f, g"), ["a", "Html", "d"]);
}

fn storey(module: &str) -> Option<usize> {
    STOREYS.iter().position(|modules| modules.contains(&module))
}

/// The storey that the root takes `name` from.
fn storey_of_export(lib: &str, name: &str) -> usize {
    let mut exports = lib.split("pub use ").skip(1).filter_map(|rest| rest.split(';').next());
    let export = exports.find(|export| words(export).any(|word| word == name));
    export.and_then(|export| storey(words(export).next()?)).expect(name)
}

/// The first segment of the path that `text` begins with, or of each path in its braces.
fn first_segments(text: &str) -> Vec<&str> {
    let Some(list) = text.strip_prefix('{') else { return words(text).take(1).collect() };
    let mut depth = 0;
    let outermost = |path: &&str| {
        let is_outermost = depth == 0;
        depth += path.matches('{').count() as isize - path.matches('}').count() as isize;
        is_outermost
    };
    let paths = list.split(';').next().unwrap().split(',');
    paths.filter(outermost).filter_map(|path| words(path).next()).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// A file without its comments, whose links may point anywhere.
fn code(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_dir() || path.extension().is_some_and(|end| end == "rs")).collect()
}

fn files(path: &Path) -> Vec<PathBuf> {
    match path.is_dir() {
        true => entries(path).iter().flat_map(|entry| files(entry)).collect(),
        false => vec![path.into()],
    }
}
