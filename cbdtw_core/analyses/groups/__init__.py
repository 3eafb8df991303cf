"""What is usual, how a series departs from it, and which groups a collection falls into."""

from cbdtw_core.analyses.groups.clustering import Groups, cluster
from cbdtw_core.analyses.groups.departure import Departure
from cbdtw_core.analyses.groups.usual import Typical, typical

__all__ = ["Departure", "Groups", "Typical", "cluster", "typical"]
