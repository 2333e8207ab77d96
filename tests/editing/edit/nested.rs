//! Edits of nested matches, and many edits of one node: their results, and the memory they take.

use allocation_counter::measure;
use coppice_html::{Edit, Html, Node, Path, Place, SanitizeOptions};

use crate::edit::at;
use crate::support::PARSERS;

/// Checks that four times the `size` allocates less than six times the bytes.
#[track_caller]
fn is_linear(name: &str, size: usize, source: impl Fn(usize) -> String, job: impl Fn(&Html)) {
    let [small, large] = [size, 4 * size].map(|size| {
        let page = Html::parse_standard(source(size)).unwrap();
        measure(|| job(&page)).bytes_total
    });
    assert!(large < 6 * small, "{name}, {:.20}: {small} bytes, then {large}", source(1));
}

fn text_in_each(depth: usize) -> String {
    format!("<font>{}", "a".repeat(95)).repeat(depth)
}

fn text_on_both_sides(depth: usize) -> String {
    "<font>a<br>b".repeat(depth) + &"c<br>d</font>".repeat(depth)
}

fn wide_at_the_bottom(depth: usize) -> String {
    "<font>".repeat(depth) + &"<br>".repeat(20 * depth)
}

const SHAPES: [fn(usize) -> String; 3] = [text_in_each, text_on_both_sides, wide_at_the_bottom];

#[test]
fn nested_edits_are_linear() {
    let edits = [
        Edit::unwrap(),
        Edit::unwrap().and(Edit::insert(Place::Start, "s")).and(Edit::insert(Place::After, "a")),
        Edit::unwrap().and(Edit::set_text("t")),
        Edit::remove(),
        Edit::wrap(Node::element("i")),
        Edit::rename("b").and(Edit::add_class("c")).and(Edit::insert(Place::End, "e")),
    ];
    for shape in SHAPES {
        for edit in &edits {
            is_linear(&format!("{edit:?}"), 400, shape, |page| {
                page.rewrite("font", |_| edit.clone()).unwrap().to_source().unwrap();
            });
        }
        is_linear("sanitize", 400, shape, |page| drop(page.sanitize(&SanitizeOptions::default())));
        is_linear("distill", 400, shape, |page| drop(page.distill(&Default::default())));
    }
}

#[test]
fn a_prune_keeps_nothing_of_what_it_unwraps() {
    let [small, large] = [100, 400].map(|depth| {
        let page = Html::parse_standard(wide_at_the_bottom(depth)).unwrap();
        let unwrap = |node: &Node| match node.name() {
            Some("font") => node.children().to_vec(),
            _ => vec![node.clone()],
        };
        measure(|| drop(page.prune(unwrap))).bytes_max
    });
    assert!(large < 6 * small, "{small} bytes, then {large}");
}

#[test]
fn nested_unwrapping_joins_the_text_and_keeps_its_spelling() {
    for parse in PARSERS {
        let source = format!("<P>{}&copy;</P>", text_on_both_sides(50));
        let expected = source.replace("<font>", "").replace("</font>", "");
        let page = parse(&source);
        let all = page.select("font").unwrap().map(|font| (font.path(), Edit::unwrap()));
        for edited in [page.edit_all(all), page.rewrite("font", |_| Edit::unwrap())] {
            let edited = edited.unwrap();
            assert_eq!(edited, parse(&expected));
            assert_eq!(edited.to_source().unwrap(), expected);
        }

        let page = parse("<p>a<template>b<template>c<b>d</b></template>e</template></p>");
        let is_wrapper = |node: &&Node| node.has_name("template") || node.has_name("b");
        let all = page.walk().filter(is_wrapper).map(|node| page.path_of(node).unwrap());
        let edited = page.edit_all(all.map(|path| (path, Edit::unwrap()))).unwrap();
        assert_eq!(edited, parse("<p>abcde</p>"));
    }
}

#[test]
fn a_match_that_stays_around_unwrapped_ones_is_joined_and_keeps_its_span() {
    type Handler = fn(&Node) -> Edit;
    let handlers: [(Handler, &str, &str); 5] = [
        (|_| None.into(), "<P>", "</P>"),
        (|p| p.clone().into(), "<P>", "</P>"),
        (|_| Edit::add_class("c"), "<P class=\"c\">", "</P>"),
        (|p| p.with_attribute("id", "i").into(), "<P id=\"i\">", "</P>"),
        (|p| Node::element("div").with_child(p).into(), "<div><P>", "</P></div>"),
    ];
    for parse in PARSERS {
        for (handler, start, end) in handlers {
            let inside = text_on_both_sides(30);
            let page = parse(&format!("<P>{inside}</P>"));
            let edit =
                |node: &Node| if node.has_name("p") { handler(node) } else { Edit::unwrap() };
            let edited = page.rewrite("p, font", edit).unwrap();
            let expected =
                [start, &inside.replace("<font>", "").replace("</font>", ""), end].concat();
            assert_eq!(edited, parse(&expected));
            assert_eq!(edited.to_source().unwrap().to_lowercase(), expected.to_lowercase());
            let [old, new] = [&page, &edited].map(|it| it.span(it.get(&at(it, "p")).unwrap()));
            assert_eq!(old, new);
        }
    }
}

#[test]
fn many_edits_of_one_element_are_linear() {
    let source = |count: usize| {
        let names: String = (0..count).map(|n| format!(" a{n}")).collect();
        format!("<p class='{names}'{names} id=kept>")
    };
    is_linear("attributes", 500, source, |page| {
        let path: Path = at(page, "p");
        let count = page.get(&path).unwrap().attributes().len() - 2;
        let edits = (0..count).map(|n| format!("a{n}")).map(|name| {
            (
                path.clone(),
                Edit::remove_attribute(&name).and(Edit::rename_class(&name, name.to_uppercase())),
            )
        });
        let edited = page.edit_all(edits).unwrap();
        let paragraph = edited.get(&path).unwrap();
        let classes: String = (0..count).map(|n| format!(" A{n}")).collect();
        assert_eq!(paragraph.attributes().len(), 2);
        assert_eq!(paragraph.attribute("class"), Some(&*classes));
    });
}

#[test]
fn an_edit_allocates_little_but_the_new_ancestors() {
    let [shallow, deep] = [3, 13].map(|depth| {
        let page = Html::parse("<b>".repeat(depth) + "old");
        let path = page.path_of(page.walk().last().unwrap()).unwrap();
        measure(|| drop(page.replace(&path, "new"))).count_total
    });
    assert_eq!(deep - shallow, 10);
}
