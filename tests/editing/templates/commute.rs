//! Editing and rendering commute: what an engine prints for an edited template is the same edit made on
//! what it prints for the original, in every branch. The templates are generated, and the engines real.
//!
//! Each `engines/render.*` reads a JSON list of sources. For each, it writes `null` if the engine
//! refuses it, and otherwise its output for the four values of the conditions `a` and `b`.

use std::collections::{BTreeMap, BTreeSet};

use coppice_html::{Edit, Html, Node, Place, Syntax};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::templates::edits::written;
use crate::templates::real::read_with;

/// How a language spells things. `COND` stands for the name of a condition.
struct Spelling {
    syntax: Syntax,
    /// `if`, `else` and their end; a loop and its end. Vue has attributes for these.
    blocks: Option<[&'static str; 5]>,
    /// Content, among it code that holds markup.
    leaves: &'static [&'static str],
    /// Attributes beside those that every language has. Without any, blocks can stand in a tag.
    bindings: &'static [&'static str],
}

const PLAIN: &[&str] = &["", "class=\"old k\"", "title='t' lang=\"x\"", "cite=\"/old/a?b&amp;c\""];

const WITH_BLOCKS: &[&str] = &[
    "class=\"k IF old ELSE other END\"",
    "IF class=\"old\" END",
    "IF title=\"1\" lang=\"y\" ELSE class=\"old\" END id=\"i\"",
    "IF IF title=\"1\" END ELSE class=\"k\" END",
    "cite=\"IF/old/aELSE/old/bEND\"",
];

fn edits(syntax: Syntax) -> Vec<Edit> {
    // Beside a spread, Svelte's server escapes any `title="&amp;"` twice.
    let title = if syntax == Syntax::Svelte { "{text}" } else { "{{ <% & \"@if" };
    vec![
        Edit::set_attribute("title", title),
        Edit::add_class("new"),
        Edit::rename_class("old", "re-named"),
        Edit::remove_class("old"),
        Edit::remove_attribute("lang"),
        Edit::rename_attribute("lang", "data-lang"),
        Edit::replace_url("/old/", "/new/"),
        Edit::rename("cite"),
        Edit::wrap(Node::element("b")),
        Edit::unwrap(),
        Edit::remove(),
        Edit::insert(Place::End, "{{ x }"),
    ]
}

impl Spelling {
    /// `text` with this language's tags for `IF`, `ELSE` and `END`.
    fn with_blocks(&self, text: &str) -> String {
        let Some([open, middle, close, ..]) = self.blocks else { return text.into() };
        // Blade reads no directive after a letter.
        let text = match self.syntax {
            Syntax::Blade => text.replace("aELSE", "a/ELSE").replace("bEND", "b/END"),
            _ => text.into(),
        };
        let text = text.replacen("IF", &open.replace("COND", "a"), 1);
        text.replace("IF", &open.replace("COND", "b")).replace("ELSE", middle).replace("END", close)
    }

    fn template(&'static self) -> impl Strategy<Value = String> {
        let in_tags = if self.syntax == Syntax::Blade || self.bindings.is_empty() {
            WITH_BLOCKS
        } else {
            &[]
        };
        let attributes = prop::sample::select([PLAIN, in_tags, self.bindings].concat());
        let leaf =
            prop::sample::select([&["word ", " "], self.leaves].concat()).prop_map(String::from);
        let node = leaf.prop_recursive(4, 24, 3, move |inner| {
            let content = prop::collection::vec(inner, 0..3).prop_map(|nodes| nodes.concat());
            (0..7, attributes.clone(), content.clone(), content).prop_map(
                |(kind, own, one, other)| {
                    let own = self.with_blocks(own);
                    match (kind, self.blocks) {
                        (0, Some([open, middle, close, ..])) => {
                            format!(
                                " {} {one} {middle} {other} {close} ",
                                open.replace("COND", "b")
                            )
                        }
                        (1, Some([.., open, close])) => format!(" {open} {one} {close} "),
                        (0, None) => format!("<q v-if=\"b\" {own}>{one}</q><q v-else>{other}</q>"),
                        (1, None) => format!("<q v-for=\"i in list\" :key=\"i\" {own}>{one}</q>"),
                        (2, _) => format!("<span {own}>{one}</span>{other}"),
                        _ => format!("<q {own}>{one}</q>{other}"),
                    }
                },
            )
        });
        prop::collection::vec(node, 1..3).prop_map(|nodes| format!("<div>{}</div>", nodes.concat()))
    }

