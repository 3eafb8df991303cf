"""`cbdtw changes`."""

from argparse import ArgumentParser, Namespace

import cbdtw_core as cb
from cbdtw_core.cli import choosing, output, reading
from cbdtw_core.cli.saving import destination
from cbdtw_core.export import recordings as export


def add(parser: ArgumentParser) -> None:
    parser.add_argument("recording", metavar="RECORDING", help="a file with one series, or the sample plant")
    help = "from 0.25, for fewer changes, to 4, for more (default: 1)"
    parser.add_argument("--sensitivity", type=float, default=1.0, metavar="S", help=help)
    help = "the channels to watch (default: all)"
    parser.add_argument("--channels", type=choosing.names, metavar="NAME,NAME", help=help)
    help = "a .csv file for the changes, or an .html file for a report"
    parser.add_argument("-o", "--output", metavar="FILE", help=help)
    reading.add(parser)


def run(options: Namespace) -> None:
    path = destination(options.output, [".csv", ".html"], [options.recording])
    (recording,) = reading.read(options, (reading.collection, options.recording))
    with output.progress_bar() as progress:
        found = cb.changes(
            recording, channels=options.channels, sensitivity=options.sensitivity, progress=progress
        )
    series, lines = found.series, [found.summary]
    lines += [
        f"{series.when(each.sample)}  strength {each.strength:.1f}  {each.text}" for each in found.changes
    ]
    if path:
        is_table = path.suffix.lower() == ".csv"
        path.write_bytes((export.changes_csv(found) if is_table else export.changes_report(found)).encode())
        lines.append(f"Wrote {path}")
    changes = [
        each._asdict()
        | {"time": export.plain(each.time), "text": each.text}
        | {"findings": [finding._asdict() for finding in each.findings]}
        for each in found.changes
    ]
    facts = {"bounds": found.bounds.tolist(), "kinds": found.kinds.tolist(), "changes": changes}
    output.report(options, found.settings, facts | {"sensitivity": found.sensitivity}, lines, found.notes)
