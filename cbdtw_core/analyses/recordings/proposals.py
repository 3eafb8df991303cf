"""Stretches worth a closer look: where a query's levels, swings or slopes warp cheaply onto a recording's."""

from bisect import bisect
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d

from cbdtw_core.analyses.recordings import chance, tuning
from cbdtw_core.analyses.recordings.scan import Places, Singles, scan
from cbdtw_core.base.arrays import Floats
from cbdtw_core.compute.parallel import Progress, quietly, within

_LARGEST = 1e15
"""Squares of values up to this size are finite in single precision."""
_PERFECT = 1e-3
"""Added to each view's cost, so that one that is flat in both series does not silence another."""


class Proposal(NamedTuple):
    """Samples `start` to `stop` of one of the parts that were searched, and what warping onto them costs."""

    part: int
    start: int
    stop: int
    cost: float
    closer_than_chance: bool


class _Laid(NamedTuple):
    """Outlines end to end as features × places, each followed by an infinite place. `firsts` are their bounds.

    `swings` are the levels less their mean over a query's length.
    """

    levels: Singles
    swings: Singles
    slopes: Singles
    firsts: list[int]


def propose(query: Floats, parts: Sequence[Floats], count: int, progress: Progress) -> list[Proposal]:
    """In each of three views, the cheapest `count` stretches of the parts that do not overlap."""
    block, centre = max(len(query) // tuning.OUTLINE, 1), query.mean(axis=0)
    sought, *outlines = (_outline(values - centre, block) for values in (query, *parts))
    real, scrambled = _laid(outlines, len(centre), len(sought)), list(chance.stand_ins(outlines, len(sought)))
    usual = np.sqrt(np.mean(real.slopes**2, axis=1, keepdims=True)).clip(1e-9)
    queries = [
        np.ascontiguousarray(view.T[:-1]) for view in _views(_laid([sought], len(centre), len(sought)), usual)
    ]

    def search(laid: _Laid, told: Progress) -> list[tuple[Singles, Places]]:
        views = enumerate(_views(laid, usual))
        return [scan(queries[k], view, within(told, k / 3, (k + 1) / 3)) for k, view in views]

    scans, noise = search(real, progress), _laid(scrambled, len(centre), len(sought))
    lowest = [np.minimum.reduceat(costs, noise.firsts[:-1]) for costs, _ in search(noise, quietly)]
    bars = [chance.threshold(each + _PERFECT, real.firsts[-1] / noise.firsts[-1]) for each in lowest]
    proposals = []
    for start, end in sorted({span for each in scans for span in _cheapest(*each, count, len(sought))}):
        part = bisect(real.firsts, end) - 1
        bounds = (start - real.firsts[part]) * block, (end + 1 - real.firsts[part]) * block
        costs = np.array([each[end] for each, _ in scans]) + _PERFECT
        # Levels drift in a long recording, so how much they matter is left to the measure.
        proposals.append(Proposal(part, *bounds, sqrt(costs[1] * costs[2]), bool((costs < bars).any())))
    return proposals


def _outline(values: Floats, block: int) -> Floats:
    """The mean of each block of samples and, where blocks are long, the deviation within it."""
    blocks = values[: len(values) // block * block].reshape(-1, block, values.shape[1])
    means = np.einsum("nbk->nk", blocks) / block
    if block < tuning.SHAKY:
        return means
    return np.hstack([means, np.sqrt((np.einsum("nbk,nbk->nk", blocks, blocks) / block - means**2).clip(0))])


def _laid(outlines: Sequence[Floats], channels: int, places: int) -> _Laid:
    firsts = np.cumsum([0, *(len(outline) + 1 for outline in outlines)]).tolist()
    levels = np.full((outlines[0].shape[1], firsts[-1]), np.inf, np.float32)
    swings = np.full((channels, firsts[-1]), np.inf, np.float32)
    slopes = np.zeros((channels, firsts[-1]), np.float32)
    for outline, first, stop in zip(outlines, firsts, firsts[1:], strict=False):
        levels[:, first : stop - 1] = outline.T.clip(-_LARGEST, _LARGEST)
        own = levels[:channels, first : stop - 1]
        usual = uniform_filter1d(own, places) if len(outline) > places else own.mean(axis=1, keepdims=True)
        swings[:, first : stop - 1], slopes[:, first : stop - 1] = own - usual, np.gradient(own, axis=1)
    return _Laid(levels, swings, slopes, firsts)


def _views(laid: _Laid, usual: Singles) -> tuple[Singles, ...]:
    """The levels, the swings, and the directions of travel, given each channel's `usual` slope."""
    directions = (laid.slopes / usual).clip(-_LARGEST, _LARGEST)
    directions /= np.sqrt(np.mean(directions**2, axis=0)) + tuning.FADE
    directions[0, np.array(laid.firsts[1:]) - 1] = np.inf
    return laid.levels, laid.swings, directions


def _cheapest(costs: Singles, starts: Places, count: int, places: int) -> list[tuple[int, int]]:
    """The first and last place of the cheapest match, then of the cheapest that does not overlap it, and so on."""
    left, spans = costs.copy(), list[tuple[int, int]]()
    while len(spans) < count and left[end := int(left.argmin())] < np.inf:
        spans.append((start := int(starts[end]), end))
        near = slice(start, end + 2 * places)
        left[near][starts[near] <= end] = np.inf
    return spans
