//! What a file keeps, how large it is, and how it is written.

use std::fs;

use coppice_html::history::{HistoryError, VersionId};
use coppice_html::syntax::Delimiters;
use coppice_html::tree::LimitError;
use coppice_html::{
    Dialect, Edit, History, Html, Node, Path, Place, SanitizeOptions, Syntax, diff,
};

use crate::history::appending::store;
use crate::history::{changed, holds, is_as_parsed, parse, portrait, reloaded, retype, varied};
use crate::support;

/// Written by version 1 of the format. It must load for ever, and must never be regenerated.
const FROZEN: &[u8] = include_bytes!("../../formats/history-1.bin");
/// Likewise, by version 2.
const FROZEN_2: &[u8] = include_bytes!("../../formats/history-2.bin");
/// Likewise, by version 3.
const FROZEN_3: &[u8] = include_bytes!("../../formats/history-3.bin");

fn size(history: &History) -> usize {
    history.to_bytes().unwrap().len()
}

/// One of each thing that version 2 added.
fn varied_since_version_2() -> History {
    let long = "0123456789".repeat(120);
    let syntax = Syntax::Custom(Delimiters::new([("[[", "]]")]).unwrap());
    let source = format!("<Card [[ a ]] src='{long}'>[[ b ]]{long}<br> <hr>c</Card>");
    let mut history = History::new(Html::parse_with(source, syntax));
    let changes: [fn(&Html) -> Html; 6] = [
        |page| page.splice_source(100..100, "in a value").unwrap(),
        |page| page.splice_source(1500..1500, "in a text").unwrap(),
        |page| page.rewrite("br", |_| Edit::remove()).unwrap(),
        |page| page.rewrite("hr", |_| Edit::insert_markup(Place::After, "<B id=d>e</B>")).unwrap(),
        |page| page.refresh_spans().unwrap(),
        |page| {
            Html::parse_with(
                page.to_source_lossy().replace("[[", "{{").replace("]]", "}}"),
                Syntax::Jinja,
            )
        },
    ];
    for change in changes {
        let id = history.commit(change(history.current()));
        history.set_data(id, [id.0 as u8, 0xFF]);
    }
    history.set_byte_limit(1 << 20);
    history
}

#[test]
fn the_frozen_sample_still_loads() {
    let loaded = History::from_bytes(FROZEN).unwrap();
    assert_eq!(loaded.limit(), Some(50));
    assert_same(loaded, varied());
}

#[test]
fn the_frozen_sample_of_version_2_still_loads() {
    let loaded = History::from_bytes(FROZEN_2).unwrap();
    assert_eq!(loaded.byte_limit(), Some(1 << 20));
    assert_same(loaded, varied_since_version_2());
}

/// One of each thing that version 3 added, in several writes.
fn varied_since_version_3() -> (History, Vec<u8>) {
    let (mut history, mut file) = (varied(), Vec::new());
    history.commit(Html::parse_with("<p>{{ a }} b</p><p>c</p>", Syntax::Liquid));
    store(&history, &mut file);
    let side = retype(&mut history, " b", " é");
    history.undo();
    let moved =
        history.current().edit(&Path::from([1]), Edit::move_to(Place::Before, Path::from([0])));
    history.commit_as("move", moved.unwrap());
    store(&history, &mut file);
    let both = history.merge(side).unwrap();
    history.set_data(both, "data");
    for key in ["x", "y"] {
        history.commit_merging("typing", history.current().splice_source(3..3, key).unwrap());
        store(&history, &mut file);
    }
    (history, file)
}

#[test]
fn the_frozen_sample_of_version_3_still_loads() {
    let (expected, _) = varied_since_version_3();
    let loaded = History::from_bytes(FROZEN_3).unwrap();
    assert!(loaded.ids().eq(expected.ids()) && loaded.current_id() == expected.current_id());
    for id in loaded.ids() {
        let [found, wanted] = [&loaded, &expected].map(|history| {
            let page = history.get(id).unwrap();
            let links = (history.parent(id), history.second_parent(id), history.blame(id));
            (page.to_source_lossy(), page.syntax(), history.label(id), history.data(id), links)
        });
        assert_eq!(found, wanted);
    }
}

#[test]
fn a_version_that_may_not_be_written_stays_so() {
    let page = Html::parse_standard("<p class='{% if a %}b{% endif %}'>x").unwrap();
    let mut history = History::new(page.clone());
    history.commit(page.rewrite("p", |_| Edit::add_class("c")).unwrap());
    history.commit(page.map(|node| node.without_attribute("class")));
    let loaded = reloaded(&history);
    for id in history.ids() {
        let [after, before] = [&loaded, &history].map(|own| own.get(id).unwrap().to_source().ok());
        assert_eq!(after, before);
    }
}

