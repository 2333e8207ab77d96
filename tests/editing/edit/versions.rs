//! One line of versions: typing, edits, range edits, undo and reloads keep nodes and carets.

use allocation_counter::measure;
use coppice_html::diff::text_edits;
use coppice_html::source::Side;
use coppice_html::{Edit, History, Html, Node, Path, Place};
use proptest::prelude::*;

use crate::edit::at;
use crate::support::markup::soup;
use crate::support::refusals::{Outcome, property};
use crate::support::{PARSERS, seeded};

fn with_id<'p>(page: &'p Html, id: &str) -> Option<&'p Node> {
    page.find(|node| node.attribute("id") == Some(id))
}

fn text_of(page: &Html, earlier: &Html, node: &Node) -> Option<String> {
    page.follow(earlier, node).map(|found| found.node().to_text())
}

#[test]
fn refreshing_shares_every_node_and_copies_only_what_was_pasted_twice() {
    for parse in PARSERS {
        let page = parse("<div><p>a</p><p><b>b</b></p></div>");
        let first = page.get(&at(&page, "p")).unwrap();
        let moved =
            page.edit(&at(&page, "b"), Edit::move_to(Place::Start, at(&page, "div"))).unwrap();
        assert!(Node::ptr_eq(moved.refresh_spans().unwrap().document(), moved.document()));

        let pasted = page.edit(&at(&page, "div"), Edit::insert(Place::Start, first)).unwrap();
        let fresh = pasted.refresh_spans().unwrap();
        assert_eq!(
            fresh.to_json_with_spans(),
            parse(&pasted.to_source().unwrap()).to_json_with_spans()
        );
        assert_eq!(fresh.walk().filter(|node| Node::ptr_eq(node, first)).count(), 1);
    }
}

#[test]
fn following_never_names_a_neighbour() {
    for parse in PARSERS {
        let page = parse("<p>first</p><ul><li>a<li>b</ul>");
        let (first, item) =
            (page.get(&at(&page, "p")).unwrap(), page.get(&at(&page, "li")).unwrap());
        let edited =
            page.edit(&at(&page, "p"), Edit::insert_markup(Place::Before, "<p>new</p>")).unwrap();
        let [edit] = &text_edits(&page, &edited)[..] else { panic!() };
        assert_eq!((edit.span().bytes(), edit.text()), (0..0, "<p>new</p>"));
        // A text diff may cut the same change differently.
        for typed in
            [page.splice_source(0..0, "<p>new</p>"), page.splice_source(3..3, "new</p><p>")]
        {
            assert_eq!(text_of(&typed.unwrap(), &page, first).unwrap(), "first");
        }
        assert_eq!(
            text_of(&page.splice_source(20..20, "new<li>").unwrap(), &page, item).unwrap(),
            "a"
        );
        assert_eq!(text_of(&page.splice_source(20..25, "").unwrap(), &page, item), None);
        assert_eq!(text_of(&page.splice_source(0..0, "<!--").unwrap(), &page, first), None);

        let moved =
            page.edit(&at(&page, "p"), Edit::move_to(Place::After, at(&page, "ul"))).unwrap();
        for later in [moved.reparse().unwrap(), moved.splice_source(8..8, "x").unwrap()] {
            assert!(Node::ptr_eq(later.follow(&page, first).unwrap().node(), first));
        }
    }
}

