import subprocess
import sys

import numpy as np
import pytest

import cbdtw_core as cb
from cbdtw_core.base import limits
from cbdtw_core.data.samples import process_changes
from cbdtw_core.pipeline.segment import hmm
from cbdtw_core.pipeline.segment.hidden_states import runs

HMM = cb.Settings(segmenter="hmm", states=4)


@pytest.fixture(scope="module")
def process():
    return cb.load_sample("process")


def test_it_finds_regimes_that_differ_in_correlation_alone(process):
    changes, misses, counts = process_changes(), [], []
    for series in process:
        bounds = cb.segment(series, HMM).bounds
        misses += [np.abs(bounds - change).min() for change in changes[series.name]]
        counts.append(len(bounds) - 1)
    assert np.mean(np.array(misses) <= 3) > 0.9
    assert np.mean(np.array(counts) == 4) > 0.8


def test_the_count_of_segments_is_ignored(process):
    few, many = (cb.segment(process[0], HMM.but(segments=count)) for count in (2, 500))
    assert few.bounds.tolist() == many.bounds.tolist()
    assert len(many.values) == len(process[0])


@pytest.mark.parametrize("name", ["process", "signatures"])
def test_cuts_do_not_depend_on_channel_order_or_on_constant_and_copied_channels(name):
    for series in list(cb.load_sample(name))[:12]:
        values, expected = series.values, cb.segment(series.values, HMM).bounds.tolist()
        padded = np.column_stack([values, values, np.full(len(values), 7.1)])
        assert cb.segment(values[:, ::-1], HMM).bounds.tolist() == expected
        assert cb.segment(padded, HMM).bounds.tolist() == expected


@pytest.mark.parametrize("length", [3, 7, 9, 30])
@pytest.mark.parametrize("states", [2, 20])
def test_short_series_get_segments_that_are_long_enough(length, states):
    found = cb.segment(np.random.default_rng(length).normal(size=(length, 5)), HMM.but(states=states))
    assert found.bounds[[0, -1]].tolist() == [0, length]
    assert np.diff(found.bounds).min() >= min(length, 4)
    assert np.isfinite(found.cost)


def test_a_constant_series_is_one_segment(process):
    flat = np.full((50, 4), 3.3)
    assert cb.align(process[0].values, flat, HMM).segmentations[1].bounds.tolist() == [0, 50]


def test_a_long_series_is_learnt_from_stretches_and_cut_throughout():
    values = np.random.default_rng(0).normal(size=(100_000, 3))
    values[:, 1] = 0.2 * values[:, 1] + values[:, 0] * np.repeat([1, -1] * 100, 500)
    found = cb.segment(values, HMM.but(states=2))
    assert np.abs(found.bounds - np.arange(0, 100_001, 500)).max() < 10
    assert "learnt from 40 stretches" in found.notes[0]


def test_only_the_longest_runs_are_kept_past_the_limit():
    lengths = np.tile([5, 9, 8], 600)
    bounds, crowded = runs(np.repeat(np.arange(len(lengths)) % 3, lengths), 4)
    assert crowded
    assert 600 < len(bounds) - 1 <= limits.MAX_SEGMENTS
    assert np.diff(bounds).min() >= 8


def test_runs_that_are_all_short_make_one_segment():
    assert runs(np.arange(20) % 2, 3)[0].tolist() == [0, 20]


def test_a_fit_that_does_not_converge_says_so(monkeypatch):
    monkeypatch.setattr(hmm, "MOST_STEPS", 2)
    noise = np.random.default_rng(0).normal(size=(400, 3))
    assert "had not converged after 2 steps" in cb.segment(noise, HMM).notes[0]


def test_cbdtw_takes_the_varying_counts_and_segpca_says_that_it_cannot(process):
    assert cb.evaluate(process, HMM).mean_average_precision > 0.9
    with pytest.raises(cb.InputError, match="same number of segments"):
        cb.distance(process[0], process[1], HMM.but(measure="segpca"))


def test_it_needs_no_heavy_library():
    # Numba looks for SciPy by itself, so that one is barred instead of counted.
    code = """
import sys
sys.modules["scipy"] = None
import numpy as np, cbdtw_core as cb
cb.segment(np.random.default_rng(0).normal(size=(60, 3)), cb.Settings(segmenter="hmm"))
print(sorted({"sklearn", "statsmodels", "pandas"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
