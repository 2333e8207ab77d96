"""Spark, with two executors in processes of their own, against the command on the same pages."""

import gzip
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

import coppice_html as c

pytestmark = pytest.mark.spark

REPOSITORY = Path(__file__).parents[4]
RECIPE = 'version = 1\n[[rule]]\nselect = "a[href]"\nadd-token = { rel = "noopener" }\n'
TOO_DEEP = "<div>" * 20_000


@pytest.fixture(scope="module")
def spark():
    from pyspark.sql import SparkSession

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1", SPARK_SCALA_VERSION="2.13")
    builder = SparkSession.builder.master("local-cluster[2,1,1024]").config("spark.ui.enabled", "false")
    session = builder.config("spark.sql.shuffle.partitions", 4).getOrCreate()
    deadline = time.monotonic() + 300
    # The driver counts as one.
    while session.sparkContext._jsc.sc().getExecutorMemoryStatus().size() < 3:
        assert time.monotonic() < deadline, "the executors did not start"
        time.sleep(0.2)
    yield session
    session.stop()


@pytest.fixture(scope="module")
def cs():
    import coppice_html.spark

    return coppice_html.spark


@pytest.fixture(scope="module")
def sources():
    """Twelve short real pages, and one that is past the limits."""
    paths = (Path(os.environ["COPPICE_TEST_DATA"]) / "pages/articles").glob("*.html")
    real = sorted(paths, key=lambda path: (path.stat().st_size, path))[:12]
    assert len(real) == 12
    return {f"https://example.org/{it.name}": it.read_bytes().decode() for it in real} | {
        "https://example.org/deep.html": TOO_DEEP
    }


@pytest.fixture(scope="module")
def crawl(sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a 100% crawl")
    records = []
    for url, html in sources.items():
        body = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n" + html.encode()
        head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\n"
        head += f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(body)}\r\n\r\n"
        records.append(head.encode() + body + b"\r\n\r\n")
    (folder / "one.warc.gz").write_bytes(b"".join(map(gzip.compress, records[:6])))
    (folder / "TWO.WARC").write_bytes(b"".join(records[6:]))
    (folder / "notes.txt").write_text("not a crawl")
    return folder


def coppice(*arguments):
    return subprocess.run([os.environ["COPPICE_COMMAND"], *arguments], capture_output=True).stdout.decode()


def test_the_executors_are_two_other_processes(spark):
    def parent(_):
        import os
        import time

        time.sleep(1)
        return os.getppid()

    assert len(set(spark.sparkContext.parallelize(range(4), 4).map(parent).collect()) - {os.getpid()}) == 2


def test_extraction_equals_the_commands(spark, cs, crawl):
    fields = ["title", "authors", "iso_date", "kind", "text", "markdown", "html"]
    lines = coppice("article", "--fields", ",".join(fields), crawl).split("\n")[:-1]
    expected = {record["url"]: record for record in map(json.loads, lines)}
    rows = cs.extract(cs.read_warc(spark, str(crawl)), fields).collect()
    assert len(rows) == len(expected) == 13
    for row in rows:
        assert (row.error is None) == ("error" not in expected[row.url])
        for key in ["record", "status", *fields]:
            assert row[key] == expected[row.url].get(key), (row.url, key)


def test_a_recipe_equals_the_commands(spark, cs, crawl, sources, tmp_path):
    (tmp_path / "recipe.toml").write_text(RECIPE)
    paths = {url: tmp_path / url.split("/")[-1] for url in sources}
    for url, path in paths.items():
        path.write_bytes(sources[url].encode())
    coppice("apply", tmp_path / "recipe.toml", "--encoding", "utf-8", "--in-place", tmp_path)
    rows = cs.apply(cs.read_warc(spark, str(crawl)), c.Recipe(RECIPE)).collect()
    assert {row.url: row.html for row in rows} == {url: it.read_bytes().decode() for url, it in paths.items()}
    assert sum(row.changed for row in rows) == 12
    assert [row.url for row in rows if row.error] == ["https://example.org/deep.html"]