#[test]
fn a_caret_keeps_to_its_text() {
    for parse in PARSERS {
        let page = parse("<div>one<hr>two</div>");
        let rule = at(&page, "hr");
        let moved = page.edit(&rule, Edit::move_to(Place::Start, at(&page, "div"))).unwrap();
        assert_eq!(moved.to_source().unwrap(), "<div><hr>onetwo</div>");
        for side in [Side::Before, Side::After] {
            assert_eq!([8, 12].map(|at| moved.follow_offset_with(&page, at, side)), [Some(12); 2]);
        }
        let bold = page.wrap_range(12..15, "b").unwrap();
        assert_eq!([12, 15].map(|at| bold.follow_offset(&page, at)), [Some(15), Some(18)]);
        assert_eq!(bold.follow_range(&page, 12..15), Some(15..18));
        assert_eq!(page.follow_range(&bold, 15..18), Some(12..15));

        let removed = page.edit(&at(&page, "div").child(0), Edit::remove()).unwrap();
        assert_eq!(
            [5, 6, 8, 99].map(|at| removed.follow_offset(&page, at)),
            [Some(5), None, Some(5), None]
        );
        assert_eq!(parse("<div>one<hr>two</div>").follow_offset(&page, 6), None);

        // Inserted text has no bytes in any source until it is written.
        let first = page.edit(&rule, Edit::insert_markup(Place::After, "<i>new</i>")).unwrap();
        let second = first.edit(&at(&first, "i"), Edit::add_class("a")).unwrap();
        assert_eq!(second.follow_offset(&first, 17), Some(27));
    }
}

#[test]
fn text_edits_are_as_small_as_the_changed_words() {
    let words =
        |changed: &str| format!("{changed} {0}{changed} {0}{changed}", "and so on ".repeat(25));
    let (old, new) = (format!("<p>{}</p>", words("one")), format!("<p>{}</p>", words("2")));
    let page = Html::parse(&old);
    let edited = page.replace(&Path::from([0, 0]), words("2")).unwrap();
    for later in [edited, Html::parse(&new)] {
        let edits = text_edits(&page, &later);
        let edits: Vec<_> =
            edits.iter().map(|edit| (&old[edit.span().bytes()], edit.text())).collect();
        assert_eq!(edits, [("one", "2"); 3]);
    }
}

#[test]
fn rounds_of_editing_and_typing_keep_only_their_changes() {
    let source = format!(
        "<!doctype html>{}",
        "<div><p>Some words, and <a href=/a>a link</a>.</p></div>\n".repeat(5_000)
    );
    for parse in PARSERS {
        let mut history = History::new(parse(&source).splice_source(0..0, "").unwrap());
        let (saved, links) =
            (history.to_bytes().unwrap().len(), history.current().select("a").unwrap());
        let links: Vec<Path> = links.map(|link| link.path()).step_by(250).collect();
        let held = measure(|| {
            for link in &links {
                history.commit(history.current().edit(link, Edit::add_class("seen")).unwrap());
                history.commit(history.current().splice_source(25..25, "x").unwrap());
            }
        });
        assert!(held.bytes_current < 1_000_000, "{held:?}");
        assert!(history.to_bytes().unwrap().len() < saved + 50_000);
    }
}

#[test]
fn following_every_match_takes_work_in_proportion() {
    let [small, large] = [500, 4_000].map(|count| {
        let page = Html::parse("<li>x</li>\n".repeat(count));
        let edited = page
            .rewrite("li", |_| Edit::add_class("a").and(Edit::insert(Place::Before, "b")))
            .unwrap();
        let follow = |(at, item): (usize, &Node)| {
            assert_eq!(edited.follow(&page, item).unwrap().path(), Path::from([2 * at + 1]));
        };
        measure(|| page.walk().filter(|node| node.is_element()).enumerate().for_each(follow))
            .bytes_total
    });
    assert!(large < 12 * small, "{small} bytes, then {large}");
}

#[test]
fn a_limit_in_bytes_frees_abandoned_branches_then_undo_steps_then_redo_steps() {
    let mut history = History::new(Html::parse("<p>a"));
    let type_in =
        |history: &mut History| history.commit(history.current().splice_source(4..4, "b").unwrap());
    let [one, two, abandoned] = [(); 3].map(|()| type_in(&mut history));
    history.undo();
    let [three, four] = [(); 2].map(|()| type_in(&mut history));
    history.undo();
    let first = history.ids().next().unwrap();
    for gone in [abandoned, first, one, two, four] {
        let (count, total) = (
            history.version_count(),
            history.ids().filter_map(|id| history.cost(id)).sum::<usize>(),
        );
        history.set_byte_limit(total - 1);
        assert_eq!((history.get(gone), history.version_count()), (None, count - 1));
        history = History::from_bytes(&history.to_bytes().unwrap()).unwrap();
        assert_eq!((history.byte_limit(), history.current_id()), (Some(total - 1), three));
    }
}

