"""Write sample_data/process.csv.gz and process-changes.json: a synthetic process whose correlation changes.

Two hidden factors drive four sensors. A regime is a way of loading the sensors on the factors; every sensor
has mean 0 and variance 1 in every regime, so only the correlation tells regimes apart.

Run from the project's root: python -m scripts.make_process
"""

import json

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.signal import lfilter

from cbdtw_core.base.arrays import Floats
from cbdtw_core.data.samples import FOLDER
from scripts.bundle import write_table

SEED = 2007
CHANNELS = ("flow", "pressure", "temperature", "level")
# Each sensor's direction in the plane of the factors, in degrees. Two correlate as the cosine between them.
REGIMES = {"A": (0, 10, 90, 100), "B": (0, 90, 170, 80), "C": (0, 100, 80, 10), "D": (0, 170, 90, 260)}
ORDERS = ("ABCD", "ACBD", "BADC", "CDAB", "DBCA", "DCBA")
RUNS = 8
MEMORY = 0.7
NOISE = 0.2


def run(order: str, rng: Generator) -> tuple[Floats, list[int]]:
    """One run through the regimes in that order, and the samples at which they change."""
    lengths = rng.integers(35, 120, len(order))
    angles = np.radians(np.repeat([REGIMES[regime] for regime in order], lengths, axis=0))
    shocks = rng.normal(size=(2, lengths.sum(), 1))
    first, second = lfilter([np.sqrt(1 - MEMORY**2)], [1, -MEMORY], shocks, axis=1)
    signal = first * np.cos(angles) + second * np.sin(angles)
    values = np.sqrt(1 - NOISE**2) * signal + NOISE * rng.normal(size=signal.shape)
    return values, np.cumsum(lengths)[:-1].tolist()


if __name__ == "__main__":
    rng = np.random.default_rng(SEED)
    runs = {(order, number): run(order, rng) for order in ORDERS for number in range(1, RUNS + 1)}
    tables = [
        (order, pd.DataFrame(values.round(3), columns=CHANNELS)) for (order, _), (values, _) in runs.items()
    ]
    write_table("process", tables)
    lines = [f'  "{order}-{number}": {json.dumps(changes)}' for (order, number), (_, changes) in runs.items()]
    (FOLDER / "process-changes.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
