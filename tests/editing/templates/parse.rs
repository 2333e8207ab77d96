//! What each syntax makes of its source, and how that is written and typed into.

use coppice_html::syntax::Delimiters;
use coppice_html::{Html, Node, SanitizeOptions, Syntax};
use proptest::prelude::*;

use Syntax::{Erb, Go, Handlebars, Jinja, Php, Svelte, Vue, Xml};

pub fn custom() -> Syntax {
    Syntax::Custom(Delimiters::new([("[[", "]]"), ("[%", "%]")]).unwrap())
}

fn code(source: &str, syntax: Syntax) -> Vec<String> {
    Html::parse_with(source, syntax).walk().filter_map(Node::as_code).map(String::from).collect()
}

#[test]
fn code_is_one_node_whatever_it_holds() {
    for (syntax, piece) in [
        (Jinja, r#"{{ "<b>}}" if a < b else {'x': {'y': 1}} }}"#),
        (Jinja, "{% if a > '%}' %}"),
        (Jinja, "{% note it's <b> %}"),
        (Jinja, "{# <b> it's #}"),
        (Jinja, "{% comment %}<b>{{ a }}{% endcomment %}"),
        (Handlebars, "{{{ a \"<b>\" }}}"),
        (Handlebars, "{{!-- <b> }} --}}"),
        (Handlebars, "{{! it's <b> }}"),
        (Erb, "<%= tag('<b>') if a > b %>"),
        (Php, "<?php echo '?><b>'; /* ?> */ // it's\n $a->b ?>"),
        (Php, "<?php echo <<<END\n it's ?> <b>\n END; ?>"),
        (Php, "<?= 1 # it's ?>"),
        (Go, "{{ printf `}}<b>` /* it's */ }}"),
        (Vue, "{{ a<b && c }}"),
        (Svelte, "{a<b ? `}${f(`it's`, {})}` : s.replace(/['}]/g, '<b>')}"),
        (Xml, "<?style a>b?>"),
        (Xml, "&own;"),
        (Xml, "<!DOCTYPE a [<!ENTITY own \"<b>]\"><!-- it's -->]>"),
        (custom(), "[% <b> %]"),
    ] {
        let source = format!("<p>x{piece}y</p><i>it's</i>");
        let page = Html::parse_with(&source, syntax);
        assert_eq!(code(&source, syntax), [piece]);
        assert_eq!(page.walk().filter_map(Node::name).collect::<Vec<_>>(), ["p", "i"]);
        assert_eq!(page.to_html(), source);
    }
}

#[test]
fn tags_are_read_around_their_code() {
    for (syntax, source, tree) in [
        (
            Jinja,
            r#"<a b{% if x %}c="1"{% else %}c=2{% endif %}>"#,
            r#"<a b {% if x %} c="1" {% else %} c="2" {% endif %}>"#,
        ),
        (Jinja, "<h{{ n }} data-{{ k }}=1>x</h{{ n }}>", r#"<h{{ n }} data-{{ k }}="1">["x"]"#),
        (Jinja, "<div{{ attrs }}>x</div>", r#"<div {{ attrs }}>["x"]"#),
        (Jinja, "<svg><path/><use/></svg><div/>x", r#"<svg>[<path>, <use>], <div>["x"]"#),
        (Jinja, "</div><P Title='a &amp; b'>", r#"`</div>`, <P Title="a & b">"#),
        (Erb, r#"<img src="<%= f("a") %>&amp;">"#, r#"<img src="<%= f(\"a\") %>&amp;">"#),
        (Php, "<<?= $t ?>>x</<?= $t ?>>", r#"<<?= $t ?>>["x"]"#),
        (Php, "<script>a<?= f(1, 2) ?>b</script>", r#"<script>["a", `<?= f(1, 2) ?>`, "b"]"#),
        (Php, "<!-- <?php $a-->1 ?> -->", "<!-- <?php $a-->1 ?> -->"),
        (
            Vue,
            r#"<Input [ngModel]="a" :b="c&&d">x</Input><div/>y"#,
            r#"<Input [ngModel]="a" :b="c&&d">["x"], <div>, "y""#,
        ),
        (
            Svelte,
            "<b {...a} on:c={() => d > 1}/><style>b{}</style>",
            r#"<b {...a} on:c="{() => d > 1}">, <style>["b{}"]"#,
        ),
        (Xml, "<script src='a'/><br>a<![CDATA[<b>&]]></br>", r#"<script src="a">, <br>["a<b>&"]"#),
    ] {
        assert_eq!(format!("{:?}", Html::parse_with(source, syntax)), format!("#document[{tree}]"));
    }
}

#[test]
fn selectors_see_markup_and_not_code() {
    let count = |source: &str, syntax, css: &str| {
        Html::parse_with(source, syntax).select(css).unwrap().count()
    };
    let classes =
        r#"<p class="a{% if x %} b{% endif %} c-{{ d }}"{% if y %} class="e"{% endif %}>"#;
    for (class, expected) in
        [(".a", 1), (".b", 1), (".e", 1), (".x", 0), (".if", 0), (".d", 0), (".c-", 0)]
    {
        assert_eq!(count(classes, Jinja, class), expected, "{class}");
    }
    let buttons = "<Button/><button/><button/><BaseButton/>";
    for syntax in [Vue, Svelte, Xml] {
        let counts =
            ["Button", "button", "BaseButton", "basebutton"].map(|css| count(buttons, syntax, css));
        assert_eq!(counts, [1, 2, 1, 0]);
    }
    assert_eq!(count("<DIV></DIV>", Php, "div"), 1);
}

#[test]
fn plain_text_does_not_become_code() {
    for (syntax, source) in [
        (Jinja, r#"<p title="&#123;&#123; a }}">&#123;% a %} {{ open</p>"#),
        (Php, r#"<p title="&lt;?php a() ?&gt;" lang="&amp;lt;?= 1 ?>">&lt;?php a() ?&gt;</p>"#),
        (Svelte, "<p>&#123;a}</p>"),
        (custom(), "<p>&#91;[a]]</p>"),
    ] {
        let page = Html::parse_with(source, syntax);
        let written = page.to_html();
        assert_eq!(Html::parse_with(&written, syntax), page, "{written}");
        assert!(["{{", "{%", "<?", "{a", "[["].iter().all(|opener| !written.contains(opener)));
    }
}

#[test]
fn xml_is_written_with_its_own_references_only() {
    let page =
        Html::parse_with("<a b='&lt;&nbsp;'>&nbsp;&copy;<br/><script>1&lt;2</script></a>", Xml);
    assert_eq!(page.to_html(), "<a b=\"&lt;\u{A0}\">\u{A0}©<br/><script>1&lt;2</script></a>");
}

#[test]
fn a_sanitized_template_is_plain_html() {
    let page = Html::parse_with(
        r#"<P title="{{ '"><script>' }}" {{ a }}>{{ "<script>" }}x</div></P>"#,
        Jinja,
    );
    let safe = page.sanitize(&SanitizeOptions::default());
    let expected = r#"<p title="{{ '&quot;><script>' }}">x</p>"#;
    assert_eq!((safe.syntax(), safe.to_source().unwrap()), (None, expected.into()));
    assert_eq!(safe.document().children()[0].to_html(), expected);
}

#[test]
fn bad_delimiters_and_names_are_refused() {
    for pairs in [
        &[][..],
        &[("", "]")],
        &[("[ ", "]")],
        &[("a", "b")],
        &[("&", ";")],
        &[("[[[[", "]]]]"); 5],
    ] {
        assert!(Delimiters::new(pairs.iter().copied()).is_err(), "{pairs:?}");
    }
    assert!("perl".parse::<Syntax>().unwrap_err().to_string().contains("jinja, handlebars"));
    assert_eq!(Syntax::for_path("A.SVG"), Some(Xml));
}

#[test]
fn unclosed_code_takes_linear_time() {
    // Each of these would take minutes if it were quadratic.
    for piece in [
        "{{",
        "{{\\\"}}",
        "{% comment %}",
        "<%",
        "{`${",
        "<a b=\"",
        "<!--",
        "&a",
        "<?php <<<A\n",
        "<{{",
    ] {
        for &syntax in Syntax::NAMED {
            let source = piece.repeat(30_000);
            assert_eq!(Html::parse_with(&source, syntax).to_source().unwrap(), source);
        }
    }
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "<p>", "</p>", "<Div ", "</Div>", "<li>", "<br>", "<Input>", "<script>", "</script>", "<title>", "</title>",
    "<", "</", ">", "/>", " ", "\r\n", "a", "é", "b=", "c-", "\"", "'", "`", "&amp;", "&x;", "&#123;", "<!--", "-->",
    "<![CDATA[", "]]>", "<!doctype html>", "{{", "}}", "{%", "%}", "{#", "#}", "{", "}", "<%", "%>", "<?php ", "?>",
    "[[", "]]", "{% if a %}", "{% endif %}", "{{ a }}", "<?= 1 ?>", "<% end %>",
];

pub fn source(pieces: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..pieces)
        .prop_map(|pieces| pieces.concat())
}

pub fn syntax() -> impl Strategy<Value = Syntax> {
    prop::sample::select([Syntax::NAMED, &[custom()]].concat())
}

proptest! {
    #![proptest_config(crate::support::seeded(1500))]

    #[test]
    fn typing_gives_what_a_parse_would(
        syntax in syntax(), parts in [source(14), source(3), source(14)], typed in source(3),
    ) {
        let [before, removed, after] = &parts;
        let page = Html::parse_with(parts.concat(), syntax);
        let spliced = page.splice_source(before.len()..before.len() + removed.len(), &typed).unwrap();
        let source = format!("{before}{typed}{after}");
        let parsed = Html::parse_with(&source, syntax);
        prop_assert_eq!(spliced.to_json_with_spans(), parsed.to_json_with_spans());
        prop_assert_eq!((spliced.syntax(), spliced.to_source().unwrap()), (Some(syntax), source));
    }
}
