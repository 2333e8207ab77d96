//! Recipes, and the edits that were made for them.

use coppice_html::edit::Replacement;
use coppice_html::{Edit, Html, Node, Place, Recipe, Syntax};
use proptest::prelude::*;

use crate::support::{PARSERS, on_small_stack, pages, seeded};

fn rule(selector: &str, actions: &str) -> Recipe {
    Recipe::from_toml(&format!("version = 1\n[[rule]]\nselect = {selector:?}\n{actions}")).unwrap()
}

/// Checks the source that a rule gives with both parsers, and that it reads back as the tree.
#[track_caller]
fn check(source: &str, selector: &str, actions: &str, expected: &str) {
    for parse in PARSERS {
        let page = rule(selector, actions).apply(&parse(source)).unwrap().into_html();
        assert_eq!(page.to_source().unwrap(), expected, "{actions} {:?}", page.dialect());
        assert_eq!(page, parse(expected), "{actions}");
    }
}

#[test]
fn the_frozen_sample_of_version_1_keeps_its_meaning() {
    let page = r#"<main>
  <script></script>
  <h2>The 1990</h2>
  <a class="ml-2 old" href="/old/a.php" target="x" rel="me external" data-toggle="tab">a</a>
  <img class="form-row" srcset="/old/a.png, /old/keep/b.png 2x">
  <ul>
    <li><b>b</b></li>
  </ul>
  <center>
    <p id="text"></p><p id="markup"><s>s</s></p><s>s</s><u>u</u>
  </center>
  <marquee>m</marquee>
</main>"#;
    let expected = r#"<main>
  <h3 id="the-1990s">The 1990s</h3>
  <a class="ms-2 link plain" href="/new/a.html" rel="author noopener noreferrer" data-bs-toggle="tab" title="A &amp; B">a</a>
  <img class="row g-2" srcset="/new/a.png, /old/keep/b.png 2x">
  <hr>
  <ul>
    <li>first</li>
    <li>&lt;<em><b>(b)</b></em>&gt;</li>
    <li>last</li>
  </ul>
  <p>
    after
  </p>
    <p id="text">1 &lt; 2</p><p id="markup"><i>new</i></p><del>gone</del>&amp;
    <script></script>
</main>"#;
    let file = include_str!("../../formats/recipe-1.toml");
    for file in [file.to_owned(), format!("\u{FEFF}{}", file.replace('\n', "\r\n"))] {
        let recipe = Recipe::from_toml(&file).unwrap();
        assert_eq!(
            (recipe.rules()[0].name(), recipe.rules()[1].line()),
            (Some("attributes"), Some(12))
        );
        for parse in PARSERS {
            assert_eq!(recipe.apply(&parse(page)).unwrap().html(), &parse(expected));
        }
    }
}

#[test]
fn a_bad_recipe_is_refused_with_its_line() {
    let rule = |rest: &str| format!("version = 1\n\n[[rule]]\nselect = 'p'\n{rest}");
    for (file, line, cause) in [
        (String::new(), 1, "version = 1"),
        ("\nversion = 3\nnew = 1".into(), 2, "version 3"),
        ("version = 1".into(), 1, "no [[rule]]"),
        ("version = 1\n[[rules]]".into(), 2, "unknown key `rules`"),
        ("version = 1\n[[rule]]\nremove = true".into(), 2, "no `select`"),
        ("version = 1\n[[rule]]\nselect = 'a:hover'".into(), 3, "hover"),
        (rule("remove = false"), 3, "no action"),
        (rule("remove = yes"), 5, "TOML"),
        (rule("remove = 'true'"), 5, "true or false"),
        (rule("set_attr = {}"), 5, "set-attr"),
        (rule("set-attr = { 'a b' = '' }"), 5, "attribute name"),
        (rule("[rule.rename-class]\na = 'b'\nw-1.5 = 'c'"), 7, "quotes"),
        (rule("rename-class = { a = '' }"), 5, "one word"),
        (rule("rename = 'a b'"), 5, "element name"),
        (rule("wrap = 'div'"), 5, "one element"),
        (rule("wrap = '<br>'"), 5, "one element"),
        (rule("add-class = 'a'\n\nremove = true"), 7, "conflicts"),
        (rule("add-class = 'a'\nremove-class = 'b a'"), 6, "conflicts"),
        (rule("unwrap = true\nmove-to = { end = 'body' }"), 6, "conflicts"),
        (rule("move-to = { into = 'body' }"), 5, "before, start, end or after"),
        (rule("replace-url = { from = 'a' }"), 5, "needs `to`"),
        (rule("replace-in-text = { from = '(', to = '' }"), 5, "unclosed group"),
        (rule("replace-in-text = { from = '(a)', to = '$1st' }"), 5, "no group `1st`"),
    ] {
        let error = Recipe::from_toml(&file).unwrap_err();
        assert!(error.line() == line && error.reason().contains(cause), "{file}\n{error}");
    }
}

