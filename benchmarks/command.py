"""How soon the command answers, beside a Python that only imports numba and pandas."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

from benchmarks.common import Rows, duration, timed
from tests.naive import walk


def rows() -> Rows:
    with TemporaryDirectory() as folder:
        for seed, name in enumerate(("a.csv", "b.csv")):
            np.savetxt(Path(folder, name), walk(seed, 300, 3), "%.5f", ",", header="u,v,w", comments="")
        environment = os.environ | {"NUMBA_CACHE_DIR": folder}

        def python(*arguments: str) -> None:
            subprocess.run(
                [sys.executable, *arguments], cwd=folder, env=environment, check=True, capture_output=True
            )

        align = partial(python, "-m", "cbdtw_core", "align", "a.csv", "b.csv")
        bare, started = timed(partial(python, "-c", "import numba, pandas"))[0], perf_counter()
        align()
        for work, seconds in {
            "The first `cbdtw align`, compiling": perf_counter() - started,
            "`cbdtw align` on two CSV files": timed(align)[0],
            "`cbdtw --help`": timed(partial(python, "-m", "cbdtw_core", "--help"))[0],
        }.items():
            times = {"Time": duration(seconds), "Importing numba and pandas": duration(bare)}
            yield {"Work": work} | times | {"Ratio": f"{seconds / bare:.2f}×"}
