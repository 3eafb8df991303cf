"""`cbdtw sweep`."""

from argparse import ArgumentParser, Namespace

import cbdtw_core as cb
from cbdtw_core.analyses.retrieval import sweeps
from cbdtw_core.analyses.retrieval.evaluation import labelled
from cbdtw_core.cli import choosing, output, reading
from cbdtw_core.export.tables import sweep_table

_CONFIRMED = 5


def add(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help=reading.COLLECTION)
    parser.add_argument(
        "--counts", type=_counts, default=sweeps.COUNTS, metavar="N,N", help="the segment counts to try"
    )
    parser.add_argument("--most", type=int, metavar="N", help="shortlist on about so many of the series")
    choosing.add(parser)
    reading.add(parser)


def run(options: Namespace) -> None:
    settings, (data,) = choosing.settings(options), reading.read(options, (reading.collection, options.data))
    members = sweeps.thinned(data, options.most) if options.most else labelled(data)
    with output.progress_bar() as progress:
        results: list[cb.Retrieval] = cb.sweep(members, settings, counts=options.counts, progress=progress)
        results.sort(key=lambda each: -each.mean_average_precision)
        notes = list(data.notes)
        if len(members) < len(labelled(data)):
            results = [cb.evaluate(data, each.settings, progress=progress) for each in results[:_CONFIRMED]]
            results.sort(key=lambda each: -each.mean_average_precision)
            notes.append(
                f"These were the best on {len(members):,} of the series, and are scored on them all."
            )
    rows = sweep_table(results)
    template = "mAP {mAP:.3f}  --segments {Segments:<3} --segmenter {Segmenter:<10} --cost {Cost}"
    output.report(
        options, results[0].settings, {"results": rows}, [template.format(**row) for row in rows], notes
    )


def _counts(text: str) -> tuple[int, ...]:
    return tuple(map(int, choosing.names(text)))
