"""`cbdtw evaluate`."""

from argparse import ArgumentParser, Namespace

import cbdtw_core as cb
from cbdtw_core.cli import choosing, output, reading
from cbdtw_core.pipeline.measures import title


def add(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help=reading.COLLECTION)
    parser.add_argument(
        "--folded", action="store_true", help="rank in five folds, as a measure that learns is"
    )
    output.add_scheduler(parser)
    choosing.add(parser)
    reading.add(parser)


def run(options: Namespace) -> None:
    settings, (data,) = choosing.settings(options), reading.read(options, (reading.collection, options.data))
    with output.work(options) as (progress, workers):
        result = cb.evaluate(data, settings, folded=options.folded, progress=progress, executor=workers)
    facts = {
        name: getattr(result, name) for name in ("mean_average_precision", "accuracy", "left_out", "seconds")
    }
    facts |= {
        "queries": len(result.labels),
        "recall": result.recall.tolist(),
        "precision": result.precision.tolist(),
    }
    lines = [
        f"{title(result.settings)} on {data.name}: {len(result.labels):,} queries "
        f"in {len(set(result.labels)):,} classes, {result.seconds:.2f} s",
        f"mAP        {result.mean_average_precision:.3f}",
        f"Accuracy   {result.accuracy:.3f}",
        "Recall     " + " ".join(f"{value:5.1f}" for value in result.recall),
        "Precision  " + " ".join(f"{value:5.3f}" for value in result.precision),
    ]
    output.report(options, result.settings, facts, lines, result.notes)
