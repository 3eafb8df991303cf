"""`find` beside stumpy and dtaidistance: the share of a class that is found among examples laid end to end."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from warnings import filterwarnings

import numpy as np
from numba import njit

import cbdtw_core as cb
from benchmarks.changes import skab
from benchmarks.common import Rows, data
from cbdtw_core.base.arrays import Floats
from cbdtw_core.pipeline.prepare import resample

Span = tuple[int, int]
Method = Callable[[Floats, Floats, int], Sequence[Span]]
Case = tuple[Floats, Floats, Sequence[Span]]
"""A query, a recording, and where its like truly are."""
EXAMPLES, QUERIES, CLASSES = 100, 12, 20


def standard(query: Floats, recording: Floats) -> tuple[Floats, ...]:
    """The peers get the scaling that `find` gives itself."""
    centre, spread = recording.mean(axis=0), recording.std(axis=0).clip(1e-12)
    return tuple(np.ascontiguousarray((each - centre) / spread) for each in (query, recording))


def ours(query: Floats, recording: Floats, k: int) -> Sequence[Span]:
    return [(match.start, match.stop) for match in cb.find(cb.Series(query), cb.Series(recording), k)]


def stumpy(query: Floats, recording: Floats, k: int, normalize: bool = True) -> Sequence[Span]:
    from stumpy import config, match

    filterwarnings("ignore", module="stumpy")
    # No two matches overlap by more than half.
    config.STUMPY_EXCL_ZONE_DENOM = 2
    pair = (each.T.copy() for each in standard(query, recording))
    found = match(*pair, max_distance=np.inf, max_matches=k, normalize=normalize)
    return [(start, start + len(query)) for _, start in found]


@njit
def path_start(totals: Floats, end: int) -> int:
    """Where the path of dtaidistance's `best_path` begins."""
    i, j = len(totals) - 1, end + 1
    while i and j:
        start, both, up, left = j - 1, totals[i - 1, j - 1], totals[i - 1, j], totals[i, j - 1]
        i, j = (i - 1, j - 1) if both <= min(up, left) else (i - 1, j) if up <= left else (i, j - 1)
    return start


def dtaidistance(query: Floats, recording: Floats, k: int) -> Sequence[Span]:
    from dtaidistance.subsequence.dtw import subsequence_alignment

    found = subsequence_alignment(*standard(query, recording), use_c=True)
    # It traces the path of every end that it rejects, in Python, which takes minutes a query.
    found.matching_function_bestpath = lambda end: [(0, path_start(found.paths, end))]
    best = found.kbest_matches(k=None, minlength=len(query) // 2, maxlength=2 * len(query))
    return [(each.segment[0], each.segment[1] + 1) for each in islice(best, k)]


def end_to_end(members: Sequence[tuple[Floats, str]]) -> list[Case]:
    rng = np.random.default_rng(0)
    classes = set(rng.permutation(sorted({label for _, label in members}))[:CLASSES])
    pool = [members[k] for k in rng.permutation(len(members)) if members[k][1] in classes]
    queries, rest = pool[:QUERIES], pool[QUERIES : QUERIES + EXAMPLES]
    laid = [resample(values, round(len(values) * rng.uniform(0.7, 1.4))) for values, _ in rest]
    recording, bounds = np.vstack(laid), np.cumsum([0, *map(len, laid)])
    spans = [
        [(bounds[k], bounds[k + 1]) for k, each in enumerate(rest) if each[1] == label]
        for _, label in queries
    ]
    return [(values, recording, truth) for (values, _), truth in zip(queries, spans, strict=True) if truth]


def closures() -> list[Case]:
    """Each run's closure, with a minute on either side, is sought in the other runs laid end to end."""
    runs = [skab(run) for run in range(16)]
    values = [run.to_numpy()[:, :8] for run in runs]
    spans = [np.flatnonzero(run.anomaly)[[0, -1]] + [-60, 61] for run in runs]
    cases = []
    for k in range(16):
        others = [other for other in range(16) if other != k]
        firsts = np.cumsum([0, *(len(values[other]) for other in others)])
        truth = [tuple(spans[other] + first) for other, first in zip(others, firsts, strict=False)]
        cases.append((values[k][slice(*spans[k])], np.vstack([values[other] for other in others]), truth))
    return cases


def sets() -> Iterator[tuple[str, bool, list[Case]]]:
    from aeon.datasets import load_classification

    for name in ("UWave", "AUSLAN", "JapaneseVowels", "watch", "NATOPS", "BasicMotions"):
        is_tuned = name not in ("NATOPS", "BasicMotions")
        yield name, is_tuned, end_to_end([(each.values, str(each.label)) for each in data(name)])
    for name in ("GunPoint", "ArrowHead", "ItalyPowerDemand"):
        values, labels = load_classification(name)
        yield name, False, end_to_end([(each.T, label) for each, label in zip(values, labels, strict=True)])
    yield "SKAB's closures", False, (cases := closures())
    yield (
        "SKAB's closures, by flow",
        False,
        [(query[:, 7:], rest[:, 7:], truth) for query, rest, truth in cases],
    )


def recall(method: Method, cases: Sequence[Case]) -> float:
    """A true span is found if a match shares half of what the two cover."""
    shares = []
    for query, recording, truth in cases:
        found, true = np.reshape(method(query, recording, len(truth)), (-1, 1, 2)), np.array(truth)
        inner, outer = np.maximum(found, true), np.minimum(found, true)
        overlaps = (outer[..., 1] - inner[..., 0]) / (inner[..., 1] - outer[..., 0])
        shares.append((overlaps >= 0.5).any(axis=0).mean())
    return float(np.mean(shares))


def rows() -> Rows:
    for name, is_tuned, cases in sets():
        yield {
            "Share found": name,
            "Tuned on": "yes" if is_tuned else "no",
            "`find`": recall(ours, cases),
            "stumpy": max(recall(lambda *given, z=z: stumpy(*given, z), cases) for z in (True, False)),
            "dtaidistance": recall(dtaidistance, cases),
        }
