"""Work at ten times the usual size or more, on synthetic walks."""

import cbdtw_core as cb
from benchmarks.common import Rows, duration, timed
from tests.naive import walk


def rows() -> Rows:
    wide, long, many = walk(0, 2000, 256), walk(0, 2000, 52), [walk(seed, 300, 5) for seed in range(100)]
    a, b = walk(1, 100_000, 3), walk(2, 100_000, 3)
    for work, call in {
        "Optimal `q` cuts of 2,000 × 256": lambda: cb.segment(wide, cost="q"),
        "Optimal `gaussian` cuts of 2,000 × 256": lambda: cb.segment(wide, cost="gaussian"),
        "1,000 optimal `q` segments of 2,000 × 52": lambda: cb.segment(long, cost="q", segments=1000),
        "All pairs of 100 series under CbDTW+, 1,000 segments": lambda: cb.pairwise(
            many, measure="cbdtw+", segments=1000
        ),
        "DTW's path through 6,000 × 6,000": lambda: cb.align(a[:6000], b[:6000], measure="dtw"),
        "DTW's path for 100,000 samples, in a band of 10": lambda: cb.align(
            a, b, measure="dtw", window="band", radius=10
        ),
    }.items():
        yield {"Work": work, "Time": duration(timed(call)[0])}
