from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context

import dtw
import numpy as np
import pytest
from dtaidistance import dtw_ndim
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import cbdtw_core as cb
from cbdtw_core.pipeline.warp import batch
from cbdtw_core.pipeline.warp.rules import STEPS
from tests import naive

DTW = cb.Settings.paper(measure="dtw")
WINDOWS = [("none", 0), ("band", 0), ("band", 3), ("itakura", 0)]
RULES = [
    {"step": step, "window": window, "radius": radius, "open_ends": open_ends}
    for step, (window, radius), open_ends in product(STEPS, WINDOWS, (False, True))
]


@pytest.mark.parametrize("rule", RULES, ids=str)
@pytest.mark.parametrize(("n", "m"), [(3, 3), (21, 21), (38, 9), (18, 33), (4, 40)])
def test_one_pair_matches_the_naive_recurrence(rule, n, m):
    a, b = naive.walk(1, n, 3), naive.walk(2, m, 3)
    expected = naive.cumulative(cdist(a, b), **rule)
    distance = expected[-1].min() if rule["open_ends"] else expected[-1, -1]
    if np.isinf(distance):
        with pytest.raises(cb.InputError, match="asymmetric step"):
            cb.align(a, b, DTW.but(**rule))
        return
    result = cb.align(a, b, DTW.but(**rule))
    assert_allclose(result.cumulative, expected)
    assert_allclose(result.local, cdist(a, b))
    assert_allclose(
        [result.distance, cb.distance(a, b, DTW.but(**rule)), result.along_path @ result.weights], distance
    )


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_a_batch_of_unequal_lengths_matches_its_pairs(rule):
    lengths = np.random.default_rng(0).integers(20, 36 if rule["step"] == "asymmetric" else 70, 21)
    data, settings = [naive.walk(seed, n, 2) for seed, n in enumerate(lengths)], DTW.but(**rule)
    expected = np.array([[cb.distance(a, b, settings) for b in data] for a in data])
    assert_allclose(cb.pairwise(data, settings), expected, rtol=1e-12)
    if rule["step"] != "asymmetric" and not rule["open_ends"]:
        assert_allclose(expected, expected.T, rtol=1e-12)


def test_a_matrix_of_many_tiles_matches_dtaidistance():
    data = [naive.walk(seed, 60 + seed % 90, 4) for seed in range(150)]
    matrix = cb.pairwise(data, DTW.but(local="squared"))
    assert_allclose(matrix, dtw_ndim.distance_matrix_fast(data, parallel=False) ** 2)
    assert_array_equal(matrix, matrix.T)


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize(("m", "radius"), [(50, None), (40, 4)])
def test_steps_and_band_match_dtw_python(step, m, radius):
    a, b = naive.walk(1, 40, 3), naive.walk(2, m, 3)
    band = {"window_type": "sakoechiba", "window_args": {"window_size": radius}} if radius else {}
    theirs = dtw.dtw(a, b, step_pattern=step, **band)
    ours = cb.align(a, b, DTW.but(step=step, window="band" if radius else "none", radius=radius))
    assert ours.distance == pytest.approx(theirs.distance)
    assert ours.path.T.tolist() == [theirs.index1.tolist(), theirs.index2.tolist()]
    assert ours.normalized == pytest.approx(
        ours.distance / len(ours.path) if step == "symmetric1" else theirs.normalizedDistance
    )


def test_open_ends_find_a_stretch():
    b = naive.walk(0, 90, 2)
    result = cb.align(b[30:50], b, DTW.but(open_ends=True))
    assert (result.distance, result.path[:, 1].tolist()) == (0, list(range(30, 50)))


def test_ties_go_to_the_diagonal():
    assert cb.align([1] * 5, [1] * 3, DTW).path.tolist() == [[0, 0], [1, 0], [2, 0], [3, 1], [4, 2]]


def test_a_matrix_past_the_limit_is_refused_but_its_distance_is_not():
    a, b = np.zeros(6000), np.ones(6000)
    with pytest.raises(cb.InputError, match="25,000,000 cells"):
        cb.align(a, b, DTW)
    assert cb.distance(a, b, DTW) == 6000


def test_tiles_run_on_any_executor():
    data = cb.load_sample("signatures")
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert_array_equal(cb.pairwise(data, executor=executor), cb.pairwise(data))


@pytest.mark.parametrize("operations", [1e3, 3e5, 1e7])
def test_the_size_of_the_tiles_changes_nothing(operations, monkeypatch):
    data = [naive.walk(seed, 20 + seed % 9, 2) for seed in range(53)]
    index = cb.Index(data, DTW)
    expected = index.pairwise()
    monkeypatch.setattr(batch, "_TILE_OPERATIONS", operations)
    assert_array_equal(index.pairwise(), expected)
    assert_array_equal(index.distances(data[:21]), expected[:21])
