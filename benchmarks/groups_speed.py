"""The time to average 200 series beside dtaidistance, and the time and memory to group 5,000."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from time import perf_counter

import numpy as np

import cbdtw_core as cb
from benchmarks.common import Rows, duration, peak_megabytes, timed
from cbdtw_core.base.arrays import Floats


def synthetic(count: int, kinds: int, samples: int = 200, channels: int = 5) -> Floats:
    """Noisy copies of some random shapes, each at a pace of its own."""
    rng, knots = np.random.default_rng(0), np.linspace(0, 1, 12)
    shapes, panel = (
        rng.normal(size=(kinds, channels, len(knots))),
        rng.normal(0, 0.1, (count, samples, channels)),
    )
    for k, values in enumerate(panel):
        times = np.linspace(0, 1, samples) ** rng.lognormal(0, 0.2)
        values += np.transpose([np.interp(times, knots, channel) for channel in shapes[k % kinds]])
    return panel


def grouping() -> tuple[float, int, int]:
    """Seconds, the process's peak in MB, and the count of groups."""
    panel, started = synthetic(5000, 10), perf_counter()
    groups = cb.cluster(panel)
    assert len(groups.typicals) == groups.k
    return perf_counter() - started, peak_megabytes(), groups.k


def rows() -> Rows:
    # In a process of its own, so that the peak is that of this work.
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        seconds, peak, k = process.submit(grouping).result()
    yield {
        "Grouping 5,000 × 200 × 5, with typicals": duration(seconds),
        "Peak": f"{peak} MB",
        "Found of 10": k,
    }
    from dtaidistance.dtw_barycenter import dba_loop

    panel = synthetic(200, 1)
    peer = timed(lambda: dba_loop(panel, panel[0], max_it=10, thr=None, use_c=True))[0]
    for work, run in (
        ("mean", lambda: cb.typical(panel).mean),
        ("mean and spread", lambda: cb.typical(panel).spread),
    ):
        ours = timed(run)[0]
        yield {
            "Averaging 200 × 200 × 5": work,
            "Ours": duration(ours),
            "dtaidistance, ten rounds in C": duration(peer),
            "Times as fast": f"{peer / ours:.1f}",
        }