#[test]
fn classes_are_renamed_at_once() {
    let renames = "rename-class = { a = 'x', b = 'x', c = 'd', d = 'c', e = 'e f x' }";
    for (old, new) in [
        ("a", "x"),
        ("b  k a", "x  k"),
        ("a x", "x"),
        ("c d", "d c"),
        ("e k", "e f x k"),
        ("ab", "ab"),
    ] {
        check(&format!("<p class='{old}'>"), "p", renames, &format!("<p class='{new}'>"));
    }
    check("<p>", "p", renames, "<p>");
    check("<p class=''>", "p", "remove-class = 'a'", "<p class=''>");
    check("<p rel='b'>", "p", "add-token = { rel = 'a b c' }", "<p rel='b a c'>");
}

#[test]
fn a_renamed_attribute_keeps_its_place_and_loses_no_value() {
    for (actions, expected) in [
        ("rename-attr = { a = 'z' }", "z=1 b=2 c=2"),
        ("rename-attr = { a = 'b', b = 'a' }", "b=1 a=2 c=2"),
        ("rename-attr = { b = 'c' }", "a=1 c=2"),
        ("rename-attr = { a = 'c' }\nremove-attr = 'c'", "c=1 b=2"),
        ("rename-attr = { a = 'z', no = 'b' }\nset-attr = { a = '3' }", "z=1 b=2 c=2 a=3"),
        ("rename-attr = { a = 'href' }\nreplace-url = { from = '1', to = '4' }", "href=4 b=2 c=2"),
    ] {
        for parse in PARSERS {
            let applied = rule("p", actions).apply(&parse("<p A=1 b=2 c=2>")).unwrap();
            assert_eq!(applied.html(), &parse(&format!("<p {expected}>")), "{actions}");
        }
    }
    let error =
        rule("p", "rename-attr = { a = 'b' }").apply(&Html::parse("\n <p a=1 b=2>")).unwrap_err();
    assert!(error.to_string().starts_with("rule 1, on the element at 2:2: "), "{error}");
}

#[test]
fn new_names_in_svg_are_those_that_the_parser_gives() {
    let actions =
        "rename = 'CLIPPATH'\nset-attr = { VIEWBOX = '1' }\nrename-attr = { href = 'xlink:href' }";
    let applied = rule("g", actions).apply(&Html::parse_standard("<svg><g href=a></g>").unwrap());
    let expected = Html::parse_standard("<svg><clipPath xlink:href=a viewBox=1>").unwrap();
    assert_eq!(applied.unwrap().html(), &expected);
}

#[test]
fn a_prefix_is_replaced_in_each_url() {
    check(
        "<a href=' /o/a' ping='/o/1 /x/o/' title='/o/'></a><form action='/o/'></form>\
         <img srcset='/o/a,b.png 1x,/o/c.png, /x 3x'><x-y data='/o/'></x-y>",
        "*",
        "replace-url = { from = '/o/', to = '/n n/' }",
        "<a href=' /n n/a' ping='/n%20n/1 /x/o/' title='/o/'></a><form action='/n n/'></form>\
         <img srcset='/n%20n/a,b.png 1x,/n%20n/c.png, /x 3x'><x-y data='/o/'></x-y>",
    );
}

