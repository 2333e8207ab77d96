"""The examples of the README, the manual and the docstrings."""

import doctest
import inspect
import re
from pathlib import Path

import pytest

import coppice_html as c

REPOSITORY = Path(__file__).parents[4]
PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/guides/*.md"))]
WITH_EXAMPLES = [str(it.relative_to(REPOSITORY)) for it in PAGES if b"```pycon" in it.read_bytes()]


@pytest.mark.parametrize("page", WITH_EXAMPLES)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```pycon\n(.*?)```", (REPOSITORY / page).read_text(encoding="utf-8"), re.S)
    test = doctest.DocTestParser().get_doctest("\n".join(examples), {}, page, page, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert result.attempted and not result.failed


def test_the_table_for_beautifulsoup_runs():
    manual = (REPOSITORY / "docs/guides/python.md").read_text(encoding="utf-8")
    table = manual.split("| BeautifulSoup | Coppice |")[1].split("\n\n")[0]
    html = "<title>a</title><div><hr><p id=a class=note>x<a href=/a>y</a></p><hr></div>"
    page = c.parse(html)
    names = {"c": c, "Edit": c.Edit, "html": html, "page": page, "node": page.select_one("p")}
    calls = [call for row in table.splitlines()[2:] for call in re.findall("`(.*?)`", row.split(" | ")[1])]
    assert len(calls) > 20
    for call in calls:
        assert eval(call, names) is not None, call


def test_everything_public_has_a_docstring():
    assert doctest.testmod(c) == (0, 2)
    for name in set(c.__all__) - {"__version__"}:
        item = getattr(c, name)
        assert item.__doc__, name
        if inspect.isclass(item) and hasattr(c._native, name):
            assert [it for it in vars(item) if it[0] != "_" and not getattr(item, it).__doc__] == []
