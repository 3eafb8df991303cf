"""Every measure on every set: half of each class is stored, and the other half queries it. Needs aeon's sets."""

from collections.abc import Callable, Iterator
from functools import cache
from io import BytesIO
from itertools import product
from zipfile import ZipFile

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

import cbdtw_core as cb
from benchmarks.common import FILES, SAMPLES, Rows, data, path
from cbdtw_core.analyses.retrieval.evaluation import labelled
from cbdtw_core.analyses.retrieval.scores import precisions
from cbdtw_core.base.arrays import Floats, Ints, evenly
from cbdtw_core.pipeline.describe.plus import tuning
from cbdtw_core.pipeline.describe.plus.neighbourhoods import Diffusion

SEEDS = range(3)
TUNED_ON = (*FILES, *SAMPLES)
SET_ASIDE = (
    "SVC2004 Task 1",
    "Task 1, 14 points",
    "mocap6, 14 samples",
    "Tennessee Eastman, 30 samples",
    "PickupGestureWiimoteZ",
    "GunPoint",
    "ItalyPowerDemand",
)
Scores = tuple[float, float]
Split = tuple[Ints, Ints]


@cache
def members(name: str) -> cb.Dataset:
    """The labelled series of a set. Windows of recordings do not overlap."""
    if name in TUNED_ON:
        return data(name)
    if name == "SVC2004 Task 1":
        return labelled(cb.read_dataset(path("svc2004-Task1.zip")))
    if name == "Task 1, 14 points":
        whole = members("SVC2004 Task 1")
        return cb.Dataset.from_arrays(
            [each.values[evenly(len(each), 14), :2] for each in whole], whole.labels
        )
    if name == "mocap6, 14 samples":
        frames = [pd.read_csv(file) for _, file in _files("mocap6.zip", ".csv")]
        runs = (
            run for each in frames for _, run in each.groupby(each.action.ne(each.action.shift()).cumsum())
        )
        return _windows([(run.drop(columns="action").to_numpy(), run.action.iloc[0]) for run in runs], 14)
    if name == "Tennessee Eastman, 30 samples":
        return _windows([(np.loadtxt(file)[160:], fault) for fault, file in _files("tep.zip", "_te.dat")], 30)
    from aeon import datasets

    loaders = {
        "PickupGestureWiimoteZ": datasets.load_pickup_gesture_wiimoteZ,
        "GunPoint": datasets.load_gunpoint,
        "ItalyPowerDemand": datasets.load_italy_power_demand,
    }
    arrays, labels = loaders[name]()
    return cb.Dataset.from_arrays([each.T for each in arrays], labels)


def _files(archive: str, ending: str) -> list[tuple[str, BytesIO]]:
    with ZipFile(path(archive)) as opened:
        return [(name, BytesIO(opened.read(name))) for name in opened.namelist() if name.endswith(ending)]


def _windows(runs: list[tuple[Floats, object]], size: int) -> cb.Dataset:
    pairs = [(run[k : k + size], label) for run, label in runs for k in range(0, len(run) - size + 1, size)]
    return cb.Dataset.from_arrays(*zip(*pairs, strict=True))


def splits(name: str) -> Iterator[Split]:
    """The positions of the stored series and of the queries."""
    labels = np.array(members(name).labels)
    for rng in map(np.random.default_rng, SEEDS):
        order = np.concatenate(
            [rng.permutation(np.flatnonzero(labels == each)) for each in np.unique(labels)]
        )
        yield order[::2], order[1::2]


def scores(name: str, compare: Callable[[Ints, Ints], Floats]) -> Scores:
    """mAP and nearest-neighbour accuracy over the splits. `compare` gives queries × stored distances."""
    labels, found = np.array(members(name).labels), []
    for stored, queries in splits(name):
        for row, same in zip(compare(stored, queries), labels[queries, None] == labels[stored], strict=True):
            precision = precisions(row[same], row[~same]) if same.any() else np.zeros(1)
            found.append((precision.mean(), precision[0] == 1))
    return tuple(np.mean(found, axis=0))


def measured(name: str, **fields: object) -> Scores:
    series = members(name)
    return scores(name, lambda a, b: cb.Index(series[a], **fields).distances(series[b]))


@cache
def dtw(name: str) -> dict[str, list[Scores]]:
    """DTW's scores under each scaling and local distance: as it is, and with each help that CbDTW+ has."""
    labels, table = np.array(members(name).labels), {}
    for scaling, local in product(("none", "series", "dataset"), ("euclidean", "squared")):
        matrix = cb.pairwise(members(name), measure="dtw", scaling=scaling, local=local)
        for title, helped in {"alone": _alone, "neighbourhoods": _neighbourhoods, "votes": _votes}.items():
            found = scores(
                name, lambda a, b, f=helped, m=matrix: f(m[np.ix_(a, a)], m[np.ix_(b, a)], labels[a])
            )
            table.setdefault(title, []).append(found)
    return table


def _alone(within: Floats, across: Floats, labels: np.ndarray) -> Floats:
    return across


def _neighbourhoods(within: Floats, across: Floats, labels: np.ndarray) -> Floats:
    some = evenly(len(within), tuning.LANDMARKS)
    place = Diffusion(within[np.ix_(some, some)])
    apart = cdist(place(across[:, some]), place(within[:, some]))
    return across / within.mean() + tuning.NEIGHBOURHOOD_WEIGHT * apart


def _votes(within: Floats, across: Floats, labels: np.ndarray) -> Floats:
    # DTW's kernel is not positive definite, so the regression takes it for features.
    near, far = (np.exp(-each / within.mean()) for each in (within, across))
    near, far = near - near.mean(axis=0), far - near.mean(axis=0)
    marks = labels[:, None] == np.unique(labels)
    weights = np.linalg.solve(near.T @ near + tuning.RIDGE * np.eye(len(near)), near.T @ marks)
    return cdist(far @ weights, near @ weights) + tuning.BESIDE_VOTES * across / within.mean()


def _row(name: str) -> dict[str, Scores]:
    best = {title: tuple(np.max(found, axis=0)) for title, found in dtw(name).items()}
    return {
        "CbDTW": measured(name, measure="cbdtw") if len(members(name)[0].channels) > 1 else (np.nan, np.nan),
        "Best DTW": best["alone"],
        "with neighbourhoods": best["neighbourhoods"],
        "CbDTW+": measured(name, measure="cbdtw+"),
        "Best DTW with votes": best["votes"],
        "CbDTW+, learning": measured(name, learn=True),
    }


def rows() -> Rows:
    for heading, names in (("Set aside", SET_ASIDE), ("Tuned on", TUNED_ON)):
        table = []
        for name in names:
            table.append(_row(name))
            yield {heading: name} | {title: found[0] for title, found in table[-1].items()}
        for k, mean in enumerate(("**Mean mAP**", "Mean accuracy")):
            yield {heading: mean} | {title: np.mean([row[title][k] for row in table]) for title in table[0]}
