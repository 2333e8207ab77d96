//! A survey for people to read: as text for a terminal, or as one HTML page.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use super::{Group, NEW, OLD, Survey};
use crate::diff::word_changes;
use crate::html::report::printable;
use crate::syntax::{encode_text, prefix_within};

/// How many bytes of an example are shown. Only one that could not be shrunk is longer.
const SHOWN_BYTES: usize = 2_000;
const NOT_REPRODUCED: &str = "this page did not show the difference when it was tried again";

const STYLE: &str = "\
:root{color-scheme:light dark}\
body{font:16px/1.5 system-ui,sans-serif;max-width:60rem;margin:2rem auto;padding:0 1rem}\
section{border-top:1px solid #8884;padding:.5rem 0}h2{font-size:1.1rem;margin:.5rem 0 0}\
p{margin:.25rem 0}small{opacity:.7;overflow-wrap:anywhere}meter{width:8rem;margin-right:.5rem}\
dl{display:grid;grid-template-columns:4.5rem 1fr;gap:.25rem;margin:.5rem 0}dt{opacity:.7}\
dd{margin:0;font-family:ui-monospace,monospace;white-space:pre-wrap;overflow-wrap:anywhere}\
del{background:#f443}ins{background:#2b44}em{color:#d33}";

impl Display for Survey {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for group in self.groups() {
            writeln!(f, "{}: {}", counted(group.pages(), "page"), group.summary())?;
            writeln!(f, "      key: {}\n    pages: {}", group.key(), printable(&names(group)))?;
            writeln!(f, "    input: {}", visible(group.input()))?;
            match group.outputs() {
                Some(outputs) => {
                    for (label, output) in ["old", "new"].into_iter().zip(outputs) {
                        let shown =
                            output.map_or_else(|error| format!("({})", visible(error)), visible);
                        writeln!(f, "{}", format!("{label:>9}: {shown}").trim_end())?;
                    }
                }
                None => writeln!(f, "     note: {NOT_REPRODUCED}")?,
            }
            writeln!(f)?;
        }
        writeln!(f, "{}", self.totals())
    }
}

impl Survey {
    /// The report as one HTML page that loads and runs nothing. Each example's markup is shown as
    /// text, with a redline from the old output to the new.
    pub fn to_html(&self) -> String {
        let sections: String = self.groups().iter().map(|group| self.section(group)).collect();
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n\
             <meta http-equiv=\"Content-Security-Policy\" \
             content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>Differences</title>\n<style>{STYLE}</style>\n\
             <h1>Differences</h1>\n<p>{}</p>\n{sections}</html>\n",
            self.totals()
        )
    }

    fn section(&self, group: &Group) -> String {
        let text = |text: &str| encode_text(&visible(text));
        let mut rows = vec![("input", text(group.input()))];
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
            None => rows.push(("note", NOT_REPRODUCED.into())),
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

    fn totals(&self) -> String {
        let (pages, groups) = (counted(self.pages, "page"), self.groups().len());
        match (self.differing, self.accepted.len()) {
            (0, _) => format!("No difference on {pages}."),
            (some, 0) => {
                format!("Differences on {some} of {pages}, in {}.", counted(groups, "group"))
            }
            (some, known) => format!(
                "Differences on {some} of {pages}, in {} and {known} accepted.",
                counted(groups, "new group")
            ),
        }
    }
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
