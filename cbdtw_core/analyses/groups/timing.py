"""Which moment of each series answers to which moment of a model: warping that bends only for good reason.

Free warping explains away whatever it can, a fault included. Here every cell of the path costs a toll, which
makes each step off the diagonal dear, and the path is then smoothed.
"""

from typing import NamedTuple

import numpy as np

from cbdtw_core.analyses.groups import tuning
from cbdtw_core.base.arrays import Floats
from cbdtw_core.compute.jit import contiguous, kernel
from cbdtw_core.compute.lanes import LANES, ROWS, aligned, put
from cbdtw_core.compute.parallel import checkpoint
from cbdtw_core.pipeline.warp import pair
from cbdtw_core.pipeline.warp.local import EUCLIDEAN, Items, Local, fill_local
from cbdtw_core.pipeline.warp.recurrence import MARGIN, advance
from cbdtw_core.pipeline.warp.rules import BAND, Rule, allowed

_LOCAL = Local(EUCLIDEAN)


class Timing(NamedTuple):
    """A rising curve from (0, 0) to (1, 1): share `own` of a series answers to share `model` of the model."""

    model: Floats
    own: Floats

    def in_series(self, places: int) -> Floats:
        """For evenly spaced places of the model, the share of the series that has passed."""
        return np.interp(np.arange(places) / (places - 1), self.model, self.own)

    def model_at(self, shares: Floats) -> Floats:
        """The share of the model that has passed at these shares of the series."""
        return np.interp(shares, self.own, self.model)


def timings(model: Floats, outlines: Floats, toll: float) -> list[Timing]:
    """Warp each of count × places × features outlines onto a model of places × features."""
    places = len(model)
    steps = np.arange(2 * places - 1)
    leads = smoothed(path_leads(model, outlines, toll).T, round(tuning.EASE * places)).T
    return [
        Timing(*each) for each in zip((steps - leads) / steps[-1], (steps + leads) / steps[-1], strict=True)
    ]


def path_leads(model: Floats, outlines: Floats, toll: float) -> Floats:
    """For each outline's cheapest path, j − i at each value of i + j."""
    count, places, features = outlines.shape
    rule, leads = Rule(BAND, int(tuning.REACH * places)), np.zeros((count, 2 * places - 1))
    if 4 * count <= LANES:
        for outline, lead in zip(outlines, leads, strict=True):
            i, j = pair.warp(Items(model, np.array([toll])), Items(outline, np.zeros(1)), _LOCAL, rule).path.T
            lead[:] = np.interp(np.arange(len(lead)), i + j, j - i)
        return leads
    padded, tolls = np.vstack([model, np.zeros((ROWS, features))]), np.full(LANES, toll)
    packed, strip = aligned(places, features, LANES), aligned(ROWS, places, LANES)
    cumulative = aligned(places + 1, places + MARGIN + 1, LANES)
    cumulative[0] = np.inf
    for first in range(0, count, LANES):
        checkpoint()
        batch = slice(first, first + LANES)
        packed[:, :, : len(leads[batch])] = outlines[batch].transpose(1, 2, 0)
        _warp(_LOCAL, rule, padded, packed, tolls, strip, cumulative, leads[batch])
    return leads


@kernel
def _warp(
    local: Local,
    rule: Rule,
    model: Floats,
    packed: Floats,
    tolls: Floats,
    strip: Floats,
    cumulative: Floats,
    leads: Floats,
) -> None:
    """One outline in each lane. Row i is kept in cumulative[i + 1]; ties go as in `pair.warp`."""
    n = len(packed)
    for top in range(0, n, ROWS):
        bottom = min(top + ROWS, n)
        low, high = allowed(rule, top, n, n)[0], allowed(rule, bottom - 1, n, n)[1]
        fill_local(local, model, top, packed, low, high, tolls, strip)
        for i in range(top, bottom):
            low, high = allowed(rule, i, n, n)
            advance(rule, i, low, high, strip[i - top], cumulative[i], cumulative[i + 1])
            put(cumulative[i + 1], high + MARGIN, np.inf)
    for lane in range(len(leads)):
        i = j = n - 1
        while i + j > 0:
            diagonal, up = cumulative[i, j + MARGIN - 1, lane], cumulative[i, j + MARGIN, lane]
            left = cumulative[i + 1, j + MARGIN - 1, lane]
            if diagonal <= up and diagonal <= left:
                leads[lane, i + j - 1] = j - i
                i, j = i - 1, j - 1
            elif up <= left:
                i -= 1
            else:
                j -= 1
            leads[lane, i + j] = j - i


def smoothed(values: Floats, reach: int, odd: bool = True) -> Floats:
    """Each row averaged with `reach` rows on either side. `odd` keeps the ends where they are."""
    reach = min(reach, len(values) - 1)
    if reach == 0:
        return values
    before, after = values[reach:0:-1], values[-2 : -reach - 2 : -1]
    if odd:
        before, after = 2 * values[0] - before, 2 * values[-1] - after
    sums = np.concatenate([np.zeros_like(values[:1]), before, values, after]).cumsum(axis=0)
    return (sums[2 * reach + 1 :] - sums[: len(values)]) / (2 * reach + 1)


def at(values: Floats, shares: Floats) -> Floats:
    """The rows interpolated at these shares of the way from the first to the last."""
    out = np.empty((len(shares), values.shape[1]))
    _interpolate(contiguous(values), shares, out)
    return out


@kernel
def _interpolate(values: Floats, shares: Floats, out: Floats) -> None:
    last = len(values) - 1
    for i in range(len(out)):
        before = min(max(int(shares[i] * last), 0), last - 1)
        beyond = shares[i] * last - before
        for k in range(values.shape[1]):
            out[i, k] = values[before, k] + beyond * (values[before + 1, k] - values[before, k])
