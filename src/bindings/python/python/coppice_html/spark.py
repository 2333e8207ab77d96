"""Extraction, recipes and comparisons over a Spark DataFrame of pages, in Arrow batches.

Pages are a column `html` of strings or bytes. A column `url`, if there is one, has their addresses.
As in Spark, the case of these names does not matter.
Every other column is passed through. A page that fails is a row with its reason in the column
`error`, and so is one that arrives with an `error` already.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import quote

try:
    import pyarrow as pa
    import pyarrow.fs
    from pyspark.sql import DataFrame, SparkSession
    from pyspark.sql import functions as sql
    from pyspark.sql.types import BinaryType, StringType, StructType
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(f"{missing}; install coppice-html[spark]", name=missing.name) from missing

from ._native import (
    Comparison,
    Html,
    Ignore,
    PanicException,
    Recipe,
    Survey,
    is_absolute_url,
    parse,
    parse_record,
    read_crawl,
)
from .comparing import DEFAULT_TRIALS, Accept, Transform, accepted_text
from .values import Article

__all__ = ["Compared", "apply", "compare", "extract", "read_warc"]

_Batches: TypeAlias = Iterator[pa.RecordBatch]
_Row: TypeAlias = Sequence[object]

_WARC_NAME = r"(?i)\.warc(\.gz)?$"

# A panic is a bug in Coppice, but one page in a billion that finds it must not end the job.
_PAGE_FAILURES = (Exception, PanicException)

# An Arrow column holds 2 GiB of strings, so batches of results are cut well below that.
_BATCH_ROWS = 256
_BATCH_CHARACTERS = 16 << 20

_ARROW_TYPES = {
    "array<string>": pa.list_(pa.string()),
    "binary": pa.binary(),
    "boolean": pa.bool_(),
    "double": pa.float64(),
    "int": pa.int32(),
    "long": pa.int64(),
    "string": pa.string(),
}

_ARTICLE_FIELDS: dict[str, tuple[str, Callable[[Article], object]]] = {
    **{name: ("string", attrgetter(name)) for name in ("title", "byline", "date", "iso_date", "language")},
    **{name: ("string", attrgetter(name)) for name in ("description", "site_name", "image", "kind")},
    **{name: ("string", attrgetter(name)) for name in ("text", "markdown")},
    **{name: ("array<string>", attrgetter(name)) for name in ("authors", "tags", "json_ld")},
    "confidence": ("double", attrgetter("confidence")),
    "canonical_url": ("string", attrgetter("url")),
    "html": ("string", lambda article: article.content.to_html()),
}


def read_warc(
    spark: SparkSession, path: str, *, encoding: str | None = None, max_bytes: int | None = None
) -> DataFrame:
    """The pages of every `.warc` and `.warc.gz` file at or below `path`, with one task for each file.

    The columns are `file`, `record`, `url`, `status`, `html`, `error` and `read_as`, as in a `Record`.
    Executors stream the files through `pyarrow.fs`, so a local path must be there on all of them. The
    options are those of `read_crawl`.
    """
    parse(b"", encoding=encoding)  # A wrong label is refused here, and not once for each file.
    paths = _warc_files(spark, path)
    if not paths:
        raise FileNotFoundError(f"there is no .warc or .warc.gz file in {path}")
    columns = dict(file="string", record="long", url="string", status="int", html="string", error="string")
    columns["read_as"] = "string"

    def rows(file: str) -> Iterator[_Row]:
        try:
            with _open(file) as stream:
                for it in read_crawl(stream, encoding=encoding, max_bytes=max_bytes):
                    yield file, it.number, it.url, it.status, it.html, it.error, it.read_as
        except _PAGE_FAILURES as error:
            yield file, None, None, None, None, _reason(error), None

    def read(batches: _Batches) -> _Batches:
        return _batched((row for file in _values(batches, "path") for row in rows(file)), columns)

    files = spark.createDataFrame([(path,) for path in paths], "path string").coalesce(1)
    return files.repartition(len(paths)).mapInArrow(read, _schema(columns))


def extract(pages: DataFrame, fields: Sequence[str] = ("title", "markdown")) -> DataFrame:
    """Puts `fields` of each page's article in place of `html`, as `coppice article --fields` does."""
    unknown = [fields] if isinstance(fields, str) else [it for it in fields if it not in _ARTICLE_FIELDS]
    if unknown:
        raise ValueError(f"fields takes a list from {', '.join(_ARTICLE_FIELDS)}; not {unknown[0]!r}")
    chosen = {name: _ARTICLE_FIELDS[name] for name in fields}

    def read(page: _Page) -> _Row:
        article = page.parse().article(base=page.url if page.url and is_absolute_url(page.url) else None)
        return [field(article) for _, field in chosen.values()]

    return _map_pages(pages, {name: kind for name, (kind, _) in chosen.items()}, read).drop("read_as")


