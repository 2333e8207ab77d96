//! What all the functions have in common: any depth, cancellation, and single ownership.

use coppice_html::Node;
use coppice_html::standard::{
    self, Budget, Cancellation, ChunkOptions, NodeId, PatchEdit, SerializeOptions, Signal,
    StandardError, TextOptions, TextPolicy, TreeRef,
};

use crate::data_model::{document, refused_part};
use crate::support;

/// Runs every function, and gives the size of each result.
fn run_all(tree: TreeRef<'_>, stop: &Cancellation) -> Vec<Result<usize, StandardError>> {
    let text = |policy| {
        let options = TextOptions::new(policy).cancellation(stop.clone());
        standard::extract_text(tree, &options).map(|result| result.total_bytes)
    };
    let mut deepest = 0;
    let serialize = SerializeOptions::default().cancellation(stop.clone());
    let chunk = ChunkOptions::default().cancellation(stop.clone());
    let sections = standard::find_all_by_tag_name(tree, "section", stop);
    vec![
        standard::walk(tree, stop, |_, depth| deepest = depth).map(|()| deepest),
        sections.collect::<Result<Vec<_>, _>>().map(|found| found.len()),
        standard::outline(tree, stop).map(|outline| outline.entries.len()),
        standard::serialize(tree, &serialize).map(|markup| markup.matches("</section>").count()),
        standard::chunk(tree, &chunk).map(|chunks| chunks.len()),
        text(TextPolicy::TextContent),
        text(TextPolicy::VisibleText),
    ]
}

#[test]
fn any_depth_fits_a_small_stack() {
    const DEPTH: usize = 100_000;
    support::on_small_stack(|| {
        let sizes = |tree| -> Vec<usize> {
            run_all(tree, &Cancellation::default()).into_iter().map(Result::unwrap).collect()
        };
        let parsed = document(&("<section>".repeat(DEPTH) + "x"));
        assert_eq!(sizes((&parsed).into()), [DEPTH + 2, DEPTH, DEPTH, DEPTH, 1, 1, 1]);
        let edit = PatchEdit::ReplaceText { target: NodeId(3), value: "y".into() };
        assert!(standard::compute_patch(&parsed, &[edit]).unwrap().result().ends_with(">y"));

        let nest =
            |leaf| (0..1000).fold(leaf, |inner, _| Node::element("section").with_child(inner));
        let root = Node::document([nest(Node::text("x"))]);
        assert_eq!(sizes((&root).into()), [1000, 1000, 1000, 1000, 1, 1, 1]);
        let part = refused_part(standard::serialize(&nest(Node::element("")), &Default::default()));
        assert_eq!(part.matches(".children[0]").count(), 1000);
    });
}

#[test]
fn no_time_always_fails_and_a_signal_wins() {
    let (parsed, signal) = (document(""), Signal::new());
    let stop = Cancellation::default().max_time_ms(0).signal(signal.clone());
    let run = || {
        let by_id = standard::find_by_id(&parsed, NodeId(2), &stop).map(|_| 0);
        run_all((&parsed).into(), &stop).into_iter().chain([by_id]).map(Result::unwrap_err)
    };
    assert!(
        run().all(|e| matches!(e, StandardError::BudgetExceeded { budget: Budget::TimeMs, .. }))
    );
    signal.abort("enough");
    assert!(run().all(|error| error.to_string() == "aborted: enough"));
}

#[test]
fn a_signal_ends_a_search_under_way() {
    let (parsed, signal) = (document(&"<br>".repeat(5000)), Signal::new());
    let stop = Cancellation::default().signal(signal.clone());
    let mut found = standard::find_all_by_tag_name(&parsed, "br", &stop);
    assert!(found.next().unwrap().is_ok());
    signal.abort("enough");
    let rest: Vec<_> = found.collect();
    assert!(rest.len() < 1000 && rest.last().unwrap().is_err());
}

#[test]
fn a_node_met_twice_is_refused_however_large_the_tree() {
    let double = |inner: Node, _| Node::element("div").with_child(&inner).with_child(&inner);
    let root = (0..80).fold(Node::text("x"), double);
    let second = format!("node{}.children[1]", ".children[0]".repeat(79));
    for result in run_all((&root).into(), &Cancellation::default()) {
        assert_eq!(refused_part(result), second);
    }
}
