"""Comparing two functions over many pages, or holding one to a law, in one process."""

import os
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Literal, TypeAlias

from ._native import Comparison, Html, Ignore, Selector, Survey, generated_page, load, parse

Transform: TypeAlias = Callable[[str], str | Html]
Page: TypeAlias = str | bytes | Html | os.PathLike[str]
Pages: TypeAlias = Iterable[Page] | Mapping[str, Page]
Accept: TypeAlias = os.PathLike[str] | Iterable[str]
Catch: TypeAlias = type[BaseException] | tuple[type[BaseException], ...]
Law: TypeAlias = Literal["idempotent", "keeps-text", "survives-reparse", "changes-only"]
Parser: TypeAlias = Literal["standard", "lenient"]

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
    update_accept: bool = False,
    catch: Catch = (),
    max_trials: int = DEFAULT_TRIALS,
    parser: Parser | None = None,
    context: str | None = None,
) -> Survey:
    """Gives each page's source to both functions, and groups the differences of their outputs by cause.

    `pages` are sources, versions or paths, or a dict of those by name. `cases` more are generated
    from `seed`: 200 if there are no `pages`, and otherwise none. `parser` and `context` say how pages and
    outputs are read, as for `parse`. `max_trials` bounds the shrinking of each example.

    `accept` is the path of a file of known changes, which `update_accept` writes. It may also be a list
    of keys, each of which accepts its whole group.

    Where the outputs differ, `old` is called again, and the words that it does not repeat are set apart.
    An exception from a function is raised as it is, unless `catch` names its class. It is then a
    difference like any other.
    """
    return _survey(
        old, new, pages, cases, seed, ignore, accept, update_accept, catch, max_trials, parser, context
    )


def assert_same(
    old: Transform,
    new: Transform,
    pages: Pages | None = None,
    *,
    cases: int | None = None,
    seed: int = 0,
    ignore: Ignore | None = None,
    accept: Accept = (),
    update_accept: bool = False,
    catch: Catch = (),
    max_trials: int = DEFAULT_TRIALS,
    parser: Parser | None = None,
    context: str | None = None,
) -> None:
    """`compare` for a test: any change that is not accepted raises `AssertionError`, with the report."""
    __tracebackhide__ = True  # pytest then points at the caller
    survey = _survey(
        old, new, pages, cases, seed, ignore, accept, update_accept, catch, max_trials, parser, context
    )
    if survey.groups and not update_accept:
        raise AssertionError(f"the two functions differ\n\n{survey}")


def check_law(
    function: Transform,
    law: Law,
    pages: Pages | None = None,
    *,
    selector: str | Selector | None = None,
    cases: int | None = None,
    seed: int = 0,
    ignore: Ignore | None = None,
    accept: Accept = (),
    update_accept: bool = False,
    catch: Catch = (),
    max_trials: int = DEFAULT_TRIALS,
    parser: Parser | None = None,
    context: str | None = None,
) -> Survey:
    """`compare` for one function, which is held to a law. In the report, `old` is what the law expects.

    "idempotent": a second run changes nothing. "keeps-text": the text stays, and its words stay apart.
    "survives-reparse": the output, written and parsed again, is the same tree. "changes-only": all
    outside the matches of `selector` stays.
    """
    return _survey(
        function,
        (law, selector),
        pages,
        cases,
        seed,
        ignore,
        accept,
        update_accept,
        catch,
        max_trials,
        parser,
        context,
    )


def assert_law(
    function: Transform,
    law: Law,
    pages: Pages | None = None,
    *,
    selector: str | Selector | None = None,
    cases: int | None = None,
    seed: int = 0,
    ignore: Ignore | None = None,
    accept: Accept = (),
    update_accept: bool = False,
    catch: Catch = (),
    max_trials: int = DEFAULT_TRIALS,
    parser: Parser | None = None,
    context: str | None = None,
) -> None:
    """`check_law` for a test: a breach that is not accepted raises `AssertionError`, with the report."""
    __tracebackhide__ = True
    survey = _survey(
        function,
        (law, selector),
        pages,
        cases,
        seed,
        ignore,
        accept,
        update_accept,
        catch,
        max_trials,
        parser,
        context,
    )
    if survey.groups and not update_accept:
        raise AssertionError(f"the function breaks the law {law}\n\n{survey}")


def _survey(
    function: Transform,
    judge: Transform | tuple[Law, str | Selector | None],
    pages: Pages | None,
    cases: int | None,
    seed: int,
    ignore: Ignore | None,
    accept: Accept,
    update_accept: bool,
    catch: Catch,
    max_trials: int,
    parser: Parser | None,
    context: str | None,
) -> Survey:
    def accepting(text: str) -> Comparison:
        return Comparison(function, judge, catch, ignore, max_trials, text, parser, context)

    def read(page: Page) -> Html:
        if isinstance(page, os.PathLike):
            return load(page, parser=parser, context=context)
        return page if isinstance(page, Html) else parse(page, parser=parser, context=context)

    updated = Path(accept) if update_accept and isinstance(accept, os.PathLike) else None
    if update_accept and not updated:
        raise TypeError("update_accept needs accept to be the pathlib.Path of the file to write")
    comparison = accepting("" if updated and not updated.exists() else accepted_text(accept))
    if updated and comparison.accepts_by_key():
        comparison = accepting("")
    if cases is None:
        cases = DEFAULT_CASES if pages is None else 0
    generated = ((f"generated page {case}", generated_page(case, seed=seed)) for case in range(cases))
    named = chain(_named(() if pages is None else pages), generated)
    survey = Survey._sum(comparison.examine(name, read(page)) for name, page in named)
    if not survey.pages:
        raise ValueError("nothing was compared, since there was no page")
    survey = comparison.shrink(comparison.conclude(survey))
    if updated:
        updated.write_text(comparison.updated(survey), encoding="utf-8", newline="\n")
    return survey


def accepted_text(accept: Accept) -> str:
    """The text of an accept file, for the `accept` argument."""
    if isinstance(accept, os.PathLike):
        return Path(accept).read_text(encoding="utf-8-sig")
    if isinstance(accept, str):
        raise TypeError("accept takes a list of keys or a pathlib.Path, not a str")
    return "\n".join(accept)


def _named(pages: Pages) -> Iterable[tuple[str, Page]]:
    if isinstance(pages, str | bytes | Html | os.PathLike):
        raise TypeError(f"pages takes a list or a dict of pages, not one {type(pages).__name__}")
    if isinstance(pages, Mapping):
        return pages.items()
    return (
        (os.fspath(page) if isinstance(page, os.PathLike) else f"page {index}", page)
        for index, page in enumerate(pages)
    )
