"""The lesson on dynamic time warping."""
