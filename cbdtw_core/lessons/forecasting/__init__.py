"""The lesson that leads from smoothing to forecasting."""
