//! A survey for people to read: as text for a terminal, or as one HTML page.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use super::{Change, Group, NEW, OLD, Survey};
use crate::diff::{Redline, word_changes};
use crate::html::report::printable;
use crate::syntax::{encode_text, prefix_within};

/// How many bytes of an example are shown. Only one that could not be shrunk is longer.
const SHOWN_BYTES: usize = 2_000;
/// How many changes of a group are listed, unless the format is `{:#}`; and how many in HTML.
const LISTED: usize = 8;
const LISTED_IN_HTML: usize = 200;
const REDLINES: usize = 50;
const BY_KEY: &str = "The accept file is of version 1, so each of its keys is widened to every change of its \
                      kind. Update it to pin only the changes that were seen.";
const NOT_REPRODUCED: &str = "this page did not show the difference when it was tried again";

const STYLE: &str = "\
:root{color-scheme:light dark}\
body{font:16px/1.5 system-ui,sans-serif;max-width:60rem;margin:2rem auto;padding:0 1rem}\
section{border-top:1px solid #8884;padding:.5rem 0}h2{font-size:1.1rem;margin:.5rem 0 0}\
p{margin:.25rem 0}small{opacity:.7;overflow-wrap:anywhere}meter{width:8rem;margin-right:.5rem}\
section>dl{display:grid;grid-template-columns:4.5rem 1fr;gap:.25rem;margin:.5rem 0}section>dl>dt{opacity:.7}\
section>dl>dd{margin:0;font-family:ui-monospace,monospace;white-space:pre-wrap;overflow-wrap:anywhere}\
del{background:#f443}ins{background:#2b44}dd em{color:#d33}";

impl Display for Survey {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for group in self.groups() {
            writeln!(f, "{}: {}", counted(group.pages(), "page"), group.summary())?;
            writeln!(f, "      key: {}\n    pages: {}", group.key(), printable(&names(group)))?;
            if !group.members().is_empty() {
                writeln!(f, "  members: {}", members(group))?;
            }
            if group.dialect().is_some() {
                writeln!(f, "    input: {}", visible(group.input()))?;
                for (label, output) in
                    ["old", "new"].into_iter().zip(group.outputs().into_iter().flatten())
                {
                    let shown =
                        output.map_or_else(|error| format!("({})", visible(error)), visible);
                    writeln!(f, "{}", format!("{label:>9}: {shown}").trim_end())?;
                }
                if group.outputs().is_none() {
                    writeln!(f, "     note: {NOT_REPRODUCED}")?;
                }
            }
            let changes = group.changes();
            let most = if f.alternate() { usize::MAX } else { LISTED };
            for change in changes.iter().take(most) {
                writeln!(
                    f,
                    "   change: {}\n           {}",
                    printable(change.text()),
                    whereabouts(change)
                )?;
            }
            if changes.len() > most {
                writeln!(f, "      and: {}", counted(changes.len() - most, "more change"))?;
            }
            writeln!(f)?;
        }
        self.summary().iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl Survey {
    /// The report as one HTML page that loads and runs nothing. Each example's markup is shown as
    /// text, with a redline from the old output to the new.
    pub fn to_html(&self) -> String {
        self.to_html_with(|_| None)
    }

    /// [`Survey::to_html`], followed by the redlines of up to 50 pages that show its changes. Each
    /// group's first page comes before any second. `redline_of` makes one from the name of a page.
    pub fn to_html_with(&self, mut redline_of: impl FnMut(&str) -> Option<Redline>) -> String {
        let changes = Vec::from_iter(self.groups().iter().map(Group::changes));
        let ranked = (0..LISTED_IN_HTML)
            .flat_map(|rank| changes.iter().filter_map(move |own| own.get(rank)));
        let (mut links, mut pages, mut drawn) = (BTreeMap::new(), String::new(), 0);
        for name in ranked.map(|change| change.page()) {
            if drawn < REDLINES && !links.contains_key(name) {
                let redline = redline_of(name);
                drawn += usize::from(redline.is_some());
                links.insert(name, redline.as_ref().map(|_| drawn));
                pages.extend(redline.map(|redline| {
                    format!(
                        "<details><summary id=\"page-{drawn}\">{}</summary>\n{}</details>\n",
                        encode_text(&printable(name)),
                        redline.to_fragment()
                    )
                }));
            }
        }
        if drawn > 0 {
            pages = format!("<section>\n<h2>Redlines</h2>\n{pages}</section>\n");
        }
        let sections: String =
            self.groups().iter().map(|group| self.section(group, &links)).collect();
        let summary: String = self
            .summary()
            .iter()
            .rev()
            .map(|line| format!("<p>{}</p>\n", encode_text(line)))
            .collect();
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n\
             <meta http-equiv=\"Content-Security-Policy\" \
             content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>Differences</title>\n<style>{STYLE}{}</style>\n\
             <h1>Differences</h1>\n{summary}{sections}{pages}</html>\n",
            if drawn > 0 { Redline::STYLE } else { "" },
        )
    }

