from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import cbdtw_core as cb
from cbdtw_core.pipeline.describe.plus import Plus
from tests import naive, naive_plus

PLUS = cb.Settings(measure="cbdtw+")
LEARN = PLUS.but(learn=True)


def hidden_signal(seed, per_class):
    """Three classes that differ in one quiet channel, beside three loud ones that mean nothing."""
    rng, time = np.random.default_rng(seed), np.linspace(0, 6, 40)
    labels = np.arange(3).repeat(per_class)
    arrays = [
        np.column_stack(
            [rng.normal(size=(40, 3)).cumsum(axis=0), np.sin(time + 0.5 * label) + 0.2 * rng.normal(size=40)]
        )
        for label in labels
    ]
    return cb.Dataset.from_arrays(arrays, labels)


@pytest.mark.parametrize("channels", [1, 3])
def test_it_agrees_with_the_naive_reference(channels):
    index = cb.Index([naive.walk(seed, 30 + 5 * seed, channels) for seed in range(11)], PLUS.but(segments=5))
    expected = naive_plus.distances([index.segment(series) for series in index.data])
    assert_allclose(index.pairwise(), expected, rtol=1e-6)


@pytest.mark.parametrize("settings", [PLUS, LEARN, PLUS.but(step="symmetric2")], ids=repr)
def test_the_parts_add_up(settings):
    data = hidden_signal(0, 8)
    result = cb.Index(data, settings).align(data[0], data[-1])
    assert list(result.parts)[:4] == ["place", "direction", "correlation", "whole series"]
    assert min(result.parts.values()) > 0
    assert sum(result.parts.values()) == pytest.approx(result.distance)


def test_it_sees_the_direction_of_travel_that_planes_cannot():
    line = np.linspace(0, 1, 160)[:, None] * [1, 2, 3]
    parts = cb.align(line, line[::-1], PLUS).parts
    assert min(parts["direction"], parts["place"]) > 3 * parts["correlation"]


@pytest.mark.parametrize("shape", [(3, 1), (8, 2), (7, 12), (40, 60), (20, 256)])
def test_any_shape_gives_graded_distances(shape):
    a, b = naive.walk(1, *shape), naive.walk(2, *shape)
    assert 0 < cb.distance(a, a + 0.01 * b, PLUS) < cb.distance(a, b, PLUS) < np.inf


def test_the_order_of_a_large_collection_does_not_matter():
    data = list(hidden_signal(0, 50))
    assert_allclose(cb.pairwise(data[::-1], PLUS)[::-1, ::-1], cb.pairwise(data, PLUS), rtol=1e-6)


@pytest.mark.parametrize("per_class", [2, 3, 12])
def test_learning_helps_even_with_few_examples(per_class):
    queries, scores = hidden_signal(99, 20), []
    for settings in (PLUS, LEARN):
        for seed in range(3):
            stored = hidden_signal(seed, per_class)
            nearest = cb.Index(stored, settings).distances(queries).argmin(axis=1)
            scores.append(np.mean(np.take(stored.labels, nearest) == queries.labels))
    assert np.mean(scores[3:]) > np.mean(scores[:3])


def test_learning_finds_the_channel_that_matters():
    parts, channels = cb.Index(hidden_signal(0, 20), LEARN).fit.description.importance()
    assert next(iter(channels)) == "channel 4"
    assert_allclose([sum(parts.values()), sum(channels.values())], 1)


def shuffled(seed, per_class):
    data = hidden_signal(seed, per_class)
    return cb.Dataset.from_arrays(data, np.random.default_rng(seed).permutation(data.labels))


@pytest.mark.parametrize("seed", range(2))
def test_shuffled_labels_score_at_chance(seed):
    data = shuffled(seed, 20)
    chance = naive.retrieval(np.random.default_rng(seed).random((60, 60)), data.labels)[1]
    assert cb.evaluate(data, LEARN).mean_average_precision == pytest.approx(chance, abs=0.03)


def test_shuffled_labels_in_tiny_classes_are_guessed_at_chance():
    assert np.mean([cb.evaluate(shuffled(seed, 3), LEARN).accuracy for seed in range(25)]) < 2 / 8 + 0.08


def test_each_label_is_hidden_from_exactly_one_model(monkeypatch):
    seen, taught = [], Plus.taught
    monkeypatch.setattr(Plus, "taught", lambda self, labels: seen.append(labels) or taught(self, labels))
    cb.evaluate(hidden_signal(0, 7), LEARN)
    assert [column.count(None) for column in zip(*seen, strict=True)] == [1] * 21


def test_labels_that_teach_nothing_leave_the_plain_distance_and_a_note():
    data = [replace(series, label="same") for series in hidden_signal(0, 3)]
    index = cb.Index(data, LEARN)
    assert "did not learn" in index.notes[-1]
    assert not index.fit.description.learned
    assert cb.Index(hidden_signal(0, 3), LEARN).fit.description.learned
    assert_allclose(index.pairwise(), cb.pairwise(data, PLUS))