    /// Seeded templates, each with an edit and its result unless that was refused.
    fn cases(&'static self) -> Vec<(String, Edit, String)> {
        let (mut runner, mut cases, mut refused) = (TestRunner::deterministic(), Vec::new(), 0);
        for edit in edits(self.syntax).into_iter().cycle().take(240) {
            let source = self.template().new_tree(&mut runner).unwrap().current();
            let edited = Html::parse_with(&source, self.syntax).rewrite("q", |_| edit.clone());
            match edited.ok().and_then(|page| written(&page).ok()) {
                Some(edited) => cases.push((source, edit, edited)),
                None => refused += 1,
            }
        }
        let changed = cases.iter().filter(|(source, _, edited)| source != edited).count();
        println!("{}: {changed} changed, {refused} refused", self.syntax);
        assert!(changed >= 120 && refused <= 24);
        cases
    }
}

/// What a browser would make of `page`, less comments, white space and the order of attributes.
fn meaning(page: &Html) -> String {
    let page = page.prune(|node| match node.as_comment() {
        Some(_) => vec![],
        None => vec![node.clone()],
    });
    let tidy = page.map(|node| {
        let mut all: BTreeMap<_, _> =
            node.attributes().map(|it| (it.name(), it.value().unwrap_or("").to_owned())).collect();
        let classes = all.remove("class").unwrap_or_default();
        let classes = Vec::from_iter(BTreeSet::from_iter(classes.split_whitespace())).join(" ");
        all.extend((!classes.is_empty()).then_some(("class", classes)));
        if node.is_element() { node.with_attributes(all) } else { node.clone() }
    });
    tidy.to_html().split_whitespace().collect()
}

fn check(spelling: &'static Spelling, [program, script]: [&str; 2]) {
    let cases = spelling.cases();
    let sources: Vec<&str> = cases.iter().flat_map(|(old, _, new)| [&**old, &**new]).collect();
    let outputs = read_with(&[program, script, spelling.syntax.name()], &sources);
    assert_eq!(outputs.len(), sources.len());
    for ((source, edit, edited), outputs) in cases.iter().zip(outputs.chunks(2)) {
        let [Some(before), Some(after)] = outputs else { panic!("refused:\n{source}\n{edited}") };
        for (before, after) in before.iter().zip(after) {
            let [before, after] = [before, after].map(|it| Html::parse_standard(it).unwrap());
            let expected = before.rewrite("q", |_| edit.clone()).unwrap();
            assert_eq!(meaning(&after), meaning(&expected), "\n{source}\n{edited}");
        }
    }
}

const PYTHON: [&str; 2] = ["python3", "render.py"];
const NODE: [&str; 2] = ["node", "render.cjs"];
const PHP: [&str; 2] = ["php", "render.php"];

const JINJA: [&str; 5] =
    ["{% if COND %}", "{% else %}", "{% endif %}", "{% for i in list %}", "{% endfor %}"];

macro_rules! languages {
    ($($name:ident: $syntax:ident, $engine:expr, $blocks:expr, $leaves:expr, $bindings:expr;)*) => {$(
        #[test]
        #[ignore = "needs the engines of .ci/install-templates"]
        fn $name() {
            const SPELLING: Spelling =
                Spelling { syntax: Syntax::$syntax, blocks: $blocks, leaves: &$leaves, bindings: &$bindings };
            check(&SPELLING, $engine);
        }
    )*};
}

