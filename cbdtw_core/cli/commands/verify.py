"""`cbdtw verify`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import cbdtw_core as cb
from cbdtw_core.analyses.verification.case import notes_of
from cbdtw_core.cli import choosing, output, reading


def add(parser: ArgumentParser) -> None:
    parser.add_argument(
        "questioned", metavar="QUESTIONED", help="a signature, or a folder or archive of them"
    )
    help = "genuine signatures of the writer: files, folders or archives"
    parser.add_argument("references", metavar="REFERENCE", nargs="+", help=help)
    parser.add_argument("--report", metavar="FILE", help="write the case to this .html file")
    choosing.add(parser)
    reading.add(parser)


def run(options: Namespace) -> None:
    paths = [Path(each) for each in (options.questioned, *options.references)]
    report = options.report and Path(options.report)
    if report and (report.suffix.lower() not in (".html", ".htm") or not report.parent.is_dir()):
        raise cb.InputError(f"Cannot write {report}. Name an .html file in a folder that exists.")
    read = reading.read(options, *((cb.read_dataset, str(path)) for path in paths))
    references = [series for each in read[1:] for series in each]
    with output.progress_bar() as progress:
        cases = cb.verify(read[0], references, choosing.settings(options), progress=progress)
    if report:
        from cbdtw_core.export.verification import case_report

        found = (file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path]))
        files = [(str(file), file.read_bytes()) for file in found if file.is_file() and file != report]
        report.write_text(case_report(cases, files, read=read), encoding="utf-8")
    facts = {
        "cases": [
            {
                "questioned": case.questioned.name,
                "verdict": case.verdict,
                "likelihood_ratio": case.likelihood_ratio,
                "score": case.score,
                "copy_of": case.copy_of and case.copy_of.name,
                "summary": case.summary,
                "channels": case.channels,
                "error_rates": case.error_rates and case.error_rates._asdict(),
            }
            for case in cases
        ],
        "references": [series.name for series in cases[0].references],
        "set_aside": [{"name": each.series.name, "reason": each.reason} for each in cases[0].set_aside],
    }
    lines = [_line(case) for case in cases]
    lines += dict.fromkeys(case.expectation for case in cases)
    output.report(options, cases[0].settings, facts, lines, notes_of(cases, read))


def _line(case: "cb.Case") -> str:
    score = "" if case.copy_of else f" (score {case.score:.3g})"
    return f"{case.questioned.name}: {case.finding}{score}. {case.summary}"
