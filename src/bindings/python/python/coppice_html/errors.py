"""The exceptions. Bad HTML is never one: only a bad request is, or input past a limit."""

from collections.abc import Sequence

from .values import Conflict


class CoppiceError(ValueError):
    """Every refusal. A wrong type is a `TypeError` instead, and an unreadable file an `OSError`."""


class LimitError(CoppiceError):
    """The input, or the result of an edit, is too large or too deep."""


class SelectorError(CoppiceError):
    """A selector is not valid."""


class PatternError(CoppiceError):
    """A pattern or its replacement is not valid, or cannot be tried on a page."""


class EditError(CoppiceError):
    """An edit has no meaning at its target, or contradicts another."""


class SourceError(CoppiceError):
    """No text keeps the rest of the source and reads back as this version."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        """The line of the parsed source at which it goes wrong, from 1."""


class TemplateError(EditError, SourceError):
    """The edits would alter what looks like template code, in a page that was parsed as HTML."""


class RecipeError(CoppiceError):
    """A recipe is not valid."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line
        """The line of the mistake, from 1."""


class MergeError(CoppiceError):
    """A merge has open conflicts, or cannot be made."""

    def __init__(self, message: str, conflicts: Sequence[Conflict] = ()) -> None:
        super().__init__(message)
        self.conflicts = tuple(conflicts)
        """The conflicts that are open."""


class PolicyError(CoppiceError):
    """A policy for sanitizing is not valid."""


class DiffError(CoppiceError):
    """A diff was applied to another page than its own, or a pattern to ignore is not valid."""


class HistoryError(CoppiceError):
    """A file is not a whole history."""


class JsonError(CoppiceError):
    """Some JSON is not what `to_json` writes."""


class EncodingError(CoppiceError):
    """An encoding is unknown, or cannot store this page."""


class CrawlError(CoppiceError):
    """A file is neither a crawl nor a page."""


class TableError(CoppiceError):
    """A node is not a table, or its grid is too large."""


class DecodingWarning(UserWarning):
    """Some bytes were perhaps read in the wrong encoding."""
