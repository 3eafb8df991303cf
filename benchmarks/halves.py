"""Every measure on every development set: half of each class is stored, and the other half queries it."""

import numpy as np

import cbdtw_core as cb
from benchmarks.common import FILES, SAMPLES, Rows, data
from cbdtw_core.analyses.retrieval.scores import precisions

SEEDS = range(3)
BASELINES = [
    cb.Settings(measure="dtw", local="squared", scaling=each) for each in ("none", "series", "dataset")
]
CONTENDERS = {measure.title: cb.Settings(measure=name) for name, measure in cb.MEASURES.items()} | {
    "CbDTW+, learning": cb.Settings(measure="cbdtw+", learn=True)
}


def scores(members: cb.Dataset, settings: cb.Settings) -> tuple[float, float]:
    """mAP and nearest-neighbour accuracy, averaged over the seeds."""
    labels, found = np.array(members.labels), []
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        order = np.concatenate(
            [rng.permutation(np.flatnonzero(labels == label)) for label in np.unique(labels)]
        )
        stored, queries = order[::2], order[1::2]
        distances = cb.Index([members[k] for k in stored], settings).distances([members[k] for k in queries])
        for row, same in zip(distances, labels[queries, None] == labels[stored], strict=True):
            precision = precisions(row[same], row[~same])
            found.append((precision.mean(), precision[0] == 1))
    return tuple(np.mean(found, axis=0))


def rows() -> Rows:
    table = []
    for name in (*FILES, *SAMPLES):
        best = max(scores(data(name), settings) for settings in BASELINES)
        table.append([best, *(scores(data(name), settings) for settings in CONTENDERS.values())])
        yield {"Data": name} | dict(
            zip(["Best DTW", *CONTENDERS], [each[0] for each in table[-1]], strict=True)
        )
    for title, means in zip(("**Mean mAP**", "Mean accuracy"), np.mean(table, axis=0).T, strict=True):
        yield {"Data": title} | dict(zip(["Best DTW", *CONTENDERS], means, strict=True))
