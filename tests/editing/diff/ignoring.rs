//! Ignoring white space across inline tags, and ignoring by selector, attribute and pattern.

use coppice_html::diff::{DiffError, DiffOptions, review};
use coppice_html::{Html, Node};
use proptest::prelude::*;

use crate::diff::{checked, ignoring};
use crate::support;

/// Whether the pages are the same under `options`, once the normal form is known to agree.
#[track_caller]
fn are_same(old: &str, new: &str, options: &DiffOptions) -> bool {
    let [old, new] = [old, new].map(Html::parse);
    let is_same = checked(&old, &new, options.clone()).is_empty();
    assert_eq!(is_same, options.normalize(&old) == options.normalize(&new), "{old} {new}");
    assert_eq!(is_same, review(&old, &new, options).is_empty(), "{old} {new}");
    is_same
}

fn rules() -> DiffOptions {
    let options = DiffOptions::default().ignore_selector("nav .ad, time".parse().unwrap());
    let options = options.ignore_attribute("nonce").ignore_attribute("data-v-*");
    options.ignore_boolean_spelling(true).ignore_pattern(r"v\d+(\.\d+)*").unwrap()
}

#[test]
fn white_space_is_read_through_inline_tags() {
    for (old, new, is_same) in [
        ("<div><a> a </a></div>", "<div><a>a</a></div>", true),
        ("<p>a <b> b</b>", "<p>a <b>b</b>", true),
        ("<p><b><i>a </i></b> b", "<p><b><i>a </i></b>b", true),
        ("<p>a<b> </b> <i> </i></p>", "<p>a<b></b><i></i></p>", true),
        ("<p>a <b><br></b> b", "<p>a<b><br></b>b", true),
        ("<a> <div>a</div> </a>", "<a><div>a</div></a>", true),
        ("<p>a <button> b </button>", "<p>a <button>b</button>", true),
        ("<p>a<b> b</b>", "<p>a<b>b</b>", false),
        ("<p><b>a </b>b", "<p><b>a</b>b", false),
        ("<p><b>a </b><img>", "<p><b>a</b><img>", false),
        ("<p><b><img></b> a", "<p><b><img></b>a", false),
        ("<pre><b> a</b></pre>", "<pre><b>a</b></pre>", false),
    ] {
        assert_eq!(are_same(old, new, &ignoring("w")), is_same, "{old} {new}");
    }
}

#[test]
fn rules_ignore_only_what_they_name() {
    for (old, new, is_same) in [
        ("<p>at <time>1</time> now", "<p>at <time id=a>2<b>3</b></time> now", true),
        ("<nav><p>a</p></nav>", "<nav><i class=ad>x</i><p>a</p></nav>", true),
        ("<p>a</p>", "<i class=ad>x</i><p>a</p>", false),
        ("<p nonce=1 a b>", "<p a data-v-12 b NONCE=2>", true),
        ("<p data-v=1>", "<p data-v=2>", false),
        ("<a href=a?v1>is v1.2<!--v1-->", "<a href=a?v2>is v1.10<!--v2-->", true),
        ("<a href=a?v1>", "<a href=b?v2>", false),
        ("<input checked alt>", "<input checked=CHECKED alt=''>", true),
        ("<input name>", "<input name=name>", false),
        ("<input checked>", "<input>", false),
        ("<p hidden>", "<p hidden=until-found>", false),
    ] {
        assert_eq!(are_same(old, new, &rules()), is_same, "{old} {new}");
    }
}

#[test]
fn an_ignored_word_is_not_listed_beside_one_that_counts() {
    let [old, new] = ["<p>v1 is very old", "<p>v2 is  very new"].map(Html::parse);
    let changes = review(&old, &new, &rules().ignore_whitespace(true));
    assert_eq!((changes.len(), changes[0].new_range()), (1, Some(15..18)));
}

#[test]
fn a_node_that_occurs_twice_is_ignored_only_where_it_matches() {
    let page = |text: &str| {
        let ad = Node::element("i").with_attribute("class", "ad").with_child(text);
        Html::from_document(Node::document([Node::element("nav").with_child(&ad), ad]))
    };
    assert!(!checked(&page("a"), &page("b"), rules()).is_empty());
}

#[test]
fn rules_are_stored_as_they_were_given() {
    let json = serde_json::to_string(&rules()).unwrap();
    assert_eq!(serde_json::from_str::<DiffOptions>(&json).unwrap(), rules());
    assert!(serde_json::from_str::<DiffOptions>(r#"{"ignore_patterns": ["("]}"#).is_err());
    assert!(matches!(rules().ignore_pattern("("), Err(DiffError::Pattern { .. })));
}

const PIECES: &str = "(<b>|</b>|<p>|<br>|<time>|</time>|<i nonce>|a| |v1|v2|<!--v1-->){0,7}";

proptest! {
    #![proptest_config(support::seeded(1500))]

    #[test]
    fn ignoring_is_comparing_normal_forms(
        parts in [PIECES, "( |v3|<time>x</time>|a|<!--c-->){0,2}", PIECES],
        ignore in "[wc]{0,2}",
    ) {
        let options = rules().ignore_whitespace(ignore.contains('w')).ignore_comments(ignore.contains('c'));
        are_same(&format!("{}{}", parts[0], parts[2]), &parts.concat(), &options);
    }
}
