//! Reads what version 2 has beside its rules: `[table.NAME]`, `[regex.NAME]` and `[[example]]`.

use std::ops::Range;

use ahash::AHashMap;

use super::value::{Result, Value};
use crate::LoadOptions;
use crate::edit::Replacement;
use crate::edit::pattern::Filters;
use crate::recipe::example::Example;

/// Makes a filter of each table in `all`. The key `*` stands for any other, and so does `*` in its value.
pub(super) fn read_tables(all: Value<'_>, filters: &mut Filters) -> Result<()> {
    for table in all.entries()? {
        let rows = table
            .entries()?
            .into_iter()
            .map(|row| Ok((row.key.to_owned(), row.string()?.to_owned())));
        let (rows, name) = (rows.collect::<Result<AHashMap<_, _>>>()?, table.key.to_owned());
        let look_up = move |key: &str| {
            let found = rows.get(key).cloned().or_else(|| Some(rows.get("*")?.replace('*', key)));
            found.ok_or_else(|| format!("the table `{name}` has no {key:?}; add it, or add \"*\" = \"*\" to keep all others"))
        };
        filters.define(table.key, true, look_up).map_err(|reason| table.error(reason))?;
    }
    Ok(())
}

/// Makes a filter of each `{ from, to }` in `all`, or of each array of them.
pub(super) fn read_regexes(all: Value<'_>, filters: &mut Filters) -> Result<()> {
    for entry in all.entries()? {
        let steps = entry.one_or_many().into_iter().map(|step| {
            let strings = step.strings(&["from", "to"])?;
            Replacement::regex(strings[0], strings[1]).map_err(|error| step.error(error))
        });
        let steps = steps.collect::<Result<Vec<_>>>()?;
        let change = move |text: &str| {
            Ok(Replacement::apply_all(&steps, text).unwrap_or_else(|| text.into()))
        };
        filters.define(entry.key, false, change).map_err(|reason| entry.error(reason))?;
    }
    Ok(())
}

pub(super) fn read_example(table: Value<'_>, file: &str, rules: Range<usize>) -> Result<Example> {
    let (mut name, mut options) = (format!("line {}", table.line()), LoadOptions::default());
    let (mut before, mut after, mut reports, mut is_refused) = (None, None, None, false);
    for entry in table.entries()? {
        match entry.key {
            "name" => name = entry.string()?.into(),
            "syntax" => {
                options = options.syntax_named(entry.string()?).map_err(|it| entry.error(it))?
            }
            "before" => before = Some(entry.string()?.to_owned()),
            "after" => after = Some(entry.string()?.to_owned()),
            "refused" => is_refused = entry.boolean()?,
            "reports" => {
                let names = entry.one_or_many().into_iter().map(|it| it.string().map(String::from));
                reports = Some(names.collect::<Result<_>>()?);
            }
            _ => {
                return Err(
                    entry.unknown_key(["name", "syntax", "before", "after", "reports", "refused"])
                );
            }
        }
    }
    let before = before.ok_or_else(|| table.error("the example has no `before`"))?;
    if is_refused && after.is_some() {
        return Err(table.error("an example that is refused has no `after`"));
    }
    let after = (!is_refused).then(|| after.unwrap_or_else(|| before.clone()));
    let name = if file.is_empty() { name } else { format!("{file}: {name}") };
    Ok(Example { name, options, before, after, reports, rules })
}

/// Reads `[syntax]`: each glob, with the name of a syntax.
pub(super) fn read_syntaxes(table: Value<'_>) -> Result<Vec<(String, String)>> {
    let read = |entry: Value<'_>| {
        let (glob, name) = (entry.key.to_owned(), entry.string()?);
        let _ = crate::LoadOptions::default().syntax_named(name).map_err(|it| entry.error(it))?;
        #[cfg(feature = "folders")]
        let _ = crate::files::folder::PageFinder::new(std::slice::from_ref(&glob), &[])
            .map_err(|error| entry.error(error))?;
        Ok((glob, name.to_owned()))
    };
    table.entries()?.into_iter().map(read).collect()
}
