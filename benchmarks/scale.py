"""Time and peak memory past SVC2004's size, each in a process of its own."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from time import perf_counter

import numpy as np

import cbdtw_core as cb
from benchmarks.common import Rows, data, duration, peak_megabytes
from cbdtw_core.pipeline.prepare import resample
from tests.naive import walk


def evaluate(copies: int, stretch: int, measure: str) -> tuple[float, int]:
    """SVC2004's genuine signatures, copied and stretched, with synthetic noise."""
    rng, source = np.random.default_rng(0), data("SVC2004")
    arrays = (resample(series.values, stretch * len(series)) for _ in range(copies) for series in source)
    members = cb.Dataset.from_arrays(
        (each + rng.normal(size=each.shape) for each in arrays), source.labels * copies
    )
    return cb.evaluate(members, cb.Settings(measure=measure)).seconds, peak_megabytes()


def compare(samples: int, channels: int) -> tuple[float, int]:
    a, b = walk(1, samples, channels), walk(2, samples, channels)
    cb.distance(a[:200], b[:200])
    started = perf_counter()
    cb.distance(a, b)
    return perf_counter() - started, peak_megabytes()


def rows() -> Rows:
    for work, *call in (
        ("Evaluate CbDTW: 8,000 series (ten times the count)", evaluate, 10, 1, "cbdtw"),
        ("Evaluate CbDTW: 800 series at ten times the length", evaluate, 1, 10, "cbdtw"),
        ("Evaluate CbDTW: 20,000 series", evaluate, 25, 1, "cbdtw"),
        ("Evaluate CbDTW+: 20,000 series", evaluate, 25, 1, "cbdtw+"),
        ("CbDTW distance: two of 200,000 × 5", compare, 200_000, 5),
        ("CbDTW distance: two of 1,000,000 × 5", compare, 1_000_000, 5),
    ):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            seconds, megabytes = process.submit(*call).result()
        yield {"Work": work, "Time": duration(seconds), "Peak memory of the process": f"{megabytes} MB"}
