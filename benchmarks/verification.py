"""Genuine or forged on SVC2004: every measure under one rule, and the verdicts when the device changes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

import cbdtw_core as cb
from benchmarks.common import Rows, path
from cbdtw_core.analyses.verification.calibration import Rates
from cbdtw_core.analyses.verification.protocol import writers
from cbdtw_core.pipeline.measures import MEASURES

Change = Callable[[cb.Series], cb.Series]


@cache
def task(number: int) -> cb.Dataset:
    return cb.read_dataset(path(f"svc2004-Task{number}.zip"))


def mapped(series: cb.Series, matrix: Sequence[Sequence[float]]) -> cb.Series:
    """With x and y multiplied by a matrix."""
    return replace(
        series, values=np.hstack([series.values[:, :2] @ np.transpose(matrix), series.values[:, 2:]])
    )


def turned(series: cb.Series, degrees: float) -> cb.Series:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return mapped(series, [[cos, -sin], [sin, cos]])


def at_rate(series: cb.Series, factor: float) -> cb.Series:
    """As a tablet would record it that takes this many times as many samples."""
    columns, samples = np.column_stack([series.values, series.time]).T, np.arange(len(series))
    strokes = [
        np.arange(each[0], each[-1] + 1e-9, 1 / factor) for each in np.split(samples, series.strokes[1:])
    ]
    *values, time = (np.interp(np.concatenate(strokes), samples, column) for column in columns)
    return replace(
        series, values=np.transpose(values), time=time, strokes=np.cumsum([0, *map(len, strokes[:-1])])
    )


def rescaled(series: cb.Series, **factors: float) -> cb.Series:
    return replace(series, values=series.values * [factors.get(name, 1) for name in series.channels])


def slowed(series: cb.Series, factor: float) -> cb.Series:
    """Written this many times as slowly, on the same tablet."""
    dense = at_rate(series, factor)
    return replace(dense, time=dense.time * factor)


CHANGES: dict[str, Change] = {
    "As recorded": lambda series: series,
    "At 60% of the size": partial(rescaled, x=0.6, y=0.6),
    "Turned by 15°": partial(turned, degrees=15),
    "Slanted by 15°": partial(mapped, matrix=[[1, np.tan(np.radians(15))], [0, 1]]),
    "At 200 samples a second": partial(at_rate, factor=2),
    "At 50 samples a second": partial(at_rate, factor=0.5),
    "Pressure from 0 to 1": partial(rescaled, pressure=1 / 1023),
    "No pressure or angles": partial(rescaled, pressure=0, azimuth=0, altitude=0),
    "No times": partial(replace, time=None),
    "Written five times as slowly": partial(slowed, factor=5),
}


def verdict_row(title: str, change: Change, spoilt: bool = False) -> dict[str, str]:
    """S1-S5 of Task 2 as references, or with S40 for S5; S11-S39 questioned."""
    named, ratios = {series.name: series for series in task(2)}, []
    for writer in range(1, len(writers(task(2))) + 1):
        references = [named[f"U{writer}S{number}"] for number in (1, 2, 3, 4, 40 if spoilt else 5)]
        cases = cb.verify([change(named[f"U{writer}S{number}"]) for number in range(11, 40)], references)
        ratios.append([case.likelihood_ratio for case in cases])
    rates = Rates.of(*np.split(np.array(ratios), [10], axis=1))
    titles = (
        "Genuine called forged",
        "Genuine, inconclusive",
        "Forged called genuine",
        "Forged, inconclusive",
    )
    return {"The questioned signatures": title} | {t: f"{r:.1%}" for t, r in zip(titles, rates, strict=True)}


def errors(found: cb.Trial) -> dict[str, str]:
    low, high = found.interval
    return {
        "Skilled": f"{found.equal_error:.1%}",
        "95% interval": f"{low:.1%} to {high:.1%}",
        "Random": f"{found.forgeries['random'].equal_error:.2%}",
    }


def rows() -> Rows:
    for title, data, channels in (
        ("Task 2", task(2), None),
        ("Task 2, x and y alone", task(2), ("x", "y")),
        ("Task 1", task(1), None),
    ):
        yield {"Data": title} | errors(cb.trial(data, channels=channels))
    for measure in MEASURES.values():
        yield {"Measure": measure.title} | errors(cb.trial(task(2), measure=measure.name, draws=2))
    for title, change in CHANGES.items():
        yield verdict_row(title, change)
    yield verdict_row("As recorded; one reference is a forgery", CHANGES["As recorded"], spoilt=True)
