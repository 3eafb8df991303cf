"""What holds for every measure in the table."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import cbdtw_core as cb
from cbdtw_core.pipeline.describe.similarities import SIMILARITIES
from cbdtw_core.pipeline.measures import in_effect
from tests import naive

EVERY = [
    in_effect(cb.Settings(measure=name, similarity=similarity, segments=6))
    for name, measure in cb.MEASURES.items()
    for similarity in (SIMILARITIES if measure.by_planes else ["pca"])
] + [cb.Settings(cost="q", segments=6), cb.Settings(cost="gaussian", segmenter="bottom-up", segments=6)]
pytestmark = pytest.mark.parametrize("settings", EVERY, ids=repr)


def awkward(seed):
    """Series with a constant and a copied channel: short ones, a long one, and one that rests halfway."""
    walks = [naive.walk(10 * seed + k, n, 4) for k, n in enumerate([7, 7, 30, 64, 90, 200, 51])]
    walks[4][30:60] = walks[4][30]
    return [np.column_stack([walk, np.full(len(walk), 0.7), walk[:, 0]]) for walk in walks]


@pytest.mark.parametrize("seed", range(3))
def test_path_cost_distance_and_matrix_agree(settings, seed):
    data = awkward(seed)
    index = cb.Index(data, settings)
    matrix, is_mean = index.pairwise(), cb.MEASURES[index.settings.measure].pairing == "mean"
    assert_array_equal(matrix, matrix.T)
    assert_array_equal(matrix.diagonal(), 0)
    assert_allclose(index.distances(data), matrix, atol=1e-9)
    for i, j in np.ndindex(matrix.shape):
        result = index.align(data[i], data[j])
        cost = result.along_path.mean() if is_mean else result.along_path.sum()
        assert_allclose([result.distance, result.cumulative[-1, -1], cost], matrix[i, j], atol=1e-9)
        assert (result.distance > 0) == (i != j)


@pytest.mark.parametrize("seed", range(3))
def test_a_pair_alone_is_symmetric_and_zero_on_itself(settings, seed):
    a, b = awkward(seed)[1:3]
    assert cb.distance(a, b, settings) == pytest.approx(cb.distance(b, a, settings))
    assert cb.distance(a, b, settings) == cb.align(a, b, settings).distance
    assert cb.distance(a, a, settings) == 0


@pytest.mark.parametrize("seed", range(3))
def test_channel_order_units_and_offsets_change_nothing(settings, seed):
    data = [np.round(100 * each) for each in awkward(seed)]
    expected = cb.pairwise(data, settings)
    for changed in (
        [each[:, [3, 5, 0, 4, 2, 1]] for each in data],
        [each * [1e-12, 1, 1e9, 1, 3, 1] for each in data],
        [each + 1.7e9 for each in data],
        [each.astype(int) for each in data],
    ):
        assert_allclose(cb.pairwise(changed, settings), expected, rtol=1e-4)


def test_near_duplicates_with_a_large_offset_agree_between_batch_and_pair(settings):
    base, rng = naive.walk(0, 80, 4) + 1e6, np.random.default_rng(0)
    data = [base + 1e-4 * rng.normal(size=base.shape) for _ in range(8)]
    index = cb.Index(data, settings.but(scaling="none"))
    assert_allclose(index.pairwise()[0], [index.align(data[0], each).distance for each in data], rtol=1e-4)


def test_a_query_changes_nothing_and_an_index_survives_pickling(settings):
    data = awkward(0)
    index = cb.Index(data, settings)
    before = index.distances(data[:2])
    assert_allclose(index.distances([*data[:2], 1e3 * data[2]])[:2], before, atol=1e-9)
    assert_array_equal(pickle.loads(pickle.dumps(index)).distances(data[:2]), before)
