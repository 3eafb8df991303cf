"""From files to an answer: through the library, the command and the app, on a small and a large input."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import numpy as np

import cbdtw_core as cb
from benchmarks.common import FILES, Rows, duration, path, timed
from benchmarks.features import command
from cbdtw_core.export.archive import archive
from tests.browser.driver import App, chromium, serve


class Job(NamedTuple):
    """The same work three ways. In the app it is the last of the `uploads` that is timed."""

    title: str
    call: Callable[[], object]
    arguments: tuple[object, ...]
    page: str
    uploads: dict[str, Path]


def signatures(folder: Path) -> Iterator[Job]:
    database = path("svc2004-Task1.zip")
    own = [each for each in cb.read_dataset(database) if each.name.startswith("U7S")]
    known, asked = folder / "known.zip", folder / "asked.txt"
    known.write_bytes(archive(own[:5]))
    asked.write_text(cb.write_svc2004(own[30]))
    yield Job(
        "Verify one signature by five",
        lambda: cb.verify(cb.read_series(asked), cb.read_dataset(known)),
        ("verify", asked, known),
        "verify",
        {"Upload references": known, "Upload questioned": asked},
    )
    yield Job(
        "Try a database: SVC2004 Task 1",
        lambda: cb.trial(cb.read_dataset(database)),
        ("trial", database),
        "verify?part=A+database",
        {"Upload a database": database},
    )


def grouping(name: str) -> Job:
    file = path(FILES[name])
    return Job(
        f"Group {name}",
        lambda: cb.cluster(cb.read_dataset(file)),
        ("cluster", file),
        "groups",
        {"Upload a collection": file},
    )


def recording(folder: Path, samples: int) -> Iterator[Job]:
    rng, file = np.random.default_rng(samples), folder / f"{samples}.csv"
    values = rng.normal(size=(samples, 5)) + rng.normal(size=(10, 5)).repeat(samples // 10, axis=0)
    np.savetxt(file, values, "%.4f", ",", header="a,b,c,d,e", comments="")
    (query := folder / f"part of {samples}.csv").write_text(
        "\n".join(file.read_text().split("\n", 201)[:201])
    )
    yield Job(
        f"Changes in {samples:,} × 5",
        lambda: cb.changes(cb.read_series(file)),
        ("changes", file),
        "changes",
        {"Upload a recording": file},
    )
    yield Job(
        f"Find 200 samples in {samples:,} × 5",
        lambda: cb.find(cb.read_series(query), cb.read_series(file)),
        ("find", query, file),
        "find?seek=Examples",
        {"Upload a recording": file, "Upload examples": query},
    )


def rows() -> Rows:
    with TemporaryDirectory() as name, chromium() as browser, serve() as address:
        folder = Path(name)
        jobs = *signatures(folder), grouping("NATOPS"), grouping("AUSLAN")
        for job in *jobs, *recording(folder, 2000), *recording(folder, 1_000_000):
            app = App(browser, f"{address}/{job.page}")
            for label, file in job.uploads.items():
                started = perf_counter()
                app.upload(label, file)
            # The driver waits this long to be sure that the page has finished.
            shown = perf_counter() - started - 0.4
            assert not app.errors, app.errors
            app.page.context.close()
            yield {
                "Work": job.title,
                "Library": duration(timed(job.call)[0]),
                "Command": duration(timed(partial(command, *job.arguments))[0]),
                "App": duration(shown),
            }
