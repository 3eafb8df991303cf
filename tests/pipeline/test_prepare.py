import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import cbdtw_core as cb
from cbdtw_core.data.drawing import from_strokes
from cbdtw_core.pipeline.pieces import Pieces
from tests import naive

A, B = naive.walk(1, 40, 3), naive.walk(2, 60, 3)


def prepared(stored, **settings):
    members = cb.Dataset.from_arrays(stored)
    return Pieces(members, cb.Settings(**{"measure": "dtw", "scaling": "none"} | settings)).preparation(
        members[0]
    )


def test_scalings():
    pooled = np.vstack([A - A.mean(axis=0), B - B.mean(axis=0)]).std(axis=0)
    assert_allclose(prepared([A, B]).values, A)
    assert_allclose(prepared([A, B], scaling="series").values, (A - A.mean(axis=0)) / A.std(axis=0))
    assert_allclose(np.diff(prepared([A, B], scaling="dataset").values, axis=0), np.diff(A, axis=0) / pooled)


@pytest.mark.parametrize(("measure", "for_pen"), [("cbdtw", "none"), ("spca", "none"), ("dtw", "series")])
def test_automatic_scaling(measure, for_pen):
    assert Pieces(cb.load_sample("signatures")[:2], cb.Settings(measure=measure)).steps.scaling == for_pen
    assert Pieces(cb.Dataset.from_arrays([A, B]), cb.Settings(measure=measure)).steps.scaling == "dataset"


@pytest.mark.parametrize(
    "steps",
    [
        {"difference": "plain"},
        {"derived": ["velocity"]},
        {"smoothing": "exponential", "channels": ["channel 1"]},
    ],
)
@pytest.mark.parametrize("scaling", ["series", "dataset"])
def test_rounding_noise_is_never_scaled_into_signal(steps, scaling):
    ramp = 1e4 + 0.1 * np.arange(40)
    values = prepared([np.column_stack([ramp - 0.1 * np.arange(40), ramp])], scaling=scaling, **steps).values
    assert np.ptp(values[:, -1]) == 0


def test_smoothing_then_differencing():
    values = [1, 3, 9, 27.0]
    assert_allclose(
        prepared([values], smoothing="moving-average", span=2, difference="plain").values.T, [[1, 4, 12]]
    )
    assert_allclose(prepared([values], smoothing="exponential", span=3).values.T, [[1, 2, 5.5, 16.25]])
    assert_allclose(prepared([values], difference="log").values, np.log(3))


def test_pen_velocity_ignores_the_jump_between_strokes():
    pen = cb.Series([[0, 0], [3, 4], [6, 8], [90, 90], [90, 88]], ("x", "y"), strokes=np.array([0, 3]))
    result = prepared([pen], derived=["velocity", "speed", "direction"], channels=["y"])
    assert result.channels == ("y", "x velocity", "y velocity", "speed", "direction cos", "direction sin")
    assert_allclose(result.values[2:4, 1:], [[3, 4, 5, 0.6, 0.8], [0, -2, 2, 0, -1]])


def test_channels_are_matched_by_name():
    a, b = pd.DataFrame(A, columns=list("uvw")), pd.DataFrame(B, columns=list("uvw"))
    assert cb.distance(a, b[list("wuv")]) == cb.distance(A, B) == cb.distance(A, b)
    assert cb.distance(a, B, cb.Settings(channels=["w", "u"])) == pytest.approx(
        cb.distance(A[:, ::2], B[:, ::2])
    )
    with pytest.raises(cb.InputError, match=r"u, v, w.*u, v, z"):
        cb.distance(a, b.rename(columns={"w": "z"}))


def test_a_mouse_drawing_meets_a_tablet_on_x_and_y():
    tablet = cb.load_sample("signatures")
    x, y = tablet[0].select(["x", "y"]).T / 10
    mouse = from_strokes([np.column_stack([x, -y, 10 * np.arange(len(x)), 0 * x])], "mouse")
    result = cb.align(mouse, tablet[0])
    assert result.distance < 0.05 * cb.distance(mouse, tablet[20])
    assert "azimuth, altitude, pressure" in result.notes[0]
    with pytest.raises(cb.InputError, match="share: x, y"):
        cb.Index(tablet).nearest(mouse)
    assert cb.Index(tablet, cb.Settings(channels=["x", "y"])).nearest(mouse)[0].position == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"difference": "log"}, "only positive"),
        ({"derived": ["speed"]}, "need pen data"),
        ({"channels": ["z"]}, "no channel called z"),
        ({"measure": "dwt"}, "Choose among auto"),
        ({"segments": 0}, "whole number"),
        ({"segments": 2.5}, "whole number"),
        ({"channels": []}, "at least one"),
        ({"open_ends": "yes"}, "True or False"),
    ],
)
def test_bad_settings_name_the_cause(settings, message):
    with pytest.raises(cb.InputError, match=message):
        prepared([A], **settings)


def test_a_time_stamp_sized_offset_leaves_a_channel_alive():
    a, b = np.random.default_rng(0).normal(size=(2, 100, 3))
    settings = cb.Settings(measure="dtw")
    assert cb.distance(a + 1.7e12, b + 1.7e12, settings) == pytest.approx(
        cb.distance(a, b, settings), rel=1e-4
    )


def test_rounding_noise_in_levels_is_not_scaled_into_signal():
    still = [np.full(40, 1e4), np.full(40, 1e4)]
    still[1][-1] = np.nextafter(1e4, 1e5)
    assert cb.distance(*still, cb.Settings(measure="dtw", difference="plain")) < 1e-12


def test_settings_that_do_nothing_are_pointed_out():
    radius, learn = cb.align(A, B, cb.Settings(measure="cbdtw", segments=2, radius=1, learn=True)).notes
    assert "radius has no effect" in radius
    assert "learn has no effect" in learn


@pytest.mark.parametrize(
    "call",
    [
        lambda: cb.distance(A, B, "dtw"),
        lambda: cb.Settings(channels=0),
        lambda: cb.Index([A]).nearest(B, 2.0),
    ],
)
def test_arguments_of_the_wrong_kind_are_input_errors(call):
    with pytest.raises(cb.InputError):
        call()
