"""The constants of averaging, judging and grouping, each with its reason. Shares are of a series' length."""

# Warping
PLACES = 256
"""Series are warped at no more places than this, which is finer than the path once it is eased."""
REACH = 1 / 3
"""How far a moment may move from where even stretching puts it."""
TOLL = 0.5
"""The toll on a cell, in ordinary local distances: time bends to match a feature, but not to match noise."""
EASE = 0.04
"""The share over which the path is smoothed, so that time never stands still or leaps."""
SLOPE, SLOPE_REACH = 0.7, 0.02
"""What slopes count for beside levels, and the share on either side over which they are taken."""
NOISE = 0.2
"""No channel is taken for more exact than this share of its movement, so that none steers alone."""

# Averaging
ROUNDS = 3
"""Started from a central example, the average hardly moves after this many."""
STRAY = (2.0, 3.0)
"""An example's say fades to nothing between these multiples of the median distance from the average."""
TUKEY = 7.0
"""The biweight's usual limit of 4.685 deviations, in median absolute deviations."""

LIFT_REACH = 0.015
"""Pen lifts that lie within this share of each other are one lift."""

# The spread
SPREAD_REACH = 0.04
"""The share on either side from which a place borrows."""
POOLED, PRIOR = 0.25, 4
"""A place takes this much of its variance from its whole channel, and more as if by so many further examples."""
FLOOR = 0.02
"""The least spread, as a share of a channel's movement: examples that agree exactly do so by chance."""
LAG_FLOOR, DURATION_FLOOR = 0.015, 0.1
"""The same for the lag, which the path resolves no better, and for the length, which is often cut to size."""
ALONE = 10
"""One example has no spread. It is guessed at so many floors."""
MOST_JUDGED = 64
"""So many examples fix a spread to within a tenth, before it is smoothed."""

# Departures
STYLE_RIDGE, STYLE_MISFIT = 0.03, 1.5
"""How firmly a blend of the examples' own ways is held to none, and the misfit in spreads that halves a place's say."""
DRIFT = 0.35
"""The share on either side over which a channel's level is taken. What lasts less long is a bump."""
LEVEL = (2.5, 4.5)
"""A channel's level is forgiven up to the first of these multiples of the usual, and not past the second."""
LASTING = 2
"""A level that is not forgiven weighs so many times its spreads in the score, or any blip would outweigh it."""
RIDGE = 0.2
"""The share of its variance that is added to each channel before it is predicted from the others."""
STRETCH = 0.03
"""The share on either side over which a departure must last to be more than flicker."""
FLICKER = 1.6
"""Flicker is damped until an ordinary example's worst reaches this many spreads."""
NOTABLE = 3.0
"""A stretch is reported from this many spreads."""
SUSPECTS = 8
"""At most so many departing channels are kept from predicting the others."""
LEAST_SIZE = 0.5
"""An ordinary example is taken to lie at least this many spreads out."""

# Groups
LANDMARKS = 2000
"""So many series are compared with each other. Any others join the group of their nearest."""
FEW = 20
"""Fewer series than this, or under three to a group, make no graph of neighbours: a tree is cut instead."""
NEIGHBOURS = 5.0
"""A link weakens by e every so many places down a series' list of nearest, among a hundred series."""
BACKGROUND = 0.01
"""The share of all links that is spread evenly, so that two close strays do not pass for a group."""
MOST_GROUPS, CANDIDATES = 120, 4
"""The largest count that is chosen unasked, and how many of the likeliest counts are tried."""
APART = 2.9
"""Groups are real if some lie this many deviations from all the others. The halves of one bell lie 2.7 apart."""
OVERSTATED = 22
"""Small groups show a wider gap by chance: by this many deviations, over the count of series in the two."""
SILHOUETTE = 0.25
"""Among a few series, groups are real from this silhouette: Kaufman and Rousseeuw's least structure."""
CLEAR, CLEARER = 0.4, 3.0
"""A silhouette of this much, and so many times another, marks the true kinds and not their parts."""
PACE_ALONE, PACE_SAMPLE = 0.15, 128
"""Groups differ in pace alone if warping so many series leaves under this share of what parts them."""
VOTERS = 5
"""So many nearest series say which group another joins, and how far out it lies."""
ODD, ODD_DEVIATIONS = 1.5, 3.5
"""An outlier lies this many times the usual distance from its nearest, and so many robust deviations out."""
