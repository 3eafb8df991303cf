"""Cutting many short series in a few long calls, which threads can share. The cuts are a Cutter's.

One short series takes less time in the kernels than threads take to hand Python's lock over.
"""

from collections.abc import Sequence

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.jit import kernel
from cbdtw_core.compute.lanes import LANES
from cbdtw_core.compute.parallel import checkpoint
from cbdtw_core.compute.pca import LAPACK_FROM, Models, analyse
from cbdtw_core.pipeline.prepare import Prepared
from cbdtw_core.pipeline.segment.costs import MOST_CANDIDATES, TIE, whitened
from cbdtw_core.pipeline.segment.cutter import Cutter, Cutting, departures, segmentation
from cbdtw_core.pipeline.segment.optimal import minimise, trace
from cbdtw_core.pipeline.segment.result import Segmentation
from cbdtw_core.pipeline.segment.search import even_cuts
from cbdtw_core.pipeline.segment.sums import SPREAD, Sums, accumulate, spreads, tabulate_spreads


def cut_each(members: Sequence[Prepared], cutting: Cutting, count: int) -> list[Segmentation]:
    """Each series in `count` segments."""
    needed = cutting.samples_needed(count)
    is_usual = cutting.cost == "t2" and cutting.segmenter in ("optimal", "equal")
    is_usual &= needed <= MOST_CANDIDATES and len(members[0].channels) < LAPACK_FROM
    short = [each for each in members if is_usual and len(each.values) <= MOST_CANDIDATES]
    cut = dict(zip(map(id, short), _together(short, cutting, count), strict=True)) if len(short) > 1 else {}
    return [cut.get(id(each)) or _alone(each, cutting, count) for each in members]


def _alone(member: Prepared, cutting: Cutting, count: int) -> Segmentation:
    checkpoint()
    return Cutter(member, cutting)(count)


def _together(members: Sequence[Prepared], cutting: Cutting, count: int) -> list[Segmentation]:
    parts = [departures(each, cutting.samples_needed(count)) for each in members]
    lengths, floors = np.array(list(map(len, parts))), np.array([each.floor for each in members])
    values, starts = np.concatenate(parts), np.append(0, lengths.cumsum())
    wholes = zip(*analyse(values, cutting.components, starts, floors)[:3], strict=True)
    scores = np.concatenate([whitened(part, *model) for part, model in zip(parts, wholes, strict=True)])

    size = lengths.max() + 1
    bounds, costs = even_cuts(lengths[:, None], count), np.zeros((len(parts), count))
    room = Sums.of(SPREAD, cutting.components, scores, np.arange(size))
    table = np.empty((size * (cutting.segmenter == "optimal"), size))
    least = np.full((count // LANES + 1, len(table), LANES), np.inf)
    paths = np.empty((2, count + 1, size), np.int64)
    _cut(room, starts, cutting.shortest, TIE, table, least, np.empty((1, LANES)), paths, bounds, costs)

    joined = np.append(bounds[:, :-1] + starts[:-1, None], len(values))
    models = analyse(values, cutting.components, joined, floors.repeat(count))
    own = zip(*(each.reshape(len(parts), count, *each.shape[1:]) for each in models), strict=True)
    return [
        segmentation(member, part, cuts, cost, Models(*model))
        for member, part, cuts, cost, model in zip(
            members, parts, bounds, costs.sum(axis=1), own, strict=True
        )
    ]


@kernel
def _cut(
    room: Sums,
    starts: Ints,
    shortest: int,
    tie: float,
    table: Floats,
    least: Floats,
    spare: Floats,
    paths: Ints,
    bounds: Ints,
    costs: Floats,
) -> None:
    """Cost each series' segments. If there is a table to work in, first make their bounds the cheapest."""
    for s in range(len(bounds)):
        scores = room.values[starts[s] : starts[s + 1]]
        points = room.points[: len(scores) + 1]
        accumulate(scores, points, True, room.first, room.second)
        if len(table):
            tabulate_spreads(room, shortest, table[: len(points)])
            minimise(table[: len(points)], least, spare)
            trace(table, least, points, tie * scores.size, paths[0], paths[1], bounds[s])
        for k in range(costs.shape[1]):
            spreads(room, bounds[s, k], bounds[s, k + 1], costs[s, k : k + 1])