def apply(pages: DataFrame, recipe: Recipe, *, syntax: str | None = None, force: bool = False) -> DataFrame:
    """Runs a recipe on each page, as `coppice apply` does, and adds the column `changed`.

    Bytes are written back in their own encoding. A page that is refused keeps its `html` as it was.
    `syntax` is as for `parse`, and `force` as for `Recipe.apply` and `Html.to_source`.
    """
    recipe.apply(parse("", syntax=syntax), force=True)  # Wrong arguments are refused here.

    def rewrite(given: _Page) -> _Row:
        source = given.source
        page = recipe.apply(parse(source, syntax=syntax) if syntax else given.parse(), force=force).page
        written = page.to_bytes(force=force) if isinstance(source, bytes) else page.to_source(force=force)
        return written, written != source

    columns = {"html": "binary" if _holds_bytes(pages) else "string", "changed": "boolean"}
    return _map_pages(pages, columns, rewrite, failed=lambda source: (source, False))


class Compared(NamedTuple):
    """The result of `compare`."""

    survey: Survey
    errors: DataFrame
    """The `name` and the `error` of each page that could not be compared."""


def compare(
    pages: DataFrame,
    old: Transform,
    new: Transform,
    *,
    name: str = "url",
    ignore: Ignore | None = None,
    accept: Accept = (),
    max_trials: int = DEFAULT_TRIALS,
) -> Compared:
    """`coppice_html.compare` on a cluster. The column `name`, if there is one, names the pages.

    Groups are merged across executors by their keys, and then one example of each is shrunk. An
    exception from `old` or `new` is a difference.
    """
    is_binary, accepted = _holds_bytes(pages), accepted_text(accept)
    columns = dict(key="string", survey="string", name="string", error="string")

    def comparison() -> Comparison:
        return Comparison(old, new, Exception, ignore, max_trials, accepted)

    def examine(batches: _Batches) -> Iterator[_Row]:
        examining, surveys = comparison(), [Survey()]

        def survey_of(page: _Page) -> Survey:
            return examining.examine(page.url or "a page", page.parse())

        for batch in batches:
            for name, _, found, error in _attempts(batch, is_binary, survey_of):
                if found is None:
                    yield None, None, name, error
                else:
                    surveys.append(found)
            surveys = [Survey._sum(surveys)]
        for part in surveys[0]._split():
            yield "".join(group.key for group in part.groups), part.to_json(), None, None

    def join(batches: _Batches) -> _Batches:
        return _batched([(_total(_values(batches, "survey")).to_json(),)], {"survey": "string"})

    def shrink(batches: _Batches) -> _Batches:
        shrunk = (comparison().shrink(Survey.from_json(it)) for it in _values(batches, "survey"))
        return _batched(((part.to_json(),) for part in shrunk), {"survey": "string"})

    # Wrong arguments are refused before any work.
    comparison()
    naming = _column(pages.columns, name)
    names = (pages[naming] if naming else sql.lit(None)).cast("string")
    read = filter(None, (_column(pages.columns, it) for it in ("html", "error", "read_as")))
    named = pages.select(*read, names.alias("url"))
    # It is kept, so that reading `errors` does not compare every page again.
    found = named.mapInArrow(lambda batches: _batched(examine(batches), columns), _schema(columns)).persist()
    joined = found.where("error is null").repartition("key").mapInArrow(join, "survey string")
    totals, *groups = comparison().conclude(_total(row.survey for row in joined.collect()))._split()
    if groups:
        parts = pages.sparkSession.createDataFrame([(it.to_json(),) for it in groups], "survey string")
        shrunk = parts.repartition(len(groups)).mapInArrow(shrink, "survey string")
        totals += _total(row.survey for row in shrunk.collect())
    return Compared(totals, found.where("error is not null").select("name", "error"))


class _Page(NamedTuple):
    source: str | bytes
    url: str | None
    read_as: str | None

    def parse(self) -> Html:
        if self.read_as and isinstance(self.source, str):
            return parse_record(self.source, self.read_as)
        return parse(self.source)


def _warc_files(spark: SparkSession, path: str) -> list[str]:
    """Spark's own listing leaves out each name that starts with `_` or `.`, so this asks Hadoop."""
    jvm = getattr(spark, "_jvm", None)
    if jvm is None:
        warnings.warn("Spark Connect lists no file or folder whose name starts with _ or .", stacklevel=3)
        listed = spark.read.format("binaryFile").option("recursiveFileLookup", True).load(path)
        return [row.path for row in listed.select("path").collect() if re.search(_WARC_NAME, row.path)]
    pattern = jvm.org.apache.hadoop.fs.Path(path)
    system = pattern.getFileSystem(spark._jsparkSession.sessionState().newHadoopConf())
    files, pending = [], list(system.globStatus(pattern) or ())
    while pending:
        entry = pending.pop()
        if entry.isDirectory():
            pending.extend(system.listStatus(entry.getPath()))
        elif re.search(_WARC_NAME, file := entry.getPath().toString()) and entry.getLen():
            files.append(file)
    return sorted(files)


