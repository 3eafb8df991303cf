"""`cbdtw align`."""

from argparse import ArgumentParser, Namespace

import cbdtw_core as cb
from cbdtw_core.cli import choosing, output, reading
from cbdtw_core.pipeline.measures import title


def add(parser: ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="a file with one series")
    parser.add_argument("b", metavar="B", help="another")
    choosing.add(parser)
    reading.add(parser)


def run(options: Namespace) -> None:
    a, b = reading.read(options, (cb.read_series, options.a), (cb.read_series, options.b))
    result = cb.align(a, b, choosing.settings(options))
    facts = {"distance": result.distance, "normalized": result.normalized, "parts": result.parts}
    details = {
        "path": result.path.tolist(),
        "bounds": [each.bounds.tolist() for each in result.segmentations],
        "rows": [each.given.tolist() for each in result.segmentations],
        "times": [each.times.astype(str).tolist() for each in result.segmentations if each.series.is_timed],
    }
    lines = [
        f"{title(result.settings)} distance between {a.name} and {b.name}: {result.distance:.6g}",
        f"Normalized: {result.normalized:.6g}, along a path of {len(result.path)} steps",
        *(f"  {name}: {amount:.4g}" for name, amount in result.parts.items()),
    ]
    output.report(options, result.settings, facts | details, lines, result.notes)
