//! Edits of templates: what they write, and which they refuse.

use coppice_html::edit::EditError;
use coppice_html::{Edit, Html, Node, Place, Syntax};
use proptest::prelude::*;

use crate::support::refusals::{Outcome, property};
use crate::templates::parse::{custom, source, syntax};
use Syntax::{Erb, Go, Handlebars, Jinja, Php, Svelte, Vue, Xml};

fn edited(syntax: Syntax, source: &str, css: &str, edit: &Edit) -> Result<Html, EditError> {
    Html::parse_with(source, syntax).rewrite(css, |_| edit.clone())
}

#[track_caller]
fn check(syntax: Syntax, source: &str, css: &str, edit: Edit, expected: &str) {
    assert_eq!(
        written(&edited(syntax, source, css, &edit.with_code()).unwrap()).unwrap(),
        expected
    );
}

#[track_caller]
fn refused(syntax: Syntax, source: &str, css: &str, edit: Edit) -> String {
    match edited(syntax, source, css, &edit) {
        Err(error @ EditError::CutsCode { .. }) => error.to_string(),
        other => panic!("{source}: {:?}", other.map(|page| page.to_source().unwrap())),
    }
}

pub fn written(page: &Html) -> Result<String, String> {
    page.to_source().map_err(|error| error.to_string())
}

fn wrap() -> Edit {
    Edit::wrap(Node::element("div"))
}