#[test]
fn text_is_replaced_once_and_code_only_on_request() {
    let (page, double) = (
        "<div>a<div id=a>a<i>a</i><script>a</script></div><!--a--></div>",
        "replace-in-text = { from = 'a', to = 'aa' }",
    );
    for selector in ["div", "*", "div, i"] {
        check(
            page,
            selector,
            double,
            "<div>aa<div id=a>aa<i>aa</i><script>a</script></div><!--a--></div>",
        );
    }
    check(
        page,
        "script",
        double,
        "<div>a<div id=a>a<i>a</i><script>aa</script></div><!--a--></div>",
    );
    check("<p>x<b>x</b>", "p", "replace-in-text = { from = 'x', to = '' }", "<p><b></b>");
    check("<p>&amp;", "p", "replace-in-text = { from = '&', to = '<$$' }", "<p>&lt;$");
    let closing = rule("script", "replace-in-text = { from = 'a', to = '</script>' }");
    assert!(closing.apply(&Html::parse(page)).is_err());

    on_small_stack(|| {
        let deep = Html::parse_standard("<b>a".repeat(2_000)).unwrap();
        let edited = deep.rewrite("b", |_| Edit::replace_in_text(Replacement::literal("a", "aa")));
        assert_eq!(edited.unwrap().to_text().len(), 4_000);
    });
}

#[test]
fn code_in_a_replacement_is_written_as_given() {
    let year = rule("p", "replace-in-text = { from = '2024', to = \"{{ y|f:'<' }}\" }");
    let apply = |source| year.apply(&Html::parse_with(source, Syntax::Jinja));
    let written = apply("<p>&copy; 2024 &amp;&nbsp;{{ 2024 }}</p>").unwrap().html().to_source();
    assert_eq!(written.unwrap(), "<p>&copy; {{ y|f:'<' }} &amp;&nbsp;{{ 2024 }}</p>");
    assert!(apply("<p>&#123;{ a }} 2024</p>").is_err());
}

#[test]
fn slugs_are_unique_in_the_page() {
    let page = Html::parse(
        "<h2> What's <b>new</b>, café? </h2><h2>A</h2><h2 id=own>A</h2><h2 id=''>a</h2><h2>A 1</h2>\
         <h2>!</h2><h2>日本語</h2><p id=a></p><a name=a-2></a>",
    );
    let page = page.rewrite("h2", |_| Edit::slug_id()).unwrap();
    let ids: Vec<_> =
        page.select("h2").unwrap().filter_map(|it| it.node().attribute("id")).collect();
    assert_eq!(ids, ["whats-new-café", "a-1", "own", "a-3", "a-1-1", "section", "日本語"]);
    assert!(Node::ptr_eq(
        page.rewrite("h2", |_| Edit::slug_id()).unwrap().document(),
        page.document()
    ));
}

#[test]
fn a_wrapper_may_have_layers_and_content() {
    for (wrapper, expected) in [
        ("<div><span></span></div>", "<div><span><i>x</i></span></div>"),
        ("<div><b>t</b></div>", "<div><b>t</b><i>x</i></div>"),
        ("<div><img></div>", "<div><img><i>x</i></div>"),
    ] {
        check("<i>x</i>", "i", &format!("wrap = '{wrapper}'"), expected);
    }
}

#[test]
fn markup_held_as_text_stays_markup() {
    let page = "<div><noscript><img src=\"a\">&amp;</noscript></div>";
    check(page, "noscript", "unwrap = true", "<div><img src=\"a\">&amp;</div>");
    check(page, "noscript", "rename = 'p'", "<div><p><img src=\"a\">&amp;</p></div>");
}

#[test]
fn a_line_goes_with_its_element() {
    for (source, expected) in [
        ("<div>\n  <p>a</p>\n  <hr>  \n\n  <hr> <hr>\n</div>", "<div>\n  <p>a</p>\n\n</div>"),
        ("<div>\r\n\t<hr>\r\n\t<hr>\r\n\ta\r\n</div>", "<div>\r\n\ta\r\n</div>"),
        ("<div>\n  <hr>a\n  b<hr>\n</div>", "<div>\n  a\n  b\n</div>"),
        ("<hr>\n<hr>\n<p>a</p>\n<hr>", "<p>a</p>"),
        ("<pre>a\n<hr>\nb</pre>", "<pre>a\n\nb</pre>"),
        (
            "<ul>\n  <li class=x>a\n  <li>b\n  <li class=x>c\n  <li class=x>d\n</ul>",
            "<ul>\n  <li>b\n</ul>",
        ),
    ] {
        check(source, "hr, .x", "remove = true", expected);
    }
    check("<div>\n  <hr>\n</div>", "hr", "remove = true\ntidy = false", "<div>\n  \n</div>");
    let nested = "<div>\n  <b>\n    <b>\n      a\n    </b>\n    <b>c</b>\n  </b>\n</div>";
    check(nested, "b", "unwrap = true", "<div>\n      a\n    c\n</div>");
}

