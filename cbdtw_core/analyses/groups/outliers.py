"""The series that lie far from all others."""

import numpy as np

from cbdtw_core.analyses.groups import tuning
from cbdtw_core.base.arrays import Floats, Ints


def outlying(near: Floats, labels: Ints, group_widths: Floats) -> tuple[Floats, list[int]]:
    """Each series' oddness, and the outliers, from the distances to its nearest."""
    if near.shape[1] < 2 or not near.any():
        return np.ones(len(labels)), []
    sizes = np.bincount(labels)
    # In a small group only the very nearest are of a series' own kind.
    counts = np.clip(sizes[labels] // 2, 1, near.shape[1])
    reach = near.cumsum(axis=1)[np.arange(len(labels)), counts - 1] / counts + 0.02 * near.mean()
    usual = [np.median(reach[labels == group] if size > 2 else reach) for group, size in enumerate(sizes)]
    oddness = reach / np.take(usual, labels)
    deviation = 1.4826 * np.median(np.abs(np.log(oddness)))
    order = np.argsort(-oddness, kind="stable")
    is_odd = oddness > max(tuning.ODD, np.exp(tuning.ODD_DEVIATIONS * deviation))
    # The thin edge of a crowded group is far from its nearest only beside the crowd.
    is_odd &= reach > group_widths[labels]
    is_alone = (sizes[labels] == 1) & (oddness > 1) & (np.median(sizes[labels]) > 2)
    return oddness, order[(is_odd | is_alone)[order]].tolist()


def widths(distances: Floats, labels: Ints) -> Floats:
    """The lower quartile of the distances in each group, which outliers do not swell; 0 for one or two series."""
    members = (np.flatnonzero(labels == group) for group in range(labels.max() + 1))
    return np.array([np.quantile(distances[np.ix_(each, each)], 0.25) * (len(each) > 2) for each in members])
