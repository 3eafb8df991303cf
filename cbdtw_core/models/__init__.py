"""Models of one series: autocorrelation, autoregression, ARIMA, mixtures and hidden Markov models."""
