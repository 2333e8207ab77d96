//! An edit of a template means what it would in the template's output, or is refused.

use coppice_html::edit::Replacement;
use coppice_html::recipe::Rule;
use coppice_html::{Edit, Html, LoadOptions, Node, Place, Recipe, Syntax};

use Syntax::{
    Angular, Blade, Django, Erb, Go, Handlebars, Jinja, Liquid, Nunjucks, Php, Svelte, Twig, Vue,
    Xml,
};

fn applied(page: &Html, css: &str, edit: &Edit) -> Result<String, String> {
    let recipe = Recipe::new([Rule::new(css.parse().unwrap(), edit.clone().with_code())]);
    let bytes = recipe.apply(page).map_err(|it| it.to_string())?.html().to_bytes();
    Ok(String::from_utf8(bytes.map_err(|it| it.to_string())?).unwrap())
}

/// In a row, `«old→new»` marks each change. One that ends in `✗reason` is refused for that reason.
#[track_caller]
fn check(css: &str, edit: Edit, rows: &[(Syntax, &str)]) {
    for &(syntax, row) in rows {
        let (row, reason) = row.split_once('✗').map_or((row, None), |(row, it)| (row, Some(it)));
        let [source, expected] = [0, 1].map(|side| {
            let parts = row.split(['«', '»']).enumerate();
            let part = |(at, text): (usize, &'_ str)| {
                text.split('→').nth(at % 2 * side).unwrap().to_owned()
            };
            parts.map(part).collect::<String>()
        });
        match (applied(&Html::parse_with(&source, syntax), css, &edit), reason) {
            (Err(error), Some(reason)) => assert!(error.contains(reason), "{source}: {error}"),
            (result, _) => assert_eq!((result, reason), (Ok(expected), None)),
        }
    }
}

