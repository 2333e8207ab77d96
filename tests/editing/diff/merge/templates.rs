//! Merges of templates and XML.

use coppice_html::Html;
use coppice_html::merge::merge;

use super::check_joined;

#[test]
fn template_code_is_one_word_and_its_blocks_must_nest() {
    for (syntax, sources, expected) in [
        ("jinja", ["{{ a b }} c", "{{ a x }} c", "{{ a b }} y"], Some("{{ a x }} y")),
        ("jinja", ["{{ a b }}", "{{ x b }}", "{{ a y }}"], None),
        (
            "jinja",
            ["<a alt='{{ c d }} e'>", "<a alt='{{ x d }} e'>", "<a alt='{{ c y }} e'>"],
            None,
        ),
        (
            "jinja",
            ["<a alt='{{ c d }} e'>", "<a alt='{{ x d }} e'>", "<a alt='{{ c d }} y'>"],
            Some("<a alt='{{ x d }} y'>"),
        ),
        (
            "jinja",
            [
                "<a {% if a %}b=1{% endif %}>",
                "<a {% if x %}b=1{% endif %}>",
                "<a {% if a %}b=1{% endif %} c>",
            ],
            Some("<a {% if x %}b=1{% endif %} c>"),
        ),
        ("jinja", ["<a {{ a }}>", "<a {{ x }}>", "<a {{ y }}>"], None),
        (
            "jinja",
            ["<tr><td>a b", "{% if x %}<tr><td>a b{% endif %}", "<tr><td>y b"],
            Some("{% if x %}<tr><td>y b{% endif %}"),
        ),
        (
            "jinja",
            ["a b c d", "{% if x %}a b c{% endif %} d", "a {% for y %}b c d{% endfor %}"],
            None,
        ),
        (
            "php",
            ["<a b='<?= $c['d'] ?>'>e", "<a b='<?= $c['d'] ?>' x>e", "<a b='<?= $c['y'] ?>'>e"],
            Some("<a b='<?= $c['y'] ?>' x>e"),
        ),
        (
            "xml",
            ["<A><b c='1'/><d/></A>", "<A><d/><e/><b c='1'/></A>", "<A><b c='2' C='3'/><d/></A>"],
            Some("<A><d/><e/><b c='2' C='3'/></A>"),
        ),
    ] {
        let [base, ours, theirs] =
            sources.map(|source| Html::parse_with(source, syntax.parse().unwrap()));
        let merged = merge(&base, &ours, &theirs).to_version().ok();
        assert_eq!(merged.as_ref().map(Html::to_source_lossy).as_deref(), expected, "{sources:?}");
        assert!(merged.is_none_or(|merged| merged.syntax() == base.syntax()));
    }
    let class = |words: &str| {
        format!("<a class='{{% if a %}}b{{% endif %}} {words} {{% if a %}}b{{% endif %}}'>")
    };
    check_joined(&[[&class("c d"), &class("x d"), &class("c y"), &class("x y")]]);
}
