"""Leave-one-out retrieval over a labelled collection."""

from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from time import perf_counter

from cbdtw_core.compute.parallel import Progress, quietly
from cbdtw_core.dataset import Dataset, SeriesLike, as_dataset
from cbdtw_core.errors import InputError
from cbdtw_core.measures.fit import Piece
from cbdtw_core.retrieval.index import Index
from cbdtw_core.retrieval.scores import Retrieval, recalls, score
from cbdtw_core.settings import Settings


def evaluate(
    data: Iterable[SeriesLike],
    settings: Settings | None = None,
    *,
    progress: Progress = quietly,
    executor: Executor | None = None,
    _pieces: Sequence[Piece] | None = None,
) -> Retrieval:
    """Use each labelled series in turn as the query against all the other labelled ones.

    Unlabelled series take no part, in the fit or the ranking. The distance matrix is computed in
    tiles, on `executor` if one is given, and is never held whole if it is large.

    >>> data = Dataset.from_arrays([[0, 1, 2], [0, 1, 3], [2, 1, 0], [3, 1, 0]], ["up", "up", "down", "down"])
    >>> evaluate(data, Settings(measure="dtw"))
    <Retrieval by dtw: mAP 1.000, accuracy 1.000, 4 queries>
    """
    started, data, settings = perf_counter(), as_dataset(data), settings or Settings()
    members = labelled(data)
    index = Index(members, settings, progress=progress, _pieces=_pieces)
    scores = score(index.strips(progress=progress, executor=executor), members.labels)
    labels, notes = [str(label) for label in members.labels], index.notes
    if unlabelled := len(data) - len(members):
        notes += (f"{unlabelled:,} series have no label and were left out.",)
    if alone := len(members) - len(scores.queries):
        notes += (f"{alone:,} series are alone in their class, and were ranked but not used as queries.",)
    return Retrieval(
        recall=recalls(),
        precision=scores.precisions.mean(axis=0),
        average_precisions=scores.average_precisions,
        labels=tuple(labels[query] for query in scores.queries),
        predictions=tuple(labels[neighbour] for neighbour in scores.nearest),
        left_out=unlabelled + alone,
        seconds=perf_counter() - started,
        settings=settings,
        notes=notes,
    )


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
            f"There are {sizes.total()} labelled series in {len(sizes)} classes in {data.name}. "
            "Evaluation needs at least two classes, one of them with two series."
        )
    return replace(data, series=tuple(series for series in data if series.label is not None))
