"""The plain records that calls return. The native module fills their fields in this order."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from ._native import Html, Node


@dataclass(frozen=True, slots=True)
class Article:
    """A page's main content, and what the page says about it."""

    content: Html
    kind: str
    """One of "article", "documentation", "service", "forum", "listing", "collection", "product", "empty"."""
    confidence: float
    """From 0 to 1. It ranks pages better than it predicts."""
    title: str | None
    byline: str | None
    authors: tuple[str, ...]
    date: str | None
    """As the page has it."""
    iso_date: str | None
    language: str | None
    url: str | None
    """The canonical URL that the page declares."""
    description: str | None
    site_name: str | None
    image: str | None
    tags: tuple[str, ...]
    json_ld: tuple[str, ...]
    """The page's JSON-LD items, each as JSON text."""

    @property
    def text(self) -> str:
        """The content as plain text."""
        return self.content.to_text()

    @property
    def markdown(self) -> str:
        """The content as Markdown."""
        return self.content.to_markdown()


class Count(NamedTuple):
    """What one rule of a recipe did."""

    rule: str
    """The rule's name, or else what it looks for."""
    matched: int
    changed: int


class Match(NamedTuple):
    """One place that `Html.find_pattern` found. The line and the column count from 1."""

    nodes: tuple[Node, ...]
    source: str | None
    captures: dict[str, str]
    line: int | None
    column: int | None


class Finding(NamedTuple):
    """What one rule found at one place, for `Recipe.check`."""

    rule: str
    severity: Literal["error", "warning", "note"]
    message: str
    line: int
    column: int
    fix: tuple[str, str] | None
    """The source that the rule would change, and what it would put there."""


class Leftover(NamedTuple):
    """A place that an edit of a template outdated and could not change, for `Recipe.leftovers`."""

    kind: Literal["class", "attribute", "word", "URL", "message"]
    name: str
    """The old name that code still has, or the start of a message whose translations are outdated."""
    line: int
    column: int


class Applied(NamedTuple):
    """The result of `Recipe.apply`."""

    page: Html
    counts: tuple[Count, ...]


@dataclass(frozen=True, slots=True)
class Change:
    """One change of a `Diff`. Each path is in its own version, and is `None` where the node is not."""

    kind: Literal["insert", "remove", "move", "text", "comment", "rename", "attribute", "other"]
    old_path: tuple[int, ...] | None
    new_path: tuple[int, ...] | None
    name: str | None
    """The attribute's name."""
    old: str | None
    """The text, name or value that was there, or the markup of a removed node."""
    new: str | None


@dataclass(frozen=True, slots=True)
class Conflict:
    """A place where the two sides of a merge cannot be joined, with the source that each has there."""

    kind: str
    base: str
    ours: str
    theirs: str
    both: str | None = None
    """What the choice "both" writes. If it is `None`, that choice leaves the conflict open."""
    before: str = ""
    """The merged source that leads up to the conflict: up to three lines, and the start of its own."""
    after: str = ""
    """As much of the merged source that follows it."""
    base_range: tuple[int, int] = (0, 0)
    """The start and end of the conflict, as indexes into that version's `to_source()`."""
    ours_range: tuple[int, int] = (0, 0)
    theirs_range: tuple[int, int] = (0, 0)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """One change to take or leave. Its ranges are indexes into each version's `to_source()`."""

    id: int
    description: str
    old_range: tuple[int, int]
    new_range: tuple[int, int]
    edits: tuple[tuple[int, int, str], ...]
    """What it does to the old source: a start, an end, and the text that goes there."""


@dataclass(frozen=True, slots=True)
class Source:
    """Settles a conflict with this markup, which is not escaped."""

    markup: str


@dataclass(frozen=True, slots=True)
class Group:
    """One cause of difference between two functions, with the smallest example that was found."""

    key: str
    """The same in every run and on every machine."""
    summary: str
    pages: int
    names: tuple[str, ...]
    """The first five of those pages."""
    input: str
    old: str | None
    """`None` if the function failed; `old_error` then says how."""
    new: str | None
    old_error: str | None
    new_error: str | None
    changes: tuple[str, ...] = ()
    """What became what and in what kind of place, as an accept file has it; the commonest first."""
    members: tuple[Group, ...] = ()
    """The groups that were folded into this one. They have no example."""


@dataclass(frozen=True, slots=True)
class Record:
    """One page of a crawl. It has either `html` or `error`."""

    number: int | None
    """Which record of a WARC or which line it was, from 1."""
    url: str | None
    status: int | None
    html: str | None
    error: str | None
    read_as: str | None = None
    """The page's media type, if it is XHTML or was not in UTF-8, which `html` alone does not tell."""

    def parse(self) -> Html:
        """The page as the command reads it. It raises `ValueError` if the record has an `error`."""
        from ._native import parse_record

        if self.html is None:
            raise ValueError(f"the record has no page: {self.error}")
        return parse_record(self.html, self.read_as or "text/html")
