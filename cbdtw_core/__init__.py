"""Correlation Based Dynamic Time Warping."""
