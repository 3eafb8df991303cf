"""Long recordings: when they change, and where else something happens."""

import numpy as np

from cbdtw_core.analyses.recordings.cutting import Change, Changes, changes
from cbdtw_core.analyses.recordings.findings import Finding
from cbdtw_core.analyses.recordings.matches import Match, Matches
from cbdtw_core.analyses.recordings.search import find

__all__ = ["Change", "Changes", "Finding", "Match", "Matches", "changes", "find", "warm"]


def warm() -> None:
    """Run the kernels on a little data, so that they are compiled or loaded before anyone waits for them."""
    values = np.random.default_rng(0).normal(size=(200, 2)) + np.repeat([[0], [9]], 100, axis=0)
    changes(values)
    find(values[:40], values)