#[test]
fn an_insertion_is_indented_like_its_neighbours() {
    let list = "<ul>\n\t<li>a</li>\n</ul>";
    for (source, selector, actions, expected) in [
        (
            list,
            "li",
            "before = ['<li>x</li>', '<!--y-->']",
            "<ul>\n\t<li>x</li>\n\t<!--y-->\n\t<li>a</li>\n</ul>",
        ),
        (
            list,
            "li",
            "after = \"  <li>\\n    x\\n  </li>\\n\"",
            "<ul>\n\t<li>a</li>\n\t<li>\n\t  x\n\t</li>\n</ul>",
        ),
        (
            list,
            "li",
            "replace = \"<li>x</li>\\n<li>y</li>\\n\"",
            "<ul>\n\t<li>x</li>\n\t<li>y</li>\n</ul>",
        ),
        (list, "li", "remove = true\nafter = '<li>x</li>'", "<ul>\n\t<li>x</li>\n</ul>"),
        (list, "li", "after = ','", "<ul>\n\t<li>a</li>,\n</ul>"),
        (list, "li", "append = '<br>'", "<ul>\n\t<li>a<br></li>\n</ul>"),
        (
            list,
            "ul",
            "prepend = '<li>x</li>'\nappend = '<li>y</li>'",
            "<ul>\n\t<li>x</li>\n\t<li>a</li>\n\t<li>y</li>\n</ul>",
        ),
        (list, "ul", "after = '<hr>'\nbefore = '<br>'", "<br>\n<ul>\n\t<li>a</li>\n</ul>\n<hr>"),
        ("<ul>\n</ul>", "ul", "append = '<li>x</li>'", "<ul>\n  <li>x</li>\n</ul>"),
        ("<div>\n   a\n </div>", "div", "append = '<br>'", "<div>\n   a\n   <br>\n </div>"),
        (
            "<ul>\n  <li>a\n</ul>",
            "ul",
            "append = '<li>x</li>'",
            "<ul>\n  <li>a\n  <li>x</li>\n</ul>",
        ),
        (
            "<ul>\n  <li>a\n</ul>",
            "li",
            "after = '<li>x</li>'",
            "<ul>\n  <li>a\n  <li>x</li>\n</ul>",
        ),
        (
            "<p>a <b>b</b>\n</p>",
            "b",
            "before = '<br>'\nafter = '<br>'",
            "<p>a <br><b>b</b><br>\n</p>",
        ),
        (
            "<div>\n <hr>\n</div>",
            "hr",
            "after = \"<pre>a\\nb</pre>\"",
            "<div>\n <hr>\n <pre>a\nb</pre>\n</div>",
        ),
        (
            "<div>\n <hr>\n <br>\n <p>\n  <i></i>\n </p>\n</div>",
            "hr, br",
            "move-to = { end = 'div' }",
            "<div>\n <p>\n  <i></i>\n </p>\n <hr>\n <br>\n</div>",
        ),
    ] {
        check(source, selector, actions, expected);
    }
    let page = Html::parse(list).rewrite("li", |_| Edit::insert_markup(Place::After, "<br>"));
    assert_eq!(page.unwrap().to_source().unwrap(), "<ul>\n\t<li>a</li><br>\n</ul>");
}

#[test]
fn a_partial_page_gains_no_body_tag() {
    for (source, selector, actions, expected) in [
        ("<hr>\n\n<p>a</p>\n", "hr", "remove = true", "\n<p>a</p>\n"),
        ("<hr>\r\n<p>a", "hr", "remove = true\ntidy = false", "\r\n<p>a"),
        ("  <center>\n    <p>a</p>\n  </center>\n", "center", "unwrap = true", "    <p>a</p>\n"),
        ("<p>a</p>\n", "p", "before = '<link rel=a>'", "<link rel=a>\n<p>a</p>\n"),
        ("<p>a", "body", "add-class = 'b'", "<body class=\"b\"><p>a"),
    ] {
        let applied = rule(selector, actions).apply(&Html::parse_standard(source).unwrap());
        assert_eq!(applied.unwrap().html().to_source().unwrap(), expected);
    }
}

