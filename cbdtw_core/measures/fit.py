"""The second half of the pipeline: pieces are described and warped."""

from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from functools import cached_property

from cbdtw_core import limits
from cbdtw_core.compute.parallel import Progress, quietly
from cbdtw_core.measures.alignment import Alignment
from cbdtw_core.measures.description import Description, Stored
from cbdtw_core.measures.pieces import Piece, Pieces
from cbdtw_core.prepare import Prepared
from cbdtw_core.segmentation import Segmentation
from cbdtw_core.series import Floats, Series
from cbdtw_core.warping import batch, pair
from cbdtw_core.warping.local import Items
from cbdtw_core.warping.rules import LOCK_STEP, SYMMETRIC2, Rule


class Fit(Pieces):
    """Everything that a measure takes from the stored series, computed when first needed. No query changes it."""

    @cached_property
    def rule(self) -> Rule:
        return Rule.of(self.settings) if self.measure.pairing == "warp" else LOCK_STEP

    @property
    def learns(self) -> bool:
        return self.settings.learn and self.measure.learns

    @cached_property
    def description(self) -> Description:
        return (
            self.untaught.taught([series.label for series in self.stored]) if self.learns else self.untaught
        )

    @cached_property
    def untaught(self) -> Description:
        """The description before it has seen any label."""
        self._refuse_meaningless_planes()
        components = self.components if self.measure.items != "samples" else 0
        stored = Stored(self.stored, self.batches, self.preparation.channels, components, self.settings)
        description, self._kept = self.measure.describe(stored), None
        return description

    def describe(
        self, batches: Iterable[Sequence[Piece]], description: Description | None = None
    ) -> tuple[list[Items], tuple[str, ...]]:
        """The items of many series, and what was done to them: each thing said once, with its count."""
        items: list[Items] = []
        counts: Counter[str] = Counter()
        for pieces in batches:
            description = description or self.description
            if self.measure.by_planes and not items:
                floats = 2 * len(self.stored) * description(pieces[0]).rows.size
                limits.check_memory(
                    "Describing the series", floats, "Use fewer series, segments or channels."
                )
            items += description.many(pieces)
            counts.update(note for piece in pieces for note in piece.notes[len(piece.series.notes) :])
        notes = (f"{count:,} series: {note}" for note, count in counts.items())
        return items, (*self.notes, *notes, *(description or self.description).notes)

    def stack(self, members: Sequence[Series], progress: Progress = quietly) -> batch.Stack:
        return batch.Stack.of(self.describe(self.batches(members, progress))[0])

    def distances(
        self, a: batch.Stack, b: batch.Stack, progress: Progress = quietly, executor: Executor | None = None
    ) -> Floats:
        matrix = batch.distances(a, b, self.untaught.local, self.rule, progress, executor)
        if self.measure.pairing == "mean":
            matrix /= a.starts[1]
        return matrix

    def distance(self, a: Series, b: Series) -> float:
        first, second = (self.description(self.piece(series)) for series in (a, b))
        return pair.distance(first, second, self.description.local, self.rule) / self._divisor(first)

    def align(self, a: Series, b: Series) -> Alignment:
        one, other = self.piece(a), self.piece(b)
        first, second = self.description(one), self.description(other)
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
            notes=self.pair_notes((one, other)) + self.description.notes,
        )

    def _divisor(self, items: Items) -> int:
        return len(items.rows) if self.measure.pairing == "mean" else 1


def _prepared(piece: Piece) -> Prepared:
    return piece.prepared if isinstance(piece, Segmentation) else piece
