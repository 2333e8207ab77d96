//! Deep, wide and heavily shared trees.

use coppice_html::{Dialect, Html, Node, diff};

use crate::diff::{checked, ignoring};
use crate::support;

fn list(items: impl Iterator<Item = String>) -> Html {
    Html::parse(format!("<ul>{}</ul>", items.collect::<String>()))
}

#[test]
fn shared_subtrees_are_never_opened() {
    let huge = (0..60).fold(Node::element("b"), |half, _| half.with_children([&half, &half]));
    let page = |text: &str| {
        let part = |name| Node::element(name).with_child(&huge).with_child(text);
        Html::from_document(Node::document([part("p"), huge.clone(), part("div")]))
    };
    for ignore in ["", "wakc"] {
        assert_eq!(
            coppice_html::diff::diff_with(&page("a"), &page("b"), &ignoring(ignore)).len(),
            2
        );
    }
}

#[test]
fn a_change_at_every_level_of_a_deep_tree_stays_linear() {
    support::on_small_stack(|| {
        const DEPTH: usize = 3000;
        let chain = |text: &str| {
            let wrap = |inner: Node, _| Node::element("b").with_child(text).with_child(inner);
            let top = (0..DEPTH).fold(Node::element("hr"), wrap);
            Html::from_document(Node::document([top]).with_dialect(Dialect::Standard))
        };
        let changes = checked(&chain("a"), &chain("b"), ignoring("w"));
        assert_eq!(changes.len(), DEPTH);
        assert!(changes.to_json().len() + changes.to_string().len() < 300 * DEPTH);
        assert_eq!(checked(&Html::default(), &chain("a"), ignoring("")).len(), 1);
    });
}

#[test]
fn wide_lists_give_small_results() {
    const WIDTH: usize = 2000;
    let item = |n: usize| format!("<li>{n}");
    let old = list((0..WIDTH).map(item));
    let len = |new: Html| checked(&old, &new, ignoring("")).len();

    assert_eq!(len(list((0..WIDTH).filter(|n| n % 1000 != 7).map(item))), WIDTH / 1000);
    assert_eq!(len(list((600..WIDTH).chain(0..600).map(item))), 1);
    assert_eq!(len(list((200..WIDTH).map(|n| format!("<li class=x>{n}")))), WIDTH);
    assert_eq!(len(list((0..WIDTH).map(|n| format!("<li>n{n}")))), WIDTH);
    assert!(len(list((0..WIDTH).rev().map(item))) <= WIDTH);

    let edited =
        old.map(|node| if node.as_text() == Some("1777") { "x".into() } else { node.clone() });
    assert_eq!(diff(&old, &edited).to_string(), "text /0/1777/0: \"1777\" -> \"x\"\n");
}

#[test]
fn a_long_name_is_not_repeated_in_each_change() {
    let name = "x".repeat(5000);
    let attributes: String = (0..1000).map(|n| format!(" a{n}")).collect();
    let [old, new] = ["", &attributes].map(|list| Html::parse(format!("<{name}{list}>")));
    let changes = checked(&old, &new, ignoring(""));
    assert_eq!(changes.len(), 1000);
    assert!(changes.to_json().len() + changes.to_string().len() < 500 * 1000);
}
