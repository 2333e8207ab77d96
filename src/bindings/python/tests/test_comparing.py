import pytest

import coppice_html as c

PAGES = {"a": "<p>Cut it <b>now</b>.<hr>", "b": b"<h1>Hazel</h1><hr>", "c": c.parse("<p>Same")}


def old(html):
    return html


def new(html):
    return c.parse(html).rewrite("b", c.Edit.rename("strong")).rewrite("hr", c.Edit.remove())


def test_differences_are_grouped_and_shrunk(round_trip):
    survey = round_trip(c.compare(old, new, PAGES))
    assert repr(survey) == "<Survey of 3 pages: 2 differing, 2 groups>"
    found = [(it.key, it.names, it.input) for it in survey.groups]
    assert found == [("element-dropped hr", ("a", "b"), "<hr>"), ("element-renamed b strong", ("a",), "<b>")]
    assert "element-dropped hr" in c.parse(survey.to_html()).text
    assert [it.pages for it in (survey + survey).groups] == [4, 2]


def test_the_assertion_reports_what_is_not_accepted(tmp_path):
    with pytest.raises(AssertionError, match="input: <b>"):
        c.assert_same(old, new, PAGES, accept=["element-dropped hr"])
    known = tmp_path / "known.txt"
    known.write_text("element-dropped hr\n\nelement-renamed b strong\n", encoding="utf-8-sig", newline="\r\n")
    c.assert_same(old, new, PAGES, accept=known)


def test_pages_are_read_from_paths_or_generated(tmp_path):
    (tmp_path / "a.html").write_text("<hr>")
    assert c.compare(old, new, tmp_path.glob("*.html")).groups[0].names == (str(tmp_path / "a.html"),)
    survey = c.compare(old, lambda html: html.replace("<p", "<div"), cases=12, seed=1, max_trials=20)
    assert survey.pages == 12 and survey.groups


def test_an_exception_comes_back_as_itself_unless_it_is_caught():
    raised = KeyError("hr")

    def fail(html):
        if "<hr" in html:
            raise raised
        return html

    with pytest.raises(KeyError) as caught:
        c.compare(old, fail, PAGES)
    assert caught.value is raised
    (group,) = c.compare(old, fail, PAGES, catch=KeyError).groups
    assert (group.pages, group.new) == (2, None) and "KeyError" in group.new_error


@pytest.mark.parametrize(
    ("error", "function", "pages", "options"),
    [
        (ValueError, new, [], {}),
        (TypeError, new, "<p>", {}),
        (TypeError, new, PAGES, {"accept": "known.txt"}),
        (TypeError, "new", PAGES, {}),
        (TypeError, len, PAGES, {}),
    ],
)
def test_a_wrong_request_never_passes(error, function, pages, options):
    with pytest.raises(error):
        c.assert_same(old, function, pages, **options)


def test_a_survey_gives_a_file_that_accepts_only_its_changes(tmp_path):
    known = tmp_path / "known.txt"
    c.compare(old, lambda html: html.replace("now", "later"), PAGES, accept=known, update_accept=True)
    c.assert_same(old, lambda html: html.replace("now", "later"), PAGES, accept=known)
    survey = c.compare(old, lambda html: html.replace("now", "never"), PAGES, accept=known)
    assert survey.groups[0].changes == ("b: `now` -> `never` in `Cut it ___.`",) and len(survey.unused) == 1


def test_a_comparison_has_a_parser_and_a_context():
    def closing(html):
        return html.replace("<x-y/>", "<x-y></x-y>")

    assert c.compare(old, closing, ["<x-y/>a"]).groups
    assert not c.compare(old, closing, ["<x-y/>a"], context="svg").groups
    assert not c.compare(old, lambda html: "<body>" + html, ["a"]).groups
    assert c.compare(old, lambda html: "<body>" + html, ["a"], parser="lenient").groups


def test_one_function_is_held_to_a_law():
    c.assert_law(new, "idempotent", PAGES)
    with pytest.raises(AssertionError, match="input: .<br>."):
        c.assert_law(lambda html: html.replace("<br>", ""), "keeps-text", ["<p>one<br>two"])
    assert c.check_law(lambda html: html + "<hr>", "idempotent", cases=3).differing
    assert not c.check_law(new, "changes-only", PAGES, selector="b, hr").groups
    assert c.check_law(new, "changes-only", PAGES, selector="b").groups
    with pytest.raises(ValueError, match="keeps-text"):
        c.check_law(old, "kind")


def test_a_generated_page_has_a_number():
    seen = []
    c.compare(old, lambda html: seen.append(html) or html, cases=3, seed=5)
    assert seen == [c.generated_page(number, seed=5) for number in range(3)]
