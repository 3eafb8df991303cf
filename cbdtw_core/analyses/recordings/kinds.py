"""Which stretches of a recording are of one kind."""

import numpy as np

from cbdtw_core.analyses.recordings.tuning import ALIKE
from cbdtw_core.base.arrays import Floats, Ints


def kinds(profiles: Floats) -> Ints:
    """Stretches are of one kind if no two of them differ in any trait by as much as made a change."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(profiles) < 3:
        return np.arange(len(profiles))
    labels = fcluster(linkage(profiles, "complete", "chebyshev"), ALIKE, "distance")
    _, firsts, numbers = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[numbers]