#[test]
#[rustfmt::skip]
fn only_live_markup_is_matched() {
    check("a", Edit::set_attribute("k", "1"), &[
        (Angular, "@if (n<max) {<a«→ k=\"1\"»></a>} @else if (f(')')<b) {<a«→ k=\"1\"»/>}"),
        (Angular, "{n, plural, =0 {<a«→ k=\"1\"»/>} other {{{ n }}}} @let x = '<a>';"),
        (Blade, "@php $x = '<a>'; @endphp {{-- <a> --}} <a @if($b->c(')')) d @endif«→ k=\"1\"»>"),
        (Blade, "@verbatim {{ <a«→ k=\"1\"»> @endverbatim {{ '<a>' }} @icon('<a>') me@if.org(<a«→ k=\"1\"»>)"),
        (Django, "{#\n<a«→ k=\"1\"»> #}{# <a> #}"),
        (Liquid, "{% schema %}\"<a>\"{% endschema %}{% # it's %}<a«→ k=\"1\"»>{% # it's %}"),
        (Nunjucks, "---\r\nb: <a>\r\n---\r\n{% raw %}{{<a«→ k=\"1\"»>{% endraw %}{{ c }}"),
        (Erb, "<%% <a«→ k=\"1\"»> %>"),
        (Php, r#"<?php echo "{$r["it's"]}"; ?><a«→ k="1"»>"#),
        (Handlebars, "<Textarea /><a b=1«→ k=\"1\"» as |c d|></a>"),
        (Svelte, "<a // b > c\n d={/[}>]/.test(e)}«→ k=\"1\"»></a>"),
        (Vue, "<template><i v-pre>{{</i><a«→ k=\"1\"»/>{{ b }}</template>\n<i18n><a/></i18n>"),
        (Jinja, "<{% if b %}i{% else %}u{% endif %}><a«→ k=\"1\"»></{% if b %}i{% else %}u{% endif %}>"),
        (Jinja, "<a ${f(b > c)}>✗not known"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_bound_attribute_is_that_attribute() {
    check("img:not([alt])", Edit::set_attribute("alt", ""), &[
        (Svelte, "<img {alt}><img«→ alt=\"\"» {...rest}>"),
        (Vue, "<img :alt=\"a\"><img«→ alt=\"\"»>"),
        (Angular, "<img [alt]=\"a\"><img [attr.alt]=\"a\">"),
        (Blade, "<img {{ $attributes }}«→ alt=\"\"»>"),
    ]);
    check("img", Edit::set_attribute("alt", "x"), &[
        (Vue, "<img «:alt=\"a\"→alt=\"x\"»>"),
        (Svelte, "<img« alt=\"a\"→» {...rest}«→ alt=\"x\"»>"),
        (Blade, "<img «→alt=\"x\" »{{ $attributes }}>"),
        (Angular, "<img [(alt)]=\"a\">✗through code"),
        (Go, "<img {{ if .A }}alt=\"«a→x»\"«→{{ else }} alt=\"x\" »{{ end }}>"),
        (Jinja, "<img {% for a in b %}alt=\"a\"{% endfor %}>✗only within"),
    ]);
    check("a", Edit::rename_attribute("href", "data-to"), &[
        (Vue, "<a :«href→data-to».prop=\"b\"/>"),
        (Angular, "<a [«href→attr.data-to»]=\"b\"/>"),
        (Vue, "<a :href=\"b\" data-to=\"c\"/>✗cannot be renamed"),
    ]);
}

#[test]
#[rustfmt::skip]
fn class_edits_reach_into_bindings() {
    check(".on", Edit::rename_class("on", "is-on"), &[
        (Vue, "<p :class=\"[k === 'on' ? '«on→is-on»' : f('on'), { «→'is-on': »on }]\" @on=\"on\"/>"),
        (Vue, "<p :class=\"['on'].includes(a) ? b : on\"/>"),
        (Vue, "<p :class=\"{ on: a, 'is-on': b }\"/>✗another condition"),
        (Angular, "<p [class.«on→is-on»]=\"on\" [ngClass]=\"{ «on→'is-on'»: a === 'on' }\" (on)=\"b\"/>"),
        (Svelte, "<p class:«on→is-on={on}» on:on={on}></p>"),
        (Blade, "<p @class(['a «on→is-on»', 'b' => $c == 'on'])></p>"),
    ]);
    check("p", Edit::remove_class("on"), &[(Vue, "<p :class=\"{ «on: f(a, b), →»c }\"/>")]);
    check("p", Edit::add_class("k"), &[
        (Svelte, "<p class={['a', b && 'c'«→, 'k'»]}></p><p class={«→[»{ a }«→, 'k']»}></p>"),
        (Svelte, "<p {...rest}«→ class:k={true}»></p>"),
        (Svelte, "<script>let { class: c, ...rest } = $props()</script><p class=\"a«→ k»\" {...rest}></p>"),
        (Blade, "<p @class(['a' => $b«→, 'k'»])></p><p @class(['k'])></p>"),
        (Jinja, "<p {% if a %}class=«b→\"b k\"{% else %} class=\"k\" »{% endif %}>"),
        (Twig, "<p class=\"«→k »a {% if b %}c{% endif ~%}\">"),
    ]);
    check("Card", Edit::add_class("k"), &[(Svelte, "<Card {...rest} />✗may give")]);
}

#[test]
#[rustfmt::skip]
fn values_and_text_keep_their_code_and_their_escaping() {
    check("img", Edit::replace_url("/a/", "/b/"), &[
        (Jinja, "<img srcset=\"{% if c %}/«a→b»/1 1x, /«a→b»/2 2x{% else %}/«a→b»/3{% endif %}\">"),
        (Jinja, "<img src=\"/c{% if d %}/a/{% endif %}\"><img src=\"{{ c }}/a/\">"),
    ]);
    check("a", Edit::replace_url("/a", "{{ root }}"), &[(Jinja, "<a href=\"«/a→{{ root }}»?b&amp;copy=1\">")]);
    let all = Replacement::regex("^.*$", "x").unwrap();
    check("a", Edit::replace_in_attribute("b", all), &[(Jinja, "<a b=\"c{{ d }}\">✗would drop")]);
    check("*", Edit::replace_in_text(Replacement::literal("Home", "Home page")), &[
        (Jinja, "{% block Home %}Home«→ page»{% endblock %}<b>Home«→ page»</b>"),
        (Jinja, "{% block title %}Home«→ page»{% endblock %}"),
    ]);
    let text = Html::parse_with("<p></p>", Angular).rewrite("p", |_| Edit::set_text("{{ a }}"));
    assert!(text.unwrap_err().to_string().contains("even when it is escaped"));
}

#[test]
#[rustfmt::skip]
fn logic_is_neither_dropped_nor_parted() {
    check("b, template[v-if]", Edit::unwrap().tidy(), &[
        (Vue, "<p>\n  <«b→template» v-for=\"a in c\" :key=\"a\"« id=\"d\"→»>\n    x\n  </«b→template»>\n</p>"),
        (Angular, "<«b→ng-container» *ngIf=\"a\">x</«b→ng-container»>"),
        (Vue, "<p><template v-if=\"a\">x</template></p>✗v-if"),
        (Vue, "<b v-if=\"a\" @click=\"c\">x</b>✗@click"),
    ]);
    check("b, template", Edit::wrap(Node::element("i")), &[
        (Vue, "<Card><template #a>x</template></Card>✗#a"),
        (Svelte, "<Card><b slot=\"a\">x</b></Card>✗slot"),
        (Angular, "«<b *ngFor=\"let a of c\">x</b>→<i *ngFor=\"let a of c\"><b>x</b></i>»"),
    ]);
    check("b", Edit::remove(), &[
        (Go, "a <b>x</b>{{- .C }}✗two words"),
        (Nunjucks, "{% switch a %}{% case 1 %}<b></b>{% default %}{% endswitch %}✗fall through"),
        (Blade, "<b>@admin</b> @endadmin✗@admin"),
        (Angular, "<b>@if (a) {</b>}✗@if"),
        (Blade, "«<b>@section('a', 'b') {{-- <b> --}} @forelse($a as $b) @empty @endforelse</b>→»"),
        (Twig, "«<b>{% block title 'Home' %}</b>→»"),
    ]);

    check("b", Edit::set_text("a"), &[(Vue, "<b v-html=\"c\"></b>✗v-html")]);

    let page = Html::parse_with("<p>{#if a}bc{/if} {d} e</p>", Svelte);
    assert!(page.split_block(11).unwrap_err().to_string().contains("{#if a}"));
    assert_eq!(page.delete_range(17..21).unwrap().to_source().unwrap(), "<p>{#if a}bc{/if} e</p>");
    let bold = page.wrap_range(18..23, "b").unwrap();
    assert_eq!(bold.to_source().unwrap(), "<p>{#if a}bc{/if} <b>{d} e</b></p>");
}

#[test]
#[rustfmt::skip]
fn xml_stays_well_formed() {
    check("a", Edit::set_attribute("n", "&b;<\n"), &[(Xml, "<a N='1' n=\"«2→&amp;b;&lt;&#10;»\"/>")]);
    check("a", Edit::set_text("é€"), &[
        (Xml, "<?xml version='1.0' encoding='US-ASCII'?><a>«x→&#233;&#8364;»</a>"),
    ]);
    check("a", Edit::set_text("\u{1}"), &[(Xml, "<a>x</a>✗does not allow")]);
    check("a", Edit::insert_markup(Place::After, "<b/>"), &[(Xml, "<a/>✗root")]);
    check("a", Edit::set_attribute("x:y", "1"), &[(Xml, "<a/>✗prefix")]);
    let own = "<!DOCTYPE a [<!ENTITY b \"B\">]><a c=\"&b;\" d=\"&amp;b;\"></a>";
    assert_eq!(Html::parse_with(own, Xml).to_html(), own);
}

#[test]
fn a_page_whose_language_is_in_doubt_is_not_written() {
    let load =
        |name: &str, text: &str| Html::load_text(text, &LoadOptions::default().name(name)).unwrap();
    let append = Edit::insert_markup(Place::End, "<meta>");
    for (name, source, css, cause) in [
        ("a.tsx", "<p></p>", "p", ".tsx"),
        ("a.html", "<p class=\"<c:out value=\"a\">\"></p>", "p", "not known"),
        ("a.html", "@model A\n@if (n<max) {<p></p>}", "p", "@model"),
        ("a.html", "<p :title=\"a\"></p>", "p:not([title])", "vue"),
        ("a.vue", "<template lang=\"pug\">p</template>", "p", "not read"),
        ("a.html", "<p ${f(a > b)}></p>", "p", "not known"),
        ("a.html", "{% load a %}<!doctype html><head></head>", "head", "django"),
        ("a.html", "---\na: b\n---\n<!doctype html><head></head>", "head", "liquid"),
        ("a.html", "<p><app-a [b]=\"c\" /><i></i></p>", "p > i", "angular"),
    ] {
        let page = load(name, source);
        let by_closure = page.rewrite(css, |_| append.clone()).unwrap().to_source();
        for error in
            [applied(&page, css, &append).unwrap_err(), by_closure.unwrap_err().to_string()]
        {
            assert!(error.contains(cause), "{source}: {error}");
        }
        assert!(applied(&page.assume_plain_html(), css, &append).is_ok());
    }
    let alike = load("a.html", "{% if a %}<p>{{ b }}</p>{% endif %}");
    assert_eq!(applied(&alike, "p", &append).unwrap(), "{% if a %}<p>{{ b }}<meta></p>{% endif %}");
}

#[test]
fn diagnostics_name_unclosed_code_and_unbalanced_blocks() {
    for (syntax, source, expected) in [
        (Jinja, "{% if a %}<p {% for b in c %}>{% endif %}", "unbalanced-block {% for b in c %}"),
        (Jinja, "<p>{{ a</p>{% raw %}{%{% endraw %}", "unclosed-code {{"),
        (Django, "<p>{{ a</p><p>{{ b }}</p>", "unclosed-code {{"),
        (Blade, "@section('a') @if($b) @endif @stop @endforeach", "unbalanced-block @endforeach"),
        (Angular, "@if (a) { b } @else { <style>p { }</style>", "unbalanced-block @if (a) {"),
        (Xml, "<a>b & c</a>", "malformed-xml &"),
    ] {
        let page = Html::parse_with(source, syntax);
        let found = page
            .diagnostics()
            .iter()
            .map(|it| format!("{} {}", it.id(), &source[it.span().bytes()]));
        assert_eq!(found.collect::<Vec<_>>(), [expected]);
    }
}

#[test]
#[rustfmt::skip]
fn what_only_the_engine_would_notice_is_kept_or_refused() {
    check("a", Edit::rename_attribute("alt", "title"), &[
        (Vue, "<a :«alt→title=\"alt\"»/>"),
        (Angular, "<a i18n-«alt→title» «alt→title»=\"b\"/>"),
    ]);
    check("a", Edit::rename_class("b", "z"), &[
        (Jinja, "<a class=\"{% if a %}b{% else %}c{% endif %}-lg\">✗joins"),
    ]);
    check("a", Edit::set_attribute("b", "{% url 'c' %}"), &[
        (Django, "{% blocktrans %}<a>x</a>{% endblocktrans %}✗translate"),
        (Jinja, "<a {% if a %}b=\"«x→{% url 'c' %}»\"{% else %}hidden«→ b=\"{% url 'c' %}\" »{% endif %}>"),
    ]);
    check("b", Edit::remove(), &[(Php, "<p><?= $a ?><b></b>\nword</p>✗two words")]);
    check("b", Edit::unwrap(), &[(Svelte, "<b use:a>x</b>✗use:a"), (Angular, "<b (a)=\"c\">x</b>✗(a)")]);
    check("b", Edit::rename("x-b"), &[(Blade, "<b @if($a) c @endif>x</b>✗component")]);

    let page = Html::load_text("<p>${name}</p>", &LoadOptions::default()).unwrap();
    let replace = Edit::replace_in_text(Replacement::literal("name", "title"));
    assert!(applied(&page, "p", &replace).unwrap_err().contains("${name}"));
    let page = Html::parse_with("<a href=\"{% if a %}/en{% endif %}/old/\">", Jinja);
    assert_eq!(page.leftovers(&page, [&Edit::replace_url("/old/", "/new/")]).len(), 1);
}

#[test]
#[rustfmt::skip]
fn a_new_class_never_makes_a_string_of_a_collection() {
    check("p, Card", Edit::add_class("k"), &[
        (Svelte, "<p class={a}«→ class:k={true}»></p><p class={a?.b ?? f(c)}«→ class:k={true}»></p>"),
        (Svelte, "<p class=«→\"»{a ? 'b' : 'c'}«→ k\"»></p><p class=«→\"»{cn(a, [b])}«→ k\"»></p>"),
        (Svelte, "<p class={«→[»f(a) ? ['b'] : c«→, 'k']»}></p>"),
        (Svelte, "<script>export let a;</script><Card class=«→\"»{a}«→ k\"» />"),
        (Svelte, "<script>let { a } = $props();</script><Card class={a} />✗may be a string, an array"),
    ]);
}

#[test]
#[rustfmt::skip]
fn directives_and_references_are_logic() {
    check("b", Edit::unwrap(), &[
        (Angular, "<«b→ng-container» i18n>Oak</«b→ng-container»>"),
        (Angular, "<b ngbDropdown><i ngbDropdownMenu></i></b>✗`ngbDropdown`"),
        (Angular, "«<b routerLink=\"/\" [ngClass]=\"a\">→»Oak«</b>→»"),
        (Vue, "<b v-t=\"'oak'\"></b>✗`v-t`"),
        (Vue, "<b ref=\"oak\"></b>✗`ref`"),
        (Svelte, "<b onclick={f}>Oak</b>✗`onclick`"),
    ]);
    check("input", Edit::remove(), &[
        (Angular, "<input #file><a (click)=\"file.click()\"></a>✗`file`"),
        (Angular, "<input #file><a title=\"{{ file.value }}\"></a>✗`file`"),
        (Angular, "«<input #file (change)=\"f(file)\">→»{{ a.file }} {{ f({ file: 'file' }) }}"),
        (Angular, "@if (a) {b}<input>&nbsp;<i></i>✗lone `&nbsp;`"),
    ]);
}

#[test]
#[rustfmt::skip]
fn changed_text_keeps_its_sections() {
    check("a", Edit::replace_in_text(Replacement::literal("old", "x & ]]> y")), &[
        (Xml, "<a><![CDATA[<b> «old→x & ]]]]><![CDATA[> y» &amp;]]></a>"),
        (Xml, "<a>&#233; «old→x &amp; ]]&gt; y» and <![CDATA[«old→x & ]]]]><![CDATA[> y»]]>\r\n<![CDATA[]]></a>"),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_an_edit_outdates_is_listed() {
    let rename = || Edit::rename_class("on", "lit");
    let rows: &[(Syntax, &str, Edit, &[&str])] = &[
        (Angular, "<a routerLinkActive=\"on\" title=\"on\"></a>", rename(), &["class on"]),
        (Vue, "<a active-class=\"big on\" class=\"on\"></a>", rename(), &["class on"]),
        (Svelte, "<style>@on {} .on {} on {}</style>", rename(), &["class on"]),
        (Jinja, "<a class=\"on\">{{ f('on') }}{{ on }}</a>", Edit::remove_class("on"), &["class on"]),
        (Jinja, "<a>{{ f('ml-2 html-a', 'ml-' ~ n) }}</a>", Edit::rename_class("ml-*", "ms-*"), &["class ml-2", "class ml-"]),
        (Django, "{% trans 'a' %}{% blocktrans %}<a>b</a>{% endblocktrans %}", Edit::add_class("c"), &["message <a class=\"c\">b</a>"]),
        (Django, "<a class=\"i-{% if a %}up{% else %}down{% endif %}\"></a>", Edit::rename_class("i-up", "z"), &["class i-up"]),
        (Django, "<a></a>{% blocktrans %}b{% endblocktrans %}", Edit::add_class("c"), &[]),
        (Angular, "<p i18n>An <a>oak</a></p>", Edit::add_class("c"), &[]),
        (Angular, "<p i18n>An <a>oak</a></p>", Edit::rename("b"), &["message An <b>oak"]),
    ];
    for (syntax, source, edit, expected) in rows {
        let page = Html::parse_with(*source, *syntax);
        let left = page.rewrite("a", |_| edit.clone()).unwrap().leftovers(&page, [edit]);
        let left: Vec<_> = left.iter().map(|it| format!("{} {}", it.kind, it.name)).collect();
        assert_eq!(left, *expected, "{source}");
    }
}

#[test]
fn a_doubtful_page_must_have_the_same_matches_in_both_readings() {
    let outcome = |css: &str, source: &str| {
        let page = Html::load_text(source, &LoadOptions::default()).unwrap();
        applied(&page, css, &Edit::set_attribute("alt", "a"))
    };
    // Nothing changes either way, but only one reading has the image.
    assert!(outcome("img", "{# <img alt=\"a\"> #}").unwrap_err().contains("jinja"));
    assert!(outcome("img", "{{ a }}<img alt=\"a\"><noscript><img></noscript>").is_ok());
    assert!(outcome("body > p, p", "<p>{{ a }}</p>").is_ok());
}

#[test]
#[rustfmt::skip]
fn an_edit_leaves_the_rest_of_the_output_as_it_was() {
    check("b", Edit::remove(), &[
        (Jinja, "<b>{% set a = 1 %}</b>{{ a }}✗`a`"),
        (Jinja, "«<b>{% set a = 1 %}{{ a }}</b>→»{{ b.a }}{% for a in c %}{{ a }}{% endfor %}"),
        (Django, "<b>{% url 'home' as home %}</b><a href=\"{{ home }}\"></a>✗`home`"),
        (Php, "<b><?php $n = 1 ?></b><?= $n ?>✗`n`"),
        (Php, "«<b><?php if ($n == 1) f() ?></b>→»<?= $n ?>"),
        (Go, "<b>{{ $n := 1 }}</b>{{ $n }}✗`n`"),
        (Vue, "<i v-if=\"a\"/><b v-if=\"b\"/><u v-else/>✗`v-else`"),
        (Vue, "<i v-if=\"a\"/><b v-else-if=\"b\"/><u v-else/>✗`v-else`"),
        (Vue, "<i v-if=\"a\"/>«<b v-else-if=\"b\"/><b v-else/>→»"),
    ]);
    check("b", Edit::insert_markup(Place::After, "<hr>"), &[
        (Angular, "<b *ngFor=\"let a of b\"></b>✗first wrap"),
        (Vue, "<template v-if=\"a\"><b></b>«→<hr>»</template>"),
        (Svelte, "{#each a as b (b)}<b animate:flip></b>{/each}✗alone"),
    ]);
    check("b", Edit::replace_markup("<i></i>"), &[(Vue, "<b v-if=\"a\"></b>✗outside the `v-if`")]);
    check("x-a", Edit::rename("p"), &[(Blade, "<x-a :title=\"$b\" />✗`:title`")]);
    check("a", Edit::remove_class("b"), &[(Liquid, "<a class=\"{% if a %}b{% endif %}c\"></a>✗joins")]);
    check("Card", Edit::unwrap(), &[(Svelte, "<Card>{#snippet head()}a{/snippet}</Card>✗snippet")]);
    check("Card", Edit::rename("p"), &[(Svelte, "<Card>{@const a = 1}{a}</Card>✗outside any block")]);
    check("b", Edit::remove_attribute("style").and(Edit::remove_attribute("title")), &[
        (Svelte, "<b« style:color={a}→»></b>"),
        (Angular, "<b« [style.color]=\"a\" [ngStyle]=\"b\" i18n-title title=\"c\"→»></b>"),
    ]);
    check("input", Edit::set_attribute("value", "1"), &[
        (Vue, "<input v-model.trim=\"a\">✗`v-model.trim`"),
        (Vue, "<input type=\"radio\" v-model=\"a\"«→ value=\"1\"»>"),
    ]);
}

#[test]
#[rustfmt::skip]
fn code_that_prints_quotes_stays_in_single_ones() {
    let call = Replacement::literal("f(", "g('k', ");
    check("a", Edit::replace_in_attribute("b", call), &[
        (Jinja, "<a b='«f(→g(&#39;k&#39;, »{{ c|tojson }})'>"),
    ]);
    check("a", Edit::set_attribute("b", "{{ c|tojson }}"), &[(Jinja, "<a«→ b='{{ c|tojson }}'»>")]);
    let page = Html::parse_with("<a b='<?= json_encode($c) ?>'>d</a>", Php);
    let moved = page.replace_pattern(&r#"<a b="$V">$T</a>"#.parse().unwrap(), r#"<i e="$V">$T</i>"#);
    assert_eq!(moved.unwrap().to_source().unwrap(), "<i e='<?= json_encode($c) ?>'>d</i>");
}

#[test]
#[rustfmt::skip]
fn what_an_engine_would_miss_or_reject_is_refused() {
    check("Card", Edit::rename_attribute("is-open", "shown"), &[
        (Vue, "<Card v-model:«is-open→shown»=\"a\"/>"),
        (Vue, "<Card :isOpen=\"a\"/>✗is spelled"),
    ]);
    check("Card, input", Edit::rename("div"), &[
        (Vue, "<Card><template #a>b</template></Card>✗inside a component"),
        (Vue, "<Card v-slot=\"{a}\">b</Card>✗takes no"),
        (Vue, "<input v-model=\"a\">✗takes no"),
        (Svelte, "<Card><p slot=\"a\">b</p></Card>✗inside a component"),
        (Svelte, "<input bind:value={a}>✗takes no"),
    ]);
    check("a", Edit::set_attribute("b", "{% url 'c' %}"), &[
        (Django, "{% verbatim %}<a>{% endverbatim %}✗raw block"),
        (Django, "{% verbatim %}{% endverbatim %}<a«→ b=\"{% url 'c' %}\"»>"),
    ]);
    check("i", Edit::add_class("z"), &[(Jinja, "<i class=a{% if b %} hidden{% endif %}></i>✗quote the value")]);
}

#[test]
#[rustfmt::skip]
fn a_value_whose_quotes_are_in_branches_is_left_alone() {
    check("p", Edit::add_class("k"), &[
        (Jinja, r#"<p class={% if a %}"x"{% else %}"y"{% endif %}>✗quotes"#),
        (Php, r#"<p class=<?php if ($a): ?>'x'<?php else: ?>'y'<?php endif ?>>✗quotes"#),
        (Jinja, r#"<p class="{% if a %}x{% else %}{{ f('y') }}{% endif %}«→ k»">"#),
    ]);
}

#[test]
fn an_ampersand_stays_text_in_a_value_that_has_code() {
    let replace = |from, to| Edit::replace_in_attribute("href", Replacement::literal(from, to));
    for (edit, old, new) in [
        (Edit::replace_url("/a/", "/b?x&copy;/"), "/a/{{ u }}", "/b?x&amp;copy;/{{ u }}"),
        (Edit::replace_url("/a?x&y", "/b?z"), "/a?x&amp;y={{ u }}", "/b?z={{ u }}"),
        (replace("/a/", "/&copy;/"), "/a/{{ u }}", "/&amp;copy;/{{ u }}"),
        (replace("&", "+"), "?a&amp;b={{ u }}", "?a+b={{ u }}"),
        (replace("amp", "volt"), "?a&amp;b={{ u }}", "?a&amp;b={{ u }}"),
        (replace("x", "y"), "?x&#38;b={{ u }}", "?y&#38;b={{ u }}"),
    ] {
        let page = Html::parse_with(format!(r#"<a href="{old}">"#), Jinja);
        let edited = page.rewrite_all("a", &edit).unwrap();
        assert_eq!(edited.to_source().unwrap(), format!(r#"<a href="{new}">"#));
    }
}
