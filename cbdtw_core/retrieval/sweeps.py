"""Retrieval quality over segment counts, costs and segmenters."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from cbdtw_core.compute.parallel import Progress, each, quietly, within
from cbdtw_core.dataset import Dataset, SeriesLike, as_dataset
from cbdtw_core.errors import InputError
from cbdtw_core.measures import MEASURES, Fit
from cbdtw_core.prepare.resampling import evenly
from cbdtw_core.retrieval.evaluation import labelled, rank
from cbdtw_core.retrieval.scores import Retrieval
from cbdtw_core.segmentation import COSTS, SEGMENTERS
from cbdtw_core.settings import Settings, as_settings

COUNTS = (2, 5, 10, 15, 20, 30)
_CLASS_SIZE = 20


def sweep(
    data: Iterable[SeriesLike],
    settings: Settings | None = None,
    *,
    counts: Sequence[int] = COUNTS,
    progress: Progress = quietly,
) -> list[Retrieval]:
    """Evaluate each segment count under each cost and segmenter. Each result carries its `.settings`."""
    members, ways = labelled(as_dataset(data)), ways_to_cut(as_settings(settings))
    counts = [ways[0].but(segments=count).segments for count in counts]
    results = []
    for done, way in enumerate(ways):
        share = within(progress, done / len(ways), (done + 1) / len(ways))
        cuts = _cut_all(Fit(members, way), counts, within(share, 0, 0.5))
        for step, (count, pieces) in enumerate(zip(counts, cuts, strict=True)):
            part = within(share, 0.5 + 0.5 * step / len(counts), 0.5 + 0.5 * (step + 1) / len(counts))
            results.append(rank(Fit(members, way.but(segments=count), pieces=pieces), part))
    return results


def ways_to_cut(settings: Settings) -> list[Settings]:
    """The settings under every cost and segmenter that give different cuts."""
    if MEASURES[settings.measure].items != "segments":
        raise InputError(
            f"{MEASURES[settings.measure].title} has no segments to sweep. Choose cbdtw or segpca."
        )
    if fixed := MEASURES[settings.measure].segmenter:
        return [settings.but(segmenter=fixed)]
    return [
        settings.but(segmenter=name, cost=cost)
        for name, segmenter in SEGMENTERS.items()
        if segmenter.takes_count
        for cost in (COSTS if segmenter.takes_cost else [settings.cost])
    ]


def thinned(data: Dataset, most: int) -> Dataset:
    """About `most` of the labelled series, evenly spread. Classes are dropped before they are made tiny."""
    members = labelled(data)
    if len(members) <= most:
        return members
    labels = np.array(members.labels)
    classes = [np.flatnonzero(labels == label) for label in dict.fromkeys(members.labels)]
    typical = min(_CLASS_SIZE, len(members) // len(classes))
    classes = [classes[k] for k in evenly(len(classes), max(most // typical, 2))]
    share = max(most // len(classes), 2)
    kept = np.sort(np.concatenate([group[evenly(len(group), share)] for group in classes]))
    return replace(members, series=tuple(members[position] for position in kept))


def _cut_all(fit: Fit, counts: Sequence[int], progress: Progress) -> list[tuple]:
    """For each count, every series' segmentation. One search a series serves all the counts."""
    cuts = each(lambda series: list(map(fit.cutter(series), counts)), fit.stored, "Segmenting", progress)
    return list(zip(*cuts, strict=True))
