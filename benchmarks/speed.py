"""Ours beside dtaidistance and ruptures, on the same threads, with results checked equal where they should be."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import ruptures
from dtaidistance import dtw_ndim
from numpy.testing import assert_allclose

import cbdtw_core as cb
from benchmarks.common import Rows, data, duration, timed
from cbdtw_core.base.arrays import Floats
from tests.naive import walk

DTW = cb.Settings.paper(measure="dtw", local="squared")


class Residual(ruptures.base.BaseCost):
    """The q cost with two components, for ruptures."""

    model, min_size = "q", 4

    def fit(self, signal: Floats) -> "Residual":
        self.signal = signal
        return self

    def error(self, start: int, end: int) -> float:
        centred = self.signal[start:end] - self.signal[start:end].mean(axis=0)
        return np.linalg.eigvalsh(centred.T @ centred)[:-2].sum()


def row(work: str, peer: str, theirs: float, ours: float) -> dict[str, Any]:
    times = {"Its time": duration(theirs), "Ours": duration(ours)}
    return {"Work": work, "Beside": peer} | times | {"Ratio": f"{theirs / ours:,.1f}×"}


def all_pairs(name: str, arrays: list[Floats], others: dict[str, Callable[[], object]]) -> Rows:
    theirs, expected = timed(lambda: dtw_ndim.distance_matrix_fast(arrays, parallel=True))
    for measure, work in others.items():
        yield row(f"{measure}, all pairs, {name}", "dtaidistance", theirs, timed(work)[0])
    ours, found = timed(lambda: cb.pairwise(arrays, DTW))
    assert_allclose(found, expected**2, rtol=1e-9)
    yield row(f"DTW, all pairs, {name}", "dtaidistance", theirs, ours)


def rows() -> Rows:
    svc, auslan = ([series.values.copy() for series in data(name)] for name in ("SVC2004", "AUSLAN"))
    plus = partial(cb.pairwise, data("SVC2004"), cb.Settings(measure="cbdtw+"))
    yield from all_pairs("SVC2004", svc, {"CbDTW": partial(cb.pairwise, svc), "CbDTW+": plus})
    yield from all_pairs("AUSLAN", auslan, {"CbDTW": partial(cb.pairwise, auslan)})
    yield from all_pairs(
        "400 walks of 60–140 × 9", [walk(seed, 60 + seed * 37 % 81, 9) for seed in range(400)], {}
    )
    for channels in (1, 64):
        arrays = [walk(seed, 50 + seed * 37 % 250, channels) for seed in range(120 if channels > 9 else 250)]
        yield from all_pairs(f"{len(arrays)} walks of 50–300 × {channels}", arrays, {})

    a, b = walk(1, 3000, 5), walk(2, 3000, 5)
    (theirs, expected), (ours, found) = (
        timed(lambda: dtw_ndim.distance_fast(a, b)),
        timed(lambda: cb.distance(a, b, DTW)),
    )
    assert_allclose(found, expected**2)
    yield row("DTW, one pair of 3,000 × 5", "dtaidistance", theirs, ours)

    for segmenter, search, shapes in (
        ("optimal", ruptures.Dynp, [(300, 5)]),
        ("bottom-up", ruptures.BottomUp, [(300, 5), (5000, 5), (2000, 22)]),
    ):
        for shape in shapes:
            yield segmentation(segmenter, search, walk(0, *shape))


def segmentation(segmenter: str, search: Any, values: Floats) -> dict[str, Any]:
    theirs, cuts = timed(
        lambda: search(custom_cost=Residual(), min_size=4, jump=1).fit_predict(values, n_bkps=19)
    )
    ours, found = timed(lambda: cb.segment(values, cb.Settings.paper(cost="q", segmenter=segmenter)))
    # The two bottom-up searches start from different pieces, so only their costs' formulas can be compared.
    assert_allclose(found.cost, Residual().fit(values).sum_of_costs(found.bounds[1:].tolist()))
    assert segmenter != "optimal" or cuts == found.bounds[1:].tolist()
    return row(
        "Cost q, {}, {:,} × {}".format(segmenter, *values.shape),
        f"ruptures {search.__name__}",
        theirs,
        ours,
    )
