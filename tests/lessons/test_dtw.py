from itertools import product
from pathlib import Path

import numpy as np
import pytest

from cbdtw_core import InputError, Series
from cbdtw_core.lessons.dtw import arithmetic as dtw
from cbdtw_core.lessons.dtw import figures
from tests.figures import checked

GUIDE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")


def typed(a, b):
    return dtw.warp(dtw.parse_series(a, "A"), dtw.parse_series(b, "B"))


def drawn(seed):
    rng = np.random.default_rng(seed)
    return dtw.warp(*(rng.integers(-30, 30, rng.integers(3, 6)) / 10 for _ in "ab"))


def every_path(i, j):
    if i < 0 or j < 0:
        return []
    if i == j == 0:
        return [[(0, 0)]]
    return [[*path, (i, j)] for at in ((i - 1, j), (i, j - 1), (i - 1, j - 1)) for path in every_path(*at)]


def test_lock_step_pays_for_a_shift_and_dtw_does_not():
    rigid, warped = zip(*dtw.shifts(dtw.bump()), strict=True)
    for shift, each in enumerate(rigid):
        assert each.distance == pytest.approx(np.abs(dtw.bump() - dtw.shifted(dtw.bump(), shift)).sum())
    assert min(each.distance for each in rigid[1:]) > 2
    assert max(each.distance for each in warped) < 0.01


@pytest.mark.parametrize("seed", range(10))
def test_every_written_sum_is_true(seed):
    alignment = drawn(seed)
    for cell in np.ndindex(alignment.local.shape):
        _, terms, total = dtw.working(alignment, cell).replace("−", "-").split(" = ")
        python = terms.replace("|", "abs(", 1).replace("|", ")")
        assert eval(python) == pytest.approx(float(total)) == alignment.cumulative[cell]


@pytest.mark.parametrize("seed", range(10))
def test_the_lit_candidate_is_where_the_path_comes_from(seed):
    alignment = drawn(seed)
    path = dtw.best_path(alignment)
    assert [dtw.cheapest(alignment, cell) for cell in path] == [None, *path[:-1]]


@pytest.mark.parametrize("seed", range(10))
def test_no_lawful_path_beats_dtw(seed):
    alignment = drawn(seed)
    attempts = [dtw.attempt(alignment, path) for path in every_path(*alignment.path[-1])]
    assert len(attempts) == dtw.count_paths(*alignment.local.shape)
    assert min(each.cost for each in attempts) == pytest.approx(alignment.distance)
    for each in attempts:
        assert not any(each.faults.values())
        assert each.verdict.startswith("No path is cheaper") == np.isclose(each.cost, alignment.distance)


@pytest.mark.parametrize(
    ("text", "broken"),
    [
        ("", ["Boundary"]),
        ("1,1 2,2", ["Boundary"]),
        ("1,2 2,2 3,3", ["Boundary"]),
        ("1,1 2,2 2,1 3,2 3,3", ["Monotonicity"]),
        ("1,1 2,2 2,2 3,3", ["Monotonicity"]),
        ("1,1 3,3", ["Continuity"]),
        ("3,1 1,3", ["Boundary", "Monotonicity", "Continuity"]),
    ],
)
def test_each_rule_is_checked(text, broken):
    attempt = dtw.attempt(typed("1 2 3", "1 2 3"), dtw.parse_path(text, (3, 3)))
    assert [rule for rule, fault in attempt.faults.items() if fault] == broken
    assert attempt.verdict == "Not a warping path yet."


