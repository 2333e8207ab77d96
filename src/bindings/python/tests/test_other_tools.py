"""Carrying BeautifulSoup's changes back, and suggestions."""

import pickle

import pytest
from bs4 import BeautifulSoup

import coppice_html as c

PAGE = """<!DOCTYPE html>
<HTML><HEAD><META charset=utf-8><TITLE>Caf&eacute;</TITLE></HEAD>
<BODY>
  <P CLASS='a  b'>One &amp; <B>two</B></P>
  <IMG SRC=a.png>
  <UL>
    <LI>x</LI>
    <LI class=old>y</LI>
  </UL>
</BODY></HTML>
"""


@pytest.mark.parametrize("write", [str, BeautifulSoup.prettify])
def test_many_changes_by_beautifulsoup_are_carried(write):
    soup = BeautifulSoup(PAGE, "html.parser")
    loaded = write(soup)
    soup.img["alt"] = "A"
    soup.b.name = "em"
    soup.select_one(".old").decompose()
    soup.title.string = "Cafés"
    result = c.reconcile(c.parse(PAGE), c.parse(loaded), c.parse(write(soup)))
    expected = PAGE.replace("a.png", 'a.png alt="A"').replace("<B>two</B>", "<em>two</em>")
    assert result.to_source() == expected.replace("\n    <LI class=old>y</LI>", "").replace("te;", "te;s")
    assert pickle.loads(pickle.dumps(result)) == result


def test_suggestions_are_taken_one_by_one():
    found = c.suggestions(c.parse("<p>é Cut it now"), c.parse("<p>é Prune it <b>now</b>"))
    assert found.list[0] == c.Suggestion(0, '"Cut" -> "Prune"', (5, 8), (5, 10), ((5, 8, "Prune"),))
    assert found.apply({1}).to_source() == "<p>é Cut it <b>now</b>"
    assert found.apply_to(c.parse("<hr><p>é Cut it now"), [0]).to_source() == "<hr><p>é Prune it now"
    assert 'data-suggestion="1"' in found.redline()
    assert pickle.loads(pickle.dumps(found)).list == found.list
    with pytest.raises(ValueError, match="no suggestion 2"):
        found.apply([2])
