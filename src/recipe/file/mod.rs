//! Reads versions 1 and 2 of the recipe format, which docs/formats/recipe.md describes.

mod actions;
mod rule;
mod tables;
mod value;

use std::io;
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::Recipe;
use crate::edit::pattern::Filters;
use value::{Lines, Result, Value};

const LATEST_VERSION: i64 = 2;

/// How many recipes may include one another in a chain. Links can make one that never ends.
const MOST_NESTED: usize = 16;

/// A recipe file is not valid.
///
/// ```
/// let error = coppice_html::Recipe::from_toml("version = 1\n[[rule]]\nselect = 'a >'").unwrap_err();
/// assert_eq!(error.to_string(), "line 3: unexpected end at offset 3 of the selector");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{reason}", if *.line == 0 { String::new() } else { format!("line {}: ", .line) })]
pub struct RecipeError {
    line: usize,
    reason: String,
}

impl RecipeError {
    pub(super) fn unreadable(error: io::Error) -> RecipeError {
        RecipeError { line: 0, reason: error.to_string() }
    }

    /// The line of the mistake, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// What is wrong there.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

/// The text of a recipe's file, which is UTF-8 unless it has a byte order mark.
pub(super) fn read_text(path: &std::path::Path) -> io::Result<String> {
    let bytes = std::fs::read(path)?;
    let (encoding, _) = encoding_rs::Encoding::for_bom(&bytes).unwrap_or((encoding_rs::UTF_8, 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
    text.map(Into::into)
        .ok_or_else(|| io::Error::other("the recipe is not valid UTF-8; save it as that"))
}

pub(super) fn read(
    text: &str,
    read_file: &mut dyn FnMut(&str) -> io::Result<String>,
) -> Result<Recipe> {
    let mut reader = Reader {
        recipe: Recipe::new([]),
        filters: Filters::default(),
        open: Vec::new(),
        done: Vec::new(),
        read_file,
    };
    reader.file(text).map(|()| reader.recipe)
}

/// Gathers one recipe from a file and those that it includes.
struct Reader<'r> {
    recipe: Recipe,
    filters: Filters,
    /// The paths of the included files that are being read, outermost first.
    open: Vec<String>,
    /// Those that have been read. Each is included only once.
    done: Vec<String>,
    read_file: &'r mut dyn FnMut(&str) -> io::Result<String>,
}

impl Reader<'_> {
    fn file(&mut self, text: &str) -> Result<()> {
        // A multi-line string would otherwise keep the line ends that the recipe was saved with.
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(text).replace("\r\n", "\n");
        let lines = Lines::of(&text);
        let table = DeTable::parse(&text).map_err(|error| RecipeError {
            line: lines.at(error.span().map_or(0, |span| span.start)),
            reason: format!("not valid TOML: {}", error.message()),
        })?;
        let table = DeValue::Table(table.into_inner());
        let root = Value::root(&table, &lines);
        let entries = root.entries()?;

        // The version comes first, since a later one may have keys that this one lacks.
        let entry = entries.iter().find(|entry| entry.key == "version");
        let entry = entry
            .ok_or_else(|| root.error("a recipe begins with `version = 2`, or `version = 1`"))?;
        let version = entry.integer()?;
        if !(1..=LATEST_VERSION).contains(&version) {
            return Err(entry.error(format_args!(
                "the recipe is of version {version}, and this release of Coppice reads up to version {LATEST_VERSION}"
            )));
        }
        let first_rule = self.recipe.rules.len();
        let (mut is_tidy, mut rules, mut examples) = (true, Vec::new(), Vec::new());
        for entry in entries {
            match entry.key {
                "version" => {}
                "tidy" => is_tidy = entry.boolean()?,
                "rule" => rules = entry.one_or_many(),
                "include" | "table" | "regex" | "example" | "syntax" if version == 1 => {
                    return Err(entry.error(format_args!("`{}` needs `version = 2`", entry.key)));
                }
                "include" => entry.one_or_many().into_iter().try_for_each(|it| self.include(it))?,
                "table" => tables::read_tables(entry, &mut self.filters)?,
                "regex" => tables::read_regexes(entry, &mut self.filters)?,
                "syntax" => self.recipe.syntaxes.extend(tables::read_syntaxes(entry)?),
                "example" => examples = entry.one_or_many(),
                _ if version == 1 => return Err(entry.unknown_key(["version", "tidy", "[[rule]]"])),
                _ => {
                    return Err(entry.unknown_key([
                        "version",
                        "tidy",
                        "include",
                        "[table]",
                        "[regex]",
                        "[syntax]",
                        "[[rule]]",
                        "[[example]]",
                    ]));
                }
            }
        }
        let filters = Arc::new(self.filters.clone());
        for table in rules {
            let file = rule::Surroundings {
                version,
                is_tidy,
                filters: &filters,
                earlier: &self.recipe.rules,
            };
            self.recipe.rules.push(rule::read(table, &file)?);
        }
        // A file that is included may hold only tables.
        if self.recipe.rules.is_empty() && self.open.is_empty() {
            return Err(root.error("the recipe has no [[rule]]"));
        }
        for table in examples {
            let (file, rules) =
                (self.open.last().map_or("", |it| it), first_rule..self.recipe.rules.len());
            self.recipe.examples.push(tables::read_example(table, file, rules)?);
        }
        self.recipe.version = version as u32;
        Ok(())
    }

    fn include(&mut self, entry: Value<'_>) -> Result<()> {
        let path = beside(self.open.last().map_or("", |it| it), entry.string()?);
        if self.open.contains(&path) || self.open.len() == MOST_NESTED {
            return Err(entry.error(format_args!(
                "{path} includes itself, or more than {MOST_NESTED} recipes are nested"
            )));
        } else if self.done.contains(&path) {
            return Ok(());
        }
        let text = (self.read_file)(&path)
            .map_err(|error| entry.error(format_args!("cannot include {path}: {error}")))?;
        self.open.push(path.clone());
        self.file(&text).map_err(|error| entry.error(format_args!("in {path}, {error}")))?;
        self.done.extend(self.open.pop());
        Ok(())
    }
}

/// The path that `name` is from the folder of `file`, with no `.` and as few `..` as it can have.
fn beside(file: &str, name: &str) -> String {
    let folder = file.rsplit_once('/').map(|(folder, _)| folder).filter(|_| !name.starts_with('/'));
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.into_iter().chain([name]).flat_map(|path| path.split('/')) {
        match (part, parts.last()) {
            (".", _) => {}
            ("..", Some(last)) if !matches!(*last, ".." | "") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
