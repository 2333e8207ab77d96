//! Random edits of pages that are full of repeated content, against models that know what was done.

use std::collections::{BTreeMap, BTreeSet};

use coppice_html::Html;
use coppice_html::merge::{Choice, merge};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::refusals::{Outcome, property};

/// What to do, where, and with what.
type Edits = Vec<(usize, usize, usize)>;

fn edits(most: usize) -> impl Strategy<Value = [Edits; 2]> {
    [(); 2].map(|()| vec((0..60usize, 0..60usize, 0..60usize), 1..=most))
}

/// The merge of three sources if it is clean. If not, checks that its conflicts can be settled.
fn merged(sources: &[String; 3]) -> Result<Option<String>, TestCaseError> {
    let [base, ours, theirs] = sources.each_ref().map(|it| Html::parse_standard(it).unwrap());
    let merged = merge(&base, &ours, &theirs);
    for it in merged.conflicts() {
        let ranges = [it.base_range(), it.ours_range(), it.theirs_range()];
        let own = [0, 1, 2].map(|at| &sources[at][ranges[at].clone()]);
        prop_assert_eq!([it.base(), it.ours(), it.theirs()], own);
    }
    for first in 0..if merged.conflicts().is_empty() { 0 } else { 4 } {
        let all = [Choice::Ours, Choice::Theirs, Choice::Both, Choice::Base];
        let mut choices = all.into_iter().cycle().skip(first);
        let settled = merged.resolve(|_| choices.next().unwrap()).resolve(|_| Choice::Ours);
        prop_assert!(nests(&settled.to_source()), "{:#?}\n{}", sources, settled.to_source());
    }
    Ok(merged.conflicts().is_empty().then(|| merged.to_source()))
}

/// Whether each tag and each `if` is closed in turn.
fn nests(source: &str) -> bool {
    let source = source.replace("{% if", "<if").replace("{% endif", "</if");
    let mut open = Vec::new();
    let mut names = source.split('<').skip(1).filter_map(|tag| tag.split([' ', '>']).next());
    names.all(|name| match name.strip_prefix('/') {
        Some(name) => open.pop() == Some(name),
        None => (open.push(name), true).1,
    }) && open.is_empty()
}

/// Compares a merge with the model's, where `None` is a conflict. A conflict counts as a refusal
/// only if the model has none.
fn judge(sources: [String; 3], model: Option<String>) -> Result<Outcome, TestCaseError> {
    let Some(found) = merged(&sources)? else {
        return Ok(if model.is_some() { Outcome::Refused } else { Outcome::Idle });
    };
    prop_assert_eq!(Some(found), model, "{:#?}", sources);
    Ok(Outcome::Done)
}

fn three_way<T: PartialEq>(base: T, ours: T, theirs: T) -> Option<T> {
    if ours == base { Some(theirs) } else { (theirs == base || theirs == ours).then_some(ours) }
}

/// A list as slots: the odd ones hold the base's items, and the even ones what was added between.
type Slots = Vec<Option<usize>>;

/// The fewest items to add, remove or overwrite to make one list into the other.
fn distance(old: &Slots, new: &Slots) -> usize {
    let new = Vec::from_iter(new.iter().flatten());
    let mut row = Vec::from_iter(0..=new.len());
    for item in old.iter().flatten() {
        let mut diagonal = row[0];
        row[0] += 1;
        for at in 1..row.len() {
            let least =
                (diagonal + usize::from(item != new[at - 1])).min(row[at].min(row[at - 1]) + 1);
            diagonal = std::mem::replace(&mut row[at], least);
        }
    }
    row[new.len()]
}

/// Edits of a list of few different items, which `write` makes into a page.
fn check_lists(most_percent: usize, write: impl Fn(Vec<&str>) -> String) {
    const WORDS: [&str; 4] = ["yes", "no", "maybe", "never"];
    let cases = (vec(0..60usize, 4..14), 2..=4usize, any::<bool>(), edits(3));
    property(400, cases, most_percent, |(items, kinds, only_overwrites, edits)| {
        let slots = items.iter().flat_map(|item| [None, Some(item % kinds)]);
        let base = Slots::from_iter(slots.chain([None]));
        let [ours, theirs] = edits.map(|edits| {
            let mut side = base.clone();
            for (what, at, word) in edits {
                let (what, word) = (if only_overwrites { 0 } else { what % 3 }, Some(word % kinds));
                match what {
                    0 => side[at % items.len() * 2 + 1] = word,
                    1 => side[at % items.len() * 2 + 1] = None,
                    _ => side[at % (items.len() + 1) * 2] = word,
                }
            }
            side
        });
        let changes =
            |side: &Slots| Vec::from_iter((0..base.len()).filter(|&at| side[at] != base[at]));
        // The texts do not show a detour, nor whether like changes were one change or two.
        let is_detour = |side: &Slots| changes(side).len() > distance(&base, side);
        let are_alike = |a: usize, b: usize| {
            a != b
                && (base[a].is_some() && base[a] == base[b]
                    || ours[a].is_some() && ours[a] == theirs[b])
        };
        let is_alike = |&a: &usize| changes(&theirs).iter().any(|&b| are_alike(a, b));
        let is_same_text = ours.iter().flatten().eq(theirs.iter().flatten());
        let has_other_reading =
            is_detour(&ours) || is_detour(&theirs) || changes(&ours).iter().any(is_alike);
        if is_same_text || has_other_reading && !only_overwrites {
            return Ok(Outcome::Idle);
        }
        let page = |slots: &Slots| write(slots.iter().flatten().map(|&word| WORDS[word]).collect());
        let model = (0..base.len()).map(|at| three_way(base[at], ours[at], theirs[at]));
        judge(
            [&base, &ours, &theirs].map(page),
            model.collect::<Option<Slots>>().as_ref().map(page),
        )
    });
}

