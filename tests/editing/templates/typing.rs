//! Typing in a template, or changing its attributes, gives what a whole parse would, and reads only the
//! text around the change.

use coppice_html::syntax::Delimiters;
use coppice_html::{Edit, Html, Syntax};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::refusals::{Outcome, property};
use Syntax::{Angular, Blade, Django, Jinja, Php, Vue};

/// Types `text` at the `|` of `marked`, checks the result, and gives the text that was parsed again.
#[track_caller]
fn reparsed(syntax: Syntax, marked: &str, text: &str) -> String {
    let (at, source) = (marked.find('|').unwrap(), marked.replace('|', text));
    let page = Html::parse_with(marked.replace('|', ""), syntax);
    let typed = page.splice_source(at..at, text).unwrap();
    assert_eq!(typed.to_json_with_spans(), Html::parse_with(&source, syntax).to_json_with_spans());
    source[typed.reparsed_range().unwrap()].into()
}

#[test]
fn a_key_reads_from_one_tag_to_the_next() {
    for &syntax in Syntax::NAMED {
        let marked = "<div>{{ a }}<p>{{ b }} c|</p><p>{{ d }}</p></div>";
        assert_eq!(reparsed(syntax, marked, "x"), "{{ b }} cx</p>", "{syntax}");
    }
}

#[test]
fn a_key_can_change_how_distant_text_is_read() {
    for (syntax, marked, text) in [
        (Jinja, "<p>{# a</p><p>b</p><p>|</p>", "#}"),
        (Jinja, "<p>{{ 'a }}</p><p>b</p><p>|</p>", "' }}"),
        (Jinja, "<p>{% raw %}{{ a }}</p><p>b</p><p>|</p>", "{% endraw %}"),
        (Jinja, "{% raw %}<p>|</p>{% endraw %}<hr>", "{{ a }}"),
        (Jinja, "---\n<p>a</p><p>|</p>", "\n---\n"),
        (Jinja, "<hr>|<hr>", "---\na\n---\n"),
        (Django, "<p>{{ a</p><p>b</p><p>|\n</p>", "}}"),
        (Php, "<p>|</p><p>a</p>?><hr>", "<?php "),
        (Blade, "<p>@cache </p><p>b</p><p>|</p><hr>", "@endcache"),
        (Blade, "<p>@endcache</p><p>b</p><p>|</p><hr>", "@cache "),
        (Blade, "<p>|</p><p>b</p><p>@cache </p><hr>", "@endcache"),
        (Vue, "<docs><b>a</b></docs><hr>|<hr>", "<script></script>"),
        (Vue, "<script></script><hr>|<hr>", "<docs><b>a</b></docs>"),
        (Vue, "<div v-pre><p>|</p></div><hr>", "{{ a }}"),
        (Angular, "<p>{n<b>a</b>|</p><hr>", ", plural, =0 {"),
    ] {
        reparsed(syntax, marked, text);
    }
}

