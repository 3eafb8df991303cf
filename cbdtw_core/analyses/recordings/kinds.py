"""Which stretches of a recording are of one kind."""

import numpy as np

from cbdtw_core.analyses.recordings.tuning import ALIKE
from cbdtw_core.base.arrays import Floats, Ints


def kinds(profiles: Floats) -> Ints:
    """Neighbours differ by a change, so stretches are of one kind if they differ by much less than those do."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(profiles) < 3:
        return np.arange(len(profiles))
    changes = np.linalg.norm(np.diff(profiles, axis=0), axis=1)
    height = min(ALIKE * np.median(changes), 0.99 * changes.min())
    labels = fcluster(linkage(profiles, "complete"), height, "distance")
    _, firsts, numbers = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[numbers]
