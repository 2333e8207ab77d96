//! What the rules of version 2 write, refuse and report.

use coppice_html::{Html, LoadOptions, Recipe};
use proptest::strategy::{Strategy, ValueTree};

fn load(syntax: &str, source: &str) -> Html {
    Html::load_text(source, &LoadOptions::default().syntax_named(syntax).unwrap()).unwrap()
}

pub(super) fn recipe(rule: &str) -> Recipe {
    Recipe::from_toml(&format!("version = 2\n[[rule]]\n{rule}")).unwrap()
}

fn replaced(
    syntax: &str,
    pattern: &str,
    replacement: &str,
    source: &str,
) -> Result<String, String> {
    let page = load(syntax, source).replace_pattern(&pattern.parse().unwrap(), replacement);
    page.map_err(|it| it.to_string())?.to_source().map_err(|it| it.to_string())
}

/// Each row is a syntax, a pattern, a replacement, a source, and the result or `!` and part of the refusal.
#[track_caller]
fn check(rows: &[[&str; 5]]) {
    let mut failures = Vec::new();
    for &[syntax, pattern, replacement, source, expected] in rows {
        match (replaced(syntax, pattern, replacement, source), expected.strip_prefix('!')) {
            (Ok(got), None) if got == expected => {}
            (Err(got), Some(words)) if got.contains(words) => {}
            (got, _) => {
                failures.push(format!("{pattern} on {source:?}:\n  {got:?}\n  not {expected:?}"))
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[rustfmt::skip]
fn captures_keep_their_bytes() {
    let (icon, component) = (r#"<i class="fa fa-$N $...MORE" $...REST></i>"#, r#"<x-icon name="$N" class="$...MORE" $...REST></x-icon>"#);
    let (bold, strong) = ("<b $...R>$...B</b>", "<strong $...R>$...B</strong>");
    check(&[
        ["html", icon, component, "<P><I title='a &amp; b' CLASS=\"big fa fa-oak\"></I>", r#"<P><x-icon name="oak" class="big" title='a &amp; b'></x-icon>"#],
        ["html", icon, component, "<i class='fa fa-oak'></i>", r#"<x-icon name="oak"></x-icon>"#],
        ["jinja", icon, component, r#"<i class="fa fa-{{ n }} {% if a %}on{% endif %}"{% if b %} id="c"{% endif %}></i>"#, r#"<x-icon name="{{ n }}" class="{% if a %}on{% endif %}" {% if b %} id="c"{% endif %}></x-icon>"#],
        ["html", bold, strong, "a<b> &copy;<B>x<BR></B>\r\n</b>c", "a<strong> &copy;<strong>x<BR></strong>\r\n</strong>c"],
        ["html", bold, strong, "a<b> </b>c<noscript><b>d</b></noscript>", "a<strong> </strong>c<noscript><strong>d</strong></noscript>"],
        ["html", "<b $...R></b>", r#"<i class="a" $...R></i>"#, "<b class='b a' id=c></b>", r#"<i class="a b" id=c></i>"#],
        ["html", "<b>$A</b><i>$B</i>", "<i>$B</i><b>$A</b>", "<b>two</b> <i>words</i>", "<i>words</i> <b>two</b>"],
        ["html", "<b>$A</b><i>$B</i>", "<u>$A$B</u>", "<b>two</b> <i>words</i>", "<u>two words</u>"],
        ["html", "<li>$A</li>", "<li><b>$A</b></li>", "<ul>\n<li>a\n<li>b\n</ul>", "<ul>\n<li><b>a</b></li>\n<li><b>b</b></li>\n</ul>"],
        ["html", "<p>$A</p>", "<div>$A</div>", "<body><p>a\n</body>\n</html>\n", "<body><div>a</div>\n</body>\n</html>\n"],
        ["html", "<table>$...R</table>", "<table class=t>$...R</table>", "<table><tr><td>a</table>", "<table class=t><tr><td>a</table>"],
        ["html", "<$T old $...R>$...B</$T>", "<$T $...R>$...B</$T>", "<IMG old src=a /><P old>x</P>", "<IMG src=a /><P>x</P>"],
        ["html", "<pre>$...B</pre>", "<pre id=a>$...B</pre>", "<pre>\n\na</pre>", "<pre id=a>\n\na</pre>"],
        ["html", "<body>$...B</body>", "<body><main>$...B</main></body>", "<html><body>\n<p>a</p>\n</body>\n</html>\n", "<html><body><main>\n<p>a</p>\n</main></body>\n</html>\n"],
        ["twig", "{% if a %}$...B{% endif %}", "<b>$...B</b>", "{% if a %}1{% if b %}2{% endif %}3{% endif %}{% if a %}{% else %}{% endif %}", "<b>1{% if b %}2{% endif %}3</b>{% if a %}{% else %}{% endif %}"],
        ["html", "<hr>", "", "a\n  <hr>\nb<hr>", "a\nb"],
        ["html", "<script>$...B</script>", "<script defer>$...B</script>", "<script>a<b && c</script>", "<script defer>a<b && c</script>"],
    ]);
}

#[test]
#[rustfmt::skip]
fn captured_markup_is_indented_for_its_new_depth() {
    let (card, deeper) = ("<div $...R>$...B</div>", "<x-card $...R>\n  <main>\n    $...B\n  </main>\n</x-card>");
    check(&[
        ["html", card, deeper, " <div>\r\n   <p>a\r\n   b</p>\r\n   <pre>\r\n   c</pre>\r\n </div>", " <x-card>\r\n   <main>\r\n     <p>a\r\n     b</p>\r\n     <pre>\r\n   c</pre>\r\n   </main>\r\n </x-card>"],
        ["html", card, deeper, "<div></div>", "<x-card>\n  <main>\n  </main>\n</x-card>"],
        ["html", card, deeper, "<div>\n\t<hr>\n\t<hr>\n</div>", "<x-card>\n\t<main>\n\t\t<hr>\n\t\t<hr>\n\t</main>\n</x-card>"],
        ["html", card, "$...B", "<nav>\n  <div>\n    <div>\n      <hr>\n      <br>\n    </div>\n  </div>\n</nav>", "<nav>\n  <hr>\n  <br>\n</nav>"],
        ["html", "<p>", "<div>\n  $MATCH\n</div>", "<p id=a\n   title='b\nc'>\n  d\n</p>", "<div>\n  <p id=a\n     title='b\nc'>\n    d\n  </p>\n</div>"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_capture_is_escaped_for_its_new_place_or_refused() {
    let text = "<b>$T</b>";
    check(&[
        ["html", text, r#"<img alt="$T">"#, r#"<b>say "hi" &amp; &copy;</b>"#, r#"<img alt="say &quot;hi&quot; &amp; &copy;">"#],
        ["html", r#"<a title="$T"></a>"#, text, "<a title='<i>&copy=1'></a>", "<b>&lt;i&gt;&amp;copy=1</b>"],
        ["html", text, r#"<a onclick="f('$T')"></a>"#, r#"<b>it's "x"</b>"#, r#"<a onclick="f('it\'s &quot;x&quot;')"></a>"#],
        ["html", text, r#"<script>f("$T")</script>"#, "<b>&lt;/script></b>", r#"<script>f("\u003C/script>")</script>"#],
        ["html", text, "<script>f($T)</script>", "<b>alert(1)</b>", "!would be run as code"],
        ["html", text, r#"<img alt="$T">"#, "<b><i>x</i></b>", "!it holds a <i>"],
        ["html", text, r#"<a href="?q=${T|url}"></a>"#, "<b>a &amp; b</b>", r#"<a href="?q=a%20%26%20b"></a>"#],
        ["html", text, "<!-- $T -->", "<b>a --> b</b>", "!would end the comment"],
        ["erb", text, r#"<%= t("$T") %>"#, r#"<b>Tom &amp; "Jerry" #{x} \</b>"#, r#"<%= t("Tom & \"Jerry\" \#{x} \\") %>"#],
        ["erb", text, r#"<b><%= t("$T") %></b>"#, "a<b> x\n y </b>c", r#"a<b> <%= t("x y") %> </b>c"#],
        ["erb", text, r#"<%= t("$T") %>"#, "<b>5 %> 4</b>", "!delimiter"],
        ["erb", text, r#"<%= t("$T") %>"#, "<b><%= x %></b>", "!holds the code"],
        ["php", text, r#"<?= _("$T") ?>"#, "<b>$x</b>", r#"<?= _("\$x") ?>"#],
        ["php", text, "<?= _('$T') ?>", "<b>&lt;i></b>", "!add the filter"],
        ["php", text, "<?= _('${T|html}') ?>", "<b>&lt;i></b>", "<?= _('&lt;i&gt;') ?>"],
        ["liquid", text, "{{ '$T' | t }}", "<b>it's</b>", "!cannot be written"],
        ["jinja", r#"{{ _("$T") }}"#, "$T", r#"{{ _('a \'<b>\'') }}"#, "a '&lt;b&gt;'"],
        ["vue", r#"<b title="$T"></b>"#, text, r#"<b title="{{ x }}"></b>"#, "<b>&#123;{ x }}</b>"],
        ["vue", "<b>{{ $X }}</b>", r#"<i :title="$X" />"#, r#"<b>{{ a && f("b") }}</b>"#, r#"<i :title="a && f(&quot;b&quot;)" />"#],
        ["svelte", text, "<b>{t('${T|lower}')}</b>", "<b>It's</b>", r"<b>{t('it\'s')}</b>"],
        ["blade", r#"<i class="z-$N"></i>"#, "@icon('$N')", r#"<a><i class="z-add"></i>{{ $a }}</a>"#, "<a>@icon('add'){{ $a }}</a>"],
        ["blade", r#"<i class="z-$N"></i>"#, "@icon('$N')", r#"Add<i class="z-add"></i>"#, "!would not be read back"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_replacement_loses_nothing_that_it_did_not_name() {
    let (bold, strong) = ("<b>$...B</b>", "<strong>$...B</strong>");
    check(&[
        ["html", bold, strong, "<b id=k>x</b>", "!`id`; add `$...REST`"],
        ["html", "<b class=a $...R></b>", "<i $...R></i>", "<b class='a c'></b>", "!`c`"],
        ["html", "<b>", "<i></i>", "<b>x</b>", "!some content"],
        ["html", "<a href></a>", "<i></i>", "<a href=x></a>", "!the value of `href`"],
        ["html", "<b></b>", "<i></i>", "<b><!-- c --></b>", "!a comment"],
        ["html", "<b $..._>$...B</b>", strong, "<b id=k>x</b>", "<strong>x</strong>"],
        ["html", "<b $...R></b>", "<i id=a $...R></i>", "<b id=k></b>", "!another value"],
        ["html", "<i class=fa-$N $...R></i>", "$N", "<i class='fa-fw fa-oak'></i>", "!drop"],
        ["html", "<i class='fa-$N $..._'></i>", "$N", "<i class='fa-fw fa-oak'></i>", "!`fa-fw` or from `fa-oak`"],
        ["html", bold, "<div>$...B</div>", "<p><b>x</b></p>", "!would not be read back"],
        ["html", bold, "<x-b />", "<b>x</b> y", "!would not be read back"],
        ["html", bold, strong, "<b>a<p>b</b>c</p>", "!misnested"],
        ["jinja", bold, "<i></i>", "<b>{% if a %}</b>{% endif %}", "!template code"],
        ["jinja", bold, "{% if a %}$...B", "<b>x</b>", "!template code"],
        ["html", "<span>$...B</span>", "$...B$...B", &format!("{}{}{}", "<span>".repeat(40), "x".repeat(9_000), "</span>".repeat(40)), "!too large"],
    ]);
}

#[test]
#[rustfmt::skip]
fn rules_do_what_their_keys_say() {
    let rows = [
        ("html", "pattern = '<img src=\"$S\">'\nset-attr = { alt = '${S|upper} & co' }", "<img src='a&amp;\"b'>", "<img src='a&amp;\"b' alt=\"A&amp;&quot;B &amp; co\">"),
        ("jinja", "pattern = '<b>$T</b>'\nset-attr = { title = '$T' }", "<b>&#123;{ x }}</b><b>{{ y }}</b>", "<b title=\"&#123;{ x }}\">&#123;{ x }}</b><b title=\"{{ y }}\">{{ y }}</b>"),
        ("html", "pattern = '<dt>$_</dt><dd>$_</dd>'\nwrap = '<div></div>'", "<dl><dt>a</dt><dd>b</dd></dl>", "<dl><div><dt>a</dt><dd>b</dd></div></dl>"),
        ("html", "pattern = '<dt>$_</dt><dd>$_</dd>'\nwrap = '<div></div>'", "<dl>\n    <dt>a</dt>\n    <dd>b</dd>\n</dl>", "<dl>\n    <div>\n        <dt>a</dt>\n        <dd>b</dd>\n    </div>\n</dl>"),
        ("html", "select = '*'\nskip = 'code'\nreplace-in-text = { from = 'a', to = 'aa' }", "<p>a<code>a<b>a</b></code><i>a</i>", "<p>aa<code>a<b>a</b></code><i>aa</i>"),
        ("html", "select = 'p'\nremove-class = 'col-*'\nrename-class = { 'ml-*' = 'ms-*', ml-0 = 'z', '*:a' = '*:b' }", "<p class='ml-2 col-1 ml-0 html-2 md:a *:a'>", "<p class='ms-2 z html-2 md:a *:b'>"),
        ("html", "select = 'ul'\nwrap = '<nav></nav>'", "<main>\n  <ul>\n    <li>a</li>\n  </ul>\n  <ul></ul>\n</main>", "<main>\n  <nav>\n    <ul>\n      <li>a</li>\n    </ul>\n  </nav>\n  <nav><ul></ul></nav>\n</main>"),
        ("html", "select = 'div'\nunwrap = true", "<main>\n  <div>\n    <div>\n      <pre>\n      a</pre>\n    </div>\n    <hr>\n  </div>\n</main>", "<main>\n  <pre>\n      a</pre>\n  <hr>\n</main>"),
        ("erb", "select = 'b'\nname = 'a b'\nremove = true", "<%# coppice-ignore c, a b %><b>1</b><%# coppice-ignore c %><b>2</b>", "<%# coppice-ignore c, a b %><b>1</b><%# coppice-ignore c %>"),
        ("html", "select = 'b'\nremove = true", "<b>1</b><!-- coppice-ignore-file -->", "<b>1</b><!-- coppice-ignore-file -->"),
        ("django", "text = true\nreplace = '{% trans \"$MATCH\" %}'\n[[rule]]\nadd-line = '{% load i18n %}'", "{%load i18n%}<p> a </p>{% blocktrans %}b{% endblocktrans %}<script>c</script>", "{%load i18n%}<p> {% trans \"a\" %} </p>{% blocktrans %}b{% endblocktrans %}<script>c</script>"),
        ("html", "select = 'b'\nrename = 'i'\n[[rule]]\nadd-line = '<!-- new -->'", "\u{FEFF}<!doctype html>\r\n<b>a</b>", "\u{FEFF}<!doctype html>\r\n<!-- new -->\r\n<i>a</i>"),
        ("html", "select = 'b'\nrename = 'i'\n[[rule]]\nadd-line = '<!-- new -->'", "<p>a", "<p>a"),
        ("django", "text = true\nreplace = '{% trans \"$MATCH\" %}'\n[[rule]]\nadd-line = '{% load i18n %}'", "a\n<!doctype html>\n{% load i18n %}", "{% load i18n %}\n{% trans \"a\" %}\n<!doctype html>\n{% load i18n %}"),
        ("jinja", "select = 'main'\nwrap = '<div></div>'", "<main>\n{% filter markdown %}\na\n{% endfilter %}\n</main>", "<div>\n  <main>\n  {% filter markdown %}\na\n{% endfilter %}\n  </main>\n</div>"),
    ];
    let results = rows.map(|(syntax, rule, source, _)| {
        recipe(rule).apply(&load(syntax, source)).map(|it| it.html().to_source().unwrap()).unwrap_or_else(|it| it.to_string())
    });
    assert_eq!(results, rows.map(|row| row.3));
}

#[test]
fn text_does_not_go_unescaped_into_the_code_of_an_unnamed_syntax() {
    let replace = |source| {
        Html::parse(source).replace_pattern(&"<b>$T</b>".parse().unwrap(), "<%= t('$T') %>")
    };
    assert_eq!(replace("<b>Oak tree</b>").unwrap().to_source().unwrap(), "<%= t('Oak tree') %>");
    assert!(replace("<b>it's</b>").unwrap_err().to_string().contains("erb code"));
}

#[test]
fn version_1_keeps_its_meaning() {
    let rules = "version = 1\n[[rule]]\nselect = 'p'\nrename-class = { 'a-*' = 'b-*' }\nwrap = '<div id=\"$ID\"></div>'";
    let source = "<!-- coppice-ignore-file -->\n<p class='a-1 a-*'>\n  x\n</p>";
    let applied = Recipe::from_toml(rules).unwrap().apply(&load("html", source)).unwrap();
    let expected =
        "<!-- coppice-ignore-file -->\n<div id=\"$ID\"><p class='a-1 b-*'>\n  x\n</p></div>";
    assert_eq!(applied.html().to_source().unwrap(), expected);
}

#[test]
fn a_mistake_in_a_rule_is_refused_with_its_line() {
    for (rule, line, words) in [
        ("pattern = '<p><b>x</p>'\nremove = true", 3, "<b> has no end tag, at offset 3"),
        ("pattern = '<p>$A</p>'\nreplace = '$B'", 4, "`$B` is not captured"),
        ("pattern = '<p>$A</p>'\nreplace = '${A|none}'", 4, "no filter `none`"),
        ("pattern = '<p>$A</p>'\nreplace = '<b>$A'", 4, "<b> has no end tag"),
        ("pattern = '<p>$A</p>'\nremove = true\nwhere = { B = 'x' }", 5, "no capture `$B`"),
        ("pattern = '<hr><hr>'\nadd-class = 'a'", 4, "not one element"),
        ("pattern = '<hr>'", 2, "no `message`"),
        ("select = 'a'\nmessage = 'b'\nseverity = 'grave'", 5, "one of error"),
    ] {
        let error = Recipe::from_toml(&format!("version = 2\n[[rule]]\n{rule}")).unwrap_err();
        assert!(error.line() == line && error.reason().contains(words), "{rule}: {error}");
    }
    let cycle = Recipe::from_toml_including("version = 2\ninclude = 'a/b.toml'", |path| {
        assert_eq!(path, "a/b.toml");
        Ok("version = 2\ninclude = '../a/./b.toml'".into())
    });
    assert!(cycle.unwrap_err().reason().contains("includes itself"));
}

#[test]
fn the_examples_of_every_shipped_recipe_pass() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let shipped =
        std::fs::read_dir(root.join("docs/recipes")).unwrap().map(|it| it.unwrap().path());
    let mut failures = Vec::new();
    for path in shipped.chain([root.join("tests/formats/recipe-2.toml")]) {
        let trials = Recipe::load(&path).unwrap().test();
        assert!(!trials.is_empty(), "{path:?}");
        failures.extend(
            trials.into_iter().filter_map(|it| Some(format!("{}: {}", it.name, it.failure?))),
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_fixes_of_a_rule_add_up_to_its_edit() {
    let source = "<ul class='a'>\n  <li class=a><b>1</b><b class=a>2<b>3</b></b></li>\n  <hr>\n  <li>4</li>\n</ul>";
    for (rule, count) in [
        ("select = '*'\nrename-class = { a = 'c d' }", 3),
        ("select = 'hr'\nremove = true", 1),
        ("select = 'b'\nrename = 'em'", 3),
        ("select = 'b'\nafter = '<br>'", 3),
        ("select = 'li'\nwrap = '<div></div>'", 2),
        ("pattern = '<b $...R>$...B</b>'\nreplace = '<i $...R>$...B</i>'", 3),
    ] {
        let (recipe, page) = (recipe(rule), load("html", source));
        let findings = recipe.check(&page).unwrap();
        let offset = |at: coppice_html::report::Location| {
            source.split_inclusive('\n').take(at.line - 1).map(str::len).sum::<usize>() + at.column
                - 1
        };
        let mut fixes: Vec<_> = findings.iter().filter_map(|it| it.fix.as_ref()).collect();
        fixes.sort_by_key(|fix| fix.start);
        let mut fixed = source.to_owned();
        fixes
            .iter()
            .rev()
            .for_each(|fix| fixed.replace_range(offset(fix.start)..offset(fix.end), &fix.new));
        assert_eq!(
            (findings.len(), fixed),
            (count, recipe.apply(&page).unwrap().html().to_source().unwrap()),
            "{rule}"
        );
    }
}

#[test]
fn a_pattern_rewrites_as_the_plain_actions_do() {
    let pieces = [
        "<b>x</b>",
        "<b id=1 class='a  b'> &amp; </b>",
        "<span>",
        "</span>",
        "<b>",
        "</b>",
        " ",
        "\n  ",
        "y",
        "<br>",
        "<!--c-->",
    ];
    let sources = proptest::collection::vec(proptest::sample::select(pieces.to_vec()), 0..12);
    let (mut runner, mut written) = (proptest::test_runner::TestRunner::deterministic(), 0);
    let (by_pattern, by_action) = (
        recipe("pattern = '<b $...R>$...B</b>'\nreplace = '<em $...R>$...B</em>'"),
        recipe("select = 'b'\nrename = 'em'"),
    );
    for _ in 0..400 {
        let source =
            format!("<div>{}</div>", sources.new_tree(&mut runner).unwrap().current().concat());
        let page = load("html", &source);
        if let Ok(applied) = by_pattern.apply(&page) {
            let expected = by_action.apply(&page).unwrap().into_html();
            assert_eq!(applied.html().to_html(), expected.to_html(), "{source:?}");
            written += 1;
        }
    }
    // The others have a `b` that is never closed.
    assert!(written > 240, "{written}");
}

#[test]
#[rustfmt::skip]
fn a_capture_in_code_is_a_whole_operand() {
    let (shown, hidden) = (r#"<p v-if="$C"></p>"#, r#"<p :hidden="!$C"></p>"#);
    check(&[
        ["vue", shown, hidden, r#"<p v-if="a || b"></p><p v-if="a.b(c || d)"></p>"#, r#"<p :hidden="!(a || b)"></p><p :hidden="!a.b(c || d)"></p>"#],
        ["jinja", "{{ $X }}", "{{ $X|e }}", "{{ a ~ b }}{{ a|f('+') }}", "{{ (a ~ b)|e }}{{ a|f('+')|e }}"],
        ["jinja", "{{ $X|e }}", "{{ e($X) }}", "{{ a ~ b|e }}{{ a.b|f|e }}", "{{ a ~ b|e }}{{ e(a.b|f) }}"],
        ["jinja", "{{ $A - $B }}", "{{ minus($A, $B) }}", "{{ a - b - c }}", "{{ minus(a - b, c) }}"],
        ["blade", "{{ $X }}", "{!! $X->html() !!}", "{{ $a . $b }}{{ $a->b }}", "{!! ($a . $b)->html() !!}{!! $a->b->html() !!}"],
        ["go", "{{ if $C }}", "{{ if not $C }}", "{{ if eq .a 1 }}{{ end }}", "{{ if not (eq .a 1) }}{{ end }}"],
        ["liquid", "{{ $X | t }}", "{{ $X | t | escape }}", "{{ my-key | t }}", "{{ my-key | t | escape }}"],
        ["django", "{% if $C %}", "{% if not $C %}", "{% if a == 1 %}{% endif %}", "{% if not a == 1 %}{% endif %}"],
        ["django", "{% if $C %}", "{% if not $C %}", "{% if a or b %}{% endif %}", "!needs brackets"],
    ]);
}

#[test]
#[rustfmt::skip]
fn white_space_means_what_it_did() {
    let guarded = "{% if a %}\n  $MATCH\n{% endif %}";
    check(&[
        ["jinja", "{{ f($X) }}", "{{ g($X) }}", "a {{- f(b) -}} c {{ f(d) }}", "a {{- g(b) -}} c {{ g(d) }}"],
        ["go", "{{ partial $X }}", "{{ template $X }}", "{{- partial \"a\" . }}", "{{- template \"a\" . }}"],
        ["jinja", "{{- $X }}", "{{ $X }}", "{{- a -}}{{ b }}", "{{ a -}}{{ b }}"],
        ["jinja", "{{ $X }}", "<b>{{ $X }}</b>", "a {{- b }}", "!trims white space"],
        ["jinja", "<b>$T</b>", guarded, "(<b>c</b>)", "({% if a %}<b>c</b>{% endif %})"],
        ["jinja", "<b>$T</b>", guarded, "<pre>\n<b>c</b>\n</pre>", "<pre>\n{% if a %}<b>c</b>{% endif %}\n</pre>"],
        ["jinja", "<b>$T</b>", guarded, "<b>c</b>\n", "{% if a %}\n  <b>c</b>\n{% endif %}\n"],
        ["erb", "<b>$T</b>", "<%= t('$T') %>", "<b>5&nbsp;m\n  tall</b>", "<%= t('5\u{a0}m tall') %>"],
    ]);
}

#[test]
#[rustfmt::skip]
fn sveltes_values_keep_their_types() {
    let (link, component) = (r#"<a href="$U">$...B</a>"#, r#"<Link to="$U">$...B</Link>"#);
    let (bold, marked) = ("<b $...R></b>", r#"<i class="k" $...R></i>"#);
    check(&[
        ["svelte", link, component, "<a href={u}>a</a><a {href}>b</a><a href=\"/{u}\">c</a>", "<Link to={u}>a</Link><Link to={href}>b</Link><Link to=\"/{u}\">c</Link>"],
        ["svelte", "<a href={$U}></a>", "<a href={base + $U}></a>", "<a {href}></a>", "<a href={base + href}></a>"],
        ["svelte", bold, marked, "<b class={['a', b]}></b><b class={c}></b>", "<i class={['a', b, 'k']}></i><i class={c} class:k={true}></i>"],
        ["svelte", r#"<b class="$...C"></b>"#, r#"<i class="k $...C"></i>"#, "<b class={{ a }}></b>", "<i class={[{ a }, 'k']}></i>"],
        ["vue", "<Input $...R>$...B</Input>", "<Field $...R>$...B</Field>", "<Input a>b</Input>", "<Field a>b</Field>"],
    ]);
}

#[test]
#[rustfmt::skip]
fn code_is_matched_inside_tags_too() {
    let (old, new) = (r#"{% trans "$X" %}"#, r#"{% translate "$X" %}"#);
    check(&[
        ["django", old, new, "<a\r\n title=\"a\r\n{% trans 'b' %} {% trans \"c\" %}\">{% trans 'd' %}</a>", "<a\r\n title=\"a\r\n{% translate \"b\" %} {% translate \"c\" %}\">{% translate \"d\" %}</a>"],
        ["django", old, "$X", r#"<a title="{% trans 'a "b"' %}"></a>"#, r#"<a title="a &quot;b&quot;"></a>"#],
        ["django", old, "<b>$MATCH</b>", r#"<a title="{% trans 'a' %}">{% trans 'b' %}</a>"#, r#"<a title="{% trans 'a' %}"><b>{% trans 'b' %}</b></a>"#],
        ["django", "{% if $C %}", "{% if not $C %}", "<a {% if b %}hidden{% endif %}></a>", "<a {% if not b %}hidden{% endif %}></a>"],
        ["django", "{% if $C %}", "", "<a {% if b %}hidden{% endif %}></a>", "!part"],
        ["jinja", "{{ $X }}", "a {{ $X }}", "<a id={{ b }}></a>", "!cannot stand"],
        ["liquid", "{{ $K | t }}", "{{ $K | tr }}", "<a title=\"{{- 'a' | t -}}\"></a>", "<a title=\"{{- 'a' | tr -}}\"></a>"],
        ["blade", "{{ __('$X') }}", "{{ t(\"$X\") }}", "<x-a b=\"{{ __('c') }}\" />", "!cannot stand"],
        ["blade", "{{ __('$X') }}", "@lang('$X')", "<a b=\"x{{ __('c') }}\"></a>", "!cannot stand"],
        ["django", old, "$MATCH!", r#"<a title="{% trans "a" %}"></a>"#, r#"<a title="{% trans "a" %}!"></a>"#],
        ["php", "<?= $X ?>", "<?= e($X) ?>", "<a id=\"<?= $a; ?>\"><?= $b ?></a>", "<a id=\"<?= e($a) ?>\"><?= e($b) ?></a>"],
        ["svelte", "{$X}", "{f($X)}", "{#if a}<a {b} {...c} d={e}>{g}{@html h}</a>{:else}{/if}", "{#if a}<a {b} {...c} d={f(e)}>{f(g)}{@html h}</a>{:else}{/if}"],
    ]);
}

#[test]
#[rustfmt::skip]
fn each_language_gets_its_brackets_or_a_refusal() {
    let never = "!needs brackets";
    check(&[
        ["handlebars", "{{$T}}", "{{up $T}}", "{{t \"a\"}}{{b}}", "{{up (t \"a\")}}{{up b}}"],
        ["go", "{{ $T }}", "{{ upper $T }}", "{{ printf \"a\" .b }}", "{{ upper (printf \"a\" .b) }}"],
        ["liquid", "{{ $T }}", "{{ 'x' | append: $T }}", "{{ a | upcase }}", never],
        ["liquid", "{{ $T }}", "{% assign b = $T %}", "{{ a | replace: 'c', 'd' }}", "{% assign b = a | replace: 'c', 'd' %}"],
        ["django", "{{ $T }}", "{{ b|default:$T }}", "{{ a|upper }}", never],
        ["svelte", "{$T}", "{$T || 'x'}", "{a ?? b}{c || d}", "{(a ?? b) || 'x'}{c || d || 'x'}"],
        ["jinja", "{% if $T %}", "{% if $T == true %}", "{% if a in b %}{% endif %}", "{% if (a in b) == true %}{% endif %}"],
        ["twig", "{{ $T }}", "{{ $T|e }}", "{{ a starts with b }}{{ a..b }}", "{{ (a starts with b)|e }}{{ (a..b)|e }}"],
        ["erb", "<%= $T %>", "<%= $T.upcase %>", "<%= link_to \"a\", b %>", "<%= (link_to \"a\", b).upcase %>"],
        ["erb", "<%= $T %>", "<%= f($T, 1) %>", "<%= t :a %><%= a if b %><%= a + b %>", "<%= f((t :a), 1) %><%= f((a if b), 1) %><%= f(a + b, 1) %>"],
        ["php", "<?php echo $T; ?>", "<?php echo e($T); ?>", "<?php echo $a, $b; ?>", never],
        ["angular", "<a (click)=\"$T\"></a>", "<a (click)=\"ok && $T\"></a>", "<a (click)=\"a(); b()\"></a>", never],
        ["angular", "<a *ngIf=\"$T\"></a>", "<a [hidden]=\"!$T\"></a>", "<a *ngIf=\"a | async as b\"></a>", never],
    ]);
}

#[test]
#[rustfmt::skip]
fn attributes_keep_their_logic() {
    let (link, component) = (r#"<a href="$H" $...A></a>"#, r#"<Link href="$H" $...A></Link>"#);
    check(&[
        ["vue", link, component, r#"<a v-bind="r" href="b" c></a><a href="b" v-bind="r"></a>"#, r#"<Link v-bind="r" href="b" c></Link><Link href="b" v-bind="r"></Link>"#],
        ["ember", link, component, r#"<a href={{b}}></a><a href="{{b}}"></a>"#, r#"<Link href={{b}}></Link><Link href="{{b}}"></Link>"#],
        ["ember", r#"<b title="$X"></b>"#, r#"<Foo @t="$X" />"#, "<b title={{t 'a'}}></b>", "<Foo @t={{t 'a'}} />"],
        ["svelte", link, component, "<a href=\"b\" use:c></a>", "!takes no `use:c`"],
        ["svelte", "<b>$...X</b>", r#"<i title="$...X"></i>"#, "<b>{#if a}x{/if}</b>", "!would not be code"],
        ["blade", "<div $...A></div>", "<x-box $...A />", "<div :class=\"{a: b}\"></div>", "!another program"],
        ["vue", "<i $...A></i>", "<Tip><i $...A></i></Tip>", "<i v-for=\"x in y\"></i>", "!outside the `v-for`"],
        ["angular", "<i>", "<app-tip>$MATCH</app-tip>", "<i *ngIf=\"a\"></i>", "!outside the `*ngIf`"],
        ["django", r#"<a title="$T"></a>"#, "<b>$T</b>", r#"<a title="a {{ n }}"></a>"#, "<b>a {{ n }}</b>"],
        ["vue", "<div $...A></div>", "<main $...A></main>", "<p>\n  <div\n    a\n  ></div>\n</p>", "<p>\n  <main\n    a\n  ></main>\n</p>"],
    ]);
}

#[test]
fn nothing_moves_out_of_a_condition_or_a_loop() {
    let moved = |syntax, source| {
        let applied =
            recipe("select = 'b'\nmove-to = { after = 'hr' }").apply(&load(syntax, source));
        applied.map(|it| it.html().to_source().unwrap()).map_err(|it| it.to_string())
    };
    assert!(
        moved("django", "{% for x in y %}<b></b>{% endfor %}<hr>").unwrap_err().contains("for x")
    );
    assert!(moved("django", "{% if a %}<b></b>{% else %}<hr>{% endif %}").is_err());
    assert!(moved("vue", "<p v-if=\"a\"><b></b></p><hr>").unwrap_err().contains("v-if"));
    assert_eq!(
        moved("django", "{% if a %}{% block c %}<b></b>{% endblock %}<hr>{% endif %}").unwrap(),
        "{% if a %}{% block c %}{% endblock %}<hr><b></b>{% endif %}"
    );
}

#[test]
fn a_block_of_classes_or_script_is_no_prose() {
    let page = load(
        "django",
        "{% block body_class %}a{% endblock %}{% block description %}b{% endblock %}",
    );
    let applied = recipe("text = true\nreplace = '[$MATCH]'").apply(&page).unwrap();
    assert_eq!(applied.counts()[0].matched, 1);
    assert!(applied.html().to_source().unwrap().contains("[b]"));
}