#[test]
fn an_attribute_is_added_in_a_raw_block_and_after_code_that_never_ends() {
    for source in ["{% raw %}<a b>{% endraw %}", "<style>p{#x}</style><a b>", "{{ 'a }}<a b>'"] {
        let page = Html::parse_with(source, Jinja);
        let edited = page.rewrite("a", |_| Edit::set_attribute("k", "v")).unwrap();
        assert_eq!(edited.to_source().unwrap(), source.replace("<a b>", r#"<a b k="v">"#));
    }
}

/// Whole tags, between which there are checkpoints.
#[rustfmt::skip]
const TAGS: &[&str] = &[
    "<p>", "</p>", "<div a=\"b\">", "</div>", "<li>", "<LI>", "<br>", "<Input/>", "<x-y>", "</x-y>",
    "<docs>", "</docs>", "<template>", "</template>", "<template lang=pug>", "<b v-pre ngNonBindable>",
    "</b>", "<!--c-->", "<script>s</script>", "<h{{ n }}>", "<x-slot:a>", "</x-slot>",
];

/// Code, and parts of it whose reading depends on what is far away.
#[rustfmt::skip]
const CODE: &[&str] = &[
    "a", " ", "\n", "<", ">", "\"", "'", "`", "(", ")", ";", "&x;", "{", "}", "{{", "}}", "{%", "%}", "{#", "#}",
    "{{ a }}", "{% raw %}", "{% endraw %}", "{% comment %}", "{% endcomment %}", "{% if a %}", "{% endif %}",
    "{{{{raw}}}}", "{{{{/raw}}}}", "{{!--", "--}}", "<%", "%>", "<?php ", "?>", "/*", "*/", "<!--", "-->",
    "<![CDATA[", "]]>", "[[", "]]", "[>", "@if (", "@if (a) {", "@else {", "@let ", "@foo ", "@endfoo ", "@php ",
    "@endphp ", "@verbatim ", "@endverbatim ", "{n", ", plural, =0 {", "other {", "---\n", "\n---\n", "<script",
];

fn text(pieces: usize) -> impl Strategy<Value = String> {
    let piece = prop_oneof![prop::sample::select(TAGS), prop::sample::select(CODE)];
    prop::collection::vec(piece, 0..pieces).prop_map(|pieces| pieces.concat())
}

fn syntax() -> impl Strategy<Value = Syntax> {
    let custom = |open| Syntax::Custom(Delimiters::new([(open, "]]")]).unwrap());
    prop::sample::select([Syntax::NAMED, &["[[", "[>a", "--"].map(custom)].concat())
}

proptest! {
    #![proptest_config(crate::support::seeded(3000))]

    #[test]
    fn any_keys_give_what_a_parse_would(
        syntax in syntax(),
        mut source in text(24),
        keys in prop::collection::vec((any::<Index>(), prop_oneof![Just(0), 0..12usize], text(3)), 1..6),
    ) {
        let mut page = Html::parse_with(&source, syntax);
        for (at, removed, text) in keys {
            let start = at.index(source.len() + 1);
            let range = start..source.len().min(start + removed);
            page = page.splice_source(range.clone(), &text).unwrap();
            source.replace_range(range, &text);
            let parsed = Html::parse_with(&source, syntax);
            prop_assert_eq!(page.to_json_with_spans(), parsed.to_json_with_spans(), "{}", source);
            prop_assert_eq!(page.diagnostics(), parsed.diagnostics());
        }
    }
}

/// Debug builds check each write-back that takes no parse against the general way.
#[test]
fn changed_attributes_read_back() {
    let names = prop::sample::select(&["k", "a", "lang", "v-pre", ":k"][..]);
    let values = prop::sample::select(
        &["v", "", "}}", "{{ a }}", "it's", "|", "@endfoo", "%", "<script"][..],
    );
    let tag = (prop::sample::select(&["<p", "<br", "<script", "<template"][..]), text(2), text(2))
        .prop_map(|(name, value, rest)| format!("{name} a=\"{value}\"{rest}>"));
    let edit = (names, prop::option::weighted(0.8, values));
    property(
        3000,
        (syntax(), text(6), tag, text(6), edit),
        60,
        |(syntax, before, tag, after, (name, value))| {
            let page = Html::parse_with([before, tag, after].concat(), syntax);
            let edit = value.map_or(Edit::remove_attribute(name), |it| {
                Edit::set_attribute(name, it).with_code()
            });
            let Ok(edited) = page.rewrite("*", |_| edit.clone()) else {
                return Ok(Outcome::Refused);
            };
            let Ok(written) = edited.to_source() else { return Ok(Outcome::Refused) };
            prop_assert_eq!(&Html::parse_with(written, syntax), &edited);
            Ok(if edited == page { Outcome::Idle } else { Outcome::Done })
        },
    );
}
