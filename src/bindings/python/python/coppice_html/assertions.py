"""Assertions on strings, pages and nodes, for pytest and unittest."""

from ._native import Html, Ignore, Node, html_differences, pattern_absence

__unittest = True  # unittest then points at the caller


def assert_html_equal(
    actual: str | Html | Node, expected: str | Html | Node, *, ignore: Ignore | None = None
) -> None:
    """Raises `AssertionError`, with each change and its place, unless the two are equivalent.

    That is so if no browser, and no script that reads values, could tell them apart. `ignore` adds to it.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    if message := html_differences(actual, expected, ignore):
        raise AssertionError(message)


def assert_html_contains(actual: str | Html | Node, pattern: str) -> None:
    """Raises `AssertionError`, with the nearest element, unless `pattern` occurs in `actual`.

    The pattern is written as in a recipe: attributes and classes may come in any order and others may be
    present, `$_` stands for any one thing, and `$..._` for any number. A malformed one is a `ValueError`.
    """
    __tracebackhide__ = True
    if message := pattern_absence(actual, pattern):
        raise AssertionError(message)