def _column(columns: Sequence[str], name: str) -> str | None:
    """The one of `columns` that is `name` in any case, as Spark finds a column."""
    found = [it for it in columns if it == name] or [it for it in columns if it.lower() == name.lower()]
    if len(found) > 1:
        raise ValueError(f"the pages have several columns that could be {name!r}: {found}; keep one")
    return found[0] if found else None


def _map_pages(
    pages: DataFrame,
    columns: dict[str, str],
    work: Callable[[_Page], _Row],
    failed: Callable[[str | bytes | None], _Row] | None = None,
) -> DataFrame:
    """`pages` with `columns` and `error` in place of `html`. `failed` fills them for a bad page."""
    is_binary, blank = _holds_bytes(pages), [None] * len(columns)
    html, error, _ = (_column(pages.columns, name) for name in ("html", "error", "url"))
    kept = [field for field in pages.schema if field.name not in (html, error)]
    kept_names = [field.name for field in kept]
    if taken := [name for name in kept_names if name.lower() in columns]:
        raise ValueError(f"the pages have a column {taken[0]!r} already; rename or drop it")
    columns = {**columns, "error": "string"}

    def run(batches: _Batches) -> _Batches:
        for batch in batches:
            rows = (
                (*(result or (failed(source) if failed else blank)), error)
                for _, source, result, error in _attempts(batch, is_binary, work)
            )
            done = 0
            for results in _batched(rows, columns):
                before = batch.select(kept_names).slice(done, results.num_rows)
                yield pa.record_batch(before.columns + results.columns, [*kept_names, *columns])
                done += results.num_rows

    return pages.mapInArrow(run, StructType(kept + _schema(columns).fields))


def _attempts(
    batch: pa.RecordBatch, is_binary: bool, work: Callable[[_Page], Any]
) -> Iterator[tuple[str | None, str | bytes | None, Any, str | None]]:
    """For each row its URL, its page, and either what `work` makes of the page or why that failed."""

    def column(name: str) -> Iterator[bytes | None]:
        if not (found := _column(batch.schema.names, name)):
            return iter([None] * batch.num_rows)
        # Spark does not check that its strings are UTF-8, and Arrow would fail the whole batch.
        return (value.as_py() for value in batch[found].cast(pa.large_binary()))

    for html, *notes in zip(*map(column, ("html", "url", "error", "read_as")), strict=True):
        url, error, read_as = (None if note is None else note.decode(errors="replace") for note in notes)
        source: str | bytes | None = html
        result = None
        if html is None:
            error = error or "the row has no page"
        elif error is None:
            try:
                source = html if is_binary else html.decode()
                result = work(_Page(source, url, read_as))
            except _PAGE_FAILURES as failure:
                error = _reason(failure)
        yield url, source, result, error


def _holds_bytes(pages: DataFrame) -> bool:
    html = _column(pages.columns, "html")
    kind = pages.schema[html].dataType if html else None
    if not isinstance(kind, BinaryType | StringType):
        raise ValueError(f"the pages must be a column 'html' of strings or bytes; found {pages.dtypes}")
    return isinstance(kind, BinaryType)


def _batched(rows: Iterable[_Row], columns: dict[str, str]) -> Iterator[pa.RecordBatch]:
    def batch(rows: list[_Row]) -> pa.RecordBatch:
        cells = zip(zip(*rows, strict=True), columns.values(), strict=True)
        return pa.record_batch([_array(values, kind) for values, kind in cells], list(columns))

    pending: list[_Row] = []
    size = 0
    for row in rows:
        pending.append(row)
        size += sum(len(cell) for cell in row if isinstance(cell, str | bytes))
        if len(pending) >= _BATCH_ROWS or size >= _BATCH_CHARACTERS:
            yield batch(pending)
            pending, size = [], 0
    if pending:
        yield batch(pending)


def _array(values: Sequence[object], kind: str) -> pa.Array:
    if kind == "string" and any(isinstance(value, bytes) for value in values):
        # A refused page goes back as it came, even if it is not UTF-8.
        return pa.array(values, pa.binary()).view(pa.string())
    return pa.array(values, _ARROW_TYPES[kind])


def _schema(columns: dict[str, str]) -> StructType:
    schema = StructType.fromDDL(", ".join(f"`{name}` {kind}" for name, kind in columns.items()))
    assert isinstance(schema, StructType)
    return schema


def _values(batches: _Batches, column: str) -> Iterator[str]:
    return (value.as_py() for batch in batches for value in batch[column])


def _total(surveys: Iterable[str]) -> Survey:
    return Survey._sum(map(Survey.from_json, surveys))


def _reason(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def _open(file: str) -> pa.NativeFile:
    """Opens a path as Hadoop writes it: a scheme, and then a name that is not escaped."""
    scheme, _, name = file.partition(":")
    system, path = pyarrow.fs.FileSystem.from_uri(
        f"{'s3' if scheme == 's3a' else scheme}:{quote(name, '/:@')}"
    )
    return system.open_input_stream(path, compression=None)
