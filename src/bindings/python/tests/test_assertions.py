import subprocess
import sys

import pytest
from hypothesis import find, given, settings

import coppice_html as c
from coppice_html.strategies import pages

PAGE = c.parse("<title>T</title><ul class='b a'>\n<li>one\n<li><a href=/a>two</a></ul>")


def test_equality_takes_strings_pages_and_nodes():
    c.assert_html_equal(PAGE, PAGE.to_html())
    c.assert_html_equal(PAGE.select_one("ul"), '<ul class="a b"><li>one</li><li><a href="/a">two</a></ul>')
    c.assert_html_equal("<p id=a>", "<p id=b>", ignore=c.Ignore(id_names=True))
    with pytest.raises(AssertionError, match=r'li:nth-child\(2\) > a: "2" -> "two" \(line 3\)'):
        c.assert_html_equal(PAGE, PAGE.to_html().replace("two", "2"))
    with pytest.raises(TypeError):
        c.assert_html_equal(PAGE.select_one("table"), "")


def test_containment_takes_a_pattern():
    c.assert_html_contains(PAGE, "<a href=$_>two</a>")
    with pytest.raises(AssertionError, match="nearest is"):
        c.assert_html_contains(PAGE.select_one("ul"), "<a href=/b>two</a>")
    with pytest.raises(ValueError):
        c.assert_html_contains(PAGE, "<a href='")


def test_markup_is_not_taken_for_the_name_of_an_attribute():
    link = PAGE.select_one("a")
    assert "href" in link and "title" not in link
    for markup in ["<a>", "href=/a", "two words", ""]:
        with pytest.raises(ValueError, match="assert_html_contains"):
            assert markup not in link


def test_ignore_has_every_rule():
    ignore = c.Ignore(equivalent=True, patterns_in=[("@href", r"\d")])
    assert eval(repr(ignore), {"Ignore": c.Ignore}) == ignore
    assert not c.diff(c.parse("<a href=1 class=''>"), c.parse("<a href=2>"), ignore=ignore)
    assert c.diff(c.parse("<a>1"), c.parse("<a>2"), ignore=ignore)


def test_snapshots_see_the_whole_page(tmp_path):
    (tmp_path / "test_page.py").write_text(
        "import pathlib, coppice_html as c\n"
        "from coppice_html.syrupy import HtmlExtension\n"
        "page = c.parse(pathlib.Path('page.html').read_text())\n"
        "def test_ours(snapshot): assert page == snapshot.use_extension(HtmlExtension)\n"
        "def test_plain(snapshot): assert page == snapshot\n"
        "def test_node(snapshot): assert page.select_one('div') == snapshot\n"
    )

    def run(end, *options):
        (tmp_path / "page.html").write_text(f"<title>T</title><div>{'<p>words' * 20}{end}")
        command = [sys.executable, "-m", "pytest", "-q", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    run("<a href=a>", "--snapshot-update")
    (stored,) = tmp_path.glob("__snapshots__/*/*.html")
    assert '\n      <p>words<a href="a"></a></p>\n' in stored.read_text()
    assert "3 passed" in run("<A HREF='a'>")
    assert "3 failed" in run("<a href=b>")


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(pages())
def test_generated_pages_need_no_repair(source):
    trees = [c.parse(source, context="body"), c.parse(source, parser="lenient")]
    browsers, written = ([(len(node.path), node.name) for node in tree.select("*")] for tree in trees)
    assert browsers == written


def test_generated_pages_shrink_to_what_matters():
    options = settings(max_examples=2000, derandomize=True, database=None)
    found = find(pages(), lambda source: c.parse(source).select_one("a[href]") is not None, settings=options)
    assert found == '<a href="/a"></a>'
    assert (
        find(pages(elements=["x-tag"]), lambda source: "<x-" in source, settings=options) == "<x-tag></x-tag>"
    )
