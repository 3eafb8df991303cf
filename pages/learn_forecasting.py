"""How does the past of one channel predict its future?"""

import streamlit as st

from cbdtw_core.data.series import Series
from cbdtw_core.lessons.forecasting import arithmetic as forecasting
from cbdtw_core.lessons.forecasting import figures
from cbdtw_core.lessons.forecasting.arima import arima, autoregression
from cbdtw_core.lessons.forecasting.correlation import stretches
from cbdtw_core.ui import navigation
from cbdtw_core.ui.widgets import lesson, show
from cbdtw_core.ui.widgets.channel_lesson import stage
from cbdtw_core.ui.widgets.lesson import linked

workspace = navigation.begin("Smoothing to forecasting", "How does a series' past predict its future?")


def transform() -> str:
    about = "Differences remove a trend. Differences of logarithms remove growth by a percentage."
    return st.selectbox("Look at", forecasting.TRANSFORMS, **linked("transform", about))


def trial(series: Series) -> forecasting.Trial:
    with st.container(horizontal=True):
        p = st.slider("p", 0, 12, 2, width=115, **linked("p", "How many earlier values have a weight."))
        d = st.slider("d", 0, 2, 1, width=60, **linked("d", "How many times the series is differenced."))
        q = st.slider("q", 0, 12, 0, width=115, **linked("q", "How many earlier shocks have a weight."))
    logs = st.toggle(
        "Take logarithms first", **linked("logs", "For a series whose swings grow with its level.")
    )
    with st.spinner("Fitting…"):
        tried = workspace.remember(
            ("trial", series, p, d, q, logs), lambda: forecasting.trial(series, p, d, q, logs)
        )
    show.notes(tried.model.notes)
    return tried


def smoothing() -> None:
    with stage(workspace, forecasting.EXAMPLES) as (series, picture):
        span = st.slider("Span k", 1, 50, 12, **linked("k", "How many samples the smoothing reaches over."))
        smoothed = forecasting.smoothed(series, span)
        st.latex(r"\bar y_t = \tfrac1k\,(y_t + y_{t-1} + \dots + y_{t-k+1})")
        st.latex(r"y'_t = \alpha\, y_t + (1 - \alpha)\, y'_{t-1}")
        st.markdown(smoothed.working)
    with picture:
        caption = "A longer span gives a smoother curve that runs further behind the series."
        show.chart(figures.smoothing_figure(smoothed), caption, "smoothing_chart")


def stationarity() -> None:
    with stage(workspace, forecasting.EXAMPLES) as (series, picture):
        values = forecasting.transformed(series, chosen := transform())
        st.latex(r"y_t - y_{t-1} \qquad \log y_t - \log y_{t-1}")
        _, means, deviations = stretches(values)
        st.markdown(
            "A **stationary** series has the same distribution wherever you look. From the first stretch to "
            f"the last, the mean goes from **{means[0]:.3g}** to **{means[-1]:.3g}** and the deviation from "
            f"**{deviations[0]:.3g}** to **{deviations[-1]:.3g}**."
        )
    with picture:
        caption = "Difference until the boxes stand level and equally tall: the models ahead assume so."
        show.chart(figures.stationarity_figure(values, chosen), caption, "stationarity_chart")


def autocorrelation() -> None:
    with stage(workspace, forecasting.EXAMPLES) as (series, picture):
        values = forecasting.transformed(series, transform())
        st.latex(r"r_L = \frac{\sum_t (y_t - \bar y)(y_{t+L} - \bar y)}{\sum_t (y_t - \bar y)^2}")
        st.markdown(
            "Pair each value with the one L samples later. A trend keeps every lag high; "
            "a season shows as a peak at its period."
        )
    with picture:
        caption = "Drag the lag: the thinner the cloud, the longer the bar. Noise stays in the grey band."
        show.chart(figures.lag_figure(values), caption, "lag_chart")


