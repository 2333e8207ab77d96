//! The undo tree, and the file that keeps it.

mod appending;
mod copies;
mod damage;
mod fresh_parses;
mod keys;
mod long_text;
mod merging;
mod model;
mod saving;
mod two_writers;

use std::fmt::Write;
use std::io::Read;
use std::ops::Range;

use coppice_html::history::VersionId;
use coppice_html::standard::{self, FragmentContext, ParseOptions};
use coppice_html::{History, Html, Node, Pass, SanitizeOptions};
use flate2::read::DeflateDecoder;

/// Parses with each parser, and in each way that leaves different notes.
fn parse(source: &str, way: usize) -> Html {
    let all = ParseOptions::untrusted();
    match way % 8 {
        0..3 => Html::parse(source),
        3..6 => Html::parse_standard(source).unwrap(),
        6 => standard::parse_fragment(
            source,
            &FragmentContext::html("td"),
            &all.retain_source(false),
        )
        .unwrap()
        .into_html(),
        _ => standard::parse(source, &ParseOptions::default()).unwrap().into_html(),
    }
}

/// A later version of `page`, made in one of the ways that leave different provenance.
fn changed(page: &Html, way: usize, at: usize, text: &str) -> Html {
    let nodes: Vec<&Node> = page.walk().collect();
    let chosen = nodes[at % nodes.len()];
    let is_chosen = |node: &Node| Node::ptr_eq(node, chosen);
    match way % 16 {
        0 => page.map(|node| {
            if is_chosen(node) { node.with_attribute("title", text) } else { node.clone() }
        }),
        1 => page.replace(&page.path_of(chosen).unwrap(), Node::text(text)).unwrap_or(page.clone()),
        2 => {
            page.prune(
                |node| if is_chosen(node) { node.children().to_vec() } else { vec![node.clone()] },
            )
        }
        3 => page.prune(|node| vec![node.clone(); if is_chosen(node) { 2 } else { 1 }]),
        4 => {
            page.map(|node| node.as_text().map_or(node.clone(), |text| text.to_uppercase().into()))
        }
        5 => page.sanitize(&SanitizeOptions::toolkit()),
        6 => Html::from_document(page.document().clone()),
        15 => {
            // The second run reuses what the first made of another reading.
            let mut pass = Pass::prune(|node| {
                if node.has_name("b") { node.children().to_vec() } else { vec![node.clone()] }
            });
            pass.run(page);
            pass.run(&changed(page, 7, at, text))
        }
        _ => {
            let source = page.to_source_lossy();
            let boundary = |at: usize| {
                (at..source.len()).find(|&at| source.is_char_boundary(at)).unwrap_or(source.len())
            };
            let start = boundary(at % (source.len() + 1));
            page.splice_source(start..boundary(start + way % 3 * 2), text).unwrap_or(page.clone())
        }
    }
}

/// All that a caller can learn about a version.
fn portrait(page: &Html) -> String {
    let mut out = format!("{page:?} {:?}\n", page.parsed_source());
    writeln!(out, "{:?} {:?}", page.to_source_lossy(), page.diagnostics()).unwrap();
    for node in page.walk() {
        let tags = (page.start_tag_span(node), page.end_tag_span(node));
        let attributes: Vec<_> =
            node.attributes().map(|own| page.attribute_spans(node, own.name())).collect();
        let own = (node.dialect(), page.span(node), page.source_offset(node, 0));
        writeln!(out, "{own:?} {tags:?} {attributes:?}").unwrap();
    }
    for offset in (0..page.parsed_source().map_or(0, |source| source.len())).step_by(7).take(50) {
        write!(out, "{:?}", page.node_at(offset).map(|at| at.path())).unwrap();
    }
    out
}

/// Where each node and caret of each parsed version is found in each other.
fn followed(history: &History, ids: &[VersionId]) -> Vec<String> {
    let pages = || ids.iter().map(|&id| history.get(id).unwrap());
    let answers = |(from, to): (&Html, &Html)| {
        let nodes = from.walk().map(|node| to.follow(from, node).map(|at| at.path()));
        let carets = (0..40).map(|at| to.follow_offset(from, at));
        format!("{:?} {:?}", nodes.collect::<Vec<_>>(), carets.collect::<Vec<_>>())
    };
    pages().flat_map(|from| pages().map(move |to| (from, to))).map(answers).collect()
}

