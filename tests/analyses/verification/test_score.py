from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import cbdtw_core as cb
from benchmarks.verification import CHANGES, at_rate, slowed, turned
from cbdtw_core.analyses.verification import Verifier, calibration, motion, tuned
from cbdtw_core.analyses.verification.trace import Pen
from cbdtw_core.pipeline.measures import MEASURES
from scripts.make_calibration import probes
from tests import naive, naive_verification

SIGNATURES = cb.load_sample("signatures")
REFERENCES, GENUINE, FORGED = SIGNATURES[:5], SIGNATURES[5], SIGNATURES[10]
VERIFIER = Verifier(REFERENCES, cb.Settings())
WEIGHTS = calibration.shipped()["weights"]


def followed(series):
    """As a tablet records it that follows the pen through the air, and marks each such sample as a stroke."""
    time = np.arange(series.time[0], series.time[-1] + 1, 10)
    values = np.column_stack([np.interp(time, series.time, column) for column in series.values.T])
    values[air := ~np.isin(time, series.time), -1] = 0
    return replace(series, values=values, time=time, strokes=np.flatnonzero(air))


@pytest.mark.parametrize("places", [2, 7, 70, 120])
def test_the_kernel_is_the_naive_warping(places):
    a, *others = (naive.walk(seed, places, 3).astype(np.float32) for seed in range(3))
    found = motion.match(a.T.copy(), np.array([each.T for each in others], order="C"))
    expected = [naive_verification.matching(a, b, tuned.REACH, tuned.DETOUR) for b in others]
    assert_allclose(np.stack(found, axis=1), expected, rtol=1e-4)


def test_the_score_is_the_naive_one_with_every_term_at_work():
    references = REFERENCES[:3]
    scored = Verifier(references, cb.Settings()).scored(FORGED)
    sensors = ("pressure", "azimuth", "altitude")
    traces = {series: Pen.of(series).trace(air=False) for series in (FORGED, *references)}
    outline = motion.outline([traces[series] for series in references])
    rows = {series: motion.features(trace, outline, sensors) for series, trace in traces.items()}
    expected = naive_verification.score(
        FORGED,
        references,
        lambda a, b: naive_verification.matching(rows[a], rows[b], tuned.REACH, tuned.DETOUR)[0],
        lambda a: (traces[a].tempo, traces[a].length),
        WEIGHTS,
        tuned.FLOOR,
    )
    assert scored.score == pytest.approx(
        expected / np.exp(calibration.calibration(sensors, 3).even), rel=1e-5
    )
    assert np.abs(np.multiply(scored.terms, list(WEIGHTS.values()))).min() > 1e-4


def test_any_other_series_and_measure_get_the_same_rule():
    a, *references = (cb.Series(naive.walk(seed, 12, 3)) for seed in range(4))
    expected = naive_verification.score(
        a,
        references,
        lambda p, q: np.linalg.norm(p.values - q.values, axis=1),
        lambda _: (1, 1),
        WEIGHTS,
        tuned.FLOOR,
    )
    settings = cb.Settings(measure="dtw", scaling="none", window="band", radius=0)
    assert cb.Index(references, settings).score(a) == pytest.approx(expected)


def test_a_circle_has_the_tempo_and_length_of_its_geometry():
    time = np.arange(0, 4.001, 0.005)
    circle = np.column_stack([np.cos(np.pi * time), np.sin(np.pi * time)])
    trace = Pen(cb.Series(7 * circle + 3, ("x", "y"), time=time, strokes=[0])).trace(air=True)
    assert (trace.duration, trace.tempo, trace.length) == pytest.approx((4, np.pi, 4 * np.pi), rel=0.03)
    assert_allclose(np.abs(trace.position), 1, atol=0.01)


def test_the_shipped_calibration_was_made_for_this_score():
    assert_allclose(
        probes(), calibration.shipped()["probes"], atol=2e-3, err_msg="run scripts.make_calibration"
    )


