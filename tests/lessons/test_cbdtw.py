from pathlib import Path

import numpy as np
import pytest

import cbdtw_core as cb
from cbdtw_core.lessons.cbdtw import arithmetic as cbdtw
from cbdtw_core.lessons.cbdtw import figures
from cbdtw_core.lessons.pca.arithmetic import Cloud, direction
from tests.figures import checked

SEEDS = 100
CASES = [cbdtw.reordered, cbdtw.delayed, cbdtw.revalued, cbdtw.reshaped]


@pytest.mark.parametrize(
    ("make", "shift", "fooled", "right"),
    [
        (cbdtw.reordered, 0, "spca", "cbdtw"),
        (cbdtw.reordered, 24, "spca", "cbdtw"),
        (cbdtw.delayed, 12, "segpca", "cbdtw"),
        (cbdtw.delayed, 27, "segpca", "cbdtw"),
        (cbdtw.revalued, 0, "dtw", "cbdtw"),
        (cbdtw.revalued, 27, "dtw", "cbdtw"),
        (cbdtw.reshaped, 0, "cbdtw", "dtw"),
    ],
)
def test_each_case_fools_its_measure_on_every_seed(make, shift, fooled, right):
    wins = cbdtw.tally(make, shift, cbdtw.NOISE, draws=SEEDS)
    assert (wins[fooled], wins[right]) == (0, SEEDS)


def test_it_is_the_delay_that_fools_segpca():
    assert cbdtw.tally(cbdtw.delayed, 0, cbdtw.NOISE, draws=SEEDS)["segpca"] == SEEDS


@pytest.mark.parametrize("make", CASES[:3])
def test_cbdtw_holds_at_every_shift(make):
    wins = [cbdtw.tally(make, shift, cbdtw.NOISE, draws=10)["cbdtw"] for shift in range(cbdtw.MOST_SHIFT + 1)]
    assert min(wins) >= 9


def test_optimal_cuts_make_segpca_erratic_and_cbdtw_more_sensitive_to_noise():
    for shift in (0, 27):
        wins = cbdtw.tally(cbdtw.delayed, shift, cbdtw.NOISE, "optimal", 40)
        assert 10 < wins["segpca"] < 32 and wins["cbdtw"] >= 36
    equal, optimal = (cbdtw.tally(cbdtw.delayed, 27, 0.3, cuts, 40)["cbdtw"] for cuts in ("equal", "optimal"))
    assert optimal + 8 < equal


@pytest.mark.parametrize("make", CASES)
def test_the_labelled_angles_are_the_true_ones(make):
    for run in make(20, 0.0, 1):
        stretches = np.split(run.series.values, run.bounds[1:-1])
        assert [Cloud.of(each).angle for each in stretches] == pytest.approx(run.angles % 180)


def test_rounding_never_decides_a_verdict():
    assert not cbdtw.verdicts(cbdtw.reordered(0, 0.0, 0))["spca"].is_right
    assert cbdtw.tally(cbdtw.reordered, 0, 0.0)["spca"] == 0


def test_a_direction_ignores_size_and_level():
    query = cbdtw.reshaped(0, cbdtw.NOISE, 0).query.series.values
    assert cb.distance(query, 7 - 3 * query, cbdtw.SETTINGS) == pytest.approx(0, abs=1e-9)


def test_the_regimes_distance_is_the_sine_squared():
    assert cbdtw.regime_distance(0, 2) == pytest.approx(np.sin(np.radians(35)) ** 2)


@pytest.mark.parametrize("make", CASES)
def test_the_figures_are_valid_and_name_the_series(make):
    case = make(cbdtw.MOST_SHIFT, 0.6, 0)
    assert {"Query", "Match", "Decoy"} < {trace.meta for trace in checked(figures.case_figure(case)).data}
    assert "Match" in checked(figures.warp_figure(cbdtw.alignment(case))).layout.annotations[1].text


def test_the_guide_answers_exercise_7():
    swing = np.tile([1, -1], 16)[:, None]
    a, b = (swing * np.repeat(direction(each), 8, axis=0) for each in ([45, 45, -45, -45], [45, 45, 45, -45]))
    settings = cbdtw.SETTINGS.but(segments=4, segmenter="equal")
    rigid, warped = (round(cb.distance(a, b, settings.but(measure=name)), 9) for name in ("segpca", "cbdtw"))
    guide = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
    assert f"| 7 | SegPCA {rigid:g}, CbDTW {warped:g} |" in guide
