"""The lessons on DTW, PCA and CbDTW, as a class uses them."""

import re

from playwright.sync_api import expect

PROJECTOR = {"viewport": {"width": 1366, "height": 768}}


def headline(app):
    return app.page.locator(".annotation-text")


def button(app, name):
    app.page.locator(".updatemenu-button").filter(has_text=name).click()


def scrub(app, share):
    """Press plotly's slider so far along."""
    rail = app.page.locator(".slider-rail-touch-rect")
    box = rail.bounding_box()
    rail.click(position={"x": 1 + share * (box["width"] - 2), "y": 10}, force=True, delay=30)


def write(app, label, text):
    box = app.page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.press("Enter")
    app.settle()


def reveal(app):
    for fold in app.page.get_by_text("Reveal", exact=True).all():
        fold.click()
    return expect(app.page.get_by_test_id("stMain"))


def formulas(app):
    return " ".join(app.page.locator(".katex annotation").all_text_contents())


def verdict(app, measure):
    return app.page.locator(f".st-key-verdict_{measure}").inner_text()


def fits_the_screen(app):
    box = app.page.locator(".js-plotly-plot").bounding_box()
    return box["y"] + box["height"] <= app.page.viewport_size["height"]


def test_a_shift_costs_lock_step_and_a_window_costs_dtw(visit):
    app = visit("learn_dtw?part=nine", **PROJECTOR)
    expect(headline(app)).to_have_text(re.compile(r"Lock step: 13\.30.*DTW: 0\.00"))
    scrub(app, 0)
    expect(headline(app)).to_contain_text("Lock step: 0.00")
    app.press("5 · Window")
    assert "part=5" in app.page.url and fits_the_screen(app)
    assert app.metric("In the window") > app.metric("No window") == 0
    app.nudge("Radius r", "End")
    assert app.metric("In the window") == 0
    app.press("Mine")
    assert app.metric("In the window") >= app.metric("No window") > 0


def test_typed_series_are_filled_in_traced_back_and_asked_about(visit):
    app = visit("learn_dtw?part=2&series_a=2+5+1", **PROJECTOR)
    write(app, "B", "2 *four*")
    assert "B holds '*four*'" in app.errors[0]
    write(app, "B", "2 4 5 2")
    assert fits_the_screen(app)
    for name, text in [("Step", "C(1, 2) = |2 − 4| + 0 = 2"), ("Step", "C(1, 3)"), ("Back", "C(1, 2)")]:
        button(app, name)
        expect(headline(app)).to_contain_text(text)
    scrub(app, 10 / 11)
    expect(headline(app)).to_contain_text("C(3, 3)")
    button(app, "Play")
    expect(headline(app)).to_have_text("C(3, 4) = |1 − 2| + min(1, 4, 5) = 2")
    assert len(app.traces("fill_chart", "numbers")[0]["text"]) == 12

    app.press("Next: Trace the path back")
    scrub(app, 1)
    expect(headline(app)).to_have_text("0 + 1 + 0 + 1 = 2")
    assert app.traces("trace_chart", "path")[0]["x"] == [4, 3, 2, 1]

    app.press("6 · Questions")
    assert "best of" not in app.text
    reveal(app).to_contain_text("best of 25 paths")
    app.press("Use my series A and B")
    assert len(app.traces("question_chart", "numbers")[0]["text"]) == 64


def test_a_path_is_clicked_and_judged(visit):
    app = visit("learn_dtw?part=4&series_a=2+5+1&series_b=2+4+5+2&path=1,1+2,2")
    assert "✗ Boundary" in app.text
    app.click_chart("path_chart", 4, 3)
    assert "✓ Boundary" in app.text and "(2, 2) to (3, 4) skips a sample" in app.text
    app.click_chart("path_chart", 4, 3)
    assert app.traces("path_chart", "own")[0]["x"] == [1, 2]
    write(app, "Your path", "1,1 2,2 3,3 3,4")
    assert "0 + 1 + 4 + 1 = 6. A warping path, 4 dearer" in app.text
    app.press("Show DTW's path")
    assert app.traces("path_chart", "path")[0]["y"] == [1, 2, 2, 3]


def test_an_axis_turns_and_a_cloud_flattens(visit):
    app = visit("learn_pca?points2=Five+points", **PROJECTOR)
    expect(headline(app)).to_have_text("variance 2.000 + residual 2.000 = 4.000")
    scrub(app, 0.26)
    expect(headline(app)).to_contain_text("3.600 + residual 0.400 = 4.000The first principal axis")
    app.press("Series A")
    expect(headline(app)).to_contain_text("= 2.000")
    app.press("2 · A plane")
    plot, eye = app.plot("flatten_chart"), "plot => plot._fullLayout.scene.camera.eye.x"
    first = plot.evaluate(eye)
    plot.drag_to(
        plot, source_position={"x": 300, "y": 200}, target_position={"x": 380, "y": 210}, steps=5, force=True
    )
    app.settle()
    turned = plot.evaluate(eye)
    scrub(app, 1)
    expect(headline(app)).to_have_text("96.2% of the variance is left")
    assert abs(plot.evaluate(eye) - turned) < 0.01 < abs(turned - first)
    assert fits_the_screen(app)
    app.press("Series B")
    assert "4.00 + 1.00" not in formulas(app) and not app.errors


def test_distances_similarity_and_scaling_follow_their_controls(visit):
    app = visit("learn_pca?part=3&t1=4&t2=1&t3=0.5")
    assert "= 5.00" in formulas(app) and "= 0.25" in formulas(app)
    app.nudge("Off the plane", "ArrowRight")
    assert "= 5.00" in formulas(app) and "1^2 = 1.00" in formulas(app)
    app.press("4 · Similarity")
    app.nudge("Spin B within its plane", "End")
    scrub(app, 1)
    expect(headline(app)).to_have_text("s = (cos² 0° + cos² 90°) / 2 = 0.500")
    app.press("5 · Scaling")
    assert "u_1 = 0.00" in formulas(app)
    app.press("mm")
    assert "u_1 = 1.00" in formulas(app)
    app.press("Scale each channel")
    assert "u_1 = 0.71" in formulas(app)
    app.press("6 · Questions")
    app.press("Show the axes")
    assert app.traces("question_chart", "axes")
    reveal(app).to_contain_text("s = cos² 60° = 0.25")


def test_each_case_fools_one_measure(visit):
    app = visit("learn_cbdtw", **PROJECTOR)
    assert "fooled" in verdict(app, "spca") and "20 of 20" in verdict(app, "cbdtw") and fits_the_screen(app)
    app.press("2 · Delay")
    assert "fooled" in verdict(app, "segpca")
    app.nudge("Shift", "Home")
    assert "✓ right" in verdict(app, "segpca")
    app.press("3 · Values")
    before = verdict(app, "cbdtw")
    assert "fooled" in verdict(app, "dtw") and "✓ right" in before
    app.nudge("Noise", "ArrowRight")
    noisier = verdict(app, "cbdtw")
    app.press("Optimal")
    assert len({before, noisier, verdict(app, "cbdtw")}) == 3
    app.press("4 · Where it loses")
    app.press("Show CbDTW's alignment")
    assert "fooled" in verdict(app, "cbdtw") and "B · Match" in app.plot("case_chart").text_content()
    app.press("5 · Questions")
    reveal(app).to_contain_text("SPCA picks the decoy")


def test_a_phone_needs_no_sideways_scrolling(visit):
    app = visit("learn_cbdtw", viewport={"width": 390, "height": 800}, color_scheme="dark")
    assert app.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
    assert app.page.locator(".js-plotly-plot").bounding_box()["width"] > 300
