import math
import re
from itertools import product

import numpy as np
import pytest

import cbdtw_core as cb
from cbdtw_core.export.tables import path_table
from cbdtw_core.pipeline.explain import explain
from tests import naive

A, B = naive.walk(1, 60, 9), naive.walk(2, 70, 9)
VARIANTS = [
    *({"measure": name} for name in cb.MEASURES),
    {"similarity": "weighted", "components": 3},
    {"similarity": "eros"},
    {"step": "symmetric2", "window": "band", "radius": 1},
    {"measure": "dtw", "step": "asymmetric", "open_ends": True, "local": "squared"},
]


def by_hand(equation):
    """The middle of "name = sum = result" as a calculator would work it out, and the result as it is written."""
    _, terms, result = equation.split(" = ")
    return tuple(eval(as_python(text), {"math": math}) for text in (terms, result))


def as_python(text):
    for pattern, plain in (
        (r"\^\{(.*?)\}", r"**(\1)"),
        (r"\\underbrace\{(.*?)\}_\{(C\(.*?\)|\\text\{.*?\})\}", r"\1"),
        (r"\\cos\^2 ([\d.]+)\^\\circ", r"math.cos(math.radians(\1))**2"),
        (r"\\frac\{(.*?)\}\{(.*?)\}", r"(\1)/(\2)"),
        (r"\\sqrt\{(.*?)\}", r"math.sqrt(\1)"),
        (r"\\text\{.*?\}", ""),
        (r"\\min\(", "min(math.inf, "),
        (r"\\infty", "math.inf"),
        (r"\\cdot", "*"),
        (r"\^", "**"),
    ):
        text = re.sub(pattern, plain, text)
    return text


@pytest.mark.parametrize("fields", VARIANTS, ids=str)
def test_a_cells_working_adds_up_by_hand(fields):
    result = cb.align(A, B, cb.Settings(segments=5, **fields))
    for i, j in product(*({0, min(2, side - 1), side // 2, side - 1} for side in result.shape)):
        cell = explain(result, i, j)
        assert by_hand(cell.working) == pytest.approx([result.local[i, j]] * 2, rel=3e-3)
        if np.isfinite(total := result.cumulative[i, j]):
            assert by_hand(cell.recurrence) == pytest.approx([total] * 2, rel=6e-4)
        else:
            assert cell.reading == "No path may visit this cell."
        assert cell.on_path == ([i, j] in result.path.tolist())


@pytest.mark.parametrize("fields", VARIANTS, ids=str)
def test_the_paths_table_adds_up_to_the_matrix_and_the_distance(fields):
    result = cb.align(A, B, cb.Settings(segments=5, **fields))
    rows = path_table(result)
    totals = np.cumsum([row["Weight"] * row["Local"] for row in rows])
    assert [row["Cumulative"] for row in rows] == pytest.approx(totals)
    assert [result.cumulative[row["A"] - 1, row["B"] - 1] for row in rows] == pytest.approx(totals)
    assert totals[-1] == pytest.approx(result.distance)


def test_series_too_long_for_a_matrix_are_aligned_drawn_and_explained():
    a, b = naive.walk(1, 6000, 2), naive.walk(2, 6000, 2)
    result = cb.align(a, b, cb.Settings(measure="dtw", window="band", radius=10))
    step = result.to_frame().iloc[4000]
    cell = explain(result, int(step.a), int(step.b))
    assert by_hand(cell.recurrence) == pytest.approx([step.cumulative] * 2, rel=6e-4)
    assert np.isfinite(cb.plot(result).data[0].z.diagonal()).all()
    with pytest.raises(cb.InputError, match="needs no matrix"):
        _ = result.local
