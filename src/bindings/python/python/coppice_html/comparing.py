"""Comparing two functions over many pages, in one process."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeAlias

from ._native import Comparison, Html, Ignore, Survey, generated_page, load, parse

Transform: TypeAlias = Callable[[str], str | Html]
Page: TypeAlias = str | bytes | Html | os.PathLike[str]
Pages: TypeAlias = Iterable[Page] | Mapping[str, Page]
Accept: TypeAlias = os.PathLike[str] | Iterable[str]
Catch: TypeAlias = type[BaseException] | tuple[type[BaseException], ...]

DEFAULT_CASES = 200
DEFAULT_TRIALS = 2000


def compare(
    old: Transform,
    new: Transform,
    pages: Pages | None = None,
    *,
    cases: int | None = None,
    seed: int = 0,
    ignore: Ignore | None = None,
    accept: Accept = (),
    catch: Catch = (),
    max_trials: int = DEFAULT_TRIALS,
) -> Survey:
    """Gives each page's source to both functions, and groups the differences of their outputs by cause.

    `pages` are sources, versions or paths, or a dict of those by name. `cases` more are generated
    from `seed`: 200 if there are no `pages`, and otherwise none. `accept` leaves out known groups: it
    is their keys, or the path of a file of them. `max_trials` bounds the shrinking of each example.

    An exception from a function is raised as it is, unless `catch` names its class. It is then a
    difference like any other.
    """
    comparison = Comparison(old, new, catch, ignore, max_trials)
    accepted = accepted_text(accept)
    survey = Survey()
    for name, page in _named(() if pages is None else pages):
        survey += comparison.examine(name, page)
    if cases is None:
        cases = DEFAULT_CASES if pages is None else 0
    for case in range(cases):
        survey += comparison.examine(f"generated page {case}", parse(generated_page(seed, case)))
    if not survey.pages:
        raise ValueError("nothing was compared, since there was no page")
    return comparison.shrink(survey._conclude(accepted))


def assert_same(
    old: Transform,
    new: Transform,
    pages: Pages | None = None,
    *,
    cases: int | None = None,
    seed: int = 0,
    ignore: Ignore | None = None,
    accept: Accept = (),
    catch: Catch = (),
    max_trials: int = DEFAULT_TRIALS,
) -> None:
    """`compare` for a test: any group that is not accepted raises `AssertionError`, with the report."""
    __tracebackhide__ = True  # pytest then points at the caller
    survey = compare(
        old,
        new,
        pages,
        cases=cases,
        seed=seed,
        ignore=ignore,
        accept=accept,
        catch=catch,
        max_trials=max_trials,
    )
    if survey.groups:
        raise AssertionError(f"the two functions differ\n\n{survey}")


def accepted_text(accept: Accept) -> str:
    """The text of an accept file, for the `accept` argument."""
    if isinstance(accept, os.PathLike):
        return Path(accept).read_text(encoding="utf-8-sig")
    if isinstance(accept, str):
        raise TypeError("accept takes a list of keys or a pathlib.Path, not a str")
    return "\n".join(accept)


def _named(pages: Pages) -> Iterator[tuple[str, Html]]:
    if isinstance(pages, str | bytes | Html | os.PathLike):
        raise TypeError(f"pages takes a list or a dict of pages, not one {type(pages).__name__}")
    if isinstance(pages, Mapping):
        return ((name, _parsed(page)) for name, page in pages.items())
    return (
        (os.fspath(page) if isinstance(page, os.PathLike) else f"page {index}", _parsed(page))
        for index, page in enumerate(pages)
    )


def _parsed(page: Page) -> Html:
    if isinstance(page, os.PathLike):
        return load(page)
    return page if isinstance(page, Html) else parse(page)
