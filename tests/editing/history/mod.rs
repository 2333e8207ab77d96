//! The undo tree, and the file that keeps it.

mod damage;
mod long_text;
mod merging;
mod model;
mod saving;

use std::fmt::Write;

use coppice_html::standard::{self, FragmentContext, ParseOptions};
use coppice_html::{History, Html, Node, Pass, SanitizeOptions};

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
    let mut out = format!("{page:?} {:?} {:?}\n", page.parsed_source(), page.reparsed_range());
    writeln!(out, "{:?} {:?}", page.to_source_lossy(), page.diagnostics()).unwrap();
    for node in page.walk() {
        let tags = (page.start_tag_span(node), page.end_tag_span(node));
        let attributes: Vec<_> =
            node.attributes().map(|own| page.attribute_spans(node, own.name())).collect();
        let own =
            (node.dialect(), page.span(node), page.node_id(node), page.source_offset(node, 0));
        writeln!(out, "{own:?} {tags:?} {attributes:?}").unwrap();
    }
    for offset in (0..page.parsed_source().map_or(0, |source| source.len())).step_by(7).take(50) {
        write!(out, "{:?}", page.node_at(offset).map(|at| at.path())).unwrap();
    }
    out
}

/// For each node of each version, the number of the first to be that very node.
fn sharing(history: &History) -> Vec<usize> {
    let nodes: Vec<&Node> = history.ids().flat_map(|id| history.get(id).unwrap().walk()).collect();
    nodes
        .iter()
        .map(|node| nodes.iter().position(|other| Node::ptr_eq(node, other)).unwrap())
        .collect()
}

/// False for a version that was stored without a source that no version of its history spells.
fn keeps_its_source(loaded: &Html, saved: &Html) -> bool {
    // A parse that does not retain its source still has ids or spans from it.
    let has_parse = |page: &Html| {
        page.walk().any(|node| page.node_id(node).is_some() || page.span(node).is_some())
    };
    loaded.parsed_source() == saved.parsed_source() && has_parse(loaded) == has_parse(saved)
}

/// `history` after a save and a load, once nothing is known to have changed.
#[track_caller]
fn reloaded(history: &History) -> History {
    let bytes = history.to_bytes().unwrap();
    let loaded = History::from_bytes(&bytes).unwrap();
    assert!(loaded.ids().eq(history.ids()));
    for id in history.ids() {
        let [after, before] = [&loaded, history].map(|history| history.get(id).unwrap());
        if keeps_its_source(after, before) {
            assert_eq!(portrait(after), portrait(before), "version {id}");
        } else if let Ok(text) = before.to_source() {
            assert_eq!(after.to_source_lossy(), text, "version {id}");
        } else {
            assert_eq!(after, before, "version {id}");
        }
    }
    loaded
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
