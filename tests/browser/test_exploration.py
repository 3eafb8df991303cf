"""Following numbers back to the data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import cbdtw_core as cb
from cbdtw_core.analyses.retrieval.context import populations
from cbdtw_core.pipeline.explain import explain

SIGNATURES = cb.load_sample("signatures")
NAMED = {series.name: series for series in SIGNATURES}
A, B = (NAMED[name] for name in cb.SAMPLES["signatures"].pair)


def aligned(**settings):
    return cb.Index(SIGNATURES, cb.Settings(**settings)).align(A, B)


def reproduced(app):
    """The result of running the code that the page offers."""
    exec(app.page.get_by_test_id("stCode").inner_text(), variables := {})
    return variables["result"]


def draw(app, *strokes):
    canvas = app.page.get_by_label("Drawing pad")
    box = canvas.bounding_box()
    for stroke in strokes:
        for k, (x, y) in enumerate(stroke):
            app.page.mouse.move(box["x"] + x, box["y"] + y)
            if k == 0:
                app.page.mouse.down()
        app.page.mouse.up()
    app.settle()


def loops(seed):
    turn = np.linspace(0, 12, 36)
    path = np.column_stack([100 + 30 * turn + 50 * np.cos(turn), 110 + 60 * np.sin(turn)])
    return path + np.random.default_rng(seed).normal(size=path.shape)


def test_the_cuts_move_while_the_slider_is_still_held(visit):
    app = visit("segments")
    app.hold("Segments", 200)
    count = int(app.slider("Segments").input_value())
    assert count > 25
    assert_allclose(
        app.traces("segments_chart", "shade 0")[0]["x"], aligned(segments=count).edges[0], atol=0.06
    )
    assert app.traces("cost_chart", "current")[0]["x"] == [20]


def test_take_the_suggested_count_and_look_inside_a_segment(visit):
    app = visit("segments?sample=process&segments=9")
    app.press("Use 4 segments")
    (numbers,) = app.traces("segments_chart", "numbers 1")
    app.click_chart("segments_chart", numbers["x"][2], numbers["y"][2])
    assert app.traces("plane_chart")[0]["name"] == "B, segment 3"
    loadings = app.traces("loadings_chart")[0]["y"]
    app.press("All axes")
    assert_allclose(np.array(app.traces("axes_chart")[2]["z"])[:, 2], loadings)
    app.press("Take it away")
    assert_allclose(reproduced(app)[1].axes[2, 0], loadings)


def test_click_a_cell_or_step_along_the_path(visit):
    app, alignment = visit("alignment"), aligned()
    app.click_chart("matrix_chart", 12, 5)
    assert "Segment 5 of A against segment 12 of B, off the path" in app.text
    assert "{:.1f}°, {:.1f}°".format(*explain(alignment, 4, 11).angles) in app.text
    assert [min(band["x"]) for band in app.traces("series_chart", "chosen")] == [
        alignment.edges[0][4],
        alignment.edges[1][11],
    ]
    assert len(app.traces("ink_chart", "chosen")) == 1
    assert [trace["type"] for trace in app.traces("planes_chart")].count("mesh3d") == 2
    app.slide("Step along the path", 2)
    i, j = alignment.path[1] + 1
    assert f"Segment {i} of A against segment {j} of B, on the path" in app.text


def test_differences_warping_and_plain_dtw(visit):
    app = visit("alignment")
    app.press("Differences")
    shown = app.plot("ink_chart").evaluate(
        "plot => Array.from(plot._fullData.find(each => each.customdata).customdata)"
    )
    assert_allclose(shown, aligned().mismatch(0))
    app.press("Plain DTW too")
    above = app.traces("series_chart", "other path")[0]["x"][::3]
    assert_allclose(above, aligned(measure="dtw").warped(45)[0])
    assert len(app.traces("matrix_chart", "other path")) == 1
    app.press("Before and after")
    assert [np.nanmax(trace["x"]) for trace in app.traces("series_chart", "warped")] == pytest.approx(
        [100, 100]
    )


def test_a_window_is_drawn_and_an_impossible_one_explained(visit):
    app = visit("alignment")
    app.press("Settings")
    app.choose("Window", "Itakura")
    blank = np.isnan(np.array(app.traces("matrix_chart")[0]["z"], dtype=float))
    assert (blank == np.isinf(aligned(window="itakura").cumulative)).all()
    app = visit(
        "alignment?sample=japanese-vowels&a=speaker+1-1&measure=dtw&step=asymmetric&view=Is+that+close%3F"
    )
    assert "Relax it" in app.errors[0]


def test_a_distance_is_split_and_set_among_the_collections(visit):
    app, index = visit("alignment?measure=cbdtw%2B"), cb.Index(SIGNATURES, cb.Settings(measure="cbdtw+"))
    app.press("Parts")
    assert sum(app.traces("parts_chart")[0]["x"]) == pytest.approx(index.align(A, B).distance)
    app.press("Is that close?")
    assert (
        f"than {populations(index).shares_below(index.align(A, B).distance)[0]:.0%} of same-class" in app.text
    )


def test_a_forgery_is_scored_against_the_writers_references(visit):
    app = visit("alignment?a=U2S21&b=U2S1&view=Genuine+or+forged%3F")
    references = cb.Index([NAMED[f"U2S{k}"] for k in range(1, 6)], cb.Settings(measure="cbdtw+"))
    assert f"A scores {references.score(NAMED['U2S21']):.2f}" in app.text
    assert "among the forged ones" in app.text
    assert [trace["name"] for trace in app.traces("verification_chart")] == ["Genuine", "Forged"]


def test_the_report_opens_offline_and_the_code_reproduces_the_view(visit, browser, tmp_path):
    app = visit("alignment?segments=12&window=band&view=Take+it+away")
    assert reproduced(app).distance == pytest.approx(app.metric("CbDTW"), rel=1e-3)
    local = np.loadtxt(app.download("Local (CSV)"), delimiter=",", skiprows=1, encoding="utf-8")[:, 1:]
    assert_allclose(local, aligned(segments=12).local)
    (report := tmp_path / "report.html").write_bytes(app.download("Report").read_bytes())
    page = browser.new_context(offline=True).new_page()
    page.goto(report.as_uri())
    expect(page.locator(".js-plotly-plot .svg-container")).to_have_count(4)


def test_a_neighbour_opens_on_the_alignment_page(visit):
    app = visit("retrieval?measures=SPCA")
    app.choose("Query", "U4S2")
    nearest = cb.Index(SIGNATURES, cb.Settings(measure="spca")).nearest(NAMED["U4S2"], 6)[1:]
    buttons = app.page.locator("[class*=st-key-neighbour] button").filter(visible=True)
    assert ["check" in text for text in buttons.all_inner_texts()] == [
        each.series.label == "U4" for each in nearest
    ]
    buttons.nth(2).click()
    expect(app.page.locator("h1")).to_have_text("Alignment")
    app.settle()
    assert app.metric("SPCA") == pytest.approx(nearest[2].distance, rel=1e-3)


def test_sweep_then_adopt_the_best(visit):
    app = visit("retrieval?sample=basic-motions&measures=CbDTW&view=Sweep")
    app.press("Start")
    best = max(max(trace["y"]) for trace in app.traces("sweep_chart"))
    app.page.get_by_text("Adopt the best").first.click()
    app.settle()
    app.press("Take it away")
    assert reproduced(app)[0].mean_average_precision == best


def test_long_work_can_be_cancelled(visit):
    app = visit("retrieval?sample=watch&measures=CbDTW&view=Sweep")
    assert "The sweep will take about" in app.text
    app.page.get_by_role("button", name="Start").first.click()
    app.press("Cancel")
    assert "The sweep will take about" in app.text


def test_classes_and_what_learning_found(visit):
    app, data = (
        visit("retrieval?sample=basic-motions&measures=CbDTW%2B+(ours)&view=Classes"),
        cb.load_sample("basic-motions"),
    )
    app.press("Learn from the labels")
    settings = cb.Settings(measure="cbdtw+", learn=True, **cb.SAMPLES["basic-motions"].settings)
    worst = cb.evaluate(data, settings).classes[0]
    expect(app.page.get_by_role("gridcell", name=worst.label, include_hidden=True).first).to_be_attached()
    app.press("What mattered")
    channels = cb.Index(data, settings).fit.description.importance()[1]
    assert_allclose(app.traces("channel_chart")[0]["x"], list(channels.values()))


def test_draw_undo_save_and_compare_with_a_tablet(visit, tmp_path):
    app = visit("data?draw=true")
    draw(app, [(50, 50), (60, 60)])
    app.press("Clear")
    expect(app.page.get_by_role("button", name="Use as A").first).to_be_disabled()
    draw(app, loops(0), [(100, 190), (300, 195), (480, 190)], [(700, 30), (900, 200)])
    app.press("Undo")
    (saved := tmp_path / "drawing.TXT").write_bytes(app.download("SVC2004 file").read_bytes())
    drawing = cb.read_series(saved)
    assert len(drawing.strokes) == 2
    app.press("Use as A")
    app.go("Alignment")
    assert app.metric("CbDTW") == pytest.approx(cb.distance(drawing, B), rel=1e-3)
    assert "not every signature recorded" in app.text


def test_the_odd_drawing_stands_out(visit):
    app = visit("data?draw=true")
    zigzag = [(100 + 12 * k, 40 + 30 * abs(k % 10 - 5)) for k in range(36)]
    for stroke in (loops(0), loops(1), zigzag, loops(2)):
        draw(app, stroke)
        app.press("Add to a collection")
    app.press("See which one stands out")
    assert app.traces("map_chart")[1]["text"][0] == "Me 3 (Me)"