fn each(items: Vec<&str>, before: &str, after: &str) -> String {
    items.into_iter().flat_map(|item| [before, item, after]).collect()
}

#[test]
fn lists_on_one_line() {
    check_lists(20, |items| format!("<ul>{}</ul>", each(items, "<li>", "</li>")));
}

#[test]
fn lists_with_an_item_on_each_line() {
    check_lists(20, |items| format!("<ul>\n{}</ul>\n", each(items, "<li>", "</li>\n")));
}

#[test]
fn prose() {
    check_lists(20, |words| format!("<p>Say{} now</p>", each(words, " ", "")));
}

#[test]
fn cells_of_one_row() {
    check_lists(30, |cells| format!("<table><tr>{}</tr></table>", each(cells, "<td>", "</td>")));
}

/// Rows and columns are known by numbers, which never change.
#[derive(Clone, PartialEq)]
struct Table {
    rows: Vec<usize>,
    columns: Vec<usize>,
    cells: BTreeMap<(usize, usize), &'static str>,
}

impl Table {
    fn fill(&mut self, seed: usize) {
        for (&row, &column) in
            self.rows.iter().flat_map(|row| self.columns.iter().map(move |it| (row, it)))
        {
            let mixed = (seed + 1) * (row * 7 + column * 13 + 5) % 11;
            self.cells.entry((row, column)).or_insert(["yes", "no"][mixed % 2]);
        }
    }

    /// New rows and columns are numbered from `fresh`.
    fn edited(&self, edits: Edits, kinds: usize, fresh: usize) -> Table {
        let mut table = self.clone();
        for (n, (what, a, b)) in edits.into_iter().enumerate() {
            let (row, column) = (a % table.rows.len(), b % table.columns.len());
            match what % kinds {
                3 => table.rows.insert(a % (table.rows.len() + 1), fresh + n),
                4 if table.rows.len() > 1 => _ = table.rows.remove(row),
                5 => table.columns.insert(b % (table.columns.len() + 1), fresh + n),
                6 if table.columns.len() > 1 => _ = table.columns.remove(column),
                7 => table.columns[..=column].rotate_right(1),
                _ => {
                    let cell =
                        table.cells.get_mut(&(table.rows[row], table.columns[column])).unwrap();
                    *cell = if *cell == "yes" { "no" } else { "yes" };
                }
            }
            table.fill(a);
        }
        table
    }

    fn write(&self, has_names: bool, end: &str) -> String {
        let name = |text: String| if has_names { text } else { String::new() };
        let headings =
            String::from_iter(self.columns.iter().map(|it| format!("<th>c{it}</th>{end}")));
        let rows = self.rows.iter().map(|&row| {
            let cells =
                self.columns.iter().map(|&it| format!("<td>{}</td>{end}", self.cells[&(row, it)]));
            format!("<tr>{}{}</tr>\n", name(format!("<td>r{row}</td>")), String::from_iter(cells))
        });
        format!(
            "<table>\n<tr>{}{headings}</tr>\n{}</table>\n",
            name("<th>Name</th>".into()),
            String::from_iter(rows)
        )
    }
}

fn tables(kinds: usize) -> impl Strategy<Value = ([Table; 3], &'static str)> {
    (2..6usize, 2..6usize, 0..60usize, edits(3), any::<bool>()).prop_map(
        move |(rows, columns, seed, [ours, theirs], has_breaks)| {
            let (rows, columns) = ((0..rows).collect(), (0..columns).collect());
            let mut base = Table { rows, columns, cells: BTreeMap::new() };
            base.fill(seed);
            let (ours, theirs) = (base.edited(ours, kinds, 10), base.edited(theirs, kinds, 20));
            ([base, ours, theirs], if has_breaks { "\n" } else { "" })
        },
    )
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.write(true, ""))
    }
}

#[test]
fn overwritten_cells_stay_in_their_rows_and_columns() {
    property(400, tables(3), 20, |(tables, end)| {
        let [base, ours, theirs] = &tables;
        let mut model = base.clone();
        for (at, cell) in &mut model.cells {
            *cell = three_way(*cell, ours.cells[at], theirs.cells[at]).unwrap();
        }
        judge(tables.each_ref().map(|it| it.write(false, end)), Some(model.write(false, end)))
    });
}

