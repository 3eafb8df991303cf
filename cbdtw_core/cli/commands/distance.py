"""`cbdtw distance`."""

from argparse import ArgumentParser, Namespace

import cbdtw_core as cb
from cbdtw_core.cli import choosing, output, reading
from cbdtw_core.cli.commands import align
from cbdtw_core.pipeline.fit import Fit


def add(parser: ArgumentParser) -> None:
    align.add(parser)


def run(options: Namespace) -> None:
    a, b = reading.read(options, (cb.read_series, options.a), (cb.read_series, options.b))
    fit = Fit.of([a, b], choosing.settings(options))
    distance, notes = fit.distance(a, b), fit.pieces.pair_notes([fit.pieces.piece(a), fit.pieces.piece(b)])
    output.report(options, fit.settings, {"distance": distance}, [repr(distance)], notes)
