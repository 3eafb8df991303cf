"""`cbdtw trial`."""

from argparse import SUPPRESS, ArgumentParser, Namespace

import cbdtw_core as cb
from cbdtw_core.cli import choosing, output, reading

_PROTOCOL = {
    "references": "how many references each writer has (default: 5)",
    "draws": "how often they are drawn (default: 10)",
    "seed": "decides the draws (default: 0)",
}
_WEAKEST = 5


def add(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help=reading.COLLECTION)
    for name, help in _PROTOCOL.items():
        parser.add_argument(f"--{name}", type=int, metavar="N", default=SUPPRESS, help=help)
    choosing.add(parser)
    reading.add(parser)


def run(options: Namespace) -> None:
    (data,) = reading.read(options, (reading.collection, options.data))
    protocol = {name: value for name, value in vars(options).items() if name in _PROTOCOL}
    with output.progress_bar() as progress:
        found = cb.trial(data, choosing.settings(options), progress=progress, **protocol)
    facts = {
        **{name: getattr(found, name) for name in (*_PROTOCOL, "equal_error", "interval", "cllr")},
        "forgeries": {
            kind: {name: getattr(errors, name) for name in ("equal_error", "interval", "threshold")}
            for kind, errors in found.forgeries.items()
        },
        "error_rates": found.error_rates and found.error_rates._asdict(),
        "writers": [each._asdict() for each in found.weakest],
    }
    lines = [
        f"{len(found.weakest):,} writers, {found.references} references each, {found.draws} draws",
        *(
            f"{kind.capitalize()} forgeries: equal error rate {errors}"
            for kind, errors in found.forgeries.items()
        ),
        *([f"Verdicts: {found.error_rates}. Cllr {found.cllr:.2f}"] if found.error_rates else []),
        *(
            f"  Writer {each.writer}: {each.rejected:.0%} rejected, {each.accepted:.0%} of forgeries accepted"
            for each in found.weakest[:_WEAKEST]
            if each.rejected or each.accepted
        ),
    ]
    output.report(options, found.settings, facts, lines, found.notes)
