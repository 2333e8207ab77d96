use coppice_html::Node;
use coppice_html::standard::{
    self, Budget, NodeId, SourceRole, StandardError, TextOptions, TextPolicy, TextTokenKind,
    TreeRef,
};
use proptest::prelude::*;

use crate::data_model::{document, fragment, named};
use crate::support;

fn visible() -> TextOptions {
    TextOptions::new(TextPolicy::VisibleText)
}

fn content() -> TextOptions {
    TextOptions::new(TextPolicy::TextContent)
}

fn text<'a>(tree: impl Into<TreeRef<'a>>, options: &TextOptions) -> String {
    standard::extract_text(tree, options).unwrap().text
}

#[test]
fn text_content_reads_a_template_only_when_given_its_content() {
    let parsed =
        fragment("a \n<script>b</script><!--c--><template>d<template>e</template></template>");
    let template = named(&parsed, "template");
    assert_eq!(text(&parsed, &content()), "a \nb");
    assert_eq!(text(template, &content()), "");
    assert_eq!(text(&template.children()[0], &content()), "d");
    assert_eq!(text(&template.children()[0], &visible()), "");
}

#[test]
fn each_element_gives_its_visible_text() {
    for (source, expected) in [
        (
            "a<i hidden=no>x</i><i style='DISPLAY :\u{A0}none'>x</i><i style=visibility:hidden>x</i>",
            "a",
        ),
        (
            "<i aria-hidden>x</i><i aria-hidden=' TRUE'>x</i><i aria-hidden=1>x</i><i aria-hidden=0>a",
            "a",
        ),
        ("<title>x</title><style>x</style><select>x</select><option>x</option><svg><title>x", ""),
        ("a<noscript><p>b</p>&lt;<noscript><b>c</noscript>d", "a\nb\n\n<cd"),
        ("<noscript>a &lt; b</noscript>", "a &lt; b"),
        ("<pre><noscript><b>a\nb</b></noscript>", "a\nb"),
        ("a<br>b<img alt=' c\n d'>", "a\nb c d"),
        ("<input type=SUBMIT value='a  b'><input value=x><input type=reset aria-label=x>", "a b"),
        ("<button value=a>x</button><button value=''>b</button>", "ab"),
        ("<table><tr><td>a<th hidden>x<td>b<tr><td>c", "a\tb\n\nc"),
        ("a<p>b</p>c<div>d</div>e", "a\nb\n\nc\nd\ne"),
        ("a<hr>b<dd>c</dd><details>d</details><iframe>e</iframe>", "abcde"),
        ("<pre>a  b \t\tc \x0C\n\t d&#13;\ne&#13;\n\n\n\nf</pre>", "a b \tc\nd\ne\n\nf"),
        ("<textarea>a\nb</textarea> <b> c</b>", "a\nb c"),
        ("\u{FEFF}\u{A0} a\u{A0} \u{85}\u{3000}\n", "a\u{A0} \u{85}"),
    ] {
        assert_eq!(text(&fragment(source), &visible()), expected, "{source:?}");
    }
}

#[test]
fn each_option_changes_its_own_rule() {
    let parsed = fragment(
        " <i hidden>h</i><img alt=i><button value=v>b</button>\
         <input aria-label=' l '><input type=hidden aria-label=x><p>",
    );
    for (options, expected) in [
        (visible(), "iv"),
        (visible().skip_hidden_subtrees(false), "hiv"),
        (visible().include_control_values(false).include_accessible_name_fallback(true), "b"),
        (visible().include_accessible_name_fallback(true), "ivl"),
        (visible().trim(false), " iv\n\n"),
    ] {
        assert_eq!(text(&parsed, &options), expected);
    }
}

#[test]
fn tokens_point_at_their_sources() {
    use {SourceRole::*, TextTokenKind::*};
    let parsed = fragment(
        "<p>a <b> b</b><img alt=c><input type=reset value=d><button value=e></button></p>\
         <table><tr><td>f<td><noscript><i>g</i><br>h</noscript><input aria-label=i>",
    );
    let options = visible().include_accessible_name_fallback(true);
    let tokens: Vec<_> = standard::iterate_text(&parsed, &options).unwrap().collect();
    let kinds: Vec<_> = tokens.iter().map(|token| (token.kind, token.value.as_str())).collect();
    assert_eq!(
        kinds,
        [
            (Text, "a bcde"),
            (ParagraphBreak, "\n\n"),
            (Text, "f"),
            (Tab, "\t"),
            (Text, "g"),
            (LineBreak, "\n"),
            (Text, "hi")
        ]
    );

    let ranges = tokens.into_iter().flat_map(|token| token.provenance).map(|range| {
        let node = parsed.node(range.source_node_id).unwrap();
        assert_eq!(node.category(), range.source_node_kind);
        (range.output_bytes, node.name().or(node.as_text()).unwrap(), range.source_role)
    });
    assert_eq!(
        ranges.collect::<Vec<_>>(),
        [
            (0..2, "a ", TextNode),
            (2..3, " b", TextNode),
            (3..4, "img", ImgAlt),
            (4..5, "input", InputValue),
            (5..6, "button", ButtonValue),
            (6..8, "p", StructureBreak),
            (8..9, "f", TextNode),
            (9..10, "tr", StructureBreak),
            (10..11, "noscript", NoscriptFallback),
            (11..12, "noscript", NoscriptFallback),
            (12..13, "noscript", NoscriptFallback),
            (13..14, "input", InputAriaLabel),
        ]
    );
}