/// Whether `page` is the parse of its own text, with no tree edit since.
fn is_as_parsed(page: &Html) -> bool {
    let is_parse = page.reparsed_range().is_some()
        || page.refresh_spans().is_ok_and(|it| it.reparsed_range().is_none());
    is_parse && page.parsed_source().as_deref() == Some(&*page.to_source_lossy())
}

/// `history` after a save and a load, once nothing is known to have changed.
#[track_caller]
fn reloaded(history: &History) -> History {
    let bytes = history.to_bytes().unwrap();
    let loaded = History::from_bytes(&bytes).unwrap();
    assert!(loaded.ids().eq(history.ids()));
    for id in history.ids() {
        let [after, before] = [&loaded, history].map(|history| history.get(id).unwrap());
        if is_as_parsed(before) {
            assert_eq!(portrait(after), portrait(before), "version {id}");
        } else if let Ok(text) = before.to_source() {
            assert_eq!(after.to_source_lossy(), text, "version {id}");
            assert!(after == before || *after == before.refresh_spans().unwrap(), "version {id}");
        } else {
            assert_eq!(after, before, "version {id}");
        }
    }
    loaded
}

/// The frames of a file of version 3, each as its columns, inflated.
fn frames(file: &[u8]) -> Vec<Vec<Vec<u8>>> {
    fn number(bytes: &mut &[u8]) -> usize {
        let len = bytes.iter().position(|&byte| byte < 0x80).unwrap() + 1;
        let digits = bytes.split_off(..len).unwrap();
        digits.iter().rfold(0, |number, digit| number << 7 | usize::from(digit & 0x7F))
    }
    let (mut rest, mut frames) = (&file[12..], Vec::new());
    while !rest.is_empty() {
        let len = number(&mut rest);
        let mut body = &rest.split_off(..2 + len + 8).unwrap()[2..2 + len];
        let column = |_| {
            let code = number(&mut body);
            let bytes = body.split_off(..code / 2).unwrap();
            let mut column = if code % 2 == 1 { Vec::new() } else { return bytes.to_vec() };
            DeflateDecoder::new(bytes).read_to_end(&mut column).unwrap();
            column
        };
        frames.push((0..8).map(column).collect());
    }
    frames
}

/// Whether a file has `text` anywhere, compressed or not.
fn holds(file: &[u8], text: &str) -> bool {
    frames(file).concat().concat().windows(text.len()).any(|bytes| bytes == text.as_bytes())
}

fn text(history: &History) -> String {
    history.current().to_source().unwrap()
}

/// Commits the current version with `new` in place of `range`.
fn type_in(history: &mut History, range: Range<usize>, new: &str) -> VersionId {
    history.commit(history.current().splice_source(range, new).unwrap())
}

/// Commits the current version with `old` typed over by `new`.
fn retype(history: &mut History, old: &str, new: &str) -> VersionId {
    let start = text(history).find(old).unwrap();
    type_in(history, start..start + old.len(), new)
}

/// A history that has one of everything that a file can hold.
fn varied() -> History {
    let source = format!(
        "<!doctype html><?a b?><body id=é><P CLASS='a' hidden title=&lt;>x&amp;<b>y<i>z</b>w</i><!--c--></p>\
         <x-y a=1></x-y><svg xlink:href=a /><template>t</template><body lang=en><ul>{}</ul>",
        "<li>".repeat(33),
    );
    let mut history = History::new(Html::parse_standard(&source).unwrap());
    let typed = history.current().splice_source(67..67, "ü<u>").unwrap();
    history.commit_as("typing", typed.splice_source(22..22, "\r\n").unwrap());
    let plain = history.current().prune(|node| {
        if node.has_name("b") { node.children().to_vec() } else { vec![node.clone()] }
    });
    history.commit(plain.map(|node| {
        if node.has_name("ul") { node.with_child(Node::element("li")) } else { node.clone() }
    }));
    history.commit(changed(history.current(), 0, 9, "note"));
    history.undo();
    history.commit_as("clean", history.current().sanitize(&SanitizeOptions::toolkit()));
    history.commit(parse("<b>cell", 6));
    history.commit(Html::parse("<a href=a>one</a> two"));
    history.commit(changed(history.current(), 2, 1, ""));
    history.commit(Html::from_document(Node::element("hr")));
    history.commit(changed(history.current(), 0, 1, "rule"));
    history.commit(Html::from_document(Node::comment("")));
    history.set_limit(50);
    history.undo();
    history
}