/// The page of the property below. Each of its paragraphs has an `id`, and each of its Greek letters
/// occurs once, so the plain text says where every marked node and caret should be.
const MARKED: &str = "<!doctype html>\r\n<body><div id=d1><P id=p1>aα&amp;β <b id=b1>γδ</b></P>\r\n<p id=p2>εζ &copy; ηθ</p></div>\
    <ul id=u1><li id=l1>ικ<li id=l2>λμ</ul><h1 id=h1>νξ <i id=i1>οπ</i> ρσ</h1></body>\n";

/// One step of an editing session; `None` if it does not apply.
fn step(page: &Html, kind: usize, [a, b]: [usize; 2]) -> Option<Html> {
    let source = page.to_source().unwrap();
    // Only Latin text is typed over, and only between tags, so no `id` is damaged.
    let in_text: Vec<usize> =
        source.match_indices(|c: char| ('α'..='ω').contains(&c)).map(|(at, _)| at).collect();
    let [from, to] = [a, b].map(|n| in_text.get(n % in_text.len().max(1)).copied());
    let range = from?.min(to?)..from?.max(to?);
    let [target, other] = [a, b].map(|n| {
        let all: Vec<_> = page.select("[id]").unwrap().collect();
        all.get(n % all.len().max(1)).map(|own| own.path())
    });
    let place = [Place::Before, Place::Start, Place::End, Place::After][b % 4];
    let edit = |edit: Edit| page.edit(target.as_ref()?, edit).ok();
    let next = match kind {
        0 | 1 => page.splice_source(from?..from?, ["x", " &lt;", "<br>", "é\n"][b % 4]).ok(),
        2 => edit(Edit::add_class("c")),
        3 => edit(Edit::move_to(place, other?)),
        4 => edit(Edit::insert_markup(place, "<span>new</span>")),
        5 => edit(
            [Edit::remove(), Edit::unwrap(), Edit::wrap(Node::element("section"))][b % 3].clone(),
        ),
        6 => page.wrap_range(range, "em").ok(),
        7 => page.unwrap_range(range, "em").ok(),
        8 => page.delete_range(from?..from? + 2 * (b % 2)).ok(),
        9 => page.split_block(from?).ok(),
        10 => page.paste(from?..from?, ["<h2>new</h2>", "<u>new</u>"][b % 2]).ok(),
        _ => page.refresh_spans().ok(),
    };
    next.filter(|next| next.to_source().is_ok())
}