#[test]
fn each_text_node_is_one_token_of_the_text_content() {
    let parsed = document("a\n\nb<template>x</template><b>c</b>");
    let sources = |tree: TreeRef<'_>| -> Vec<(String, NodeId)> {
        let tokens = standard::iterate_text(tree, &content()).unwrap();
        tokens.map(|token| (token.value, token.provenance[0].source_node_id)).collect()
    };
    assert_eq!(sources((&parsed).into()), [("a\n\nb".into(), NodeId(3)), ("c".into(), NodeId(7))]);
    assert_eq!(
        sources(TreeRef::from(&parsed).subtree(NodeId(7)).unwrap()),
        [("c".into(), NodeId(7))]
    );
}

#[test]
fn limits_cut_the_text_and_not_the_total() {
    let parsed = fragment("<p>aé</p>b ");
    for (options, expected, last) in [
        (visible().max_output_bytes(2), "a", Some(TextTokenKind::Text)),
        (visible().max_output_bytes(4), "aé\n", Some(TextTokenKind::LineBreak)),
        (visible().max_output_bytes(6), "aé\n\nb", Some(TextTokenKind::Text)),
        (visible().max_tokens(2), "aé\n\n", Some(TextTokenKind::ParagraphBreak)),
        (visible().max_tokens(3), "aé\n\nb", Some(TextTokenKind::Text)),
        (visible().max_tokens(0), "", None),
    ] {
        let mut tokens = standard::iterate_text(&parsed, &options).unwrap();
        assert_eq!(tokens.by_ref().last().map(|token| token.kind), last);
        let result = tokens.into_result();
        assert_eq!(
            (&*result.text, result.total_bytes, result.truncated),
            (expected, 6, expected.len() < 6)
        );
    }
    assert_eq!(text(&parsed, &content().max_tokens(1)), "aé");
}

#[track_caller]
fn exceeded(tree: &standard::ParsedFragment, options: &TextOptions) -> (Budget, u64) {
    match standard::extract_text(tree, options) {
        Err(StandardError::BudgetExceeded { budget, actual, .. }) => (budget, actual),
        other => panic!("expected a refusal, got {other:?}"),
    }
}

#[test]
fn fallback_limits_bind_each_noscript() {
    let parsed = fragment(&"<noscript><b>x</b></noscript>".repeat(2));
    assert_eq!(text(&parsed, &visible().max_fallback_input_bytes(8).max_fallback_nodes(5)), "xx");
    assert_eq!(
        exceeded(&parsed, &visible().max_fallback_input_bytes(7)),
        (Budget::FallbackInputBytes, 8)
    );
    assert_eq!(exceeded(&parsed, &visible().max_fallback_nodes(4)), (Budget::FallbackNodes, 5));
}

#[test]
fn fallbacks_nest_without_recursion_or_quadratic_work() {
    support::on_small_stack(|| {
        assert_eq!(text(&fragment(&("<noscript>".repeat(500) + "<b>x")), &visible()), "x");
        let long = fragment(&("<noscript>".repeat(5000) + &"x".repeat(200_000)));
        assert_eq!(exceeded(&long, &visible()).0, Budget::FallbackInputBytes);
    });
}

/// The four steps of tidying, one after the other.
fn tidy(text: &str) -> String {
    let lines: Vec<&str> =
        text.split('\n').map(|line| line.trim_matches([' ', '\t', '\x0C'])).collect();
    let mut text = lines.join("\n");
    for (run, shorter) in [("  ", " "), ("\t\t", "\t"), ("\n\n\n", "\n\n")] {
        while text.contains(run) {
            text = text.replace(run, shorter);
        }
    }
    text.trim().into()
}

proptest! {
    #![proptest_config(support::seeded(500))]

    #[test]
    fn tidying_as_text_arrives_equals_tidying_afterwards(
        parts in prop::collection::vec("[aé \t\n\x0C\u{A0}]{0,6}", 0..6),
        limit in 0..30usize,
    ) {
        let pre = Node::element("pre").with_children(parts.iter().map(Node::text));
        let whole = tidy(&parts.concat());
        let end = (0..=limit).rev().find(|&end| whole.is_char_boundary(end)).unwrap();

        let mut tokens = standard::iterate_text(&pre, &visible().max_output_bytes(limit)).unwrap();
        let mut covered = 0;
        for token in tokens.by_ref() {
            prop_assert_eq!(&token.value, &whole[token.output_bytes.clone()]);
            for range in token.provenance {
                prop_assert_eq!(range.output_bytes.start, covered);
                covered = range.output_bytes.end;
                let part = &parts[range.source_node_id.0 as usize - 2];
                prop_assert!(whole[range.output_bytes].chars().all(|c| part.contains(c)));
            }
            prop_assert_eq!(token.output_bytes.end, covered);
        }
        let result = tokens.into_result();
        prop_assert_eq!((&*result.text, result.total_bytes, covered), (&whole[..end], whole.len(), end));
    }
}