    /// `links` has the number of each page's redline.
    fn section(&self, group: &Group, links: &BTreeMap<&str, Option<usize>>) -> String {
        let text = |text: &str| encode_text(&visible(text));
        let mut rows = Vec::new();
        if !group.members().is_empty() {
            rows.push(("members", encode_text(&members(group))));
        }
        rows.extend(group.dialect().map(|_| ("input", text(group.input()))));
        match group.outputs() {
            Some(outputs) => {
                let shown = outputs.map(|output| {
                    output.map_or_else(|error| format!("<em>{}</em>", text(error)), text)
                });
                rows.extend(["old", "new"].into_iter().zip(shown));
                if let [Ok(old), Ok(new)] = outputs {
                    rows.push(("redline", redline([&visible(old), &visible(new)])));
                }
            }
            None => rows.extend(group.dialect().map(|_| ("note", NOT_REPRODUCED.into()))),
        }
        let changes = group.changes();
        for change in changes.iter().take(LISTED_IN_HTML) {
            let mut place = encode_text(&whereabouts(change));
            if let Some(Some(number)) = links.get(change.page()) {
                place = format!("<a href=\"#page-{number}\">{place}</a>");
            }
            rows.push((
                "change",
                format!("{}\n<small>{place}</small>", encode_text(change.text())),
            ));
        }
        if changes.len() > LISTED_IN_HTML {
            rows.push(("and", counted(changes.len() - LISTED_IN_HTML, "more change")));
        }
        let rows: String =
            rows.iter().map(|(term, html)| format!("<dt>{term}</dt><dd>{html}</dd>\n")).collect();
        format!(
            "<section>\n<h2>{}</h2>\n<p><meter value=\"{}\" max=\"{}\"></meter>{} \
             <small>{}</small></p>\n<dl>\n<dt>key</dt><dd>{}</dd>\n{rows}</dl>\n</section>\n",
            text(group.summary()),
            group.pages(),
            self.pages,
            counted(group.pages(), "page"),
            text(&names(group)),
            text(group.key()),
        )
    }

    /// The lines that end a report. The last has the totals.
    fn summary(&self) -> Vec<String> {
        let unstable = self.unstable().map(|(kind, pages)| {
            format!(
                "Set apart, since the old side differs from itself: {kind} on {}",
                counted(pages, "page")
            )
        });
        let unused = self.unused().map(|entry| format!("Accepted, but no longer occurs: {entry}"));
        let mut lines = Vec::from_iter(unstable.chain(unused).map(|line| printable(&line)));
        lines.extend(self.accepts_by_key.then(|| BY_KEY.into()));
        let (pages, groups) = (counted(self.pages, "page"), self.groups().len());
        lines.push(match (self.differing, self.accepted.len()) {
            (0, _) => format!("No difference on {pages}."),
            (some, 0) => {
                format!("Differences on {some} of {pages}, in {}.", counted(groups, "group"))
            }
            (some, known) => format!(
                "Differences on {some} of {pages}, in {} and {known} accepted.",
                counted(groups, "new group")
            ),
        });
        lines
    }
}

/// Such as `a.html, line 9 of the new: main > p (and 2 more pages)`.
fn whereabouts(change: &Change) -> String {
    let mut text = change.page().to_owned();
    if let Some(side) = &change.side {
        text += &change
            .line()
            .map_or(format!(", in the {side}"), |line| format!(", line {line} of the {side}"));
    }
    text.extend(change.place().map(|place| format!(": {place}")));
    text.extend(
        (change.pages() > 1)
            .then(|| format!(" (and {})", counted(change.pages() - 1, "more page"))),
    );
    printable(&text)
}

fn members(group: &Group) -> String {
    let each =
        group.members().iter().map(|member| format!("{} ({})", member.key(), member.pages()));
    Vec::from_iter(each).join(", ")
}

fn redline(texts: [&str; 2]) -> String {
    let (mut html, mut done) = (String::new(), 0);
    let marked = |tag: &str, side: usize, range: Range<usize>| match &texts[side][range] {
        "" => String::new(),
        text => format!("<{tag}>{}</{tag}>", encode_text(text)),
    };
    for change in word_changes(texts[OLD], texts[NEW]) {
        html += &encode_text(&texts[OLD][done..change.old_range().start]);
        html += &marked("del", OLD, change.old_range());
        html += &marked("ins", NEW, change.new_range());
        done = change.old_range().end;
    }
    html + &encode_text(&texts[OLD][done..])
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn names(group: &Group) -> String {
    group.names().join(", ") + if group.pages() > group.names().len() { ", …" } else { "" }
}

/// One line of bounded length, in which every character can be seen.
fn visible(text: &str) -> String {
    let shown = prefix_within(text, SHOWN_BYTES);
    let escape = |(at, c): (usize, char)| match c {
        ' ' if at == 0 || at + 1 == shown.len() => "␣".into(),
        '\\' | '"' | '\'' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    shown.char_indices().map(escape).collect::<String>()
        + if shown.len() < text.len() { "…" } else { "" }
}
