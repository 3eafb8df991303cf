"""From a score's terms to a likelihood ratio, by what scripts/make_calibration.py fitted to SVC2004."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cbdtw_core.analyses.verification import tuned
from cbdtw_core.base.arrays import Floats
from cbdtw_core.data import pens

FILE = Path(__file__).with_name("calibration.json")
Verdict = Literal["genuine", "forged", "inconclusive"]


class Rates(NamedTuple):
    """The shares of genuine signatures and of skilled forgeries that get the wrong verdict, or none."""

    genuine_wrong: float
    genuine_inconclusive: float
    forged_wrong: float
    forged_inconclusive: float

    @classmethod
    def of(cls, genuine: Floats, forged: Floats) -> "Rates":
        """From the likelihood ratios of each kind."""
        a, b = verdicts(genuine), verdicts(forged)
        shares = a == "forged", a == "inconclusive", b == "genuine", b == "inconclusive"
        return cls(*(float(each.mean()) for each in shares))

    def __str__(self) -> str:
        return (
            f"{self.genuine_wrong:.1%} of genuine signatures are called forged, and {self.forged_wrong:.1%} of "
            f"skilled forgeries genuine; {self.genuine_inconclusive:.0%} and {self.forged_inconclusive:.0%} are "
            "inconclusive"
        )


class Calibration(NamedTuple):
    """For one set of channels and one count of references.

    Attributes:
        even: the weighted sum of the terms at which genuine and forged are as likely. It scores 1.
        slope: the likelihood ratio is the score to the power of minus this.
        widest: the spread past which references are taken for several people's.
        rates: for writers who were left out of the fitting.
    """

    even: float
    slope: float
    widest: float
    rates: Rates

    def ratio(self, score: ArrayLike) -> Floats:
        """How many times as likely a score is for a genuine signature as for a skilled forgery."""
        limit = np.log(tuned.STRONGEST)
        return np.asarray(np.exp((-self.slope * np.log(score)).clip(-limit, limit)))


def verdicts(ratios: ArrayLike) -> Any:
    """The verdict that each likelihood ratio gives."""
    ratios = np.asarray(ratios)
    return np.select(
        [ratios >= tuned.DECISIVE, ratios <= 1 / tuned.DECISIVE], ["genuine", "forged"], "inconclusive"
    )


@cache
def shipped() -> Any:
    return json.loads(FILE.read_text(encoding="utf-8"))


def weighted(terms: Sequence[float]) -> float:
    return float(np.dot(list(shipped()["weights"].values()), terms))


def key(sensors: Sequence[str]) -> str:
    """The name of the calibration for signatures that have these channels beside x and y."""
    kinds = {"pressure": pens.PRESSURE, "angles": pens.ANGLES}
    return ", ".join(["position", *(kind for kind, names in kinds.items() if set(names) & set(sensors))])


@cache
def calibration(sensors: tuple[str, ...], count: int) -> Calibration:
    """Between the counts that were fitted it is interpolated, and beyond the largest it stays."""
    columns = shipped()["channels"][key(sensors)]
    at = {name: float(np.interp(count, shipped()["counts"], values)) for name, values in columns.items()}
    return Calibration(at["even"], at["slope"], at["widest"], Rates(*(at[name] for name in Rates._fields)))
