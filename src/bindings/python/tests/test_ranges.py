"""Range edits. In each source, `[` and `]` mark the range, and afterwards the selection."""

import pytest

import coppice_html as c

# These are one character each in Python, but two UTF-16 units or several bytes.
LEAD = "<h1>😀é</h1>"


@pytest.mark.parametrize(
    ("marked", "edit", "expected"),
    [
        ("<P>[é] b", lambda p, r: p.wrap_range(r, "a", {"href": "/"}), '<P><a href="/">[é]</a> b'),
        ("<B>a[😀]</B>", lambda p, r: p.unwrap_range(r, "b"), "<B>a</B>[😀]"),
        ("<b>[a</b> <strong>é]</strong>", lambda p, r: p.toggle_mark(r, "b"), "[a é]"),
        ("<p>[é]", lambda p, r: p.toggle_mark(r, "em"), "<p><em>[é]</em>"),
        ("<p>é[a</p><!--c--><p>b]c</p>", lambda p, r: p.delete_range(r), "<p>é[]<!--c-->c</p>"),
        ("<p>a[b]c</p>", lambda p, r: p.paste(r, "<p>😀</p>"), "<p>a😀[]c</p>"),
        ("<P>é[]b</P>", lambda p, r: p.split_block(r[0]), "<P>é</P><P>[]b</P>"),
        ("<p>é</p>\n<p>[]b</p>", lambda p, r: p.join_blocks(r[0]), "<p>é[]b</p>"),
    ],
)
def test_offsets_are_indexes_of_the_source(marked, edit, expected):
    marked = LEAD + marked
    page = c.parse(marked.replace("[", "").replace("]", ""))
    edited = edit(page, (marked.index("["), marked.index("]") - 1))
    source, (start, end) = edited.to_source(), edited.selection
    assert f"{source[:start]}[{source[start:end]}]{source[end:]}" == LEAD + expected
    assert page.selection is None


def test_a_range_is_in_the_source_of_its_own_version():
    page = c.parse("<p>a <b>b</b>").rewrite("p", c.Edit.set_attribute("title", "é"))
    at = page.to_source().index("b</b>")
    assert page.has_mark((at, at + 1), "strong")
    assert not page.has_mark((0, at + 1), "strong")


def test_a_bad_place_is_refused_in_the_callers_units():
    page = c.parse("<p id=é>a")
    with pytest.raises(ValueError, match="offset 10 is not in the source, from 0 to 9"):
        page.delete_range((0, 10))
    with pytest.raises(ValueError, match="offset -1 "):
        page.split_block(-1)
    with pytest.raises(ValueError, match="backwards"):
        page.delete_range((9, 8))
    with pytest.raises(c.EditError, match="cannot edit there: it is inside a tag"):
        page.split_block(2)
