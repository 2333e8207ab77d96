//! Range edits. In each source, `[` and `]` mark the range, or `|` the caret.

use std::ops::Range;

use coppice_html::edit::RangeError;
use coppice_html::{Html, Node, Syntax};

use crate::support::PARSERS;

type Command = fn(&Html, Range<usize>) -> Result<Html, RangeError>;

fn unmarked(marked: &str) -> (String, Range<usize>) {
    let marked = marked.replace('|', "[]");
    (marked.replace(['[', ']'], ""), marked.find('[').unwrap()..marked.find(']').unwrap() - 1)
}

#[track_caller]
fn check_with(parsers: &[fn(&str) -> Html], command: Command, rows: &[(&str, &str)]) {
    for ((marked, expected), parse) in
        rows.iter().flat_map(|row| parsers.iter().map(move |parse| (row, parse)))
    {
        let (source, range) = unmarked(marked);
        let edited =
            command(&parse(&source), range).unwrap_or_else(|error| panic!("{marked}: {error}"));
        assert_eq!(edited.to_source().unwrap(), *expected, "{marked}");
        assert_eq!(edited.to_json_with_spans(), parse(expected).to_json_with_spans());
    }
}

/// The same, where `expected` marks the selection after the edit.
#[track_caller]
fn check(command: Command, rows: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for ((marked, expected), parse) in rows.iter().flat_map(|row| PARSERS.map(|it| (row, it))) {
        let (source, range) = unmarked(marked);
        let found = command(&parse(&source), range).map_or_else(
            |error| error.to_string(),
            |edited| {
                let (mut written, selection) =
                    (edited.to_source().unwrap(), edited.selection().unwrap());
                assert_eq!(edited.to_json_with_spans(), parse(&written).to_json_with_spans());
                written.insert(selection.end, ']');
                written.insert(selection.start, '[');
                written.replace("[]", "|")
            },
        );
        wrong.extend((found != *expected).then(|| format!("{marked}\n{expected}\n{found}\n")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[track_caller]
fn refused(command: Command, marked: &str, reason: &str) {
    for parse in PARSERS {
        let (source, range) = unmarked(marked);
        let error = command(&parse(&source), range).unwrap_err().to_string();
        assert!(error.contains(reason), "{marked}: {error}");
    }
}

const BOLD: Command = |page, range| page.wrap_range(range, "b");
const SPLIT: Command = |page, range| page.split_block(range.start);
const JOIN: Command = |page, range| page.join_blocks(range.start);

#[test]
fn a_range_that_the_parser_turns_around_is_refused() {
    let (source, range) = unmarked("<table>[<tr><td>a</td></tr>b]c");
    let page = Html::parse_standard(&source).unwrap();
    for command in [BOLD, |page, range| page.wrap_range(range, "p"), Html::delete_range] {
        assert!(command(&page, range.clone()).unwrap_err().to_string().contains("out of a table"));
    }
}

#[test]
fn an_inline_wrapper_crosses_no_element() {
    check_with(
        &PARSERS,
        BOLD,
        &[
            ("<P>a&nbsp;[b] &mdash; c\r\nd", "<P>a&nbsp;<b>b</b> &mdash; c\r\nd"),
            ("<p>a[b<I>c]d</I></p>", "<p>a<b>b</b><I><b>c</b>d</I></p>"),
            ("<p>a[b<I>c]</I>d</p>", "<p>a<b>b<I>c</I></b>d</p>"),
            (
                "<p>a[b</p>\n<ul>\n<li>c<br><li>d</ul><p>e]f",
                "<p>a<b>b</b></p>\n<ul>\n<li><b>c<br></b><li><b>d</b></ul><p><b>e</b>f",
            ),
            (
                "<table><tr><td>[a</td>\n<td>b]</table>",
                "<table><tr><td><b>a</b></td>\n<td><b>b</b></table>",
            ),
            ("<p [id=a>b&am]p;c</p>", "<p id=a><b>b</b>&amp;c</p>"),
            ("<p>[a<b>b</b>c]</p>", "<p><b>abc</b></p>"),
            ("<b>a[b]c</b>", "<b>abc</b>"),
            ("[a]", "<b>a</b>"),
            ("a|b", "ab"),
        ],
    );
    let link: Command =
        |page, range| page.wrap_range(range, Node::element("a").with_attribute("href", "\"2"));
    check_with(
        &PARSERS,
        link,
        &[("<A HREF=1>a[b]</A>", "<A HREF=1>a</A><a href=\"&quot;2\">b</a>")],
    );
    check_with(&PARSERS[1..], BOLD, &[("<p><i>a<p>[b]c</i>", "<p><i>a<p><b>b</b>c</i>")]);
    refused(BOLD, "<script>[a]</script>", "no inline markup");
    refused(|page, range| page.wrap_range(range, "script"), "<p>[a]", "can hold markup");
    refused(|page, range| page.wrap_range(range, "a b"), "<p>[a]", "not a valid element name");
    refused(|page, _| page.wrap_range(0..9, "b"), "[a]", "not within the source");
}

#[test]
fn a_block_wrapper_takes_whole_blocks() {
    check_with(
        &PARSERS,
        |page, range| page.wrap_range(range, "blockquote"),
        &[
            ("<p>a[b]</p><p>c</p>", "<blockquote><p>ab</p></blockquote><p>c</p>"),
            ("<p>a[b</p>\n<p>c]d</p>e", "<blockquote><p>ab</p>\n<p>cd</p></blockquote>e"),
            ("<ul><li>[a<li>b]</ul>", "<blockquote><ul><li>a<li>b</ul></blockquote>"),
        ],
    );
}

#[test]
fn a_mark_is_cut_at_the_ends_of_the_range() {
    check_with(
        &PARSERS,
        |page, range| page.unwrap_range(range, "b"),
        &[
            ("<B CLASS='x'>a[&#98;]c</B>", "<B CLASS='x'>a</B>&#98;<B CLASS='x'>c</B>"),
            ("<B><I>[a]</I></B>", "<I>a</I>"),
            ("<B><I>a[b]</I>c</B>", "<B><I>a</I></B><I>b</I><B>c</B>"),
            ("<p>[a<b>b</b></p><p><b>c]d</b>", "<p>ab</p><p>c<b>d</b>"),
            ("<b>a[</b>b]", "<b>a</b>b"),
        ],
    );
}

#[test]
fn deleting_keeps_partly_covered_tags_and_joins_like_blocks() {
    check_with(
        &PARSERS,
        Html::delete_range,
        &[
            ("<P>&#97;[b]&#99;", "<P>&#97;&#99;"),
            ("<p>a[b<I>c]d</I>", "<p>a<I>d</I>"),
            ("<p>a<i>[b]</i>c", "<p>ac"),
            ("<p>[a]</p>", "<p></p>"),
            ("<H1>a[b</H1><hr><p>c]d</p>", "<H1>ad</H1>"),
            ("<ul><li>a[b<li>c<li>d]e</ul>", "<ul><li>ae</ul>"),
            ("<p>a[b</p><ul><li>c]d</li></ul>", "<p>a</p><ul><li>d</li></ul>"),
            ("<table><tr><td>a[b<td>c<td>d]e</table>", "<table><tr><td>a<td><td>e</table>"),
            ("<p>a</p>[<p>b</p>]<p>c</p>", "<p>a</p><p>c</p>"),
            ("<textarea>[a]b</textarea>", "<textarea>b</textarea>"),
        ],
    );
}

#[test]
fn blocks_split_and_join() {
    check_with(
        &PARSERS,
        SPLIT,
        &[
            ("<P CLASS='a'>&#97;|&#98;</P>", "<P CLASS='a'>&#97;</P><P CLASS='a'>&#98;</P>"),
            ("<p id=a lang=b>a|b", "<p id=a lang=b>a</p><p lang=b>b"),
            ("<p><b>a|</b></p>", "<p><b>a</b></p><p></p>"),
            ("<p>|<b>a</b></p>", "<p></p><p><b>a</b></p>"),
            ("<ul><li>a<i>b|c</i></ul>", "<ul><li>a<i>b</i></li><li><i>c</i></ul>"),
        ],
    );
    refused(SPLIT, "<p i|d=a>b", "inside a tag");
    refused(SPLIT, "<p>&am|p;", "a reference");
    refused(SPLIT, "<p>a</p>|<p>b</p>", "no block");
    refused(SPLIT, "<table><tr>|<td>a</table>", "no block");
    check_with(
        &PARSERS,
        JOIN,
        &[
            ("<P>a</P>\n<p><b>|b</b></p>", "<P>a<b>b</b></p>"),
            ("<p>a|</p>\n<p>b</p>", "<p>ab</p>"),
            ("<H1>a</H1>|<p>b</p>", "<H1>ab</H1>"),
            ("<ul><li>a<li>|b</ul>", "<ul><li>ab</ul>"),
            ("<ul><li>a</ul> | <ol><li>b</ol>", "<ul><li>a<li>b</ul>"),
        ],
    );
    refused(JOIN, "<p>a</p><p>b|c</p>", "not between two blocks");
    refused(JOIN, "<ul><li>a</ul><p>|b</p>", "not between two blocks");
}

#[test]
fn pasted_markup_is_made_to_fit() {
    check_with(
        &PARSERS,
        |page, range| page.paste(range, "<H2>x\n</H2>"),
        &[
            ("<P>a<B>b|c</B>\r\n</P>", "<P>a<B>b</B></P><H2>x\r\n</H2><P><B>c</B>\r\n</P>"),
            ("<p>a|</p>", "<p>a</p><H2>x\n</H2>"),
            ("<p><b>[a]</b></p>", "<H2>x\n</H2>"),
            ("<div>a|b</div>", "<div>a<H2>x\n</H2>b</div>"),
            ("|", "<H2>x\n</H2>"),
        ],
    );
    check_with(
        &PARSERS,
        |page, range| page.paste(range, "<I>x"),
        &[("<p>a[b]c</p>", "<p>a<I>x</i>c</p>")],
    );
    check_with(
        &PARSERS,
        |page, range| page.paste(range, "<li>x</li>"),
        &[("<ul><li>a|b</li></ul>", "<ul><li>a</li><li>x</li><li>b</li></ul>")],
    );
    check_with(
        &PARSERS,
        |page, range| page.paste(range, "<a>x</a>"),
        &[("<a href=1>a|b</a>", "<a href=1>a</a><a>x</a><a href=1>b</a>")],
    );
}

#[test]
fn no_range_edit_reaches_over_template_code() {
    let page = Html::parse_with("<p>a{% if b %}c{% endif %}</p>", Syntax::Jinja);
    assert!(page.delete_range(3..15).unwrap_err().to_string().contains("template code"));
    assert_eq!(
        page.wrap_range(14..15, "b").unwrap().to_source().unwrap(),
        "<p>a{% if b %}<b>c</b>{% endif %}</p>"
    );
}

#[test]
fn deleting_spares_what_cannot_be_seen() {
    check(
        Html::delete_range,
        &[
            ("<p>a[b</p><style>p{}</style><p>c]d</p>", "<p>a|<style>p{}</style>d</p>"),
            ("<p>a[b</p><!--if--><p>c]d</p>", "<p>a|<!--if-->d</p>"),
            ("<p>a[b</p><p>x<a id=k></a></p><p>c]d</p>", "<p>a|<a id=k></a>d</p>"),
            ("<p>a[b</p><div hidden>x</div><p>c]d</p>", "<p>a|</p><div hidden>x</div><p>d</p>"),
            (
                "<table><tr><td>a[b</td></tr><tr><td>x<!--c--></td></tr><tr><td>c]d</table>",
                "<table><tr><td>a|</td></tr><!--c--><tr><td>d</table>",
            ),
            ("<p>a[<!--c-->]b", "<p>a|b"),
        ],
    );
}

#[test]
fn a_mark_keeps_the_anchors_and_attributes_in_its_range() {
    check(
        |page, range| page.wrap_range(range, Node::element("a").with_attribute("href", "n")),
        &[
            (
                "<p>[a <a id=k></a>b]</p>",
                "<p><a href=\"n\">[a </a><a id=k></a><a href=\"n\">b]</a></p>",
            ),
            ("<a href=o class=btn>[x]</a>", "<a href=n class=btn>[x]</a>"),
            (
                "<a id=i href=o class=btn>x[y]</a>",
                "<a id=i href=o class=btn>x</a><a href=n class=btn>[y]</a>",
            ),
            ("<p>[<a name=k>x</a>]</p>", "<p><a name=k href=\"n\">[x]</a></p>"),
        ],
    );
    check(
        BOLD,
        &[
            ("<p>[a<b id=t>b</b>c]</p>", "<p><b>[a</b><b id=t>b</b><b>c]</b></p>"),
            ("<p><b id=t>[b]</b></p>", "<p><b id=t>[b]</b></p>"),
            ("<p>a[b</p><!--c--><p>c]d</p>", "<p>a<b>[b</b></p><!--c--><p><b>c]</b>d</p>"),
        ],
    );
}

#[test]
fn a_toggle_takes_b_and_strong_as_one() {
    check(
        |page, range| page.toggle_mark(range, "strong"),
        &[
            (
                "<p><b>a[b</b> <i><strong>c]d</strong></i></p>",
                "<p><b>a</b>[b <i>c]<strong>d</strong></i></p>",
            ),
            ("<p><b>[a</b></p>\n<p><strong>b]</strong></p>", "<p>[a</p>\n<p>b]</p>"),
            ("<p>[a <b>b]</b></p>", "<p><strong>[a b]</strong></p>"),
            ("<p><b id=t>[a]</b></p>", "<p><span id=t>[a]</span></p>"),
            ("<p>a|b</p>", "<p>a|b</p>"),
        ],
    );
    for (marked, expected) in
        [("<b>a|b</b>", true), ("a|<b>b</b>", false), ("[<b>a</b>]", true), ("<b>[a</b>b]", false)]
    {
        let (source, range) = unmarked(marked);
        assert_eq!(Html::parse(source).has_mark(range, "STRONG").unwrap(), expected, "{marked}");
    }
}

#[test]
fn a_clipboard_joins_the_text_the_list_or_the_table() {
    let inline = [
        ("<p>a|b</p>", "<p>aX|b</p>"),
        ("<p>a<b>[bb]</b></p>", "<p>a<b>X|</b></p>"),
        ("<li>|</li>", "<li>X|</li>"),
    ];
    check(|page, range| page.paste(range, "X"), &inline);
    check(|page, range| page.paste(range, "<p>X</p>"), &inline);
    check(|page, range| page.paste(range, "<html><body>X</body></html>"), &inline);
    check(|page, range| page.paste(range, "<meta charset='utf-8'>X"), &inline);
    check(
        |page, range| {
            page.paste(range, "<html><head><title>t</title></head>\r\n<body>\r\n<!--StartFragment--><p>X</p><!--EndFragment-->\r\n</body></html>")
        },
        &inline,
    );
    check(
        |page, range| page.paste(range, "<p>X</p>"),
        &[("<p>a</p>|<p>b</p>", "<p>a</p><p>X</p>|<p>b</p>")],
    );
    check(
        |page, range| page.paste(range, "<tr><td>1</td></tr>"),
        &[
            ("<div>a|b</div>", "<div>a<table><tr><td>1</td></tr></table>|b</div>"),
            (
                "<table><tr><td>a|b</td></tr></table>",
                "<table><tr><td>ab</td></tr><tr><td>1</td></tr>|</table>",
            ),
        ],
    );
    check(
        |page, range| page.paste(range, "<li>1</li>"),
        &[("<p>a|b</p>", "<p>a</p><ul><li>1</li></ul>|<p>b</p>")],
    );
    check(
        |page, range| page.paste(range, "<ul><li>1</li></ul>"),
        &[("<ol><li><p>a|</p></li></ol>", "<ol><li><p>a</p></li><li>1</li>|</ol>")],
    );
}

#[test]
fn a_split_makes_no_second_of_what_there_is_one_of() {
    check(
        SPLIT,
        &[
            (
                "<figure><figcaption>a|b</figcaption></figure>",
                "<figure><figcaption>a<br>|b</figcaption></figure>",
            ),
            (
                "<details><summary><b>a|b</b></summary></details>",
                "<details><summary><b>a<br>|b</b></summary></details>",
            ),
            (
                "<ol><li value=5 class=x>a|b</li></ol>",
                "<ol><li value=5 class=x>a</li><li class=x>|b</li></ol>",
            ),
            ("<table><tr><td>a|b</table>", "<table><tr><td>a<br>|b</table>"),
            ("a|b", "a<br>|b"),
        ],
    );
}

#[test]
fn a_join_goes_by_what_is_seen() {
    check(
        JOIN,
        &[
            ("<p>a</p><p> |b</p>", "<p>a|b</p>"),
            ("<p>a|\n</p>\n<!--c-->\n<p>\n  <b>\nb</b></p>", "<p>a|<!--c--><b>b</b></p>"),
            ("<p>a </p><p>|b</p>", "<p>a |b</p>"),
            ("<p></p>\n<h2>|b</h2>", "<h2>|b</h2>"),
            ("<p>|<br></p><h2 id=x>b</h2>", "<h2 id=x>|b</h2>"),
            ("<p>a</p><pre>|b\n c\nd</pre>", "<p>a|b</p><pre> c\nd</pre>"),
            ("<h2>a</h2><p>|</p>", "<h2>a|</h2>"),
        ],
    );
}

#[test]
fn paragraphs_become_items_or_headings() {
    check(
        |page, range| page.wrap_range(range, "ul"),
        &[
            ("<p id=a>a[b</p>\n<h3>c]d</h3>", "<ul><li id=a>a[b</li>\n<li><h3>c]d</h3></li></ul>"),
            ("<div>a [b] <i>c</i></div>", "<div><ul><li>a [b] <i>c</i></li></ul></div>"),
        ],
    );
    check(
        |page, range| page.wrap_range(range, "h2"),
        &[
            ("<P CLASS=a>a[b</P>\n<p>c]d</p>", "<h2 CLASS=a>a[b</h2>\n<h2>c]d</h2>"),
            ("<ul><li>a[b]c</li></ul>", "<ul><li><h2>a[b]c</h2></li></ul>"),
        ],
    );
    refused(
        |page, range| page.wrap_range(range, "h2"),
        "<p>[a</p><ul><li>b]</ul>",
        "cannot become a heading",
    );
    refused(|page, range| page.wrap_range(range, "table"), "<p>[a]</p>", "cannot hold paragraphs");
}
