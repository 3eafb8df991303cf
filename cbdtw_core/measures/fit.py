"""A measure fitted to some stored series: prepare → segment → describe → warp."""

from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from functools import cached_property

from cbdtw_core.compute.cache import Cache
from cbdtw_core.compute.parallel import Progress, each, quietly
from cbdtw_core.errors import InputError
from cbdtw_core.measures.alignment import Alignment
from cbdtw_core.measures.description import Description, Stored
from cbdtw_core.measures.table import MEASURES, Measure
from cbdtw_core.prepare import Preparation, Prepared
from cbdtw_core.prepare.preparation import STEPS
from cbdtw_core.segmentation import SEGMENTERS, Cutter, Segmentation, whole
from cbdtw_core.series import Floats, Series
from cbdtw_core.settings import Settings
from cbdtw_core.warping import batch, pair
from cbdtw_core.warping.local import Items
from cbdtw_core.warping.rules import LOCK_STEP, SYMMETRIC2, Rule

Piece = Prepared | Segmentation


class Fit:
    """Everything that a measure takes from the stored series. Later series never change it.

    Nothing is computed before it is needed, and fits that share a `cache` share what they can:
    the scaling, and each series' search for cuts.
    """

    def __init__(
        self,
        stored: Sequence[Series],
        settings: Settings,
        cache: Cache | None = None,
        pieces: Sequence[Piece] | None = None,
    ) -> None:
        """`pieces` are the stored series' own, from a caller who already has them."""
        self.stored, self.settings, self._cache, self._pieces = (
            tuple(stored),
            settings,
            cache or Cache(0),
            pieces,
        )
        is_pen, automatic = all(series.is_pen for series in stored), settings.scaling == "auto"
        self.scaling = (self.measure.pen_scaling if is_pen else "dataset") if automatic else settings.scaling
        derived = settings.derived or (self.measure.pen_derived if is_pen else ())
        steps = Settings(**{step: getattr(settings, step) for step in STEPS} | {"scaling": self.scaling, "derived": derived})
        self.preparation = self._cache.get((self.stored, steps), lambda: Preparation(self.stored, steps))
        self.cutting = settings.but(segmenter=self.measure.segmenter) if self.measure.segmenter else settings
        self.rule = Rule.of(settings) if self.measure.pairing == "warp" else LOCK_STEP

    @property
    def measure(self) -> Measure:
        return MEASURES[self.settings.measure]

    @property
    def most_components(self) -> int:
        """With as many axes as the data span, every plane would be the same."""
        return max(self.preparation.rank - 1, 1)

    @property
    def components(self) -> int:
        asked, rank = self.settings.components if self.measure.by_planes else None, self.preparation.rank
        if asked is not None and asked > self.most_components:
            raise InputError(
                f"{asked} components are too many: the {len(self.preparation.channels)} channels span {rank} "
                f"dimensions, so every plane would be the same. Ask for at most {self.most_components}."
            )
        return asked or min(2, self.most_components)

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
        if self.measure.by_planes:
            self._refuse_meaningless_planes()
        components = self.components if self.measure.items != "samples" else 0
        stored = Stored(self.stored, self.stored_pieces, self.preparation.channels, components, self.settings)
        description, self._pieces = self.measure.describe(stored), None
        return description

    def cutter(self, series: Series) -> Cutter:
        settings, components = self.cutting, self.components
        key = (self.preparation, series, components, settings.cost, settings.segmenter, settings.states)
        return self._cache.get(key, lambda: Cutter(self.preparation(series), components, settings))

    def segment(self, series: Series) -> Segmentation:
        return self.cutter(series)(self.settings.segments)

    def piece(self, series: Series, *, once: bool = False) -> Piece:
        """The series as this measure describes it. What is needed only `once` stays out of the cache."""
        if self.measure.by_planes:
            self._refuse_meaningless_planes()
        if self.measure.items == "segments":
            cutter = (
                Cutter(self.preparation(series), self.components, self.cutting)
                if once
                else self.cutter(series)
            )
            return cutter(self.settings.segments)
        prepared = self.preparation(series)
        return whole(prepared, self.components) if self.measure.items == "series" else prepared

    def pieces(self, members: Iterable[Series], progress: Progress = quietly) -> list[Piece]:
        stage = "Segmenting" if self.measure.items == "segments" else "Preparing"
        return each(lambda series: self.piece(series, once=True), members, stage, progress)

    def stored_pieces(self, progress: Progress = quietly) -> Sequence[Piece]:
        if self._pieces is None:
            self._pieces = self.pieces(self.stored, progress)
        return self._pieces

    def notes(self, pieces: Sequence[Piece]) -> tuple[str, ...]:
        """What was done to many series, each thing said once with its count."""
        counts = Counter(note for piece in pieces for note in piece.notes[len(piece.series.notes) :])
        return (*self.preparation.notes, *(f"{count:,} series: {note}" for note, count in counts.items()))

    def pair_notes(self, pieces: Sequence[Piece]) -> tuple[str, ...]:
        """What was done to a few series, each by name."""
        named = (f"{piece.series.name}: {note}" for piece in pieces for note in piece.notes)
        return tuple(dict.fromkeys((*self.preparation.notes, *named)))

    def stack(self, pieces: Sequence[Piece]) -> batch.Stack:
        return batch.Stack.of(self.description.many(pieces))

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

    def _refuse_meaningless_planes(self) -> None:
        title, rank = self.measure.title, self.preparation.rank
        if rank < 2:
            raise InputError(
                f"{title} compares how channels move together, but these series span "
                f"{'one dimension' if rank else 'no dimension: they are constant'}. "
                "Add a derived channel such as velocity, or use the dtw measure."
            )
        if self.measure.items == "series" and rank == 2 and self.scaling == "series":
            raise InputError(
                f"Two channels that are scaled in each series always have their axes at ±45°, so {title} "
                "cannot tell series apart. Choose another scaling, or add a channel."
            )
        if (
            self.measure.items == "segments"
            and self.rule is LOCK_STEP
            and not SEGMENTERS[self.settings.segmenter].takes_count
        ):
            raise InputError(
                f"{title} needs the same number of segments in every series, and the {self.settings.segmenter} "
                "segmenter lets it vary. Choose another segmenter, or the cbdtw measure."
            )


def _prepared(piece: Piece) -> Prepared:
    return piece.prepared if isinstance(piece, Segmentation) else piece
