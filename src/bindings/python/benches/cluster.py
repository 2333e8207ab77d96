"""Pages a second for each core on Spark: `python benches/cluster.py FOLDER`.

It makes a crawl of the folder's pages, repeated, and runs each job on it with two local cores. The
time includes reading and inflating the WARC files, and moving the rows through Spark.
"""

import gzip
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession

import coppice_html as c
import coppice_html.spark as cs

CORES, FILES, REPEATS = 2, 4, 15
RECIPE = c.Recipe('version = 1\n[[rule]]\nselect = "a[href]"\nadd-token = { rel = "noopener" }')
JOBS: dict[str, Callable[[DataFrame], DataFrame]] = {
    "extract": cs.extract,
    "apply": lambda pages: cs.apply(pages, RECIPE),
}


def record(page: bytes) -> bytes:
    head = "WARC/1.0\r\nWARC-Type: resource\r\nWARC-Target-URI: https://example.org/\r\n"
    head += f"Content-Type: text/html; charset=utf-8\r\nContent-Length: {len(page)}\r\n\r\n"
    return gzip.compress(head.encode() + page + b"\r\n\r\n")


def main() -> None:
    records = [record(path.read_bytes()) for path in Path(sys.argv[1]).glob("*.html")]
    spark = SparkSession.builder.master(f"local[{CORES}]").config("spark.ui.enabled", "false").getOrCreate()
    with tempfile.TemporaryDirectory() as folder:
        for number in range(FILES):
            Path(folder, f"{number}.warc.gz").write_bytes(b"".join(records) * REPEATS)
        pages = cs.read_warc(spark, folder)
        for name, job in JOBS.items():
            times = []
            for _ in range(2):  # The first run also starts the workers.
                start = time.perf_counter()
                job(pages).write.format("noop").mode("overwrite").save()
                times.append(time.perf_counter() - start)
            print(f"{name}: {len(records) * REPEATS * FILES / min(times) / CORES:.0f} pages/s for each core")


if __name__ == "__main__":
    main()
