"""Every constant of CbDTW+ that was chosen and not derived. docs/plus.md names the sets they were tuned on."""

import numpy as np

# What is described

MOST_DIMENSIONS = 32
"""More channels are reduced to so many principal axes: the whole-series features grow with its square."""
SHAPE_AXES = 4
"""A segment has too few samples to fix a covariance along more."""
SEGMENT_WEIGHTS = {"place": 1.0, "direction": 1.0, "size": 1.0, "shape": 0.7}
"""Each block's spread over the stored segments. Shape is the noisiest."""
LEAST_SPREAD = 0.01
"""A block that hardly varies is not magnified to match the others."""
WHOLE_WEIGHTS = {"level": 0.7, "values": 0.5, "steps": 0.7, "lead": 1.0}
"""They make the whole series count about as much as a segment."""
COVARIANCE_FLOOR, LAG_FLOOR = 0.03, 0.01
"""Shares of the mean that are added before a logarithm, which would otherwise magnify noise."""
LAGS = 2 ** np.arange(7) / 160
"""Shares of the length, in octaves from a sample's worth to 40%."""
QUANTILES = np.array([0, 0.1, 0.5, 0.9, 1])
"""The extremes, their robust twins and the middle."""

# Weights without labels

PROBES, NEIGHBOURS = 128, 8
"""A thousand near pairs settle a variance, and eight neighbours are mostly of one kind."""
DISAGREEMENT_FLOOR = 0.02
"""The share of a feature's variance that neighbours are taken to differ by at the least."""
KEPT = 32
"""Warping takes time in proportion to the segment features, and weaker ones add nothing."""

# Learning

PAIRS = 1500
"""Enough aligned classmates to settle the covariance within classes."""
DIRECTIONS = 16
"""Further discriminant directions fade to nearly nothing."""
SHRINKAGE = 0.2
"""Towards the diagonal, so that a few examples a class cannot make any direction look perfect."""
LANDMARKS = 1024
"""Each series is warped against so many for its votes."""
RIDGE = 0.01
"""Just enough to keep near copies from making the regression singular."""
BESIDE_VOTES = 0.2
"""The weight of everything else, beside the votes: it orders the series within a class."""
ENOUGH_TO_CHECK = 6
"""With fewer series a class, half of them cannot show whether the labels beat chance."""
