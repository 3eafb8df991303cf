"""The one-call forms: each fits on just the series that it is given."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace

from cbdtw_core.compute.parallel import Progress, quietly
from cbdtw_core.dataset import SeriesLike, as_dataset, as_series
from cbdtw_core.measures import Alignment, Fit
from cbdtw_core.measures.table import segmenting
from cbdtw_core.retrieval.index import Index, check_pairwise
from cbdtw_core.segmentation import Segmentation
from cbdtw_core.series import Floats
from cbdtw_core.settings import Settings, as_settings


def segment(series: SeriesLike, settings: Settings | None = None) -> Segmentation:
    """Cut a series (n samples × d channels) into c segments, and describe each by p principal axes.

    The cuts minimise the total of the segments' costs. The result has `.bounds` (c + 1), `.cost`,
    `.axes` (c × p × d) and `.variances` (c × p).

    >>> import numpy as np
    >>> x = np.random.default_rng(0).normal(size=100)
    >>> y = np.concatenate([x[:60], -x[60:]])
    >>> segment(np.column_stack([x, y]), Settings(segments=2, cost="q")).bounds
    array([  0,  60, 100])
    """
    member, settings = as_series(series), as_settings(settings)
    fit = Fit([member], segmenting(settings))
    result = fit.segment(member)
    return replace(result, notes=fit.notes + result.notes)


def distance(a: SeriesLike, b: SeriesLike, settings: Settings | None = None) -> float:
    """The distance between two series, in memory linear in their lengths.

    For the warping measures it is the last cell of C(i, j) = D(i, j) + min(C(i−1, j), C(i, j−1),
    C(i−1, j−1)), where D is the local distance between two segments or samples.

    >>> distance([0, 1, 2, 2], [0, 0, 1, 3], Settings(measure="dtw", scaling="none"))
    2.0
    """
    pair = as_series(a, "A"), as_series(b, "B")
    return Fit(pair, as_settings(settings)).distance(*pair)


def align(a: SeriesLike, b: SeriesLike, settings: Settings | None = None) -> Alignment:
    """Match A's n items (segments or samples) with B's m.

    The result has `.distance`, `.normalized`, `.local` and `.cumulative` (n × m), `.path` (k × 2)
    and `.segmentations`.

    >>> align([0, 1, 2], [0, 0, 1, 2], Settings(measure="dtw")).path.tolist()
    [[0, 0], [0, 1], [1, 2], [2, 3]]
    """
    pair = as_series(a, "A"), as_series(b, "B")
    return Fit(pair, as_settings(settings)).align(*pair)


def pairwise(
    data: Iterable[SeriesLike],
    settings: Settings | None = None,
    *,
    progress: Progress = quietly,
    executor: Executor | None = None,
) -> Floats:
    """The N × N distances within a collection, under one fit. Tiles run on `executor` if one is given.

    >>> pairwise([[0, 1, 2], [0, 1, 4]], Settings(measure="dtw", scaling="none"))
    array([[0., 2.],
           [2., 0.]])
    """
    members = as_dataset(data)
    check_pairwise(len(members))
    return Index(members, settings, progress=progress).pairwise(progress=progress, executor=executor)
