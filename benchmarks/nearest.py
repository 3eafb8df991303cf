"""The five nearest of 20,000 series, beside finishing every pair."""

import numpy as np

import cbdtw_core as cb
from benchmarks.common import Rows, data, duration, timed


def rows() -> Rows:
    """SVC2004's genuine signatures, copied with synthetic noise. The queries are the ones that are left out."""
    rng, source = (
        np.random.default_rng(0),
        [series.values - series.values.mean(axis=0) for series in data("SVC2004")],
    )
    queries, others = source[::160], [each for k, each in enumerate(source) if k % 160]
    stored = [each + 0.02 * each.std(axis=0) * rng.normal(size=each.shape) for each in (others * 26)[:20_000]]
    for name in ("cbdtw+", "cbdtw", "dtw"):
        index = cb.Index(stored, measure=name)
        whole, rows = timed(
            lambda index=index: [np.sort(index.distances([query])[0])[:5] for query in queries]
        )
        pruned, found = timed(lambda index=index: [index.nearest(query) for query in queries])
        np.testing.assert_allclose([[each.distance for each in five] for five in found], rows)
        times = {"Every pair": duration(whole / len(queries)), "`nearest`": duration(pruned / len(queries))}
        yield {"Measure": cb.MEASURES[name].title} | times | {"Gain": f"{whole / pruned:.1f}×"}