#[test]
fn rows_join_a_table_that_has_no_tbody_tag() {
    let table = "<table>\n  <tr><td>a</td></tr>\n</table>";
    let rows = "prepend = '<tr><td>x</td></tr>'\nappend = '<TR><td>y</td></TR>'";
    let expected =
        "<table>\n  <tr><td>x</td></tr>\n  <tr><td>a</td></tr>\n  <TR><td>y</td></TR>\n</table>";
    check(table, "table", rows, expected);
    check(
        "<table><tr></table>",
        "table",
        "prepend = '<tr></tr>'\ntidy = false",
        "<table><tr></tr><tr></table>",
    );
}

#[test]
fn counts_tell_matches_from_changes() {
    let page = Html::parse("<p class=a><i>1</i></p><p><i>2</i></p>");
    for (selector, actions, expected) in [
        ("*", "add-class = 'a'", (4, 3)),
        ("p", "set-markup = '<i>1</i>'", (2, 1)),
        ("i", "after = '<br>'", (2, 2)),
        ("u", "move-to = { end = 'nothing' }", (0, 0)),
        (".a i", "move-to = { end = '.a' }", (1, 0)),
    ] {
        let count = rule(selector, actions).apply(&page).unwrap().counts()[0];
        assert_eq!((count.matched, count.changed), expected, "{actions}");
    }
    let error = rule("i", "move-to = { after = 'p' }").apply(&page).unwrap_err();
    assert!(error.to_string().contains("matches 2 elements"), "{error}");
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn tidying_changes_only_white_space(
        source in "(<div>|</div>|<b>|</b>|<li>|<hr>|<b></b>|t|\n|\n  |\r\n\t| ){0,30}",
        selector in prop::sample::select(&["b", "hr", "li", "div", "div > *, hr"][..]),
        actions in prop::sample::select(&[
            "remove = true",
            "unwrap = true",
            "before = '<br>'\nafter = ['<br>', '<wbr>']",
            "remove = true\nbefore = '<br>'\nafter = '<wbr>'",
            "unwrap = true\nafter = '<br>'",
            "prepend = '<br>'\nappend = '<wbr>'",
            "unwrap = true\nappend = '<wbr>'",
            "replace = ''",
            "move-to = { before = 'i' }",
        ][..]),
        parser in 0..2usize,
    ) {
        let page = PARSERS[parser](&format!("{source}\n <i></i>\n"));
        let apply = |tidy| rule(selector, &format!("{actions}\ntidy = {tidy}")).apply(&page).ok();
        let [tidy, plain] = [true, false].map(|tidy| apply(tidy).map(|it| it.into_html()));
        // Either result may be the fragment that a partial stands for.
        let solid = |page: &Html| page.to_html().replace(char::is_whitespace, "").replace("<html><head></head><body>", "").replace("</body></html>", "");
        prop_assert_eq!(tidy.as_ref().map(solid), plain.as_ref().map(solid));
        for parent in tidy.iter().flat_map(Html::walk) {
            let texts: Vec<_> = parent.children().iter().map(Node::as_text).collect();
            prop_assert!(!texts.contains(&Some("")), "{parent:?}");
            prop_assert!(texts.windows(2).all(|pair| pair.contains(&None)), "{parent:?}");
        }
    }
}

#[test]
#[ignore = "needs the real pages"]
fn a_migration_of_real_pages_is_exact_and_done_in_one_run() {
    let recipe = include_str!("../../../docs/guides/migration.md").split("```toml").nth(1).unwrap();
    let more = "[[rule]]\nselect = 'meta[name], center'\nremove = true\n\
        [[rule]]\nselect = '*'\nreplace-url = { from = 'http://', to = 'https://' }";
    let recipe = Recipe::from_toml(&[recipe.split("```").next().unwrap(), more].concat()).unwrap();
    for (name, source) in pages() {
        let migrate = |source: &str| {
            let applied = recipe.apply(&Html::parse_standard(source).unwrap()).expect(&name);
            applied.html().to_source().expect(&name)
        };
        let once = migrate(&source);
        assert!(once != source && migrate(&once) == once, "{name}");
    }
}