/// Checks that every marked node and caret of `earlier` is followed to its place in `later`.
fn check_marks(earlier: &Html, later: &Html) -> Result<(), TestCaseError> {
    let (before, after) = (earlier.to_source().unwrap(), later.to_source().unwrap());
    for (at, letter) in before.match_indices(|c: char| ('α'..='ω').contains(&c)) {
        // A caret inside a letter's bytes is no caret, so the one after the letter stands for it.
        if let Some(now) = after.find(letter) {
            let found = later.follow_offset(earlier, at + letter.len());
            prop_assert_eq!(
                found,
                Some(now + letter.len()),
                "{} in {:?}, then {:?}",
                letter,
                before,
                after
            );
        }
    }
    for node in earlier.filter(|node| node.has_attribute("id")) {
        let found = later.follow(earlier, node).map(|found| found.path());
        let expected =
            with_id(later, node.attribute("id").unwrap()).and_then(|now| later.path_of(now));
        prop_assert_eq!(found, expected, "{:?} in {:?}, then {:?}", node, before, after);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn marked_nodes_and_carets_survive_a_session(
        parser in 0..2usize,
        steps in prop::collection::vec((0..15usize, [0..100usize, 0..100usize]), 1..12),
    ) {
        let mut history = History::new(PARSERS[parser](MARKED));
        for (kind, numbers) in steps {
            match kind {
                12 => drop(history.undo()),
                13 => drop(history.redo()),
                14 => history = History::from_bytes(&history.to_bytes().unwrap()).unwrap(),
                _ => drop(step(history.current(), kind, numbers).map(|next| history.commit(next))),
            }
            let page = history.current();
            let (fresh, again) = (page.refresh_spans().unwrap(), PARSERS[parser](&page.to_source().unwrap()));
            prop_assert_eq!(fresh.to_json_with_spans(), again.to_json_with_spans());
            for other in history.ids().filter_map(|id| history.get(id)) {
                check_marks(other, page)?;
                check_marks(page, other)?;
                let mut buffer = other.to_source().unwrap();
                for edit in text_edits(other, page).iter().rev() {
                    buffer.replace_range(edit.span().bytes(), edit.text());
                }
                prop_assert_eq!(buffer, page.to_source().unwrap());
            }
        }
    }
}

#[test]
fn a_range_edit_of_any_markup_reads_back_or_is_refused() {
    let values = (soup(20), 0..2usize, 0..11usize, any::<[usize; 2]>());
    property(1500, values, 5, |(source, parser, kind, ends)| {
        let page = PARSERS[parser](&source);
        // A user's caret is in text that is shown. Only a range may begin inside a tag.
        let code = page.select("script, style, textarea, title, xmp, iframe, noembed, noframes, noscript, plaintext, select, svg, math").unwrap();
        let code = Vec::from_iter(code.filter_map(|found| Some(page.span(found.node())?.bytes())));
        let texts = page.walk().filter_map(|node| Some((node, node.as_text()?)));
        let carets = Vec::from_iter(texts.flat_map(|(node, text)| {
            (0..=text.len())
                .filter_map(|at| page.source_offset(node, at))
                .filter(|at| !code.iter().any(|own| own.start <= *at && *at <= own.end))
        }));
        let [a, b] = ends.map(|at| carets.get(at % carets.len().max(1)).copied());
        let (Some(a), Some(b)) = (a, b) else { return Ok(Outcome::Idle) };
        let b = if ends[0] % 3 == 0 { ends[1] % (source.len() + 1) } else { b };
        let range = a.min(b)..a.max(b);
        let edited = match kind {
            0 => page.wrap_range(range, "b"),
            1 => page.wrap_range(range, "div"),
            2 => page.unwrap_range(range, "b"),
            3 => page.delete_range(range),
            4 => page.split_block(a),
            5 => page.join_blocks(a),
            6 => page.paste(range, "<h2>x</h2>"),
            7 => page.paste(range, "<p>x</p>"),
            8 => page.wrap_range(range, "ul"),
            9 => page.wrap_range(range, Node::element("a").with_attribute("href", "n")),
            _ => page.toggle_mark(range, "strong"),
        };
        let edited = match edited {
            Ok(edited) => edited,
            // Most carets are not at the edge of a block, and there a join has no meaning.
            Err(error) if error.to_string().contains("not between two blocks") => {
                return Ok(Outcome::Idle);
            }
            Err(_) => return Ok(Outcome::Refused),
        };
        let written = edited.to_source().unwrap();
        prop_assert_eq!(
            edited.to_json_with_spans(),
            PARSERS[parser](&written).to_json_with_spans()
        );
        let letters = |page: &Html| {
            page.walk()
                .filter_map(Node::as_text)
                .collect::<String>()
                .replace(char::is_whitespace, "")
        };
        prop_assert!(edited.selection().is_some_and(|range| written.get(range).is_some()));
        prop_assert!(
            [3, 6, 7].contains(&kind) || letters(&edited) == letters(&page),
            "{written:?}"
        );
        Ok(if written == source { Outcome::Idle } else { Outcome::Done })
    });
}