def least_squares() -> None:
    with stage(workspace, forecasting.EXAMPLES) as (series, picture):
        values = forecasting.transformed(series, transform())
        order = st.slider("Order p", 1, 12, 1, **linked("order", "How many earlier values predict the next."))
        fitted = autoregression(values, order)
        st.latex(r"y_t = \textstyle\sum_{i=1}^{p} a_i\, y_{t-i} + c + \epsilon_t")
        st.markdown(
            f"{forecasting.coefficients(fitted)}. Root mean squared residual: **{fitted.error:.4g}**."
        )
    with picture:
        caption = "Least squares picks a and c to make the sum of the squared red lengths as small as can be."
        show.chart(figures.regression_figure(fitted), caption, "regression_chart")
        st.markdown("It is plain regression, on a table of the series beside its own past. The last rows:")
        show.table(forecasting.last_rows(fitted), "regression")


def shocks() -> None:
    with stage(workspace, forecasting.EXAMPLES) as (series, picture):
        values = forecasting.transformed(series, chosen := transform())
        about = "AR weighs earlier values, MA earlier shocks (its own errors), and ARMA both."
        kind = st.selectbox("Model", list(forecasting.KINDS), index=1, **linked("model", about))
        model = workspace.remember(
            ("arma", series, chosen, kind), lambda: arima(values, *forecasting.KINDS[kind])
        )
        st.latex(r"y_t = \textstyle\sum a_i\, y_{t-i} + \sum b_i\, \epsilon_{t-i} + c + \epsilon_t")
        st.markdown(f"{forecasting.coefficients(model)}. If the series has a trend, look at differences.")
        show.notes(model.notes)
    with picture:
        caption = "Under MA a shock ε lasts q samples: the bars are 1, then each b. AR feeds it back."
        show.chart(figures.echo_figure(model), caption, "echo_chart")


def forecast() -> None:
    with stage(workspace, forecasting.EXAMPLES) as (series, picture):
        tried = trial(series)
        st.latex(
            r"y^{(d)}_t = \textstyle\sum a_i\, y^{(d)}_{t-i} + \sum b_i\, \epsilon_{t-i} + c + \epsilon_t"
        )
        st.markdown(forecasting.coefficients(tried.model))
    with picture:
        caption = (
            f"The model never saw the dots, and misses them by **{tried.error:.4g}** on average. "
            "Let p reach back a season."
        )
        show.chart(figures.forecast_figure(tried), caption, "forecast_chart")


def residuals() -> None:
    with stage(workspace, forecasting.EXAMPLES) as (series, picture):
        model = trial(series).model
        outside, lags = forecasting.beyond_chance(model.residuals)
        st.latex(r"\epsilon_t = y_t - \hat y_t \qquad |r_L| < 1.96 / \sqrt n")
        st.markdown(f"**{outside} of {lags}** bars leave the band. For pure noise, about one in twenty does.")
    with picture:
        caption = (
            "A good model leaves only noise. A bar far outside the grey band is a pattern that it missed."
        )
        show.chart(figures.residuals_figure(model), caption, "residuals_chart")


def questions() -> None:
    with stage(workspace, forecasting.EXAMPLES) as (series, picture):
        tried = trial(series)
        revealed = st.toggle(
            "Show what came", **linked("came", "Draw the held-out samples and the interval.")
        )
    with picture:
        caption = "Change the series or the model, and the answers change with it."
        show.chart(figures.forecast_figure(tried, revealed), caption, "forecast_chart")
    for question, answer in forecasting.questions(tried).items():
        lesson.question(question, answer)


lesson.steps(
    {
        "Smoothing trades noise for delay": smoothing,
        "Differencing makes a series stationary": stationarity,
        "Autocorrelation: a series against its own past": autocorrelation,
        "AR is least squares on the past": least_squares,
        "MA and ARMA: the echo of a shock": shocks,
        "ARIMA(p, d, q) forecasts a held-out tail": forecast,
        "The residuals should be noise": residuals,
        "Predict, then reveal": questions,
    },
    ["Smoothing", "Stationarity", "Autocorrelation", "AR", "MA", "ARIMA", "Residuals", "Questions"],
)
