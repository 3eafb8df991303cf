"""Genuine or forged on SVC2004: five of S1-S10 as references, S11-S40 questioned, one threshold for all."""

from collections.abc import Sequence

import numpy as np

import cbdtw_core as cb
from benchmarks.common import FILES, Rows, path
from cbdtw_core.analyses.verification.score import Trial
from cbdtw_core.base.arrays import Floats

DRAWS = 10
PLUS = cb.Settings(measure="cbdtw+")


def scores(named: dict[str, cb.Series], numbers: Sequence[int], settings: cb.Settings) -> Floats:
    """Writers × their thirty questioned signatures."""
    table = []
    for writer in range(1, 41):
        index = cb.Index([named[f"U{writer}S{number}"] for number in numbers], settings)
        table.append([index.score(named[f"U{writer}S{number}"]) for number in range(11, 41)])
    return np.array(table)


def equal_error(table: Floats) -> tuple[float, float]:
    return Trial(table[:, :10].ravel(), table[:, 10:].ravel()).equal_error()


def rows() -> Rows:
    named, rng = (
        {series.name: series for series in cb.read_dataset(path(FILES["SVC2004"]))},
        np.random.default_rng(0),
    )
    draws = [range(1, 6), *(rng.choice(10, 5, replace=False) + 1 for _ in range(DRAWS - 1))]
    for title, settings in {
        "CbDTW+": PLUS,
        "CbDTW+ on x and y alone": PLUS.but(channels=("x", "y")),
        "DTW": cb.Settings(measure="dtw"),
        "CbDTW": cb.Settings(),
    }.items():
        tables = [scores(named, numbers, settings) for numbers in draws]
        rates, thresholds = np.transpose([equal_error(table) for table in tables])
        even = np.mean([equal_error(table[1::2])[0] for table in tables])
        percentages = {
            "Mean EER": rates.mean(),
            "S1–S5": rates[0],
            "Worst draw": rates.max(),
            "Even writers": even,
        }
        yield (
            {"Measure": title}
            | {name: f"{rate:.1%}" for name, rate in percentages.items()}
            | {"Threshold": f"{thresholds.mean():.2f}"}
        )
