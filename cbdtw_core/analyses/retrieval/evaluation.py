"""Leave-one-out retrieval over a labelled collection."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from time import perf_counter

import numpy as np

from cbdtw_core.analyses.retrieval.scores import Retrieval, recalls, score
from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.base.errors import InputError
from cbdtw_core.base.settings import Settings, as_settings
from cbdtw_core.compute.parallel import Progress, quietly, within
from cbdtw_core.data.dataset import Dataset, SeriesLike, as_dataset
from cbdtw_core.pipeline.fit import Fit
from cbdtw_core.pipeline.pieces import Pieces
from cbdtw_core.pipeline.warp.batch import Stack
from cbdtw_core.pipeline.warp.local import Items

_FOLDS = 5
_STRIP_CELLS = 8_000_000


def evaluate(
    data: Iterable[SeriesLike],
    settings: Settings | None = None,
    *,
    progress: Progress = quietly,
    executor: Executor | None = None,
) -> Retrieval:
    """Use each labelled series in turn as the query against all the other labelled ones.

    Unlabelled series take no part, in the fit or the ranking. The distance matrix is computed in
    tiles, on `executor` if one is given, and is never held whole if it is large. With `learn`,
    the queries are taken in five folds, each ranked by a model that has not seen that fold's labels.

    >>> data = Dataset.from_arrays([[0, 1, 2], [0, 1, 3], [2, 1, 0], [3, 1, 0]], ["up", "up", "down", "down"])
    >>> evaluate(data, Settings(measure="dtw"))
    <Retrieval by dtw: mAP 1.000, accuracy 1.000, 4 queries>
    """
    started, data = perf_counter(), as_dataset(data)
    members = labelled(data)
    result = rank(Fit.untaught(Pieces(members, as_settings(settings)), progress=progress), progress, executor)
    unlabelled = len(data) - len(members)
    notes = (f"{unlabelled:,} series have no label and were left out.",) if unlabelled else ()
    return replace(
        result,
        left_out=result.left_out + unlabelled,
        seconds=perf_counter() - started,
        notes=(*data.notes, *notes, *result.notes),
    )


def rank(fit: Fit, progress: Progress = quietly, executor: Executor | None = None) -> Retrieval:
    """Evaluate an untaught fit on its own stored series, which all have labels."""
    started, labels = perf_counter(), [str(series.label) for series in fit.stored]
    notes: list[str] = []

    def strips() -> Iterator[tuple[Ints, Floats]]:
        for fold, model, share in _folds(fit, labels, progress):
            described = model.describe_stored(share)
            notes.extend(model.notes(described))
            yield from _rows(model, described.items, fold, share, executor)

    scores = score(strips(), labels)
    if alone := len(labels) - len(scores.queries):
        notes.append(f"{alone:,} series are alone in their class, and were ranked but not used as queries.")
    return Retrieval(
        recall=recalls(),
        precision=scores.precisions.mean(axis=0),
        average_precisions=scores.average_precisions,
        labels=tuple(labels[query] for query in scores.queries),
        predictions=tuple(labels[neighbour] for neighbour in scores.nearest),
        left_out=alone,
        seconds=perf_counter() - started,
        settings=fit.settings,
        notes=tuple(dict.fromkeys(notes)),
    )


def _folds(fit: Fit, labels: Sequence[str], progress: Progress) -> Iterator[tuple[Ints, Fit, Progress]]:
    """Groups of queries, each with a fit that has not seen the group's labels."""
    if not fit.learns:
        yield np.arange(len(labels)), fit, progress
        return
    count = min(_FOLDS, len(labels))
    for turn in range(count):
        # Each class is dealt out over the folds in turn.
        fold, known = np.argsort(labels, kind="stable")[turn::count], np.array(labels, dtype=object)
        known[fold] = None
        yield fold, fit.taught(known.tolist()), within(progress, turn / count, (turn + 1) / count)


def _rows(
    fit: Fit, items: Sequence[Items], queries: Ints, progress: Progress, executor: Executor | None
) -> Iterator[tuple[Ints, Floats]]:
    """The queries' rows of the distance matrix, with their positions, as many at a time as may be kept."""
    stored, count = Stack.of(items), len(items)
    if len(queries) == count and count**2 <= limits.MAX_MATRIX_CELLS:
        yield queries, fit.distances(stored, stored, progress, executor)
        return
    parts = np.array_split(queries, -(-len(queries) * count // _STRIP_CELLS))
    for done, part in enumerate(parts):
        share = within(progress, done / len(parts), (done + 1) / len(parts))
        yield part, fit.distances(Stack.of([items[query] for query in part]), stored, share, executor)


def labelled(data: Dataset) -> Dataset:
    """The labelled series, if they are enough to evaluate on."""
    sizes = Counter(label for label in data.labels if label is not None)
    if not sizes:
        raise InputError(
            f"No series in {data.name} has a label, so no neighbour is right or wrong. "
            "Put each class in a folder of its own, or add a label column."
        )
    if len(sizes) < 2 or max(sizes.values()) < 2:
        raise InputError(
            f"Evaluation needs two classes, one of them with two series. The labels in {data.name} are too few."
        )
    return replace(data, series=tuple(series for series in data if series.label is not None))
