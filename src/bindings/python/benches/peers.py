"""Races the package against its peers on real pages: `python benches/peers.py FOLDER`.

It needs a release build, and selectolax, turbohtml, nh3 and trafilatura. Each page counts with its
best time of several, and the contestants take turns, so that a busy machine slows all alike.
"""

import sys
import time
from codecs import BOM_UTF8
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nh3
import trafilatura
import turbohtml
from selectolax.lexbor import LexborHTMLParser

import coppice_html as c

Job = Callable[[Any], object]

LINKS = "a[href]"
READ_LINKS: dict[str, Job] = {
    "coppice": lambda html: [a["href"] for a in c.parse(html).select(LINKS)],
    "selectolax": lambda html: [a.attrs["href"] for a in LexborHTMLParser(html).css(LINKS)],
    "turbohtml": lambda html: [a.attrs["href"] for a in turbohtml.parse(html).select(LINKS)],
}
READ_ARTICLE: dict[str, Job] = {
    "coppice": lambda html: c.parse(html).article().text,
    "trafilatura": trafilatura.extract,
}

# A title, the rounds, what makes the input from a page's bytes, and the contestants. A string is
# decoded afresh for each call, since Python caches the UTF-8 form of one that was used before.
RACES: list[tuple[str, int, Job, dict[str, Job]]] = [
    ("Parse a str, and read the address of every link", 9, bytes.decode, READ_LINKS),
    ("The same from bytes, with a byte order mark", 9, lambda page: BOM_UTF8 + page, READ_LINKS),
    ("Sanitize", 9, bytes.decode, {"coppice": c.sanitize, "nh3": nh3.clean}),
    ("Article as text", 3, bytes.decode, READ_ARTICLE),
]


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def race(pages: list[bytes], rounds: int, prepare: Job, jobs: dict[str, Job]) -> None:
    totals = dict.fromkeys(jobs, 0.0)
    for page in pages:
        times = [[seconds(job, prepare(page)) for job in jobs.values()] for _ in range(rounds)]
        for name, own in zip(jobs, zip(*times, strict=True), strict=True):
            totals[name] += min(own)
    for name, total in totals.items():
        print(f"  {name:12} {len(pages) / total:7.0f} pages/s {total / totals['coppice']:6.2f}×")


def threads(pages: list[str]) -> None:
    def run(workers: int) -> None:
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(lambda html: c.parse(html).article().markdown, pages * 4))

    times = [[seconds(run, workers) for workers in (1, 2)] for _ in range(7)]
    one, two = map(min, zip(*times, strict=True))
    print(f"Two threads against one, for articles\n  {one / two:.2f}×")


def main() -> None:
    pages = [path.read_bytes() for path in sorted(Path(sys.argv[1]).glob("*.html"))]
    for title, rounds, prepare, jobs in RACES:
        print(title)
        race(pages, rounds, prepare, jobs)
    threads([page.decode() for page in pages])


if __name__ == "__main__":
    main()
