import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter

import cbdtw_core as cb
from cbdtw_core.analyses.recordings import evidence
from cbdtw_core.analyses.recordings.traits import Traits
from cbdtw_core.data.samples import FOLDER
from tests import naive_recordings as naive

NAMES = ("flow", "current", "pressure")


def noise(n, d=3, memory=0.0, seed=0, shocks="standard_normal", **options):
    values = getattr(np.random.default_rng(seed), shocks)(size=(n + 200, d), **options)
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], values, axis=0)[200:]


def summed(traits):
    return np.vstack([np.zeros(traits.shape[1]), traits.cumsum(axis=0)])


def test_evidence_agrees_with_its_twin():
    traits = noise(240, 4, 0.5) + np.outer(np.arange(240) >= 100, [0, 1, 3, 3])
    traits[:, 3] += np.arange(240) / 60
    found = evidence.evidence(summed(traits), np.zeros(4), 2.0, 0, 240, 48, 6, 42)
    expected = [[naive.evidence(trait, 48, k, 2.0) for trait in traits.T] for k in range(6, 43)]
    assert found[14, 1:].min() > 0
    assert_allclose(found, expected, atol=1e-8)


def test_placing_agrees_with_its_twin():
    for seed in range(5):
        traits, shares = noise(80, seed=seed), np.array([1.0, 0.5, 0.2])
        assert evidence.place(summed(traits), shares, 0, 80, 10, 70) == naive.place(traits, shares, 10, 70)


