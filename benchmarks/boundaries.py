"""How well the cuts fall on known changes, beside ruptures."""

from collections.abc import Callable, Sequence
from functools import partial
from io import BytesIO
from warnings import filterwarnings
from zipfile import ZipFile

import numpy as np
import pandas as pd
import ruptures
from ruptures.metrics import precision_recall

import cbdtw_core as cb
from benchmarks.common import Rows, path
from cbdtw_core.data.samples import process_changes

filterwarnings("ignore", module="ruptures")

MARGIN = 10
Case = tuple[cb.Series, list[int]]


def mocap() -> list[Case]:
    with ZipFile(path("mocap6.zip")) as archive:
        frames = [pd.read_csv(BytesIO(archive.read(name))) for name in archive.namelist()]
    return [
        (
            cb.Series(frame.drop(columns="action")),
            [*np.flatnonzero(frame.action != frame.action.shift())[1:], len(frame)],
        )
        for frame in frames
    ]


def ours(cost: str, series: cb.Series, count: int) -> list[int]:
    return np.ceil(cb.segment(series, cost=cost, segments=count).edges[1:-1]).tolist()


def theirs(model: str, series: cb.Series, count: int) -> list[int]:
    values = (series.values - series.values.mean(axis=0)) / series.values.std(axis=0)
    # A full covariance needs more samples than channels.
    search = ruptures.Dynp(model, min_size=values.shape[1] + 2 if model == "normal" else 4, jump=1)
    return search.fit_predict(values, count - 1)[:-1]


def summary(method: Callable[[cb.Series, int], list[int]], cases: Sequence[Case]) -> str:
    found = [
        precision_recall(truth, [*method(series, len(truth)), len(series)], MARGIN) for series, truth in cases
    ]
    return "{:.2f} / {:.2f}".format(*np.mean(found, axis=0))


def rows() -> Rows:
    changes = process_changes()
    sets = {
        "mocap6": mocap(),
        "Synthetic process": [
            (each, [*changes[each.name], len(each)]) for each in cb.load_sample("process")[::4]
        ],
    }
    methods = {f"`{cost}`": partial(ours, cost) for cost in ("t2", "q", "gaussian")}
    methods |= {f"ruptures `{model}`": partial(theirs, model) for model in ("l2", "rbf", "normal")}
    for name, method in methods.items():
        yield {"Precision / recall": name} | {title: summary(method, cases) for title, cases in sets.items()}
