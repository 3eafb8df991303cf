"""Which of the references can stand: copies count once, and one that does not fit the rest is set aside."""

from typing import NamedTuple

import numpy as np

from cbdtw_core.analyses.verification import tuned
from cbdtw_core.analyses.verification.calibration import calibration, weighted
from cbdtw_core.analyses.verification.panel import Panel
from cbdtw_core.data.series import Series

# With fewer, there is no telling which one is odd.
_FEWEST_TO_JUDGE = 3


class SetAside(NamedTuple):
    """A reference that is not used. It is a copy of `original` or, if that is None, does not fit the others."""

    series: Series
    original: Series | None

    @property
    def reason(self) -> str:
        if self.original is None:
            return "does not fit the other references, and is set aside"
        return f"is a copy of {self.original.name}, and counts once"


def vet(panel: Panel) -> tuple[list[int], list[SetAside]]:
    """The positions of the references that stand, and the others. More than half of the distinct ones stand."""
    kept: list[int] = []
    aside = []
    for position, series in enumerate(panel.references):
        if (original := panel.original(series, kept)) is None:
            kept.append(position)
        else:
            aside.append(SetAside(series, panel.references[original]))
    distinct = len(kept)
    while len(kept) >= _FEWEST_TO_JUDGE and len(kept) - 1 > distinct / 2:
        standard, others = panel.among(kept), {k: [j for j in kept if j != k] for k in kept}
        sums = [weighted(standard._replace(members=others[k]).terms(panel.mutual[k])) for k in kept]
        worst = kept[np.argmax(sums)]
        if not _is_disowned(panel, worst, others[worst]):
            break
        kept = others[worst]
        aside.append(SetAside(panel.references[worst], None))
    return kept, aside


def _is_disowned(panel: Panel, position: int, others: list[int]) -> bool:
    standard = panel.among(others)
    terms = standard.terms(panel.mutual[position])
    if panel.device is None:
        return bool(terms.mismatch - standard.spread > np.log(tuned.STRAY))
    # It is more like a forgery than not.
    return weighted(terms) > calibration(panel.device.sensors, len(others)).even
