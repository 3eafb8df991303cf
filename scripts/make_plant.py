"""Write sample_data/plant.csv.gz and plant-events.json: two synthetic weeks of a pump's log, a row a minute.

The pump passes through regimes that differ in level, spread, correlation or rhythm. Now and then its filter is
flushed or it surges, each time at another pace and size. The logger is off for one night.

Run from the project's root: python -m scripts.make_plant
"""

import json

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.signal import lfilter

from cbdtw_core.base.arrays import Floats
from cbdtw_core.data.samples import FOLDER

SEED = 18
START, OUTAGE = "2026-03-02", (10_150, 540)
# Each channel's usual level, and the unit in which everything below moves it.
CHANNELS = {
    "flow": (32.0, 0.5),
    "pressure": (4.2, 0.06),
    "current": (11.5, 0.15),
    "vibration": (2.4, 0.08),
    "temperature": (61.0, 0.5),
}
REGIMES = (
    ("normal", 3300),
    ("throttled", 2100),
    ("normal", 2500),
    ("hunting", 1500),
    ("normal", 2700),
    ("slipping", 2000),
    ("throttled", 1900),
    ("normal", 1900),
    ("worn", 1720),
)
# An episode's usual length, how often it comes, and each channel's course through it at evenly spaced moments.
EPISODES = {
    "flush": (
        90,
        9,
        [
            [0, -7, -11, -11, -10, -3, 6, 3, 0],
            [0, 8, 10, 4, 2, -5, -6, -2, 0],
            [0, 3, -5, -7, -7, 2, 8, 2, 0],
            [0, 5, 2, 0, 0, 3, 6, 1, 0],
            [0, 0, 1, 2, 3, 3, 2, 1, 0],
        ],
    ),
    "surge": (
        60,
        6,
        [
            [0, 9, -6, 7, -4, 4, -2, 1, 0],
            [0, -7, 7, -6, 5, -3, 2, -1, 0],
            [0, 7, -3, 5, -2, 3, -1, 1, 0],
            [0, 6, 7, 6, 5, 3, 2, 1, 0],
            [0] * 9,
        ],
    ),
}


def noise(rng: Generator, memory: float, *shape: int) -> Floats:
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=shape), axis=0)


def regime(name: str, length: int, rng: Generator) -> Floats:
    """Demand drives flow and current up and pressure down, unless the coupling slips."""
    values = noise(rng, 0.6, length, 1) * [0.8, -0.85, 0.85, 0, 0]
    if name == "slipping":
        values[:, 2] = 0.85 * noise(rng, 0.6, length)
    values += noise(rng, 0.2, length, 5) * [0.6, 0.5, 0.5, 3 if name == "worn" else 1, 0.3]
    if name == "throttled":
        values += [-8, 6, -4, 0, 0]
    if name == "hunting":
        values[:, 1] += 2.5 * np.sin(2 * np.pi * np.arange(length) / 24)
    return values


def log(rng: Generator) -> tuple[pd.DataFrame, dict[str, list]]:
    """The table, and the samples at which its regimes and episodes start and stop."""
    values = np.vstack([regime(name, length, rng) for name, length in REGIMES])
    bounds = np.cumsum([0, *(length for _, length in REGIMES)])
    minutes = np.arange(len(values))
    minutes[OUTAGE[0] :] += OUTAGE[1]
    values[:, 4] += 3 * np.sin(2 * np.pi * (minutes / 1440 - 0.35)) + noise(rng, 0.99, len(values))
    events: dict[str, list] = {"changes": bounds[1:-1].tolist(), "regimes": [name for name, _ in REGIMES]}
    slots = np.arange(300, len(values) - 300, 500)
    free = list(rng.permutation(slots[np.abs(slots[:, None] - [*bounds, OUTAGE[0]]).min(axis=1) > 300]))
    for name, (usual, count, courses) in EPISODES.items():
        events[name] = []
        for start in sorted(int(free.pop() + rng.integers(-100, 100)) for _ in range(count)):
            length = round(usual * 1.5 ** rng.uniform(-1, 1))
            moments = 8 * np.linspace(0, 1, length) ** 1.2 ** rng.uniform(-1, 1)
            course = np.column_stack([np.interp(moments, np.arange(9), each) for each in courses])
            values[start : start + length] += rng.uniform(0.8, 1.2) * course
            events[name].append([start, start + length])
    levels, units = np.transpose(list(CHANNELS.values()))
    table = pd.DataFrame((levels + units * values).round(2), columns=list(CHANNELS))
    table.insert(0, "time", pd.Timestamp(START) + pd.to_timedelta(minutes, "min"))
    return table, events


if __name__ == "__main__":
    table, events = log(np.random.default_rng(SEED))
    table.to_csv(FOLDER / "plant.csv.gz", index=False, compression={"method": "gzip", "mtime": 0})
    lines = [f'  "{name}": {json.dumps(each)}' for name, each in events.items()]
    (FOLDER / "plant-events.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
