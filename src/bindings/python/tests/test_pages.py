import copy
import gzip
import io
import sys
import threading
import time

import pytest

import coppice_html as c

ALT = c.Edit.set_attribute("alt", "x")


@pytest.mark.parametrize(
    ("options", "html"),
    [
        ({}, "<html><head></head><body><p>a</p></body></html>"),
        ({"parser": "lenient"}, "<p>a</p>"),
        ({"context": "body"}, "<p>a</p>"),
        ({"syntax": "jinja"}, "<P>a</P>"),
    ],
)
def test_each_parser_keeps_the_source(options, html):
    page = c.parse("<P>a", **options)
    assert (page.to_html(), page.to_source(), str(page)) == (html, "<P>a", "<P>a")


@pytest.mark.parametrize(
    "options",
    [
        {"parser": "lxml"},
        {"syntax": "cobol"},
        {"parser": "standard", "syntax": "php"},
        {"parser": "lenient", "context": "body"},
        {"encoding": "utf-8"},
    ],
)
def test_wrong_options_are_refused(options):
    with pytest.raises(ValueError):
        c.parse("<p>", **options)


def test_a_source_is_text_or_bytes():
    with pytest.raises(TypeError, match="str or bytes, not NoneType"):
        c.parse(None)
    with pytest.raises(UnicodeEncodeError):
        c.parse("<p>\ud800")


@pytest.mark.parametrize(
    ("head", "codec"),
    [
        ("", "utf-8"),
        ("\ufeff", "utf-8"),
        ("\ufeff", "utf-16-le"),
        ("<meta charset=windows-1252>\r\n", "cp1252"),
    ],
)
def test_a_file_is_written_back_as_it_was_saved(tmp_path, round_trip, head, codec):
    path = tmp_path / "a page.HTML"
    path.write_bytes(f"{head}<P>café\r\n<IMG>".encode(codec))
    page = c.load(path)
    assert page.field("p") == "café"
    round_trip(page.rewrite("img", ALT)).save(path)
    assert path.read_bytes() == f'{head}<P>café\r\n<IMG alt="x">'.encode(codec)


def test_a_byte_order_mark_in_a_string_is_kept_and_is_no_content():
    page = c.parse("\ufeff<!doctype html><title>a</title><img>")
    assert page.field("head > title") == "a"
    assert page.rewrite("img", ALT).to_source().startswith("\ufeff<!doctype html>")


def test_a_doubtful_encoding_warns():
    with pytest.warns(c.DecodingWarning, match="encoding="):
        c.parse(b"<meta charset=utf-8><p>caf\xe9")
    assert c.parse(b"<p>caf\xe9", encoding="latin1").text.strip() == "café"
    with pytest.raises(c.EncodingError):
        c.parse(b"", encoding="klingon")


def test_an_extension_chooses_a_syntax(tmp_path):
    path = tmp_path / "a.php"
    path.write_text('<img src="<?= $a["b"] ?>">')
    assert c.load(path).rewrite("img", ALT).to_source() == '<img src="<?= $a["b"] ?>" alt="x">'
    with pytest.raises(FileNotFoundError, match="b.php"):
        c.load(tmp_path / "b.php")


def test_a_page_past_the_limits_is_refused():
    with pytest.raises(c.LimitError, match="lenient"):
        c.parse("<div>" * 20_000)


def test_pages_are_values(round_trip):
    page = c.parse("<title>Hazel</title><P CLASS='a'>x")
    assert page == c.parse("<title>Hazel</title><p class=a>x</p>") != c.parse("<p>")
    assert len({page, c.parse(page.to_html())}) == 1
    assert repr(page).startswith("<Html 'Hazel', 8 nodes #")
    assert copy.deepcopy(page) is page
    assert round_trip(page).to_source() == page.to_source()
    assert c.Html.from_json(page.to_json()) == page
    with pytest.raises(c.JsonError):
        c.Html.from_json("{}")


def test_sanitizing():
    dirty = '<p onclick=f()>a <a href="javascript:f()">b</a><script>f()</script><img src=/a>'
    assert c.sanitize(dirty) == c.parse(dirty, context="body").sanitize().to_html()
    assert c.sanitize(dirty, c.Policy(elements={"a", "p"})) == "<p>a <a>b</a></p>"


def test_policies(round_trip, tmp_path):
    policy = round_trip(c.Policy("comments", id_prefix="user-"))
    assert eval(repr(policy), {"Policy": c.Policy}) == policy
    (tmp_path / "policy.json").write_text(policy.to_json(), encoding="utf-8-sig")
    assert c.Policy.load(tmp_path / "policy.json") == policy
    with pytest.raises(c.PolicyError, match="tags"):
        c.Policy(tags=["p"])
    with pytest.raises(c.PolicyError):
        c.Policy(elements="p")
    with pytest.warns(UserWarning, match="script"):
        assert c.sanitize("<script>f()</script>", c.Policy(elements=["script"])) == ""


def test_articles_and_markdown(round_trip):
    page = c.parse("<title>Hazel</title><nav><a href=/>Home</a></nav><p>Cut it <a href=when>in winter</a>.")
    article = round_trip(page.article(base="https://example.org/a/"))
    assert (article.title, article.text.strip()) == ("Hazel", "Cut it in winter.")
    assert article.markdown == "Cut it [in winter](https://example.org/a/when).\n"
    assert page.to_markdown(links=False) == "Home\n\nCut it in winter.\n"
    with pytest.raises(ValueError, match="base"):
        page.article(base="example.org")


def test_a_crawl_has_a_record_for_each_page():
    lines = b'{"url": "https://example.org/", "html": "<p>a"}\r\n\r\n{"html": 1}\n'
    good, bad = c.read_crawl(io.BytesIO(gzip.compress(lines)))
    assert good == c.Record(1, "https://example.org/", None, "<p>a", None)
    assert (bad.number, bad.html) == (3, None) and bad.error
    with pytest.raises(c.CrawlError, match="png"):
        c.read_crawl(io.BytesIO(b"\x89PNG\r\n\x1a\n" + bytes(99)))
    with pytest.raises(TypeError, match="bytes"):
        c.read_crawl(io.StringIO("<p>"))


def test_a_record_is_parsed_as_it_was_served():
    body = b"<p><script/><a href='?q=\xe9'>a</a></p>"
    head = b"WARC/1.0\r\nWARC-Type: resource\r\nContent-Type: application/xhtml+xml; charset=latin1\r\n"
    (record,) = c.read_crawl(io.BytesIO(head + b"Content-Length: %d\r\n\r\n" % len(body) + body))
    assert record.parse().field("a@href", base="http://h/") == "http://h/?q=%E9"


def test_text_joins_nothing_that_a_browser_sets_apart():
    assert c.parse("<title>T</title>10<sup>6</sup><select><option>S<option>M").text == "T\n10^6\nS\nM"


def test_threads_share_a_version():
    page, results = c.parse("<p><img>" * 2000), {}

    def work(n):
        results[n] = page.rewrite("img", lambda _: c.Edit.set_attribute("alt", str(n))).to_source()

    threads = [threading.Thread(target=work, args=(n,)) for n in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == {n: f'<p><img alt="{n}">' * 2000 for n in range(4)}


def test_other_threads_run_during_a_parse():
    source, events = "<p>a" * 300_000, []

    def work():
        events.append("started")
        c.parse(source)
        events.append("parsed")

    # With so long an interval, a thread loses the GIL only by giving it up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=work)
        thread.start()
        while not events:
            time.sleep(0)
        events.append("other")
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert events == ["started", "other", "parsed"]
