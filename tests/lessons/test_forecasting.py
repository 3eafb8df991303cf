import numpy as np
import pytest
from numpy.testing import assert_allclose

from cbdtw_core import InputError, Series
from cbdtw_core.lessons.forecasting import arithmetic as forecasting
from cbdtw_core.lessons.forecasting import figures
from cbdtw_core.lessons.forecasting.arima import arima, autoregression
from cbdtw_core.lessons.forecasting.correlation import autocorrelation, stretches
from tests.figures import checked

EXAMPLES = {name: Series(make()) for name, make in forecasting.EXAMPLES.items()}
PASSENGERS = EXAMPLES["Synthetic passengers"]
LONG = Series(np.random.default_rng(0).normal(size=100_000).cumsum())


def test_the_smoothing_is_worked_out_in_numbers():
    smoothed = forecasting.smoothed(Series([2, 4, 8, 6]), 3)
    assert "18 / 3 = **6**" in smoothed.working
    assert "0.5 × 6 + 0.5 × 5.5 = **5.75**" in smoothed.working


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
    left = [forecasting.beyond_chance(each.model.residuals)[0] for each in (short, seasonal)]
    assert left[1] < left[0] / 2


def test_the_model_never_sees_the_held_out_tail():
    tried = forecasting.trial(PASSENGERS, 2, 1, 0, False)
    spoilt = PASSENGERS.values.copy()
    spoilt[-len(tried.held_out) :] = 0
    assert_allclose(forecasting.trial(Series(spoilt), 2, 1, 0, False).forecast, tried.forecast)


def test_the_answers_follow_from_the_forecast():
    # A random walk's interval grows with the root of the horizon, here 36.
    tried = forecasting.trial(EXAMPLES["Synthetic price"], 0, 1, 0, False)
    _, inside, wider, _ = forecasting.questions(tried).values()
    assert f"**{tried.inside} of 36.**" in inside
    assert wider.startswith("**6.0 times")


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
        figures.lag_figure(values),
        figures.regression_figure(autoregression(values, 2)),
        figures.echo_figure(tried.model),
        figures.forecast_figure(tried),
        figures.forecast_figure(tried, revealed=False),
        figures.residuals_figure(tried.model),
    ):
        assert len(checked(figure).to_json()) < 600_000


def test_three_equal_samples_can_still_be_smoothed_and_differenced():
    flat = Series([2, 2, 2])
    assert forecasting.smoothed(flat, 12).average.tolist() == [2, 2, 2]
    assert stretches(forecasting.transformed(flat, "Differences")).deviations.tolist() == [0]
