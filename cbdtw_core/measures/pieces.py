"""The first half of the pipeline: series are prepared and cut the way that a measure wants them."""

from collections.abc import Iterator, Sequence

from cbdtw_core import limits
from cbdtw_core.compute.cache import Cache
from cbdtw_core.compute.parallel import Progress, each, quietly, within
from cbdtw_core.errors import InputError
from cbdtw_core.measures.description import BATCH
from cbdtw_core.measures.table import MEASURES, Measure
from cbdtw_core.prepare import Preparation, Prepared
from cbdtw_core.prepare.preparation import STEPS
from cbdtw_core.segmentation import SEGMENTERS, Cutter, Segmentation, whole
from cbdtw_core.segmentation.cutter import samples_needed
from cbdtw_core.series import Series
from cbdtw_core.settings import Settings

Piece = Prepared | Segmentation


class Pieces:
    """Turns any series into its piece, under the scaling and the count of components of the stored ones.

    Those that share a `cache` share what they can: the scaling, and each series' search for cuts.
    `pieces` are the stored series' own, from a caller who already has them.
    """

    def __init__(
        self,
        stored: Sequence[Series],
        settings: Settings,
        cache: Cache | None = None,
        pieces: Sequence[Piece] | None = None,
    ) -> None:
        self.stored, self.settings = tuple(stored), settings
        self._cache, self._kept = cache or Cache(0), pieces
        measure, is_pen = self.measure, all(series.is_pen for series in stored)
        automatic = measure.pen_scaling if is_pen else "dataset"
        self.scaling = automatic if settings.scaling == "auto" else settings.scaling
        derived = settings.derived or (measure.pen_derived if is_pen else ())
        chosen = {step: getattr(settings, step) for step in STEPS}
        chosen.update(scaling=self.scaling, derived=derived)
        steps = Settings(**chosen)
        self.preparation = self._cache.get((self.stored, steps), lambda: Preparation(self.stored, steps))
        self.cutting = settings.but(segmenter=measure.segmenter) if measure.segmenter else settings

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

    def cutter(self, series: Series) -> Cutter:
        settings, components = self.cutting, self.components
        key = (self.preparation, series, components, settings.cost, settings.segmenter, settings.states)
        return self._cache.get(key, lambda: Cutter(self.preparation(series), components, settings))

    def segment(self, series: Series) -> Segmentation:
        return self.cutter(series)(self.settings.segments)

    def piece(self, series: Series, *, once: bool = False) -> Piece:
        """The series as the measure describes it. What is needed only `once` stays out of the cache."""
        self._refuse_meaningless_planes()
        if self.measure.items == "segments" and not once:
            return self.segment(series)
        prepared = self.preparation(series)
        if self.measure.items == "segments":
            return Cutter(prepared, self.components, self.cutting)(self.settings.segments)
        return whole(prepared, self.components) if self.measure.items == "series" else prepared

    def batches(self, members: Sequence[Series], progress: Progress = quietly) -> Iterator[Sequence[Piece]]:
        """The pieces of many series, in batches that fit in memory. A single batch of the stored ones is kept."""
        is_stored = tuple(members) == self.stored
        if is_stored and self._kept is not None:
            yield self._kept
            return
        stage = "Segmenting" if self.measure.items == "segments" else "Preparing"
        # Each piece holds its values twice, and interpolation lengthens the short ones.
        room = (
            samples_needed(self.settings.segments, self.components) if self.measure.items == "segments" else 0
        )
        samples = sum(sorted(max(len(series), room) for series in members)[-BATCH:])
        limits.check_memory(
            stage, 2 * samples * len(self.preparation.channels), "Use fewer series or segments."
        )
        for start in range(0, len(members), BATCH):
            share = within(progress, start / len(members), min((start + BATCH) / len(members), 1))
            batch = each(
                lambda series: self.piece(series, once=True), members[start : start + BATCH], stage, share
            )
            if is_stored and len(members) <= BATCH:
                self._kept = batch
            yield batch

    @property
    def notes(self) -> tuple[str, ...]:
        """What was decided for all series, and any setting that was surely meant to do something and does not."""
        notes, settings = self.preparation.notes, self.settings
        if settings.radius is not None and settings.window != "band":
            notes += ("The radius has no effect without the band window.",)
        if settings.learn and not self.measure.learns:
            notes += (f"{self.measure.title} does not learn from labels; CbDTW+ does.",)
        return notes

    def pair_notes(self, pieces: Sequence[Piece]) -> tuple[str, ...]:
        """What was done to a few series, each by name."""
        named = (f"{piece.series.name}: {note}" for piece in pieces for note in piece.notes)
        return tuple(dict.fromkeys((*self.notes, *named)))

    def _refuse_meaningless_planes(self) -> None:
        if not self.measure.by_planes:
            return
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
            and self.measure.pairing != "warp"
            and not SEGMENTERS[self.settings.segmenter].takes_count
        ):
            raise InputError(
                f"{title} needs the same number of segments in every series, and the {self.settings.segmenter} "
                "segmenter lets it vary. Choose another segmenter, or the cbdtw measure."
            )
