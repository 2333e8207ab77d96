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
            ("<p id=a lang=b>a|b", "<p id=a lang=b>a</p><p lang=\"b\">b"),
            ("<p><b>a|</b></p>", "<p><b>a</b></p><p></p>"),
            ("<p>|<b>a</b></p>", "<p></p><p><b>a</b></p>"),
            ("<ul><li>a<i>b|c</i></ul>", "<ul><li>a<i>b</i></li><li><i>c</i></ul>"),
        ],
    );
    refused(SPLIT, "<p i|d=a>b", "inside a tag");
    refused(SPLIT, "<p>&am|p;", "a reference");
    refused(SPLIT, "a|b", "no block");
    refused(SPLIT, "<table><tr><td>a|b</table>", "no block");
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
