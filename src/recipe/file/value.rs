//! [`Value`]: a value of a recipe's TOML with its place, so that every complaint can name a line.
//!
//! `mod.rs` and `actions.rs` read through it. Serde would lose the order of keys, and the line of
//! any mistake that is found after deserializing.

use std::fmt::Display;

use toml::de::{DeTable, DeValue};

use super::RecipeError;
use crate::Selector;

pub(super) type Result<T> = std::result::Result<T, RecipeError>;

/// The byte offset of each line feed in a file.
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub(super) fn of(text: &str) -> Lines {
        Lines(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    /// The line that holds `offset`, from 1.
    pub(super) fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&end| end < offset) + 1
    }
}

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    /// The key that it stands under. The items of an array have the array's.
    pub(super) key: &'a str,
    value: &'a DeValue<'a>,
    offset: usize,
    lines: &'a Lines,
}

impl<'a> Value<'a> {
    pub(super) fn root(value: &'a DeValue<'a>, lines: &'a Lines) -> Value<'a> {
        Value { key: "the recipe", value, offset: 0, lines }
    }

    pub(super) fn line(self) -> usize {
        self.lines.at(self.offset)
    }

    pub(super) fn error(self, reason: impl Display) -> RecipeError {
        RecipeError { line: self.line(), reason: reason.to_string() }
    }

    fn expected(self, what: &str) -> RecipeError {
        self.error(format_args!("`{}` takes {what}, not {}", self.key, self.value.type_str()))
    }

    pub(super) fn string(self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| match self.value {
            DeValue::Table(_) => self.expected("a string (a key with a dot needs quotes)"),
            _ => self.expected("a string"),
        })
    }

    pub(super) fn boolean(self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub(super) fn integer(self) -> Result<i64> {
        let written = self.value.as_integer().ok_or_else(|| self.expected("a number"))?;
        i64::from_str_radix(written.as_str(), written.radix())
            .map_err(|_| self.error(format_args!("`{}` is too large", self.key)))
    }

    pub(super) fn selector(self) -> Result<Selector> {
        Selector::parse(self.string()?).map_err(|error| self.error(error))
    }

    pub(super) fn regex(self) -> Result<regex::Regex> {
        regex::Regex::new(self.string()?).map_err(|error| self.error(error))
    }

    /// The items of an array, or else this value alone.
    pub(super) fn one_or_many(self) -> Vec<Value<'a>> {
        let Some(items) = self.value.as_array() else { return vec![self] };
        items
            .iter()
            .map(|item| Value { value: item.get_ref(), offset: item.span().start, ..self })
            .collect()
    }

    /// The values of a table, in the order written.
    pub(super) fn entries(self) -> Result<Vec<Value<'a>>> {
        let table: &DeTable<'_> =
            self.value.as_table().ok_or_else(|| self.expected("a table, such as { a = \"b\" }"))?;
        let mut entries: Vec<_> = table
            .iter()
            .map(|(key, value)| Value {
                key: key.get_ref(),
                value: value.get_ref(),
                offset: key.span().start,
                ..self
            })
            .collect();
        entries.sort_by_key(|entry| entry.offset);
        Ok(entries)
    }

    /// The strings of a table that has exactly these keys.
    pub(super) fn strings(self, keys: &[&str]) -> Result<Vec<&'a str>> {
        let entries = self.entries()?;
        if let Some(stray) = entries.iter().find(|entry| !keys.contains(&entry.key)) {
            return Err(stray.unknown_key(keys.iter().copied()));
        }
        let string = |key: &&str| {
            let entry = entries.iter().find(|entry| entry.key == *key);
            entry.ok_or_else(|| self.error(format_args!("`{}` needs `{key}`", self.key)))?.string()
        };
        keys.iter().map(string).collect()
    }

    pub(super) fn unknown_key<'k>(self, known: impl IntoIterator<Item = &'k str>) -> RecipeError {
        let known: Vec<&str> = known.into_iter().collect();
        self.error(format_args!("unknown key `{}`; expected one of {}", self.key, known.join(", ")))
    }
}