#[test]
fn a_version_with_no_spelling_is_kept_as_a_tree_and_can_be_mended() {
    let page = Html::parse_standard("<TABLE ID='t'><TR><TD>a</TABLE><P>secret").unwrap();
    let mut history = History::new(page.clone());
    let broken = page.rewrite("tr", |_| Edit::set_text("b")).unwrap();
    history.commit(broken.rewrite("p", |_| Edit::remove()).unwrap());

    let loaded = reloaded(&history);
    assert!(loaded.current().to_source().is_err());
    let mended = loaded.current().rewrite("tr", |_| Edit::remove()).unwrap();
    assert!(mended.to_source().unwrap().starts_with("<TABLE ID='t'>"));

    history.set_limit(1);
    assert!(!holds(&reloaded(&history).to_bytes().unwrap(), "secret"));
}

#[track_caller]
fn assert_same(loaded: History, expected: History) {
    assert!(loaded.ids().eq(expected.ids()));
    assert_eq!(loaded.current_id(), expected.current_id());
    for id in loaded.ids() {
        let [found, wanted] = [&loaded, &expected].map(|history| {
            let page = history.get(id).unwrap();
            (
                page.to_json_with_spans(),
                page.to_source_lossy(),
                history.label(id),
                history.parent(id),
            )
        });
        assert_eq!((found, loaded.data(id)), (wanted, expected.data(id)));
    }
}

#[test]
fn one_of_everything_survives_and_is_written_the_same_each_time() {
    let history = varied();
    assert_eq!(history.to_bytes().unwrap(), varied().to_bytes().unwrap());
    reloaded(&reloaded(&history));
}

#[test]
fn a_cleaned_version_stays_cleaned() {
    let clean = Html::parse("<P>fine</P><img src=x onerror=alert(1) ")
        .sanitize(&SanitizeOptions::default());
    let loaded = reloaded(&History::new(clean.clone()));
    assert_eq!(loaded.current().to_source_lossy(), clean.to_html());
}

#[test]
fn nodes_can_be_followed_between_loaded_versions() {
    let first = Html::parse("<p>one</p><p>two</p>");
    let mut history = History::new(first.clone());
    history.commit(first.splice_source(0..0, "<hr>").unwrap().splice_source(18..18, "x").unwrap());
    history.commit(history.current().replace(&Path::from([0]), Node::element("h1")).unwrap());
    history.commit(changed(history.current(), 0, 1, "made"));

    let loaded = reloaded(&history);
    let follow = |from: u64, index: usize| {
        let earlier = loaded.get(VersionId(from)).unwrap();
        loaded.current().follow(earlier, &earlier.document().children()[index]).map(|at| at.path())
    };
    assert_eq!((follow(0, 1), follow(2, 0)), (Some(Path::from([2])), Some(Path::from([0]))));
}

#[test]
fn a_loaded_version_can_be_spliced_and_keeps_its_pointers() {
    for parser in [0, 3] {
        let loaded = reloaded(&History::new(parse(&"<p>some words</p>".repeat(50), parser)));
        let once = loaded.current().splice_source(5..5, "x").unwrap();
        let twice = once.splice_source(6..6, "y").unwrap();
        assert_eq!(
            twice.to_json_with_spans(),
            parse(&twice.to_source_lossy(), parser).to_json_with_spans()
        );
        assert!(Node::ptr_eq(
            loaded.current().walk().last().unwrap(),
            twice.walk().last().unwrap()
        ));
        assert!(twice.reparsed_range().unwrap().len() < 40);
    }
}

#[test]
fn a_version_costs_about_its_change() {
    let source: String =
        (0..3000).map(|n| format!("<li><a href=/page/{n}>Item number {n}</a></li>")).collect();
    for parser in [0, 3] {
        let first = parse(&format!("<ul>{source}</ul>"), parser);
        let (mut edits, mut typing) = (History::new(first.clone()), History::new(first.clone()));
        // A lone page is compressed less.
        let mut unchanged = edits.clone();
        unchanged.commit(first.clone());
        let none = size(&unchanged);
        let list = first.select("ul").unwrap().next().unwrap().path();
        for n in 0..100 {
            let path = list.child(n * 29).child(0).child(0);
            edits.commit(edits.current().replace(&path, Node::text("new")).unwrap());
            // Two places far apart, merged into one step.
            for item in [n * 7, 2999 - n * 7] {
                let page = typing.current();
                let at = page
                    .span(page.get(&list.child(item).child(0).child(0)).unwrap())
                    .unwrap()
                    .bytes()
                    .end;
                typing.commit_merging("typing", page.splice_source(at..at, "x").unwrap());
            }
            typing.end_run();
        }
        assert!(size(&edits) - none < 100 * 30, "{}", size(&edits) - none);
        assert!(size(&typing) - none < 100 * 30, "{}", size(&typing) - none);

        for history in [edits, typing] {
            let loaded = History::from_bytes(&history.to_bytes().unwrap()).unwrap();
            assert_eq!(size(&loaded), size(&history));
            assert_eq!(
                loaded.current().to_json_with_spans(),
                history.current().refresh_spans().unwrap().to_json_with_spans()
            );
        }
    }
}

