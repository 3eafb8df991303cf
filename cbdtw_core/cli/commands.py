"""What each sub-command does. Results go to standard output; notes and progress to standard error."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

import cbdtw_core as cb
from cbdtw_core.compute.cluster import executor
from cbdtw_core.compute.parallel import Progress
from cbdtw_core.errors import UnknownColumns
from cbdtw_core.export.tables import matrix_csv, sweep_table
from cbdtw_core.measures.table import title
from cbdtw_core.retrieval import sweeps
from cbdtw_core.retrieval.index import check_pairwise
from cbdtw_core.settings import FIELDS


def align(options: Namespace) -> None:
    """Align two series."""
    a, b = _read(options, (cb.read_series, options.a), (cb.read_series, options.b))
    result = cb.align(a, b, settings := _settings(options))
    facts = {"distance": result.distance, "normalized": result.normalized, "parts": result.parts}
    details = {
        "path": result.path.tolist(),
        "bounds": [each.bounds.tolist() for each in result.segmentations],
    }
    lines = [
        f"{title(settings)} distance between {a.name} and {b.name}: {result.distance:.6g}",
        f"Normalized: {result.normalized:.6g}, along a path of {len(result.path)} steps",
        *(f"  {name}: {amount:.4g}" for name, amount in result.parts.items()),
    ]
    _report(options, settings, facts | details, lines, result.notes)


def search(options: Namespace) -> None:
    """Find a series' nearest neighbours in a collection."""
    settings = _settings(options)
    query, data = _read(options, (cb.read_series, options.query), (_collection, options.data))
    with _progress() as progress:
        index = cb.Index(data, settings, progress=progress)
    nearest = index.nearest(query, options.k)
    found = [
        {"name": each.series.name, "label": each.series.label, "distance": each.distance} for each in nearest
    ]
    lines = [
        f"{each.distance:12.6g}  {each.series.name}  {each.series.label or ''}".rstrip() for each in nearest
    ]
    _report(
        options, settings, {"query": query.name, "neighbours": found}, lines, (*query.notes, *index.notes)
    )


def pairwise(options: Namespace) -> None:
    """Write the distance between each two series of a collection."""
    output, settings = Path(options.output), _settings(options)
    if output.suffix.lower() not in (".csv", ".npy") or not output.parent.is_dir():
        raise cb.InputError(f"Cannot write {output}. Name a .csv or .npy file in a folder that exists.")
    if Path(options.data).exists() and output.resolve().is_relative_to(Path(options.data).resolve()):
        raise cb.InputError(f"{output} is the collection, or in its folder. Write the distances elsewhere.")
    (data,) = _read(options, (_collection, options.data))
    check_pairwise(len(data))
    with _work(options) as (progress, workers):
        index = cb.Index(data, settings, progress=progress)
        matrix, names = index.pairwise(progress=progress, executor=workers), [series.name for series in data]
    if output.suffix.lower() == ".csv":
        output.write_bytes(matrix_csv(matrix, names, names).encode())
    else:
        with output.open("wb") as file:
            np.save(file, matrix)
    facts = {"output": str(output), "names": names, "labels": data.labels}
    _report(
        options, settings, facts, [f"Wrote {len(data):,} × {len(data):,} distances to {output}"], index.notes
    )


def evaluate(options: Namespace) -> None:
    """Measure leave-one-out retrieval on a labelled collection."""
    settings, (data,) = _settings(options), _read(options, (_collection, options.data))
    with _work(options) as (progress, workers):
        result = cb.evaluate(data, settings, progress=progress, executor=workers)
    facts = {
        name: getattr(result, name) for name in ("mean_average_precision", "accuracy", "left_out", "seconds")
    }
    facts |= {
        "queries": len(result.labels),
        "recall": result.recall.tolist(),
        "precision": result.precision.tolist(),
    }
    lines = [
        f"{title(settings)} on {data.name}: {len(result.labels):,} queries "
        f"in {len(set(result.labels)):,} classes, {result.seconds:.2f} s",
        f"mAP        {result.mean_average_precision:.3f}",
        f"Accuracy   {result.accuracy:.3f}",
        "Recall     " + " ".join(f"{value:5.1f}" for value in result.recall),
        "Precision  " + " ".join(f"{value:5.3f}" for value in result.precision),
    ]
    _report(options, settings, facts, lines, result.notes)


def sweep(options: Namespace) -> None:
    """Evaluate several segment counts under every cost and segmenter, best first."""
    settings, (data,) = _settings(options), _read(options, (_collection, options.data))
    members = sweeps.thinned(data, options.most) if options.most else data
    with _progress() as progress:
        results = cb.sweep(members, settings, counts=options.counts, progress=progress)
    rows = sweep_table(sorted(results, key=lambda each: -each.mean_average_precision))
    template = "mAP {mAP:.3f}  --segments {Segments:<3} --segmenter {Segmenter:<10} --cost {Cost}"
    _report(options, settings, {"results": rows}, [template.format(**row) for row in rows], data.notes)


def _settings(options: Namespace) -> cb.Settings:
    given = {name: value for name, value in vars(options).items() if name in FIELDS}
    return cb.Settings.paper(**given) if options.paper else cb.Settings(**given)


def _read(options: Namespace, *inputs: tuple[Callable[..., Any], str]) -> list[Any]:
    """Read each path with its reader. A role needs its column in only one of them."""
    if bad := [text for text in options.role if "=" not in text]:
        raise cb.InputError(f"--role {bad[0]} names no role. Write it as COLUMN=ROLE.")
    roles = dict(text.rsplit("=", 1) for text in options.role)
    others = {name: getattr(options, name) for name in ("transpose", "decimal", "header", "sheet")}
    found, unmatched = [], set(roles)
    for reader, path in inputs:
        try:
            found.append(reader(path, roles=roles, **others))
            unmatched.clear()
        except UnknownColumns as error:
            unmatched &= set(error.columns)
            if unmatched and len(found) == len(inputs) - 1:
                raise
            own = {column: role for column, role in roles.items() if column not in error.columns}
            found.append(reader(path, roles=own, **others))
    return found


def _collection(name: str, **reading: Any) -> cb.Dataset:
    if name not in cb.SAMPLES or Path(name).exists():
        return cb.read_dataset(name, **reading)
    if reading["roles"] or reading["transpose"]:
        return cb.read_dataset(cb.SAMPLES[name].path, **reading)
    return cb.load_sample(name)


def _report(
    options: Namespace, settings: cb.Settings, facts: dict[str, Any], lines: list[str], notes: Iterable[str]
) -> None:
    if options.json:
        print(json.dumps(facts | {"settings": asdict(settings), "notes": list(notes)}))
        return
    print(*lines, sep="\n", flush=True)
    for note in notes:
        print("Note:", note, file=sys.stderr)


@contextmanager
def _work(options: Namespace) -> Iterator[tuple[Progress, Executor | None]]:
    with executor(options.scheduler) as workers, _progress() as progress:
        yield progress, workers


@contextmanager
def _progress() -> Iterator[Progress]:
    """A bar that appears on a terminal once the work has lasted a second."""
    from tqdm import tqdm

    with tqdm(
        total=1, delay=1, disable=None, leave=False, miniters=0, bar_format="{l_bar}{bar}| {elapsed}"
    ) as bar:

        def update(stage: str, share: float) -> None:
            bar.set_description(stage, refresh=False)
            bar.update(share - bar.n)

        yield update
