"""The paper's experiments: leave-one-out mAP on SVC2004 and AUSLAN."""

import cbdtw_core as cb
from benchmarks.common import Rows, data

MEASURES = ("spca", "segpca", "cbdtw")


def rows() -> Rows:
    for name in ("SVC2004", "AUSLAN"):
        for scaling in ("none", "dataset"):
            results = {
                cb.MEASURES[each].title: cb.evaluate(data(name), cb.Settings(measure=each, scaling=scaling))
                for each in MEASURES
            }
            yield {"Data": name, "Scaling": f"`{scaling}`"} | {
                title: result.mean_average_precision for title, result in results.items()
            }