#[test]
fn every_value_stays_under_its_heading() {
    property(600, tables(8), 50, |(tables, end)| {
        // A row or a column that takes the place of another may as well be that one, renamed.
        let replaces = |of: fn(&Table) -> &Vec<usize>| {
            let lacks = |a: &Table, b: &Table| of(a).iter().any(|it| !of(b).contains(it));
            tables[1..].iter().any(|side| lacks(side, &tables[0]) && lacks(&tables[0], side))
        };
        if replaces(|table| &table.rows) || replaces(|table| &table.columns) {
            return Ok(Outcome::Idle);
        }
        let sources = tables.each_ref().map(|table| table.write(true, end));
        let Some(found) = merged(&sources)? else { return Ok(Outcome::Refused) };
        let page = Html::parse(&found);
        let texts = |row: &coppice_html::Node| {
            let cells = row.children().iter().filter(|cell| cell.is_element());
            Vec::from_iter(cells.map(|cell| cell.children()[0].as_text().unwrap().to_owned()))
        };
        let rows = Vec::from_iter(page.filter(|node| node.has_name("tr")).into_iter().map(texts));
        let mut cells = BTreeMap::new();
        for row in &rows[1..] {
            prop_assert_eq!(row.len(), rows[0].len(), "{:#?}\n{}", sources, found);
            for (heading, cell) in rows[0].iter().zip(row).skip(1) {
                let number = |name: &str| name[1..].parse::<usize>().unwrap();
                cells.insert((number(&row[0]), number(heading)), cell.as_str());
            }
        }
        let kept = |of: fn(&Table) -> &Vec<usize>| {
            let [base, ours, theirs] = tables.each_ref().map(of);
            let is_kept =
                |it: &usize| !base.contains(it) || ours.contains(it) && theirs.contains(it);
            BTreeSet::from_iter(ours.iter().chain(theirs).copied().filter(is_kept))
        };
        let (rows, columns) = (kept(|table| &table.rows), kept(|table| &table.columns));
        let model =
            rows.iter().flat_map(|&row| columns.iter().map(move |&it| (row, it))).map(|at| {
                let [base, ours, theirs] =
                    tables.each_ref().map(|table| table.cells.get(&at).copied());
                (at, three_way(base, ours, theirs).flatten().unwrap_or("a value that nobody gave"))
            });
        prop_assert_eq!(cells, model.collect(), "{:#?}\n{}", sources, found);
        Ok(Outcome::Done)
    });
}

/// The conditions on which each link of a template is shown.
fn conditions(source: &str) -> BTreeMap<&str, BTreeSet<&str>> {
    let (mut found, mut open) = (BTreeMap::new(), Vec::new());
    for line in source.lines() {
        match line {
            "{% endif %}" => _ = open.pop(),
            _ if line.starts_with("{%") => open.push(line),
            _ => assert!(found.insert(line, open.iter().copied().collect()).is_none(), "{source}"),
        }
    }
    found
}

#[test]
fn nothing_leaves_its_block() {
    property(500, (4..9usize, edits(2)), 65, |(len, edits)| {
        let link = |name: String| format!("<a href=/{name}>Go</a>\n");
        let base = Vec::from_iter((0..len).map(|n| link(n.to_string())));
        let [ours, theirs] = [0, 1].map(|side| {
            // What a block encloses is one item from then on.
            let mut items = base.clone();
            for (n, &(what, a, b)) in edits[side].iter().enumerate() {
                let (at, name) = (a % items.len(), format!("s{side}n{n}"));
                match what % 5 {
                    0 => items.insert(at, link(name)),
                    1 if items.len() > 1 => _ = items.remove(at),
                    2 => {
                        let item = items.remove(at);
                        items.insert(b % (items.len() + 1), item);
                    }
                    _ => {
                        let inside =
                            String::from_iter(items.drain(at..items.len().min(at + 1 + b % 3)));
                        items.insert(at, format!("{{% if {name} %}}\n{inside}{{% endif %}}\n"));
                    }
                }
            }
            items.concat()
        });
        let sources = [base.concat(), ours, theirs];
        let Some(found) = merged(&sources)? else { return Ok(Outcome::Refused) };
        let [base, ours, theirs, shown] =
            [&sources[0], &sources[1], &sources[2], &found].map(|it| conditions(it));
        prop_assert!(nests(&found));
        for link in base.keys().chain(ours.keys()).chain(theirs.keys()) {
            let sides = [ours.get(link), theirs.get(link)];
            let is_kept = !base.contains_key(link) || sides.iter().all(Option::is_some);
            let is_guarded =
                |own: &BTreeSet<&str>| sides.iter().flatten().all(|it| it.is_subset(own));
            prop_assert_eq!(
                shown.get(link).map(is_guarded),
                is_kept.then_some(true),
                "{:#?}\n{}",
                sources,
                found
            );
        }
        Ok(Outcome::Done)
    });
}