def test_traits_agree_with_their_twins():
    values = noise(300, 3, 0.5)
    traits = Traits(values)
    assert len(traits.lags) == 3 + 3 * 3 + 2 * 3
    for own, pair, lag in zip(np.diff(traits.sums, axis=0).T, traits.channels, traits.lags, strict=True):
        expected = naive.trait(values, *pair, lag)
        assert np.corrcoef(own[(lag + 1) // 2 :][: len(expected)], expected)[0, 1] > 1 - 1e-9


def episode(kind):
    values, during = noise(1200, memory=0.3), slice(400, 800)
    if kind == "level":
        values[:, 0] = 32 + values[:, 0] / 2
        values[during, 0] -= 4
    elif kind == "spread":
        values[during, 1] *= 3
    elif kind == "correlation":
        values[during, 2] = 0.9 * values[during, 1] + 0.44 * values[during, 2]
    else:
        values[:, 2] = values[:, 2] / 4 + np.sin(
            np.cumsum(np.repeat([1 / 24, 1 / 12, 1 / 24], 400)) * 2 * np.pi
        )
    return cb.Series(
        values, NAMES, time=np.datetime64("2026-03-02") + np.arange(1200) * np.timedelta64(1, "m")
    )


@pytest.mark.parametrize(
    ("kind", "first", "second"),
    [
        ("level", "flow fell from 31.9 to 27.9", "flow rose from 27.9 to 32"),
        ("spread", "current varies more", "current varies less"),
        (
            "correlation",
            "current and pressure now move together",
            "current and pressure no longer move together",
        ),
        ("rhythm", "pressure cycles faster (every 12 min", "pressure cycles slower"),
    ],
)
def test_each_kind_of_change_is_found_and_named(kind, first, second):
    found = cb.changes(series := episode(kind))
    assert isinstance(found, cb.Segmentation)
    assert_allclose(found.bounds, [0, 400, 800, 1200], atol=15)
    for change, words in zip(found.changes, (first, second), strict=True):
        assert change.text.startswith(words)
        assert (change.findings[0].kind, change.time) == (kind, series.times_at(change.sample))
        assert change.strength > 1
    assert found.kinds.tolist() == [0, 1, 0]
    assert_allclose(found.means[1], series.values[found.bounds[1] : found.bounds[2]].mean(axis=0))


STEADY = {
    "white": lambda n, d, seed: noise(n, d, seed=seed),
    "autocorrelated": lambda n, d, seed: noise(n, d, 0.95, seed),
    "heavy-tailed": lambda n, d, seed: noise(n, d, 0.5, seed, "standard_t", df=2),
    "periodic": lambda n, d, seed: np.sin(np.c_[:n] / (2 + seed) + np.arange(d)) + noise(n, d, seed=seed) / 5,
    "square": lambda n, d, seed: np.c_[:n] // (10 + seed) % 2 + noise(n, d, seed=seed) / 10,
    "slow square": lambda n, d, seed: np.c_[:n] // (n // 16) % 2 + noise(n, d, seed=seed) / 10,
    "drifting": lambda n, d, seed: np.c_[:n] * 10 / n + noise(n, d, seed=seed),
}


@pytest.mark.parametrize("kind", STEADY)
def test_steady_series_seldom_get_a_cut(kind):
    shapes = [(n, d) for n in (400, 1000, 3000) for d in (1, 2, 5, 12)]
    cut = [len(cb.changes(STEADY[kind](*shape, seed))) > 1 for seed, shape in enumerate(shapes)]
    assert sum(cut) <= 1


@pytest.mark.parametrize("values", [np.ones((500, 2)), np.arange(500.0), noise(13), noise(14), noise(40)])
def test_none_is_an_answer(values):
    found = cb.changes(cb.Series(values))
    assert (found.bounds.tolist(), found.changes, found.kinds.tolist()) == ([0, len(values)], (), [0])
    assert found.to_frame().empty


def test_a_collection_must_be_of_one():
    assert len(cb.changes(cb.Dataset([episode("level")]))) == 3
    with pytest.raises(cb.InputError, match="collection of 2 series"):
        cb.changes([episode("level"), episode("spread")])


def test_units_offsets_and_a_still_channel_change_nothing():
    values = episode("correlation").values
    other = np.column_stack([values * [1e-9, 1e6, 1] + [0, 0, 1e9], np.full(1200, 7)])
    assert_array_equal(cb.changes(other).bounds, cb.changes(values).bounds)


def test_a_step_without_noise_is_exact():
    assert cb.changes(np.repeat([0.0, 1, 5], [130, 70, 300])).bounds.tolist() == [0, 130, 200, 500]


def test_a_great_step_is_not_hidden_by_slight_ones_beside_it():
    values = noise(2400, 1) + np.repeat([0, 0.4, 0.4, 1.2, 1.2, 12], 400)[:, None]
    assert 2000 in cb.changes(values, sensitivity=0.7).bounds


@pytest.mark.parametrize(("sensitivity", "least"), [(0.25, 8), (1, 6)])
def test_the_plain_steps_of_a_staircase_do_not_fall_with_the_faint_ones(sensitivity, least):
    levels = np.random.default_rng(0).normal(0, 5, 40)
    found = cb.changes(noise(4000, 1) + np.c_[levels.repeat(100)], sensitivity=sensitivity)
    plain = 100 + 100 * np.flatnonzero(np.abs(np.diff(levels)) > least)
    assert np.abs(found.bounds - np.c_[plain]).min(axis=1).max() <= 1
    assert np.abs((found.bounds + 50) % 100 - 50).max() <= 3


def test_a_long_recording_is_cut_at_the_very_sample():
    values = noise(200_000, 1)
    values[70_001:70_503] += 8
    assert cb.changes(values).bounds.tolist() == [0, 70_001, 70_503, 200_000]


def test_the_plant_has_its_regimes_and_those_alike_are_of_one_kind():
    found = cb.changes(cb.load_sample("plant")[0])
    events = json.loads((FOLDER / "plant-events.json").read_bytes())
    episodes = np.ravel(events["flush"] + events["surge"])
    assert np.abs(found.bounds - np.c_[events["changes"]]).min(axis=1).max() < 40
    assert np.abs(np.c_[found.bounds[1:-1]] - [*events["changes"], *episodes]).min(axis=1).max() < 40
    kinds = found.kinds[np.searchsorted(found.bounds, np.append(0, events["changes"]) + 100) - 1]
    assert_array_equal(kinds == np.c_[kinds], np.array(events["regimes"]) == np.c_[events["regimes"]])
    stretches = found.stretches()
    assert [len(each) for each in stretches] == np.diff(found.bounds).tolist()
    assert stretches.labels[0] == stretches.labels[2] != stretches.labels[1]


def test_a_recording_that_settles_elsewhere_after_an_upset_is_of_another_kind():
    values = noise(1500, 2)
    values[600:900, 0] *= 8
    assert cb.changes(values).kinds.tolist() == [0, 1, 0]
    values[:, 1] += np.interp(np.arange(1500), [450, 1050], [0, 30])
    assert cb.changes(values).kinds.tolist() == [0, 1, 2]


def test_sensitivity_gives_more_or_fewer_and_channels_narrow_the_watch():
    values = noise(2400) + np.repeat([0, 0.3, 0.3, 1.3, 1.3, 7], 400)[:, None] * [1, 0, 0]
    counts = [len(cb.changes(values, sensitivity=each)) for each in (0.25, 1, 4)]
    assert counts[0] < counts[1] < counts[2]
    narrowed = cb.changes(values, channels=["channel 2", "channel 3"], segments=4)
    assert (len(narrowed), narrowed.notes) == (1, ("The setting segments has no effect on changes.",))


@pytest.mark.parametrize("sensitivity", [0, 5, np.nan, "high"])
def test_a_sensitivity_out_of_range_is_refused(sensitivity):
    with pytest.raises(cb.InputError, match=r"from 0\.25"):
        cb.changes(noise(100), sensitivity=sensitivity)
