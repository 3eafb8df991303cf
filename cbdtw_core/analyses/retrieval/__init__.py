"""Finding series in a collection, and measuring how well that goes."""

from cbdtw_core.analyses.retrieval.evaluation import evaluate
from cbdtw_core.analyses.retrieval.index import Index, Neighbour
from cbdtw_core.analyses.retrieval.scores import Retrieval
from cbdtw_core.analyses.retrieval.sweeps import sweep

__all__ = ["Index", "Neighbour", "Retrieval", "evaluate", "sweep"]
