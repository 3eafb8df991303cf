import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import detrend

from cbdtw_core import InputError, Series
from cbdtw_core.lessons.forecasting import arithmetic as forecasting
from cbdtw_core.lessons.forecasting import correlation, figures, questions
from cbdtw_core.lessons.forecasting.arima import arima, autoregression
from cbdtw_core.lessons.forecasting.correlation import autocorrelation, stretches
from tests.figures import checked

EXAMPLES = {name: Series(make()) for name, make in forecasting.EXAMPLES.items()}
PASSENGERS = EXAMPLES["Synthetic passengers"]
LONG = Series(np.random.default_rng(0).normal(size=100_000).cumsum())


def figures_in(text):
    return [float(each.replace(",", "")) for each in re.findall(r"-?\d[\d,]*\.?\d*", text.replace("−", "-"))]


def outside(tried):
    return figures_in(correlation.beyond_chance(tried.model.residuals))[0]


def test_the_smoothing_is_worked_out_in_numbers():
    smoothed = forecasting.smoothed(Series([2, 4, 8, 6]), 3)
    assert "18 / 3 = **6**" in smoothed.working
    assert "0.5 × 6 + 0.5 × 5.5 = **5.75**" in smoothed.working
    close = forecasting.smoothed(Series([25.8371, 25.8412, 25.8386, 25.8384]), 4)
    assert "103.3553 / 4 = **25.8388**" in close.working


def test_only_log_differences_steady_both_the_mean_and_the_deviation_of_growth():
    raw, plain, logs = (stretches(forecasting.transformed(PASSENGERS, way)) for way in forecasting.TRANSFORMS)
    assert raw.means[-1] > 3 * raw.means[0]
    assert plain.deviations[-1] > 2 * plain.deviations[0]
    assert_allclose(logs.deviations, logs.deviations.mean(), rtol=0.15)
    assert autocorrelation(forecasting.transformed(PASSENGERS, "Log differences"), 20)[1:].argmax() + 1 == 12


def test_the_examples_have_the_coefficients_in_their_names():
    ar, ma = (EXAMPLES[name].values[:, 0] for name in EXAMPLES if "0.8" in name)
    assert autoregression(ar, 1).ar == pytest.approx([0.8], abs=0.08)
    assert arima(ma, 0, 0, 1).ma == pytest.approx([0.8], abs=0.08)


def test_a_model_that_reaches_back_a_season_forecasts_better_and_leaves_less():
    short, seasonal = (forecasting.trial(PASSENGERS, p, 1, 0, True) for p in (2, 12))
    assert seasonal.model.notes == ()
    assert seasonal.error < short.error / 2
    left = [outside(each) for each in (short, seasonal)]
    assert left[1] < left[0] / 2


def test_the_model_never_sees_the_held_out_tail():
    tried = forecasting.trial(PASSENGERS, 2, 1, 0, False)
    spoilt = PASSENGERS.values.copy()
    spoilt[-len(tried.held_out) :] = 0
    assert_allclose(forecasting.trial(Series(spoilt), 2, 1, 0, False).forecast, tried.forecast)


def test_the_start_up_residual_does_not_hide_a_bad_model():
    tried = forecasting.trial(PASSENGERS, 2, 0, 0, True)
    assert outside(tried) >= 15
    assert "missed a pattern" in correlation.verdict(tried.model.residuals, 2)
    logs = np.log(PASSENGERS.values[: -len(tried.held_out), 0])
    by_hand = logs[2:] - tried.model.ar @ [logs[1:-1], logs[:-2]] - tried.model.constant
    assert_allclose(tried.model.residuals, by_hand, atol=1e-9)


@pytest.mark.parametrize(
    ("name", "order", "finding"),
    [
        ("Synthetic noise", (0, 0, 0), "No pattern"),
        ("Synthetic price", (0, 1, 0), "No pattern"),
        ("Synthetic MA(1), b = 0.8", (0, 0, 1), "No pattern"),
        ("Synthetic MA(1), b = 0.8", (0, 0, 0), "missed a pattern"),
        ("Synthetic sine", (1, 0, 0), "missed a pattern"),
    ],
)
def test_only_the_true_model_passes(name, order, finding):
    model = forecasting.trial(EXAMPLES[name], *order, False).model
    assert finding in correlation.verdict(model.residuals, order[0] + order[2])


