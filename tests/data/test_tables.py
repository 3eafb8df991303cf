import numpy as np
import pandas as pd
import pytest

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.dataset import as_dataset, as_series
from cbdtw_core.data.options import ReadOptions
from cbdtw_core.data.readers import read_series
from cbdtw_core.data.tables import from_frame

COUNT = np.arange(12)
NOISE = np.random.default_rng(0).normal(size=12)
BITS = COUNT // 6


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("x", COUNT, "channel"),
        ("valve", BITS, "channel"),
        ("T", 20 + COUNT**2, "channel"),
        ("t", NOISE, "channel"),
        ("n", COUNT**2, "channel"),
        ("Id", NOISE, "channel"),
        ("target", NOISE, "channel"),
        ("index", NOISE, "channel"),
        ("reaction time", NOISE, "channel"),
        ("fault", NOISE, "channel"),
        ("humid", COUNT, "channel"),
        ("t", COUNT / 10, "time"),
        ("Time (s)", COUNT / 10, "time"),
        ("elapsedTime", COUNT**2, "time"),
        ("when", pd.date_range("2024", periods=12), "time"),
        ("t", -COUNT, "time"),
        ("unix", 1.7e9 + COUNT**2, "time"),
        ("PacketCounter", 40 + COUNT, "ignore"),
        ("frame", COUNT, "ignore"),
        ("id", COUNT, "ignore"),
        ("anomaly", BITS, "ignore"),
        ("ok", BITS > 0, "ignore"),
        ("city", "Oslo", "ignore"),
        ("comment", np.nan, "ignore"),
        ("class", BITS, "label"),
        ("series_id", BITS, "id"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_role_needs_both_the_name_and_the_values(name, cells, role):
    series = from_frame(pd.DataFrame({name: cells, "level": NOISE}), "table")[0]
    assert [column.role for column in series.columns] == [role, "channel"]
    assert (name in series.channels) == (role == "channel") != (name in "".join(series.notes))


def test_a_chosen_role_wins():
    [series] = from_frame(
        pd.DataFrame({"anomaly": BITS, "x": COUNT}), "table", ReadOptions({"anomaly": "channel", "x": "time"})
    )
    assert (series.channels, series.time.tolist()) == (("anomaly",), COUNT.tolist())


def test_a_frame_made_from_an_array_is_that_array():
    array = np.column_stack([COUNT, NOISE])
    series = as_series(pd.DataFrame(array))
    assert (series.is_named, series.values.tolist()) == (False, array.tolist())


def test_an_index_gives_ids_and_times():
    index = pd.MultiIndex.from_product([["a", "b"], pd.date_range("2024", periods=6, freq="min")])
    frame = pd.DataFrame({"x": NOISE, "kind": np.array(["up", "down"])[BITS]}, index)
    data = as_dataset(frame)
    assert [(series.name, series.channels, series.time[1] - series.time[0]) for series in data] == [
        ("a", ("x",), 60),
        ("b", ("x",), 60),
    ]
    with pytest.raises(InputError, match="holds 2 series"):
        as_series(frame)


def test_newest_first_is_reversed():
    series = as_series(pd.DataFrame({"date": ["03/14/2024", "03/13/2024", "03/12/2024"], "x": [3, 2, 1]}))
    assert series.values[:, 0].tolist() == [1, 2, 3]
    assert "reversed" in series.notes[-1]


def test_dates_with_two_readings_are_not_guessed():
    frame = pd.DataFrame({"date": ["01/02/2024", "01/03/2024", "01/04/2024"], "x": [3, 2, 1]})
    with pytest.raises(InputError, match=r"dayfirst=True.*cb\.read_series"):
        as_series(frame)
    assert [read_series(frame, dayfirst=first).when(0) for first in (True, False)] == [
        "2024-02-01",
        "2024-01-02",
    ]


def test_a_date_column_and_a_clock_column_make_one_time():
    dates, clock = ["2024-01-01", "2024-01-01", "2024-01-02"], ["23:59:58", "23:59:59", "00:00:01"]
    assert np.diff(as_series(pd.DataFrame({"Date": dates, "Time": clock, "x": [3, 2, 1]})).time).tolist() == [
        1,
        2,
    ]


@pytest.mark.parametrize(
    ("name", "state"),
    [("pen", [0, 1, 1, 0, 1]), ("pen_up", [True, False, False, True, False]), ("stroke", [4, 4, 4, 5, 5])],
)
def test_a_position_and_a_pen_state_are_pen_data(name, state):
    series = as_series(pd.DataFrame({"X": NOISE[:5], "Y": COUNT[:5], name: state}))
    assert (series.is_pen, series.channels, series.strokes.tolist()) == (True, ("x", "y"), [0, 3])
