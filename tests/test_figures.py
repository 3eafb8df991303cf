import numpy as np
import pytest

import cbdtw_core as cb
from cbdtw_core.figures import alignment, collection, ink, planes, retrieval, segments, series, thinning
from tests import naive
from tests.figures import checked

SIGNATURES = cb.load_sample("signatures")
HOSTILE = "<a href='x'>%{x}$y$</a>"


@pytest.mark.parametrize("measure", cb.MEASURES)
def test_alignment_figures_are_valid_and_draw_the_path(measure):
    result, other = (cb.align(*SIGNATURES[:2], cb.Settings(measure=name)) for name in (measure, "dtw"))
    for figure in (
        alignment.joined_figure(result, (0, 0), other),
        alignment.warped_figure(result),
        ink.matched_figure(result, (0, 0)),
        ink.differences_figure(result),
        alignment.matrix_figure(result, True, (0, 0), other),
    ):
        assert len(checked(figure).data) > 1
    path = next(trace for trace in alignment.matrix_figure(result).data if trace.meta == "path")
    assert (np.column_stack([path.y, path.x]) - 1).tolist() == result.path.tolist()


@pytest.mark.parametrize("channels", [1, 2, 3, 30])
def test_users_names_stay_text_in_every_figure(channels):
    names = tuple(f"{k}{HOSTILE}" for k in range(channels))
    data = [cb.Series(naive.walk(k, 50, channels), names, f"{k}{HOSTILE}", HOSTILE) for k in range(3)]
    index = cb.Index(data, cb.Settings(measure="cbdtw+", segments=4))
    result = index.align(*data[:2])
    a, b = result.segmentations
    for figure in (
        series.channels_figure(result.prepared),
        segments.segments_figure([a, b], (1, 2)),
        segments.axes_figure([a, b]),
        planes.planes_figure([(0, a, 0), (1, b, 1)]),
        planes.loadings_figure(a, 0),
        alignment.joined_figure(result),
        alignment.warped_figure(result),
        retrieval.shares_figure({HOSTILE: 1.0}, "Share", "red"),
    ):
        text = str(checked(figure).to_dict())
        assert "&lt;a href" in text
        assert "<a href" not in text


def test_retrieval_figures_are_valid():
    results = cb.sweep(cb.load_sample("basic-motions")[::5], counts=[2, 3])
    assert len(checked(retrieval.sweep_figure(results)).data) == 8
    assert list(cb.plot(results[0]).data[0].y) == list(results[0].precision)
    groups = {"Same": np.arange(5.0), "Other": np.arange(4.0, 9)}
    assert checked(collection.populations_figure(groups, 3.0, "Pair", "Distance")).layout.shapes[0].x0 == 3
    assert checked(segments.cost_figure(np.array([[3.0, 2, 1]]), 2)).layout.shapes[0].x0 == 2


def test_ink_keeps_strokes_apart():
    pen = cb.Series([[0, 0], [1, 0], [2, 1], [3, 1]], ("x", "y"), strokes=np.array([0, 2]))
    _, y = ink.Ink(pen).path(np.array([[0.5, 2.5]]))
    assert np.nanmax(np.abs(np.diff(y))) == 0
    assert np.isfinite(y).sum() == 4


def test_thinning_keeps_peaks():
    values = np.zeros(100_001)
    values[[12_345, 77_777]] = 9, -9
    kept = thinning.peaks(values, 200)
    assert len(kept) <= 200
    assert {0, 12_345, 77_777, 100_000} <= set(kept)
    assert thinning.blocks([(0, 0, values[:-1].reshape(100, 1000))], (100, 1000), 10)[0][1, 3] == 9


def test_a_long_series_makes_a_small_figure():
    assert len(cb.plot(cb.segment(naive.walk(0, 200_000, 4))).to_json()) < 300_000


def test_plot_refuses_other_things():
    with pytest.raises(cb.InputError, match="Pass one result"):
        cb.plot(3)
