"""Retrieval quality over segment counts, costs and segmenters."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from cbdtw_core.analyses.retrieval.evaluation import labelled, rank
from cbdtw_core.analyses.retrieval.scores import Retrieval
from cbdtw_core.base.arrays import evenly
from cbdtw_core.base.errors import InputError
from cbdtw_core.base.settings import FIELDS, Settings, as_settings, second_and_settings
from cbdtw_core.base.tabular import Tabular
from cbdtw_core.compute.parallel import Progress, each, quietly, within
from cbdtw_core.data.dataset import Dataset, SeriesLike, as_dataset
from cbdtw_core.pipeline.fit import Fit, example_series
from cbdtw_core.pipeline.measures import MEASURES, for_quantity
from cbdtw_core.pipeline.pieces import Pieces
from cbdtw_core.pipeline.segment import COSTS, SEGMENTERS

if TYPE_CHECKING:
    import pandas as pd

COUNTS = (2, 5, 10, 15, 20, 30)
_CLASS_SIZE = 20


class Sweep(Tabular, list[Retrieval]):
    """The evaluation of each way to cut."""

    def to_frame(self) -> "pd.DataFrame":
        """A row for each, with its settings and scores."""
        import pandas as pd

        return pd.DataFrame(
            {name: getattr(each.settings, name) for name in ("segments", "segmenter", "cost")}
            | {"mAP": each.mean_average_precision, "accuracy": each.accuracy}
            for each in self
        )


def sweep(
    data: Iterable[SeriesLike],
    labels: Iterable[object] | Settings | None = None,
    settings: Settings | None = None,
    *,
    counts: Sequence[int] = COUNTS,
    folded: bool = False,
    progress: Progress = quietly,
    **fields: Any,
) -> Sweep:
    """Evaluate each segment count under each cost and segmenter. Each is what `evaluate` gives for it."""
    classes, given = second_and_settings(labels, settings)
    members = labelled(as_dataset(data, labels=classes))
    ways = ways_to_cut(for_quantity(as_settings(given, **fields)))
    counts = [ways[0].but(segments=count).segments for count in counts]
    results = Sweep()
    for done, way in enumerate(ways):
        share = within(progress, done / len(ways), (done + 1) / len(ways))
        cuts = _cut_all(Pieces(members, way), counts, within(share, 0, 0.5))
        for step, (count, examples) in enumerate(zip(counts, cuts, strict=True)):
            part = within(share, 0.5 + 0.5 * step / len(counts), 0.5 + 0.5 * (step + 1) / len(counts))
            results.append(
                rank(Fit.untaught(Pieces(members, way.but(segments=count)), examples), folded, part)
            )
    return results


def ways_to_cut(settings: Settings) -> list[Settings]:
    """The settings under every cost and segmenter that give different cuts."""
    if MEASURES[settings.measure].items != "segments":
        raise InputError(
            f"{MEASURES[settings.measure].title} has no segments to sweep. Choose cbdtw or segpca."
        )
    if MEASURES[settings.measure].segmenter:
        return [settings]
    return [
        settings.but(segmenter=name, cost=cost)
        for name, segmenter in SEGMENTERS.items()
        if segmenter.takes_count
        for cost in (COSTS if segmenter.takes_cost else [FIELDS["cost"].default])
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


def _cut_all(pieces: Pieces, counts: Sequence[int], progress: Progress) -> list[tuple]:
    """For each count, the examples' segmentations. One search a series serves all the counts."""
    cuts = each(
        lambda series: list(map(pieces.cutter(series), counts)),
        example_series(pieces.stored),
        "Segmenting",
        progress,
    )
    return list(zip(*cuts, strict=True))