languages! {
    jinja: Jinja, PYTHON, Some(JINJA),
        ["{{ '}}' }}", "{# <q> it's #}", "{% raw %}<q>{{ {%</q>{% endraw %}"], [];
    django: Django, PYTHON, Some(JINJA),
        ["{{ v }}", "{# <q>\n</q> #}", "{% comment %}<q>{% endcomment %}", "{% verbatim %}<q>{{ x }}</q>{% endverbatim %}"], [];
    twig: Twig, NODE, Some(JINJA), ["{{ v }}", "{# <q> #}", "{% set c = '<q>' %}"], [];
    nunjucks: Nunjucks, NODE, Some(JINJA),
        ["{{ v }}", "{% switch v %}{% case 'v' %}<q>1</q>.{% default %}2{% endswitch %}"], [];
    liquid: Liquid, NODE, Some(JINJA),
        ["{{ v }}", "{% # don't <q> %}", "{# <q>1</q> #}", "{% raw %}<q>{% if</q>{% endraw %}"], [];
    handlebars: Handlebars, NODE,
        Some(["{{#if @root.COND}}", "{{else}}", "{{/if}}", "{{#each @root.list}}", "{{/each}}"]),
        ["{{@root.v}}", "{{!-- <q> }} --}}", "\\{{ <q>1</q> }} "], [];
    erb: Erb, ["ruby", "render.rb"],
        Some(["<% if COND %>", "<% else %>", "<% end %>", "<% list.each do |i| %>", "<% end %>"]),
        ["<%= v %>", "<%# <q>\n if a %>", "<%% <q>1</q> %>"], [];
    ejs: Ejs, NODE,
        Some(["<% if (COND) { %>", "<% } else { %>", "<% } %>", "<% list.forEach((i) => { %>", "<% }) %>"]),
        ["<%= v %>", "<%# <q> { %>"], [];
    php: Php, PHP,
        Some(["<?php if ($COND): ?>", "<?php else: ?>", "<?php endif ?>", "<?php foreach ($list as $i) { ?>", "<?php } ?>"]),
        ["<?= $v ?>", "<?php /* <i> ?> */ ?>", "<?php $c = \"{$r[\"it's\"]}\" ?>"], [];
    blade: Blade, PHP,
        Some(["@if($COND && (1 > 0))", "@else", "@endif", "@foreach ($list as $i)", "@endforeach"]),
        ["{{ $v }}", "{{-- <q> --}}", " @php $c = '<q></q>'; @endphp ", " @verbatim<q>{{</q> @endverbatim ", " a@if.org @@if "],
        ["@class(['k', 'old' => $a])", "{{ $attributes }}", "{{ $attributes->merge(['class' => 'old']) }} title=\"1\""];
    vue: Vue, NODE, None, ["{{ 1 < 2 }}", "<i v-pre>{{</i>"],
        [":class=\"{ old: a, 'k-1': b }\"", "class=\"k\" :class=\"[a ? 'old' : 'k', { b }]\"", ":title=\"v\" :lang=\"v\"", "title=\"1\" v-bind=\"p\""];
    svelte: Svelte, NODE,
        Some(["{#if COND}", "{:else}", "{/if}", "{#each list as i}", "{/each}"]),
        ["{v}", "<i id={/[}>]/.test(v)}></i>"],
        ["class:old={a}", "class={['k', b && 'old', { old: a }]}", "class={{ old: a, b }}", "class={classes}", "{title} lang={v}", "{...p}",
            "title=\"1\" {...p} class=\"k {a ? 'old' : ''}\""];
}

/// Angular's compiler, Ember's and libxml2 do not render, so they judge by finding no error.
fn check_it_parses(spelling: &'static Spelling, [program, script]: [&str; 2]) {
    let cases = spelling.cases();
    let sources: Vec<&str> = cases.iter().map(|(.., edited)| &**edited).collect();
    let results = read_with(&[program, script, spelling.syntax.name()], &sources);
    assert_eq!(results.len(), sources.len());
    for (source, result) in sources.iter().zip(results) {
        assert!(result.is_some(), "{source}");
    }
}

#[test]
#[ignore = "needs the engines of .ci/install-templates"]
fn angular() {
    const SPELLING: Spelling = Spelling {
        syntax: Syntax::Angular,
        blocks: Some(["@if (COND<max) {", "} @else {", "}", "@for (i of list; track i) {", "}"]),
        leaves: &[
            "{{ a < b }}",
            "<app-x [(y)]=\"z\" />",
            "{n, plural, =0 {<q>0</q>} other {{{ n }}}}",
        ],
        bindings: &[
            "*ngIf=\"a\" [lang]=\"v\"",
            "[class.old]=\"a\" [ngClass]=\"{ old: b }\"",
            "[title]=\"v\"",
        ],
    };
    check_it_parses(&SPELLING, NODE);
}

#[test]
#[ignore = "needs the engines of .ci/install-templates"]
fn ember() {
    const SPELLING: Spelling = Spelling {
        syntax: Syntax::Ember,
        blocks: Some(["{{#if COND}}", "{{else}}", "{{/if}}", "{{#each list as |i|}}", "{{/each}}"]),
        leaves: &[
            "{{t '<q>'}}",
            "{{!-- <q> }} --}}",
            "<Input @value={{v}} />",
            "<Card as |c|><:head><q>1</q></:head></Card>",
        ],
        bindings: &[
            "class=\"k {{if a 'old'}}\" ...attributes",
            "{{on 'click' this.go}} lang={{v}}",
            "title={{if a 'b' 'c'}} class={{v}}",
        ],
    };
    check_it_parses(&SPELLING, NODE);
}

#[test]
#[ignore = "needs the engines of .ci/install-templates"]
fn xml() {
    const SPELLING: Spelling = Spelling {
        syntax: Syntax::Xml,
        blocks: Some(["<g>", "<br/>", "</g>", "<G>", "</G>"]),
        leaves: &["<![CDATA[<q>]]]]>", "<?q a>b?>", "&#233;&lt;", "<q/>"],
        bindings: &["Title='1' title='&lt;'", "xml:lang='x'"],
    };
    check_it_parses(&SPELLING, PYTHON);
}