#[test]
fn a_new_attribute_lands_outside_the_code() {
    for (syntax, tag) in [
        (Jinja, r#"<a href="/"{% if x %} class="on"{% endif %}"#),
        (Jinja, r#"<a {% if x %}b="1"{% else %}b="2"{% endif %}{% if y %} c{% endif %}"#),
        (Erb, r#"<a src="<%= f("a") %>""#),
        (Php, r#"<a<?php b() ?> src="<?php echo $a["k"] ?>""#),
        (Handlebars, r#"<a {{#if a}}b{{/if}} {{on "click" c}}"#),
        (Go, r#"<a href="{{ url "a" }}""#),
        (Svelte, "<a on:click={async () => go()} {...rest}"),
        (Vue, r#"<a @click="a && b()" :Href="c""#),
        (custom(), r#"<a b="[[ f("x") ]]""#),
    ] {
        let set = Edit::set_attribute("rel", "x");
        check(syntax, &format!("{tag}>y</a>"), "a", set, &format!(r#"{tag} rel="x">y</a>"#));
    }
    // The code would trim the space before an attribute that came after it.
    let set = Edit::set_attribute("rel", "x");
    check(Go, "<a {{ if .A }}b{{ end -}}>", "a", set, r#"<a rel="x" {{ if .A }}b{{ end -}}>"#);
}

#[test]
fn values_and_markup_are_written_as_given() {
    let set = |name, value| Edit::set_attribute(name, value);
    check(
        Jinja,
        "<img>",
        "img",
        set("src", "{% static 'a.png' %}"),
        r#"<img src="{% static 'a.png' %}">"#,
    );
    check(
        Jinja,
        "<img src='a'>",
        "img",
        set("src", "{% static 'a' %}"),
        "<img src='{% static 'a' %}'>",
    );
    check(
        Php,
        "<img src=a>",
        "img",
        set("src", r#"<?= "a" & $b ?>"#),
        r#"<img src="<?= "a" & $b ?>">"#,
    );
    check(Jinja, "<img>", "img", set("alt", r#"a & "b""#), r#"<img alt="a &amp; &quot;b&quot;">"#);
    check(Vue, "<img>", "img", set(":altText", "a && b"), r#"<img :altText="a && b">"#);
    check(Svelte, "<img>", "img", set("on:load", "{() => a}"), "<img on:load={() => a}>");
    check(Svelte, "<img {src} a>", "img", set("src", "b"), r#"<img src="b" a>"#);
    check(Xml, "<a/>", "a", set("viewBox", "<\u{A0}"), "<a viewBox=\"&lt;\u{A0}\"/>");
    check(Jinja, "<p>a</p>", "p", Edit::set_text("1 < {{ a < b }}"), "<p>1 &lt; {{ a < b }}</p>");
    check(
        Php,
        "<title>a</title>",
        "title",
        Edit::set_markup("<?= $a ?> &amp;"),
        "<title><?= $a ?> &amp;</title>",
    );
    let markup = r#"{% if a > 1 %}<B x="{{ "y" }}">b</B>{% endif %}"#;
    check(
        Jinja,
        "<p></p>",
        "p",
        Edit::insert_markup(Place::End, markup),
        &format!("<p>{markup}</p>"),
    );
}

#[test]
fn classes_change_around_the_code() {
    let tag = r#"<p class="a {% if b %}b{% endif %} b-{{ b }}">"#;
    check(
        Jinja,
        tag,
        "p",
        Edit::add_class("if"),
        r#"<p class="a {% if b %}b{% endif %} b-{{ b }} if">"#,
    );
    check(
        Jinja,
        tag,
        "p",
        Edit::remove_class("b"),
        r#"<p class="a {% if b %}{% endif %} b-{{ b }}">"#,
    );
    check(Jinja, tag, "p", Edit::remove_class("if"), tag);
    check(
        Jinja,
        r#"<p class="{% if a %}b{% endif %}">"#,
        "p",
        Edit::add_class("b"),
        r#"<p class="{% if a %}b{% endif %} b">"#,
    );
    check(
        Svelte,
        "<p class={a}></p>",
        "p",
        Edit::add_class("b"),
        "<p class={a} class:b={true}></p>",
    );
    let branches = r#"<p {% if x %}class="a"{% else %}class="b"{% endif %}>"#;
    check(
        Jinja,
        branches,
        "p",
        Edit::add_class("c"),
        r#"<p {% if x %}class="a c"{% else %}class="b c"{% endif %}>"#,
    );
}

#[test]
fn structure_changes_around_the_code() {
    let table = "<table>{% for r in x %}<tr><td>a</td></tr>{% endfor %}</table>";
    check(Jinja, table, "table", wrap(), &format!("<div>{table}</div>"));
    check(Jinja, table, "tr", Edit::remove(), "<table>{% for r in x %}{% endfor %}</table>");
    check(
        Vue,
        "<div><MyIcon /><p>keep</p></div>",
        "MyIcon",
        Edit::remove(),
        "<div><p>keep</p></div>",
    );
    check(
        Xml,
        r#"<a><script src="a.js"/><p>keep</p></a>"#,
        "script",
        Edit::remove(),
        "<a><p>keep</p></a>",
    );
    check(
        Vue,
        "<button>a</button><button />",
        "button",
        Edit::rename("BaseButton"),
        "<BaseButton>a</BaseButton><BaseButton />",
    );
    check(Svelte, "<input a>", "input", Edit::rename("Input"), "<Input a></Input>");
    check(
        Xml,
        "<g a='1'/>",
        "g",
        Edit::insert_markup(Place::End, "<clipPath/>"),
        "<g a='1'><clipPath/></g>",
    );
    check(Php, "</div><b>a</b></body>", "b", Edit::rename("i"), "</div><i>a</i></body>");
    check(Svelte, "<b>a</b\n>", "b", Edit::rename("i"), "<i>a</i\n>");
    check(Xml, "<a></a><a/>", "a", Edit::rename("myItem"), "<myItem></myItem><myItem/>");
    check(Xml, "<g><b/></g>", "b", Edit::remove(), "<g></g>");
    let link = "{% if a %}<a>{% endif %}x{% if a %}</a>{% endif %}";
    check(Jinja, link, "a", Edit::rename("b"), &link.replace("a>", "b>"));
    let (open, close) = (
        Edit::insert_markup(Place::Before, "{% if a %}"),
        Edit::insert_markup(Place::After, "{% endif %}"),
    );
    check(Jinja, "<hr>", "hr", open.and(close), "{% if a %}<hr>{% endif %}");
}

#[test]
fn an_edit_that_cuts_a_block_is_refused() {
    for (syntax, [open, middle, close]) in [
        (Jinja, ["{% if a %}", "{% else %}", "{% endif %}"]),
        (Jinja, ["{%- cache 5 a %}", "{% empty %}", "{% endcache -%}"]),
        (Handlebars, ["{{#each a}}", "{{else}}", "{{/each}}"]),
        (Go, ["{{- range .A }}", "{{ else }}", "{{ end }}"]),
        (Svelte, ["{#if a}", "{:else}", "{/if}"]),
        (Erb, ["<% if a(b) %>", "<% elsif c %>", "<% end %>"]),
        (Erb, ["<%= form(:if => a) do |f| %>", "<% rescue %>", "<% end if b -%>"]),
        (Erb, ["<% if (a) { %>", "<% } else { %>", "<% } %>"]),
        (Php, ["<?php if (a('}')): ?>", "<?php else: ?>", "<?php endif; ?>"]),
        (Php, ["<?php foreach ($a as $b) { ?>", "<?php } else { ?>", "<?php } ?>"]),
        (custom(), ["[% if a %]", "[% else %]", "[% /if %]"]),
    ] {
        for source in [
            format!("<p>{open}</p>{middle}{close}"),
            format!("{open}<p>{middle}</p>{close}"),
            format!("{open}{middle}<p><b>{close}</b></p>"),
        ] {
            for edit in
                [Edit::remove(), Edit::set_text("x"), Edit::unwrap(), Edit::rename("i"), wrap()]
            {
                refused(syntax, &source, "p", edit);
            }
        }
        check(syntax, &format!("<p>{open}a{middle}b{close}</p>c"), "p", Edit::remove(), "c");
        refused(
            syntax,
            &format!("<p>{open}{close}</p>"),
            "p",
            Edit::insert_markup(Place::After, open),
        );
    }
    let message =
        refused(Jinja, r#"<p a="{% if b %}">{% endif %}</p>"#, "p", Edit::remove_attribute("a"));
    assert!(message.contains("`{% if b %}`"), "{message}");
    refused(Php, "<p><!-- <?php if ($a) { ?> --></p><?php } ?>", "p", Edit::remove());
    check(
        Jinja,
        "<p>{% url 'a' %}{% set b = 1 %}</p>{% set c %}{% endset %}",
        "p",
        Edit::remove(),
        "{% set c %}{% endset %}",
    );
}

#[test]
fn an_edit_that_needs_an_unsettled_end_is_refused() {
    for (syntax, source) in [
        (Php, "<div id=a><p>The footer closes it.</p>"),
        (Php, "<div id=a><?php echo '</div>' ?><div></div></div>"),
        (Jinja, "<div><div id=a>{% if a %}<div b>{% else %}<div c>{% endif %}</div></div></div>"),
    ] {
        for edit in [Edit::remove(), Edit::rename("main"), wrap(), Edit::insert(Place::End, "x")] {
            refused(syntax, source, "#a", edit);
        }
        check(
            syntax,
            source,
            "#a",
            Edit::set_attribute("id", "b"),
            &source.replace("id=a", "id=b"),
        );
    }
}

#[test]
fn code_over_several_lines_keeps_the_line_ends_of_its_file() {
    let source = "<p {{ a\n}} class='b {{ c\n}}' id='{{ d\n}}'>\n{{ e\n}}</p>\n";
    for (edit, expected) in [
        (Edit::add_class("f"), source.replace("}}' id", "}} f' id")),
        (Edit::set_attribute("id", "{{ f\n}}"), source.replace("{{ d", "{{ f")),
        (Edit::set_text("{{ f\n}}"), source.replace("\n{{ e", "{{ f")),
        (Edit::insert_markup(Place::After, "{{ f\n}}"), source.replace("</p>", "</p>{{ f\n}}")),
        (wrap(), format!("<div>{}</div>\n", source.trim_end())),
    ] {
        for end in ["\n", "\r\n"] {
            check(
                Jinja,
                &source.replace('\n', end),
                "p",
                edit.clone(),
                &expected.replace('\n', end),
            );
        }
    }
}

#[test]
fn a_template_that_was_typed_into_is_edited_alike() {
    let tags: String =
        (0..300).map(|len| format!("<br a=\"{{{{ f(\"{}>\") }}}}\">", "x".repeat(len))).collect();
    let page = Html::parse_with(&tags, Jinja).splice_source(0..0, "typed").unwrap();
    let page = page.rewrite("br", |_| Edit::set_attribute("b", "c")).unwrap();
    assert_eq!(written(&page).unwrap(), format!("typed{}", tags.replace("}\">", "}\" b=\"c\">")));
}

#[test]
fn a_vue_chain_stays_whole() {
    let chain = "<a v-if='x'/>\n<!-- c --><b v-else/>";
    refused(Vue, chain, "a", Edit::remove());
    check(Vue, chain, "b", wrap(), "<a v-if='x'/>\n<!-- c --><div v-else><b/></div>");
    refused(Vue, chain, "a", Edit::insert_markup(Place::After, "<hr>"));
    check(Vue, chain, "b", Edit::remove(), "<a v-if='x'/>\n<!-- c -->");
}

#[test]
fn past_the_depth_cap_an_edit_is_refused() {
    let nested = |depth| format!("{}{{{{ a }}}}{}", "<g>".repeat(depth), "</g>".repeat(depth));
    let mark = Edit::set_attribute("a", "b");
    for syntax in [Jinja, Xml] {
        check(syntax, &nested(64), "g", mark.clone(), &nested(64).replace("<g>", r#"<g a="b">"#));
        assert!(matches!(edited(syntax, &nested(65), "g", &mark), Err(EditError::Limit(_))));
        assert_eq!(Html::parse_with(nested(70), syntax).to_html(), nested(70));
    }
}

#[test]
fn an_edit_is_refused_or_reads_back() {
    let edits = [
        Edit::set_attribute("b", "{{ a }}'").with_code(),
        Edit::add_class("k"),
        Edit::rename("Em"),
        wrap(),
        Edit::remove(),
        Edit::set_text("a{"),
        Edit::set_attribute("b", "{{ a }}'"),
    ];
    property(1500, (syntax(), source(24), 0..edits.len()), 50, |(syntax, source, which)| {
        let page = match edited(syntax, &source, "p, Div, title", &edits[which]) {
            Ok(page) => page,
            // A tag with stray braces is never to be edited, so there was no job to do.
            Err(error) if error.to_string().contains("not known") => return Ok(Outcome::Idle),
            Err(_) => return Ok(Outcome::Refused),
        };
        let Ok(written) = written(&page) else { return Ok(Outcome::Refused) };
        prop_assert_eq!(Html::parse_with(&written, syntax), page, "{}", written);
        Ok(if written == source { Outcome::Idle } else { Outcome::Done })
    });
}
