"""`cbdtw pairwise`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

import cbdtw_core as cb
from cbdtw_core.analyses.retrieval.index import check_pairwise
from cbdtw_core.cli import choosing, output, reading
from cbdtw_core.export.tables import matrix_csv
from cbdtw_core.pipeline.measures import for_quantity


def add(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help=reading.COLLECTION)
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="a .csv or .npy file to write")
    output.add_scheduler(parser)
    choosing.add(parser)
    reading.add(parser)


def run(options: Namespace) -> None:
    path, settings = Path(options.output), choosing.settings(options)
    if path.suffix.lower() not in (".csv", ".npy") or not path.parent.is_dir():
        raise cb.InputError(f"Cannot write {path}. Name a .csv or .npy file in a folder that exists.")
    if Path(options.data).exists() and path.resolve().is_relative_to(Path(options.data).resolve()):
        raise cb.InputError(f"{path} is the collection, or in its folder. Write the distances elsewhere.")
    (data,) = reading.read(options, (reading.collection, options.data))
    check_pairwise(len(data))
    with output.work(options) as (progress, workers):
        index = cb.Index(data, for_quantity(settings), progress=progress)
        matrix, names = index.pairwise(progress=progress, executor=workers), [series.name for series in data]
    if path.suffix.lower() == ".csv":
        path.write_bytes(matrix_csv(matrix, names, names).encode())
    else:
        with path.open("wb") as file:
            np.save(file, matrix)
    facts = {"output": str(path), "names": names, "labels": data.labels}
    output.report(
        options,
        index.settings,
        facts,
        [f"Wrote {len(data):,} × {len(data):,} distances to {path}"],
        index.notes,
    )
