"""The time of `find` and `changes` beside their peers'."""

from functools import partial

import numpy as np

from benchmarks import changes, find
from benchmarks.common import Rows, duration, timed


def rows() -> Rows:
    rng = np.random.default_rng(0)
    recording = rng.normal(size=(300_000, 5)).cumsum(axis=0)
    query = recording[100_000:100_200] + rng.normal(size=(200, 5))
    # The peers compile on their first call.
    find.stumpy(query, recording[:1000], 1)
    find.dtaidistance(query, recording[:1000], 1)
    methods = {"`find`": find.ours, "`stumpy.match`": find.stumpy, "dtaidistance in C": find.dtaidistance}
    yield {"Search": "200 samples in 300,000 × 5, k = 5"} | {
        name: duration(timed(partial(method, query, recording, 5))[0]) for name, method in methods.items()
    }
    for n, d in (1000, 8), (10_000, 5), (50_000, 5), (1_000_000, 5):
        values = rng.normal(size=(n, d)) + rng.normal(size=(5, d)).repeat(n // 5, axis=0)
        # The rbf kernel holds an n × n matrix, and the linear one takes time in proportion to n².
        peers = {"linear": n <= 50_000, "rbf": n <= 10_000}
        yield {
            "Four changes": f"{n:,} × {d}",
            "`changes`": duration(timed(partial(changes.ours, values))[0]),
        } | {
            f"`KernelCPD`, {kernel}": duration(timed(partial(changes.kernel_cpd, kernel, 3, values))[0])
            if fits
            else "–"
            for kernel, fits in peers.items()
        }
