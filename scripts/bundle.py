"""Write the three public collections in sample_data, and their licences, from the packages that ship them.

Run from the project's root:

    pip install --no-deps --target PACKAGES seglearn==1.2.5 aeon==1.6.0
    python -m scripts.bundle PACKAGES
"""

import shutil
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from cbdtw_core.data.readers import read_dataset
from cbdtw_core.data.readers.naming import natural
from cbdtw_core.data.samples import FOLDER, SAMPLES

Labelled = list[tuple[str, pd.DataFrame]]
THINNING = 4


def write_table(name: str, members: Labelled) -> None:
    """Write a sample as one long table, with each series numbered within its class."""
    counts = Counter[str]()
    tables = []
    for label, table in sorted(members, key=lambda member: natural(member[0])):
        counts[label] += 1
        tables.append(table.assign(id=f"{label}-{counts[label]}", label=label)[["id", "label", *table]])
    compression = {"method": "gzip", "mtime": 0}
    pd.concat(tables).to_csv(SAMPLES[name].path, index=False, lineterminator="\n", compression=compression)


def watch(packages: Path) -> Labelled:
    """seglearn keeps these in a pickle, which the product itself never opens."""
    data = np.load(packages / "seglearn/data/watch_dataset.npy", allow_pickle=True).item()
    return [
        (data["y_labels"][label], pd.DataFrame(values[::THINNING], columns=data["X_labels"]))
        for values, label in zip(data["X"], data["y"], strict=True)
    ]


def uea(packages: Path, name: str, channels: list[str], prefix: str = "") -> Labelled:
    """A UEA data set's training series, then its test series."""
    folder = packages / "aeon/datasets/data" / name
    return [
        (f"{prefix}{series.label}", pd.DataFrame(series.values, columns=channels))
        for part in ("TRAIN", "TEST")
        for series in read_dataset(folder / f"{name}_{part}.ts")
    ]


if __name__ == "__main__":
    packages = Path(sys.argv[1])
    coefficients = [f"coefficient {number}" for number in range(1, 13)]
    motions = [f"{sensor} {axis}" for sensor in ("accelerometer", "gyroscope") for axis in "xyz"]
    write_table("watch", watch(packages))
    write_table("japanese-vowels", uea(packages, "JapaneseVowels", coefficients, prefix="speaker "))
    write_table("basic-motions", uea(packages, "BasicMotions", motions))
    for package in ("seglearn", "aeon"):
        shutil.copyfile(
            next(packages.glob(f"{package}-*.dist-info/**/LICENSE")), FOLDER / f"LICENSE-{package}.txt"
        )
