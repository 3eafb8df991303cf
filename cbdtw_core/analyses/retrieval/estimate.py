"""Roughly how long work will take, so that people can be asked before minutes are spent."""

from collections.abc import Sequence
from time import perf_counter

from cbdtw_core.base.errors import InputError
from cbdtw_core.base.settings import Settings
from cbdtw_core.compute.lanes import LANES
from cbdtw_core.compute.parallel import THREADS
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline.fit import Fit
from cbdtw_core.pipeline.warp.batch import operations

_OPERATIONS_A_SECOND = 3e9 * LANES
_SECONDS_A_CELL = 1.5e-9
_PROBES = 4
_LEARNING = 5


def all_pairs_seconds(members: Sequence[Series], settings: Settings, queries: int | None = None) -> float:
    """Times the description of a few series, and counts the arithmetic of all pairs, or of so many `queries`."""
    probes = tuple(members)[:: -(-len(members) // _PROBES)]
    try:
        fit = Fit.of(probes, settings.but(components=None, learn=False))
        items = fit.describe_stored().items
    except InputError:
        # A few series may be refused where all are not. The work itself will say.
        return 0.0
    samples = sum(map(len, members))
    describing = sum(_seconds(fit, probe) for probe in probes) * samples / sum(map(len, probes))
    rows, features = items[0].rows.shape
    size = samples / len(members) if fit.measure.items == "samples" else rows
    pairs = len(members) * min(queries or len(members), len(members) / (2 if fit.rule.is_symmetric else 1))
    comparing = pairs * operations(size, size, features, fit.rule) / _OPERATIONS_A_SECOND
    passes = _LEARNING if settings.learn and fit.measure.learns else 1
    return passes * (describing + comparing) / THREADS


def _seconds(fit: Fit, series: Series) -> float:
    """The best of a few tries, since one hiccup would be multiplied by the size of the collection."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 0.05:
        started = perf_counter()
        fit.items(series)
        times.append(perf_counter() - started)
    return min(times)


def pair_seconds(a: Series, b: Series, fit: Fit) -> float:
    """For one pair, only warping sample by sample grows faster than the lengths do."""
    if fit.measure.items != "samples":
        return 0.0
    work = operations(len(a), len(b), len(fit.pieces.preparation.channels), fit.rule)
    return work / _OPERATIONS_A_SECOND + operations(len(a), len(b), 0, fit.rule) / 10 * _SECONDS_A_CELL
