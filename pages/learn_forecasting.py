"""How does the past of one channel predict its future?"""

from cbdtw_core.ui import navigation
from cbdtw_core.ui.views.lessons import forecasting
from cbdtw_core.ui.widgets.lesson import Step, steps

navigation.begin("Smoothing to forecasting", "How does a series' past predict its future?")
steps(
    Step("Smoothing", "Smoothing trades noise for delay", forecasting.smoothing),
    Step("Stationarity", "Differencing removes a trend", forecasting.stationarity),
    Step("Autocorrelation", "Autocorrelation: a series against its own past", forecasting.autocorrelation),
    Step("AR", "AR is least squares on the past", forecasting.least_squares),
    Step("MA", "MA and ARMA: the echo of a shock", forecasting.shocks),
    Step("ARIMA", "ARIMA(p, d, q) forecasts a held-out tail", forecasting.forecast),
    Step("Residuals", "The residuals should be noise", forecasting.residuals),
    Step("Questions", "Check yourself", forecasting.check),
)
