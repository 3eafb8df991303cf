"""A measure fitted to some stored series: their pieces, a description of those, and a rule for pairing."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats, evenly
from cbdtw_core.base.settings import Settings
from cbdtw_core.compute.cache import Cache
from cbdtw_core.compute.parallel import Progress, quietly, within
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline import stages
from cbdtw_core.pipeline.alignment import Alignment
from cbdtw_core.pipeline.describe.description import Description, Piece
from cbdtw_core.pipeline.measures import Measure, description_kind
from cbdtw_core.pipeline.pieces import BATCH, Pieces
from cbdtw_core.pipeline.prepare import Prepared
from cbdtw_core.pipeline.segment import Segmentation
from cbdtw_core.pipeline.warp import batch, pair
from cbdtw_core.pipeline.warp.local import Items
from cbdtw_core.pipeline.warp.rules import SYMMETRIC2, Rule


class Described(NamedTuple):
    """The items of some series, and how many of them had each thing done to them on the way."""

    items: list[Items]
    remarks: Counter[str]


def example_series(stored: Sequence[Series]) -> list[Series]:
    """The stored series that a description is fitted to: all of them, or one batch evenly spread."""
    return [stored[position] for position in evenly(len(stored), BATCH)]


@dataclass(frozen=True, eq=False)
class Fit:
    """Everything that a measure takes from the stored series. No query changes it.

    Attributes:
        pieces: prepares and cuts any series.
        description: turns pieces into items.
        examples: the `example_series` as described, or nothing where the description needed none.
    """

    pieces: Pieces
    description: Description[Any]
    examples: Described

    @classmethod
    def of(
        cls,
        stored: Sequence[Series],
        settings: Settings,
        cache: Cache | None = None,
        progress: Progress = quietly,
    ) -> "Fit":
        """Fit to the stored series and, if the settings say so, to their labels."""
        fit = cls.untaught(Pieces(stored, settings, cache), progress=progress)
        return fit.taught([series.label for series in stored]) if fit.learns else fit

    @classmethod
    def untaught(cls, pieces: Pieces, examples: Sequence[Piece] = (), progress: Progress = quietly) -> "Fit":
        """Fit without any label. `examples` are the pieces of the `example_series`, if they are at hand."""
        pieces.refuse_meaningless_planes()
        kind = description_kind(pieces.settings)
        if kind.needs_examples and not examples:
            (examples,) = pieces.batches(example_series(pieces.stored), progress)
        description = kind(examples, stages.describing(pieces.settings, pieces.stored, pieces.preparation))
        items = description.examples() or _items(description, examples, len(pieces.stored))
        return cls(pieces, description, Described(items, _remarks(examples)))

    def taught(self, labels: Sequence[str | None]) -> "Fit":
        """The fit that these labels for the stored series give, under a measure that `learns`."""
        description = self.description.taught([labels[position] for position in evenly(len(labels), BATCH)])
        return replace(
            self, description=description, examples=self.examples._replace(items=description.examples())
        )

    @property
    def stored(self) -> tuple[Series, ...]:
        return self.pieces.stored

    @property
    def settings(self) -> Settings:
        return self.pieces.settings

    @property
    def measure(self) -> Measure:
        return self.pieces.measure

    @property
    def learns(self) -> bool:
        return self.settings.learn and self.measure.learns

    @cached_property
    def rule(self) -> Rule:
        return stages.rule(self.settings)

    def describe(self, members: Sequence[Series], progress: Progress = quietly) -> Described:
        """The items of any series."""
        described = Described([], Counter())
        for pieces in self.pieces.batches(members, progress):
            described.items.extend(_items(self.description, pieces, len(members)))
            described.remarks.update(_remarks(pieces))
        return described

    def describe_stored(self, progress: Progress = quietly) -> Described:
        """The items of the stored series. The examples are not cut again."""
        count = len(self.stored)
        known = dict(zip(evenly(count, BATCH).tolist(), self.examples.items, strict=False))
        rest = [position for position in range(count) if position not in known]
        others = self.describe([self.stored[k] for k in rest], within(progress, len(known) / count, 1))
        known.update(zip(rest, others.items, strict=True))
        return Described(
            [known[position] for position in range(count)], self.examples.remarks + others.remarks
        )

    def notes(self, described: Described) -> tuple[str, ...]:
        """What was decided for all series and what was done to these: each thing said once, with its count."""
        counted = (f"{count:,} series: {note}" for note, count in described.remarks.items())
        return (*self.pieces.notes, *counted, *self.description.notes)

    def stack(self, members: Sequence[Series], progress: Progress = quietly) -> batch.Stack:
        return batch.Stack.of(self.describe(members, progress).items)

    def distances(
        self, a: batch.Stack, b: batch.Stack, progress: Progress = quietly, executor: Executor | None = None
    ) -> Floats:
        matrix = batch.distances(a, b, self.description.local, self.rule, progress, executor)
        if self.measure.pairing == "mean":
            matrix /= a.starts[1]
        return matrix

    def items(self, series: Series) -> Items:
        """The items of one series, whose search for cuts is kept."""
        return self.description([self.pieces.piece(series)])[0]

    def distance(self, a: Series, b: Series) -> float:
        first, second = self.items(a), self.items(b)
        return pair.distance(first, second, self.description.local, self.rule) / self._divisor(first)

    def align(self, a: Series, b: Series) -> Alignment:
        one, other = self.pieces.piece(a), self.pieces.piece(b)
        (first,), (second,) = self.description([one]), self.description([other])
        warping = pair.warp(first, second, self.description.local, self.rule)
        divisor = self._divisor(first)
        steps = sum(warping.local.shape) if self.rule.step == SYMMETRIC2 else len(warping.path)
        return Alignment(
            distance=warping.distance / divisor,
            normalized=warping.distance / steps,
            local=warping.local,
            cumulative=warping.cumulative / divisor if divisor > 1 else warping.cumulative,
            path=warping.path,
            segmentations=tuple(piece for piece in (one, other) if isinstance(piece, Segmentation)),
            prepared=(_prepared(one), _prepared(other)),
            weights=warping.weights,
            description=self.description,
            settings=self.settings,
            notes=self.pieces.pair_notes((one, other)) + self.description.notes,
        )

    def _divisor(self, items: Items) -> int:
        return len(items.rows) if self.measure.pairing == "mean" else 1


def _items(description: Description[Any], pieces: Sequence[Piece], count: int) -> list[Items]:
    """The items of some of `count` series, unless those of them all would not fit in memory."""
    if pieces and description.local.axes:
        floats = 2 * count * description(pieces[:1])[0].rows.size
        limits.check_memory("Describing the series", floats, "Use fewer series, segments or channels.")
    return description(pieces)


def _remarks(pieces: Sequence[Piece]) -> Counter[str]:
    return Counter(chain.from_iterable(piece.notes[len(piece.series.notes) :] for piece in pieces))


def _prepared(piece: Piece) -> Prepared:
    return piece.prepared if isinstance(piece, Segmentation) else piece