#[test]
fn deep_trees_and_long_histories_need_no_stack() {
    support::on_small_stack(|| {
        let top =
            (0..20_000).fold(Node::text("x"), |inner, _| Node::element("b").with_child(inner));
        let deep = Html::from_document(Node::document([top]).with_dialect(Dialect::Standard));
        let mut history = History::new(deep.clone());
        history.commit(Html::parse_standard("<div>".repeat(5000)).unwrap());
        for _ in 0..20_000 {
            history.commit(deep.clone());
        }
        let loaded = History::from_bytes(&history.to_bytes().unwrap()).unwrap();
        assert_eq!((loaded.version_count(), loaded.current() == &deep), (20_002, true));
    });
}

#[test]
fn what_could_not_be_loaded_is_not_saved() {
    let doubled =
        |times| (0..times).fold(Node::element("b"), |half, _| half.with_children([&half, &half]));
    let large = History::new(Html::from_document(doubled(26)));
    assert!(size(&large) < 400);
    let loaded = History::from_bytes(&large.to_bytes().unwrap()).unwrap();
    assert_eq!(loaded.current().document().expanded_nodes(), 1 << 27);

    let refused = History::new(Html::from_document(doubled(30))).to_bytes();
    assert!(matches!(refused, Err(HistoryError::Limit(LimitError::TooManyNodes))));
}

#[test]
fn saving_replaces_a_file_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.history");
    History::new(Html::parse("old")).save(&path).unwrap();
    let held = fs::File::open(&path).unwrap();
    varied().save(&path).unwrap();
    assert_eq!(History::load(&path).unwrap().version_count(), varied().version_count());
    assert!(held.metadata().unwrap().len() < 100);

    fs::create_dir(folder.path().join("taken")).unwrap();
    for name in ["taken", "absent/page.history"] {
        let error = varied().save(folder.path().join(name)).unwrap_err();
        assert!(matches!(error, HistoryError::Io { .. }) && error.to_string().contains(name));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    assert!(History::load(folder.path().join("none")).unwrap_err().to_string().contains("none"));
}

#[cfg(unix)]
#[test]
fn saving_leaves_a_special_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("socket");
    let _socket = std::os::unix::net::UnixListener::bind(&path).unwrap();
    assert!(varied().save(&path).unwrap_err().to_string().contains("not a regular file"));
    assert!(!path.is_file() && fs::read_dir(&folder).unwrap().count() == 1);
}

#[cfg(unix)]
#[test]
fn saving_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real"), folder.path().join("link"));
    fs::write(&real, "").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    varied().save(&link).unwrap();
    assert!(link.is_symlink() && History::load(&real).is_ok());
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
#[ignore = "needs the pages of COPPICE_TEST_DATA"]
fn real_pages_survive_a_save() {
    for (at, (name, source)) in support::pages().into_iter().enumerate() {
        let mut history = History::new(parse(&source, at % 2 * 3));
        for (step, way) in [7, 8, 9, 0, 2, 5].into_iter().enumerate() {
            history.commit(changed(history.current(), way, 7919 * (step + at), "<b>x"));
        }
        let loaded = History::from_bytes(&history.to_bytes().unwrap()).unwrap();
        // Loaded versions share no nodes, so their diff may pair them otherwise. It must lead as far.
        let changes = diff(loaded.get(VersionId(0)).unwrap(), loaded.current());
        let reached = changes.apply(history.get(VersionId(0)).unwrap()).unwrap();
        assert!(reached == *history.current(), "{name}");
        for id in history.ids().filter(|&id| is_as_parsed(history.get(id).unwrap())) {
            assert!(
                portrait(loaded.get(id).unwrap()) == portrait(history.get(id).unwrap()),
                "{name}"
            );
        }
    }
}

#[test]
fn a_loaded_history_writes_its_page_as_that_was_stored() {
    let stale = "<meta charset=latin1><p>é".as_bytes();
    for bytes in [&b"\xEF\xBB\xBF<p>a"[..], b"\xFF\xFEa\0", stale, b"<meta charset=utf-8>a\xFF"] {
        let page = Html::load_bytes(bytes, &Default::default()).unwrap();
        let mut history = History::new(page.clone());
        let typed = page.splice_source(0..0, "é").unwrap();
        history.commit(typed.clone());
        let mut loaded = History::from_bytes(&history.to_bytes().unwrap()).unwrap();
        assert_eq!(loaded.current().to_bytes().ok(), typed.to_bytes().ok());
        // Bytes that were not valid are not in the file, so that page is refused.
        let expected = (!bytes.ends_with(b"\xFF")).then_some(bytes);
        assert_eq!(loaded.undo().unwrap().to_bytes().ok().as_deref(), expected);
    }
}
