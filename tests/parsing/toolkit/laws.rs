//! The round-trip laws, on generated input and on real pages.

use coppice_html::syntax::{BLOCK_ELEMENTS, CONTENT_ELEMENTS};
use coppice_html::{DistillOptions, Html, Node, SanitizeOptions};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::support::markup::{ELEMENTS, markup};
use crate::support::policy::policy;
use crate::support::{pages, seeded};

fn source() -> impl Strategy<Value = String> {
    prop_oneof![
        6 => markup(),
        1 => (55..66usize, markup()).prop_map(|(depth, rest)| "<b>".repeat(depth) + &rest),
        1 => any::<String>(),
    ]
}

fn distill_options() -> impl Strategy<Value = DistillOptions> {
    let bases = select(&["", "https://x.test/a/?b&amp;", "file:///d/", "mailto:a"][..]);
    (
        prop::option::of(subsequence(ELEMENTS, 0..ELEMENTS.len())),
        subsequence(BLOCK_ELEMENTS, 0..4),
        bases,
    )
        .prop_map(|(elements, boilerplate, base)| {
            // Keeping a region element lets a second call re-root the page.
            let elements = elements
                .as_deref()
                .unwrap_or(CONTENT_ELEMENTS)
                .iter()
                .filter(|name| !["main", "article"].contains(name));
            DistillOptions::default().elements(elements).boilerplate(boilerplate).base(base)
        })
}

#[track_caller]
fn assert_no_adjacent_text(page: &Html) {
    for parent in page.walk() {
        let children = parent.children();
        assert!(
            !children.iter().zip(children.iter().skip(1)).any(|(a, b)| a.is_text() && b.is_text()),
            "{parent:?}"
        );
    }
}

fn check_laws(source: &str, policy: &SanitizeOptions) {
    let page = Html::parse(source);
    let again = Html::parse(page.to_html());
    assert_eq!(again, page);
    assert_eq!(again.to_html(), page.to_html());

    let clean = page.sanitize(policy);
    assert!(Node::ptr_eq(clean.sanitize(policy).document(), clean.document()), "{clean:?}");
    assert_eq!(Html::parse(clean.to_html()).sanitize(policy), clean);
    assert_no_adjacent_text(&page);
    assert_no_adjacent_text(&clean);
    assert!(Node::ptr_eq(page.map(Node::clone).document(), page.document()));
    assert!(Node::ptr_eq(page.prune(|node| [node.clone()]).document(), page.document()));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn the_three_laws_hold(source in source(), policy in policy()) {
        check_laws(&source, &policy);
    }

    /// A report and a filter each make the sanitizer judge attributes that it would settle by name.
    #[test]
    fn watching_the_sanitizer_changes_nothing(source in source(), policy in policy()) {
        let page = Html::parse(&source);
        let has_filter = policy.to_json().is_err();
        let watched = match has_filter {
            true => policy.clone(),
            false => policy.clone().filter_attributes(|_, own| Some(own.value().unwrap_or_default().into())),
        };
        prop_assert_eq!(page.sanitize_with_report(&watched).0, page.sanitize(&policy));
    }

    #[test]
    fn distilling_is_idempotent(source in source(), options in distill_options()) {
        let prose = Html::parse(&source).distill(&options);
        assert_no_adjacent_text(&prose);
        prop_assert_eq!(&prose.distill(&options), &prose);
        prop_assert_eq!(&Html::parse(prose.to_html()).distill(&options), &prose);
    }

    #[test]
    fn a_standard_tree_is_cleaned_once_and_survives_json(source in source(), policy in policy(), options in distill_options()) {
        let page = Html::parse_standard(&source).unwrap();
        let (clean, prose) = (page.sanitize(&policy), page.distill(&options));
        assert_no_adjacent_text(&clean);
        prop_assert!(Node::ptr_eq(clean.sanitize(&policy).document(), clean.document()));
        prop_assert_eq!(prose.distill(&options), prose);
        prop_assert_eq!(Html::from_json(&page.to_json()), Ok(page));
    }
}

#[test]
#[ignore = "needs the real pages"]
fn the_three_laws_hold_on_real_pages() {
    for (name, source) in pages() {
        println!("{name}");
        check_laws(&source, &SanitizeOptions::default());
        check_laws(&source, &SanitizeOptions::for_articles());
    }
}