@pytest.mark.parametrize("measure", MEASURES)
def test_every_measure_tells_another_writer(measure):
    verifier = Verifier(REFERENCES, cb.Settings(measure=measure))
    assert verifier(GENUINE) < verifier(SIGNATURES[20])


@pytest.mark.parametrize("settings", [None, cb.Settings(measure="cbdtw+")])
def test_an_index_gives_the_same_score(settings):
    assert cb.Index(REFERENCES, settings).score(FORGED) == cb.verify(FORGED, REFERENCES).score


def test_the_order_of_the_references_does_not_matter():
    assert Verifier(REFERENCES[::-1], cb.Settings())(FORGED) == pytest.approx(VERIFIER(FORGED), rel=1e-4)


@pytest.mark.parametrize("change", list(CHANGES)[1:7])
def test_size_slant_rate_and_scale_of_pressure_hardly_move_the_score(change):
    assert VERIFIER(CHANGES[change](GENUINE)) == pytest.approx(VERIFIER(GENUINE), rel=0.1)


def test_nor_do_a_half_turn_or_the_unit_of_time():
    for same in (turned(GENUINE, 170), replace(GENUINE, time=GENUINE.time / 1000 + 1.8e9)):
        assert VERIFIER(same) == pytest.approx(VERIFIER(GENUINE), rel=1e-3)


def test_a_jump_that_resampling_spread_out_is_still_no_movement():
    at, samples = np.arange(0, len(GENUINE) - 1, 0.5), np.arange(len(GENUINE))
    *values, time = (np.interp(at, samples, column) for column in (*GENUINE.values.T, GENUINE.time))
    dense = replace(GENUINE, values=np.transpose(values), time=time, strokes=2 * GENUINE.strokes)
    assert VERIFIER(dense) == pytest.approx(VERIFIER(at_rate(GENUINE, 2)), rel=0.01)


def test_writing_five_times_as_slowly_or_quickly_counts():
    for paced in (slowed(GENUINE, 5), replace(GENUINE, time=5 * GENUINE.time), slowed(GENUINE, 0.2)):
        assert VERIFIER(paced) > 1.5 * VERIFIER(GENUINE)


def test_the_way_through_the_air_counts_only_where_all_have_it():
    assert VERIFIER(followed(GENUINE)) == pytest.approx(VERIFIER(GENUINE), rel=0.02)
    verifier, airborne = Verifier(list(map(followed, REFERENCES)), cb.Settings()), followed(GENUINE)
    assert verifier(GENUINE) == pytest.approx(VERIFIER(GENUINE), rel=0.02)
    astray = airborne.values + np.outer(airborne.values[:, -1] == 0, [0, 2000, 0, 0, 0])
    assert verifier(replace(airborne, values=astray)) > 1.1 * verifier(airborne)


def test_hovering_before_and_after_is_left_out():
    verifier, airborne = Verifier(list(map(followed, REFERENCES)), cb.Settings()), followed(GENUINE)
    hover = np.linspace(0, 900, 80)[:, None] * [1, 1, 0, 0, 0]
    ends = airborne.values[[0, -1]] * [1, 1, 1, 1, 0]
    values = np.vstack([ends[0] + hover[::-1], airborne.values, ends[1] + hover])
    longer = replace(
        airborne, values=values, time=10.0 * np.arange(len(values)), strokes=airborne.strokes + 80
    )
    assert verifier(longer) == pytest.approx(verifier(airborne), rel=0.03)


def test_identical_references_still_rank():
    a, b = naive.walk(0, 50, 2), naive.walk(1, 50, 2)
    index = cb.Index([a, a])
    assert index.score(a) < index.score(a + 0.1 * b) < index.score(b) < np.inf


def test_a_setting_takes_effect_or_says_that_it_has_none():
    assert "segments has no effect" in Verifier(REFERENCES, cb.Settings(segments=7)).notes[0]
    a, *references = (cb.Series(naive.walk(seed, 60, 3)) for seed in range(4))
    few, many = (Verifier(references, cb.Settings(segments=count)) for count in (5, 15))
    assert few(a) != many(a) and not few.notes