@pytest.mark.parametrize("name", EXAMPLES)
def test_what_is_said_of_the_bars_is_what_is_drawn(name):
    values = EXAMPLES[name].values[:, 0]
    film = figures.lag_film(values)
    band, bars = film.still
    assert figures_in(correlation.beyond_chance(values)) == [np.sum(abs(bars["y"]) > band["y"].max()), 36]
    for frame, bar in zip(film.frames, bars["y"], strict=True):
        own = np.corrcoef(frame.traces[0]["x"], frame.traces[0]["y"])[0, 1]
        assert figures_in(frame.headline) == pytest.approx([bar, own], abs=0.0051)


def test_a_trend_fades_slowly_and_a_long_lag_has_a_short_bar_beside_a_thin_cloud():
    values = PASSENGERS.values[:, 0]
    bars = autocorrelation(values, 36)
    assert bars[12] > 0.7
    for name, period in (("Synthetic passengers", 12), ("Synthetic sine", 20)):
        ripple = detrend(autocorrelation(EXAMPLES[name].values[:, 0], 36))
        assert ripple[6:24].argmax() + 6 == period
    assert bars[36] < 0.3 and correlation.paired(values, 36) > 0.95


def test_a_small_drift_at_a_high_level_can_be_read():
    drift = stretches(np.repeat([101323.0, 0, 0, 101317], 2) + np.tile([0.0004, -0.0004], 4)).drift
    assert "**101,323** to **101,317**" in drift and "**0.0004** to **0.0004**" in drift


@pytest.mark.parametrize("d", [0, 1])
@pytest.mark.parametrize("name", EXAMPLES)
def test_every_answer_follows_from_the_numbers_beside_it(name, d):
    tried = forecasting.trial(EXAMPLES[name], 1, d, 0, False)
    sheets = [questions.sheet(tried, seed).questions for seed in range(1, 9)]
    assert all(len({each.text for each in asked}) > 6 for asked in zip(*sheets, strict=True))
    for average, naive, width, left in sheets:
        assert average.is_right(str(np.mean(figures_in(average.text)[2:5]))) and average.is_right(
            average.solution
        )
        model, repeating = figures_in(naive.working)
        assert naive.is_right("Yes") == (model < repeating)
        first, last, times = figures_in(width.working)
        assert times == pytest.approx(last / first, abs=0.011)
        assert width.answer == width.options[np.digitize(times, [1.5, 3.001])]
        size, band = figures_in(left.working)
        assert left.is_right("Yes") == (abs(size) > band)


def test_a_random_walks_interval_grows_with_the_root_of_the_horizon():
    width = questions.sheet(forecasting.trial(EXAMPLES["Synthetic price"], 0, 1, 0, False), 1).questions[2]
    assert "36 samples ahead" in width.text and width.working.endswith(": 6 times.")


def test_the_table_of_least_squares_holds_the_series_beside_its_past():
    rows = forecasting.last_rows(autoregression(np.array([0.0, 1, 3, 7, 15]), 1))
    assert rows[-1] == pytest.approx({"y(t)": 15, "Predicted": 15, "y(t−1)": 7})


def test_a_logarithm_of_zero_names_the_sample():
    with pytest.raises(InputError, match="sample 2, and only positive"):
        forecasting.transformed(Series([1, 0, 2]), "Log differences")


@pytest.mark.parametrize("series", [PASSENGERS, LONG, Series([3, 1, 4, 1, 5, 9, 2])], ids=len)
def test_every_figure_is_valid_and_small(series):
    values, tried = series.values[:, 0], forecasting.trial(series, 1, 0, 0, False)
    for figure in (
        figures.smoothing_figure(forecasting.smoothed(series, 12)),
        figures.stationarity_figure(values, "Values"),
        figures.lag_film(values).figure(),
        figures.regression_figure(autoregression(values, 2)),
        figures.echo_figure(tried.model),
        figures.forecast_figure(tried),
        figures.forecast_figure(tried, revealed=False),
        figures.residuals_figure(tried.model),
    ):
        assert len(checked(figure).to_json()) < 600_000
    assert "nan" not in repr(questions.sheet(tried, 3)) + correlation.verdict(tried.model.residuals, 1)


def test_three_equal_samples_can_still_be_smoothed_and_differenced():
    flat = Series([2, 2, 2])
    assert forecasting.smoothed(flat, 12).average.tolist() == [2, 2, 2]
    assert stretches(forecasting.transformed(flat, "Differences")).deviations.tolist() == [0]
