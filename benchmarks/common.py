"""The data and the stopwatch that the benchmarks share."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, TypeVar

import cbdtw_core as cb
from cbdtw_core.analyses.retrieval.evaluation import labelled

T = TypeVar("T")
Rows = Iterator[dict[str, Any]]

FOLDER = Path(os.environ.get("CBDTW_DATA", Path(__file__).parents[2] / "shared" / "data"))
FILES = {
    "SVC2004": "svc2004-Task2.zip",
    "AUSLAN": "auslan-tctodd.tar.gz",
    "NATOPS": "NATOPS.zip",
    "UWave": "UWaveGestureLibrary.zip",
}
SAMPLES = {"watch": "watch", "JapaneseVowels": "japanese-vowels", "BasicMotions": "basic-motions"}


def path(file: str) -> Path:
    if not (FOLDER / file).exists():
        sys.exit(
            f"{file} is missing. Set CBDTW_DATA to a folder that holds it: docs/results.md says where it is from."
        )
    return FOLDER / file


@cache
def data(name: str) -> cb.Dataset:
    """The labelled series of a development set."""
    return labelled(cb.load_sample(SAMPLES[name]) if name in SAMPLES else cb.read_dataset(path(FILES[name])))


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The median of five runs after one to warm up; or a single run, if that takes over five seconds."""
    times = []
    while len(times) < 6 and (not times or times[0] < 5):
        started = perf_counter()
        result = work()
        times.append(perf_counter() - started)
    return median(times[1:] or times), result


def peak_megabytes() -> int:
    """As Linux counts them. `resource` would start from the peak of the process that started this one."""
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) // 1024


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