def test_a_click_adds_a_cell_or_takes_it_out():
    assert dtw.toggled([(0, 0)], (1, 2)) == "1,1 2,3"
    assert dtw.toggled([(0, 0), (1, 2)], (0, 0)) == "2,3"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "0 numbers"), ("4", "1 number"), ("4 5", "2 numbers"), ("1 " * 9, "9 numbers")]
    + [(f"1 {word}", word) for word in ("two", "nan", "inf", "100", "0.25")],
)
def test_a_bad_series_gets_cause_and_remedy(text, cause):
    with pytest.raises(InputError, match=f"^B .*{cause}.*Type"):
        dtw.parse_series(text, "B")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,1 x", "'x'.*Write"),
        ("1,1 2", "'2'.*Write"),
        ("0,1", "outside.*Keep"),
        ("1,4", "outside.*1 to 3"),
        ("1,1 " * 7, "once"),
    ],
)
def test_a_bad_path_gets_cause_and_remedy(text, message):
    with pytest.raises(InputError, match=message):
        dtw.parse_path(text, (2, 3))


def test_the_window_costs_nothing_once_it_holds_the_delay():
    a, b = dtw.bump(), dtw.shifted(dtw.bump(), 6)
    distances = [dtw.banded(a, b, radius).distance for radius in range(8)]
    assert np.all(np.diff(distances[:7]) < 0)
    assert distances[6] == pytest.approx(dtw.warp(a, b).distance)
    assert dtw.least_radius(a, b) == 6
    assert dtw.open_cells(dtw.banded(a, b, 3)) == sum(
        abs(i - j) <= 3 for i, j in product(range(40), repeat=2)
    )


@pytest.mark.parametrize(
    ("values", "text"), [([-7, 2, 11], "0 1 3 4 5 6 8 9"), ([5, 5, 5], "0 0 0 0 0 0 0 0")]
)
def test_any_series_becomes_digits(values, text):
    assert dtw.digits(Series(values)) == text


def test_the_films_show_every_cell_and_every_step():
    alignment = typed(*dtw.EXAMPLE)
    fill, trace = checked(figures.fill_figure(alignment)), checked(figures.trace_figure(alignment))
    assert [len(frame.data[-1].text) for frame in fill.frames] == list(range(1, 31))
    assert list(fill.frames[-1].data[-1].text) == [f"<b>{total:g}</b>" for total in alignment.cumulative.flat]
    assert len(trace.frames) == len(alignment.path)
    assert trace.frames[-1].layout.annotations[0].text == "0 + 0 + 1 + 0 + 1 + 0 = 2"


def test_the_other_figures_are_valid():
    a, b = dtw.bump(), dtw.shifted(dtw.bump(), 6)
    assert len(checked(figures.shift_figure(dtw.shifts(a))).frames) == dtw.MOST_SHIFT + 1
    assert "other path" in [
        each.meta for each in checked(figures.window_figure(dtw.banded(a, b, 0), dtw.warp(a, b))).data
    ]
    assert "own" in [each.meta for each in checked(figures.path_figure(drawn(0), [(0, 0)], True)).data]


def test_the_guide_answers_exercises_1_to_3():
    first = typed("2 5 1", "2 4 5 2")
    row, path = (
        ", ".join(map(dtw.number, first.cumulative[-1])),
        " ".join(map(dtw.named, dtw.best_path(first))),
    )
    assert f"| 1 | Last row {row}; distance {first.distance:g}; path {path} |" in GUIDE
    assert f"| 2 | {dtw.count_paths(3, 4)} paths |" in GUIDE
    a, b = dtw.values(typed("0 3 0 0 0", "0 0 0 3 0"))
    assert f"| 3 | {', '.join(dtw.number(dtw.banded(a, b, r).distance) for r in range(3))} |" in GUIDE


def test_the_guides_cheating_path_is_cheaper_and_skips():
    alignment, text = typed(*dtw.EXAMPLE), "1,1 1,2 3,4 5,6"
    attempt = dtw.attempt(alignment, dtw.parse_path(text, alignment.local.shape))
    assert f"path={text.replace(' ', '+')})" in GUIDE
    assert attempt.cost < alignment.distance
    assert [rule for rule, fault in attempt.faults.items() if fault] == ["Continuity"]
