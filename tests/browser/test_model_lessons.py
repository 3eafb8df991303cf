"""The lessons on forecasting and on hidden states."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect


def drag_to_end(app, key):
    """Pull the chart's own slider all the way, and wait for the picture to follow."""
    plot = app.plot(key)
    headline, rail = plot.locator(".annotation-text"), plot.locator(".slider-rail-touch-rect")
    before = headline.text_content()
    rail.click(position={"x": rail.bounding_box()["width"] - 2, "y": 8}, force=True)
    expect(headline).not_to_have_text(before)


def number(app, pattern):
    return float(re.search(pattern, app.text.replace("\u00a0", " "))[1].replace(",", ""))


def test_smoothing_differencing_and_lags(visit):
    app = visit("learn_forecasting?k=2")
    series, average, _ = app.traces("smoothing_chart")
    assert average["y"][-1] == pytest.approx(np.mean(series["y"][-2:]))
    app.nudge("Span k")
    assert app.traces("smoothing_chart")[1]["y"][-1] == pytest.approx(np.mean(series["y"][-3:]))

    app.press("2 · Stationarity")
    app.choose("Look at", "Log differences")
    assert app.traces("stationarity_chart")[1]["y"] == pytest.approx(np.diff(np.log(series["y"])))

    app.press("3 · Autocorrelation")
    (bars,) = app.traces("lag_chart", "bars")
    assert bars["x"][np.argmax(bars["y"])] == 12
    drag_to_end(app, "lag_chart")
    assert app.traces("lag_chart", "lag")[0]["y"] == bars["y"][-1:]


def test_ar_and_ma(visit):
    app = visit("learn_forecasting?part=4")
    residual = number(app, r"squared residual: (\d+\.\d+)")
    app.nudge("Order p")
    assert number(app, r"squared residual: (\d+\.\d+)") < residual

    app.press("5 · MA")
    assert np.count_nonzero(app.traces("echo_chart")[0]["y"]) == 3
    app.choose("Model", "AR(2)")
    assert np.count_nonzero(app.traces("echo_chart")[0]["y"]) > 10


def test_a_forecast_its_residuals_and_the_questions_share_one_model(visit):
    app = visit("learn_forecasting?part=6&p=11")
    plain = number(app, r"misses them by ([\d.]+)")
    app.press("Take logarithms first")
    error = number(app, r"misses them by ([\d.]+)")
    _, held_out, _, forecast = app.traces("forecast_chart")
    assert plain > error == pytest.approx(np.abs(np.subtract(held_out["y"], forecast["y"][1:])).mean(), 1e-3)

    app.press("7 · Residuals")
    band, bars = app.traces("residuals_chart")
    assert number(app, r"(\d+) of 36") == np.sum(np.abs(bars["y"]) > max(band["y"]))

    app.press("8 · Questions")
    assert "off by" not in app.text
    app.press("Reveal")
    assert number(app, r"It is off by ([\d.]+)") == error
    assert len(app.traces("forecast_chart")) == 2
    app.press("Show what came")
    assert app.traces("forecast_chart")[1]["y"] == held_out["y"]


def test_a_logarithm_of_a_negative_value_gets_a_plain_message(visit):
    app = visit("learn_forecasting?part=2&sample=process&source=A:+flow&transform=Log+differences")
    assert re.search("ABCD.*1 has .* in flow.*only positive values have a logarithm", app.errors[0])
    app.choose("Look at", "Differences")
    assert app.errors == []


def test_the_mixture_the_markov_model_and_em(visit):
    app = visit("learn_states")
    app.nudge("States", "ArrowLeft")
    names = [trace["name"] for trace in app.traces("mixture_chart")]
    assert "State 2" in names and "State 3" not in names

    app.press("2 · Memory")
    for band, pattern in (("y2", r"(\d+) times under the mixture"), ("y3", r"(\d+) times under the Markov")):
        likeliest = np.argmax([trace["y"] for trace in app.traces("posteriors_chart", band)], axis=0)
        assert np.count_nonzero(np.diff(likeliest)) == number(app, pattern)

    app.press("3 · EM")
    assert np.ptp([trace["y"] for trace in app.traces("em_chart", "mean")]) < 2
    drag_to_end(app, "em_chart")
    assert np.ptp([trace["y"] for trace in app.traces("em_chart", "mean")]) > 4


def test_the_passes_the_chain_and_the_questions(visit):
    app = visit("learn_states?part=4&t=290")
    app.nudge("Sample t")
    assert app.plot("passes_chart").evaluate("plot => plot.layout.shapes[0].x0") == 291
    app.choose("Series", "A: pressure")
    shown = app.plot("passes_chart").evaluate("plot => plot.layout.shapes[0].x0")
    assert shown <= app.traces("passes_chart")[0]["x"][-1] != 300

    app.choose("Series", "Synthetic levels")
    app.press("5 · Markov chain")
    assert app.traces("chain_chart", "shares")[0]["y"] == [1, 0, 0]
    drag_to_end(app, "chain_chart")
    (shares,), (limit,) = (app.traces("chain_chart", meta) for meta in ("shares", "stationary"))
    assert shares["y"] == pytest.approx(limit["y"], abs=0.06)

    app.press("6 · Questions")
    app.page.get_by_text("Reveal", exact=True).nth(1).click()
    expect(app.page.get_by_text(f"{max(limit['y']):.0%} of the time")).to_be_visible()