def test_a_comparison_equals_the_commands(spark, cs, crawl, tmp_path):
    functions, commands = [], []
    for name, body in [("old", "html"), ("new", 'html.replace("<h1", "<h2").replace(" alt=", " title=")')]:
        functions.append(eval(f"lambda html: {body}", {}))
        (tmp_path / name).write_text(
            "import json, sys\nfor line in sys.stdin:\n"
            f"  html = json.loads(line)['html']; print(json.dumps({{'html': {body}}}), flush=True)"
        )
        commands += [f"--{name}", f"{sys.executable} {tmp_path / name}"]
    report = coppice("compare", "--long-lived", "--max-trials", "60", "--to", "json", *commands, crawl)
    expected = c.Survey.from_json(report)
    survey, errors = cs.compare(cs.read_warc(spark, str(crawl)), *functions, max_trials=60)

    def facts(it):
        return it.pages, it.differing, [(g.key, g.pages, g.input, g.old, g.new) for g in it.groups]

    assert len(survey.groups) >= 3 and facts(survey) == facts(expected)
    assert [row.name for row in errors.collect()] == ["https://example.org/deep.html"]


def test_a_bad_page_or_file_is_a_row(spark, cs, tmp_path):
    pages = [(1, b"<meta charset=latin1><a href=a>\xe9"), (2, None), (3, TOO_DEEP.encode())]
    stored = spark.createDataFrame(pages, "id int, html binary")
    good, missing, deep = sorted(cs.apply(stored, c.Recipe(RECIPE)).collect())
    assert (good.html, good.error) == (b'<meta charset=latin1><a href=a rel="noopener">\xe9', None)
    assert "no page" in missing.error and "LimitError" in deep.error and deep.html == TOO_DEEP.encode()
    not_utf8 = stored.where("id = 1").selectExpr("cast(html as string) as html")
    assert "UnicodeDecodeError" in cs.apply(not_utf8, c.Recipe(RECIPE)).select("error").first().error

    (tmp_path / "a.warc").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(99))
    (row,) = cs.extract(cs.read_warc(spark, str(tmp_path))).collect()
    assert "image/png" in row.error


def test_a_wrong_request_is_refused_on_the_driver(spark, cs, tmp_path):
    pages = spark.createDataFrame([("<p>", "a")], "html string, title string")
    for wrong, message in [(["colour"], "colour"), ("text", "list"), (["title"], "already")]:
        with pytest.raises(ValueError, match=message):
            cs.extract(pages, wrong)
    with pytest.raises(ValueError, match="column 'html'"):
        cs.extract(pages.drop("html"))
    with pytest.raises(FileNotFoundError):
        cs.read_warc(spark, str(tmp_path))


def test_the_manuals_job_runs(spark, crawl, tmp_path, monkeypatch):
    manual = (REPOSITORY / "docs/guides/python.md").read_text(encoding="utf-8")
    (job,) = re.findall(r"```python\n(# job.py.*?)```", manual, re.S)
    monkeypatch.setattr(sys, "argv", ["job.py", str(crawl), str(tmp_path / "out")])
    exec(job, {})
    assert spark.read.parquet(str(tmp_path / "out")).where("markdown is not null").count() == 12


def test_no_file_or_column_is_passed_over_for_its_name(spark, cs, tmp_path):
    prose = "<p>Cut it <a href='s?q=é'>in winter</a>, close to the ground.</p>"
    bodies = {
        "_a.warc": ("text/html; charset=latin1", prose.encode("latin1")),
        "_b/.c.warc": ("application/xhtml+xml", f"<html><script/>{prose}</html>".encode()),
    }
    for name, (kind, body) in bodies.items():
        head = f"WARC/1.0\r\nWARC-Type: resource\r\nWARC-Target-URI: http://h/{name}\r\n"
        head += f"Content-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n"
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(head.encode() + body)
    pages = cs.read_warc(spark, str(tmp_path)).withColumnsRenamed({"url": "URL", "html": "Html"})
    found = cs.extract(pages, ["markdown"])
    assert found.columns == ["file", "record", "URL", "status", "markdown", "error"]
    assert {row.URL: row.markdown for row in found.collect()} == {
        "http://h/_a.warc": "Cut it [in winter](http://h/s?q=%E9), close to the ground.\n",
        "http://h/_b/.c.warc": "Cut it [in winter](http://h/_b/s?q=%C3%A9), close to the ground.\n",
    }
    assert cs.read_warc(spark, f"{tmp_path}/_a*").count() == 1
