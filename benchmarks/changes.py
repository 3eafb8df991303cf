"""`changes` beside ruptures and ClaSP: F1 on labelled recordings, and the share of steady series that get a cut."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from warnings import filterwarnings
from zipfile import ZipFile

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.signal import lfilter

import cbdtw_core as cb
from benchmarks.boundaries import mocap
from benchmarks.common import Rows, data, path
from cbdtw_core.base.arrays import Floats

Case = tuple[Floats, Sequence[int]]
Method = Callable[[Floats], Sequence[int]]
PENALTIES = (0.5, 1, 2, 3, 5, 8, 12)
"""Times the logarithm of the length. ruptures gets whichever is best on each set."""


def skab(run: int) -> pd.DataFrame:
    with ZipFile(path("skab.zip")) as archive:
        return pd.read_csv(archive.open(f"valve1/{run}.csv"), sep=";", index_col="datetime")


def pumps(runs: range) -> list[Case]:
    return [(each.to_numpy()[:, :8], np.flatnonzero(each.changepoint)) for each in map(skab, runs)]


def plant(*faults: str) -> list[Case]:
    with ZipFile(path("tep.zip")) as archive:
        return [(np.loadtxt(archive.open(f"d{fault}_te.dat")), [160]) for fault in faults]


def end_to_end(members: Sequence[cb.Series]) -> list[Case]:
    """Eight recordings of six series each, no two neighbours of one class."""
    rng, cases = np.random.default_rng(0), []
    for _ in range(8):
        laid = [members[rng.integers(len(members))]]
        while len(laid) < 6:
            others = [each for each in members if each.label != laid[-1].label]
            laid.append(others[rng.integers(len(others))])
        cases.append((np.vstack([each.values for each in laid]), np.cumsum(list(map(len, laid)))[:-1]))
    return cases


def labelled() -> Iterator[tuple[str, bool, int, list[Case]]]:
    """Each set's name, whether it was tuned on, how far off a cut may be, and its recordings."""
    from aeon.datasets import load_electric_devices_segmentation, load_gun_point_segmentation

    watch = list(data("watch"))
    yield "SKAB, even runs", True, 30, pumps(range(0, 16, 2))
    yield "Tennessee Eastman 1, 5, 13, 17", True, 30, plant("01", "05", "13", "17")
    yield "watch, even series", True, 30, end_to_end(watch[::2])
    yield "SKAB, odd runs", False, 30, pumps(range(1, 16, 2))
    yield "Tennessee Eastman 4, 18", True, 30, plant("04", "18")
    yield "watch, odd series", False, 30, end_to_end(watch[1::2])
    yield "BasicMotions", False, 10, end_to_end(list(data("BasicMotions")))
    yield "mocap6", False, 10, [(series.values, truth[:-1]) for series, truth in mocap()]
    bundled = load_electric_devices_segmentation(), load_gun_point_segmentation()
    yield "ElectricDevices, GunPoint", False, 100, [(np.c_[values], cuts) for values, _, cuts in bundled]


def steady(rng: Generator) -> dict[str, Callable[[int, int], Floats]]:
    def remembering(memory: float, shocks: Callable[..., Floats], n: int, d: int) -> Floats:
        return lfilter([1], [1, -memory], shocks(size=(n + 200, d)), axis=0)[200:] @ rng.normal(size=(d, d))

    def periodic(shape: Callable[[Floats], Floats], periods: int, n: int, d: int) -> Floats:
        turns = np.arange(n)[:, None] / rng.uniform(8, n / 8, min(periods, d)) + rng.random(d)
        return shape(2 * np.pi * turns) + rng.choice([0.05, 0.2, 0.5]) * rng.normal(size=(n, d))

    return {
        "White noise": partial(remembering, 0, rng.normal),
        "Autocorrelated, 0.8": partial(remembering, 0.8, rng.normal),
        "Autocorrelated, 0.95": partial(remembering, 0.95, rng.normal),
        "Heavy-tailed (t, 2)": partial(remembering, 0, partial(rng.standard_t, 2)),
        "Heavy-tailed (t, 3), 0.9": partial(remembering, 0.9, partial(rng.standard_t, 3)),
        "Sines of one period": partial(periodic, np.sin, 1),
        "Sines of several periods": partial(periodic, np.sin, 99),
        "Sawtooth": partial(periodic, lambda angle: angle / np.pi % 2, 1),
    }


def ours(values: Floats) -> Sequence[int]:
    return cb.changes(cb.Series(values)).bounds[1:-1].tolist()


def kernel_cpd(kernel: str, penalty: float, values: Floats) -> Sequence[int]:
    from ruptures import KernelCPD

    scale = np.log(len(values)) * (values.shape[1] if kernel == "linear" else 1)
    standard = (values - values.mean(axis=0)) / values.std(axis=0).clip(1e-12)
    return KernelCPD(kernel, min_size=10).fit_predict(standard, pen=penalty * scale)[:-1]


def clasp(values: Floats) -> Sequence[int]:
    from claspy.segmentation import BinaryClaSPSegmentation

    filterwarnings("ignore", module="claspy")
    # claspy 0.2.8 calls this by a name that NumPy has dropped.
    vars(np)["trapz"] = np.trapezoid
    return BinaryClaSPSegmentation(n_jobs=1).fit_predict(np.array(values).squeeze()).tolist()


def f1(method: Method, margin: int, cases: Sequence[Case]) -> float:
    """The mean over the recordings. Each cut counts for at most one change."""
    scores = []
    for values, truth in cases:
        cuts = list(method(values))
        count, hits = len(cuts), 0
        for change in truth:
            if near := [cut for cut in cuts if abs(cut - change) <= margin]:
                cuts.remove(near[0])
                hits += 1
        scores.append(2 * hits / (len(truth) + count))
    return float(np.mean(scores))


def false_alarms() -> Rows:
    shapes = [(n, d) for n in (300, 1000, 3000) for d in (1, 3, 8)] * 4
    for name, make in steady(np.random.default_rng(2027)).items():
        series = [make(*shape) for shape in shapes]
        methods = {"`changes`": ours, "ruptures `linear`, BIC": partial(kernel_cpd, "linear", 2)}
        yield {"Share with any cut": name} | {
            title: f"{np.mean([len(method(each)) > 0 for each in series]):.0%}"
            for title, method in methods.items()
        }


def rows() -> Rows:
    for name, is_tuned, margin, cases in labelled():
        best = {
            f"ruptures `{kernel}`": max(
                f1(partial(kernel_cpd, kernel, each), margin, cases) for each in PENALTIES
            )
            for kernel in ("linear", "rbf")
        }
        first = {"F1": name, "Tuned on": "yes" if is_tuned else "no", "Margin": margin}
        yield first | {"`changes`": f1(ours, margin, cases)} | best | {"ClaSP": f1(clasp, margin, cases)}
    yield from false_alarms()
