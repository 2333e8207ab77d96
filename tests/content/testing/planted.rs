//! Sample transforms, each beside a sound rewrite and one with a one-line bug.

use coppice_html::testing::{Comparison, on_strings};
use coppice_html::{Edit, Html, Node};

use crate::testing::rewriting;

type Transform = Box<dyn Fn(&Html) -> Html>;

/// The transform that changes each node for which `change` has something.
fn mapping(change: impl Fn(&Node) -> Option<Node> + 'static) -> Transform {
    Box::new(move |page| page.map(|node| change(node).unwrap_or_else(|| node.clone())))
}

/// The transform that changes the value of each attribute `name` of each `element`.
fn revaluing(
    element: &'static str,
    name: &'static str,
    change: impl Fn(&str) -> String + 'static,
) -> Transform {
    mapping(move |node| {
        let old = node.attribute(name).filter(|_| element == "*" || node.has_name(element))?;
        Some(change(old)).filter(|new| new != old).map(|new| node.with_attribute(name, new))
    })
}

fn retexting(change: impl Fn(&str) -> String + 'static) -> Transform {
    mapping(move |node| Some(Node::text(change(node.as_text()?))))
}

fn editing(selector: &'static str, edit: Edit) -> Transform {
    Box::new(rewriting(selector, move |_| edit.clone()))
}

fn removing(is_gone: impl Fn(&Node) -> bool + 'static) -> Transform {
    Box::new(move |page| page.prune(|node| (!is_gone(node)).then(|| node.clone())))
}

fn secure(url: &str) -> String {
    url.strip_prefix("http://").map_or(url.into(), |rest| format!("https://{rest}"))
}

/// A name, the original, a rewrite that is equal to it, and a rewrite that is not.
fn samples() -> Vec<(&'static str, [Transform; 3])> {
    let is_link = |node: &Node| node.has_name("a");
    let lazy = |image: &Node| image.with_attribute("loading", "lazy");
    vec![
        (
            "a class renamed by substring",
            [
                editing(".btn", Edit::rename_class("btn", "button")),
                editing("[class*=btn]", Edit::rename_class("btn", "button")),
                revaluing("*", "class", |list| list.replace("btn", "button")),
            ],
        ),
        (
            "a missed nested link",
            [
                editing("li a", Edit::add_class("item")),
                editing("li > a, li * a", Edit::add_class("item")),
                editing("li > a", Edit::add_class("item")),
            ],
        ),
        (
            "a case-sensitive match",
            [
                editing("a[target=_blank i]", Edit::remove()),
                removing(move |node| {
                    let target = node.attribute("target").unwrap_or_default();
                    is_link(node) && target.eq_ignore_ascii_case("_blank")
                }),
                removing(move |node| is_link(node) && node.attribute("target") == Some("_blank")),
            ],
        ),
        (
            "a list overwritten, not added to",
            [
                editing("a", Edit::add_token("rel", "nofollow")),
                editing("a:not([rel~=nofollow s])", Edit::add_token("rel", "nofollow")),
                editing("a", Edit::set_attribute("rel", "nofollow")),
            ],
        ),
        (
            "a default that overrides",
            [
                Box::new(rewriting("img:not([loading])", lazy)),
                mapping(move |node| {
                    (node.has_name("img") && node.attribute("loading").is_none())
                        .then(|| lazy(node))
                }),
                mapping(move |node| node.has_name("img").then(|| lazy(node))),
            ],
        ),
        (
            "a replacement that is not anchored",
            [
                revaluing("a", "href", secure),
                revaluing("a", "href", |url| {
                    url.replacen("http://", "https://", url.starts_with("http://").into())
                }),
                revaluing("a", "href", |url| url.replace("http://", "https://")),
            ],
        ),
        (
            "classes split at spaces only",
            [
                editing("[class~=ad]", Edit::remove()),
                removing(|node| node.has_token("class", "ad")),
                removing(|node| {
                    node.attribute("class")
                        .is_some_and(|list| list.split(' ').any(|class| class == "ad"))
                }),
            ],
        ),
        (
            "capitals for ASCII only",
            [
                retexting(str::to_uppercase),
                retexting(|text| text.chars().flat_map(char::to_uppercase).collect()),
                retexting(str::to_ascii_uppercase),
            ],
        ),
        (
            "a trim that takes no-break spaces",
            [
                retexting(|text| text.trim_ascii().into()),
                retexting(|text| text.trim_matches(|c: char| c.is_ascii_whitespace()).into()),
                retexting(|text| text.trim().into()),
            ],
        ),
        (
            "an unwrap that keeps one child",
            [
                editing("span", Edit::unwrap()),
                Box::new(|page| {
                    page.prune(|node| {
                        if node.has_name("span") {
                            node.children().to_vec()
                        } else {
                            vec![node.clone()]
                        }
                    })
                }),
                Box::new(|page| {
                    page.prune(|node| {
                        if node.has_name("span") {
                            node.children().first().cloned()
                        } else {
                            Some(node.clone())
                        }
                    })
                }),
            ],
        ),
        (
            "a rename that loses attributes",
            [
                editing("b", Edit::rename("strong")),
                mapping(|node| node.has_name("b").then(|| node.with_name("strong"))),
                mapping(|node| {
                    node.has_name("b")
                        .then(|| Node::element("strong").with_children(node.children()))
                }),
            ],
        ),
        (
            "a forgotten heading",
            [
                editing("h1, h2, h3, h4, h5, h6", Edit::remove_attribute("class")),
                editing(":is(h6, h5, h4, h3, h2, h1)[class]", Edit::remove_attribute("class")),
                editing("h1, h2, h3, h4, h5", Edit::remove_attribute("class")),
            ],
        ),
        (
            "rows counted from zero",
            [
                editing("tr:nth-child(even)", Edit::add_class("shaded")),
                editing("tr:nth-child(2n)", Edit::add_class("shaded")),
                editing("tr:nth-child(2)", Edit::add_class("shaded")),
            ],
        ),
        (
            "a slice inside a character",
            [
                retexting(|text| text.chars().skip(1).collect()),
                retexting(|text| text.replacen(|_| true, "", 1)),
                retexting(|text| text[text.len().min(1)..].into()),
            ],
        ),
        (
            "tags replaced as text",
            [
                editing("hr", Edit::remove()),
                removing(|node| node.has_name("hr")),
                Box::new(on_strings(|html| Html::parse(html.replace("<hr>", "")))),
            ],
        ),
    ]
}

#[test]
fn each_bug_is_found_and_shrunk_to_80_bytes() {
    for (name, [old, _, buggy]) in samples() {
        for seed in 1..=2 {
            let found = Comparison::new(&old, &buggy).seed(seed).run().expect(name);
            let smallest = found.input().to_html();
            println!("{name}: {}", found.to_string().lines().take(2).collect::<String>());
            assert!(smallest.len() <= 80, "{name}: {found}");
            let again = Comparison::new(&old, &buggy).corpus([Html::parse(smallest)]).cases(0);
            assert!(again.run().is_some(), "{name}: {found}");
        }
    }
}

#[test]
fn equal_transforms_raise_no_alarm() {
    for (name, [old, sound, _]) in samples() {
        let found = Comparison::new(old, sound).cases(200).run();
        assert!(found.is_none(), "{name}: {found:?}");
    }
}
