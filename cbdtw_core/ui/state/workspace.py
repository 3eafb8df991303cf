"""One visitor's pair, collection and settings, which follow them from page to page."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, TypeVar

import streamlit as st

from cbdtw_core.base.errors import InputError
from cbdtw_core.base.settings import Settings
from cbdtw_core.compute.cache import Cache
from cbdtw_core.data.dataset import Dataset
from cbdtw_core.data.pens import shared_channels
from cbdtw_core.data.readers import read_dataset, read_series
from cbdtw_core.data.samples import SAMPLES, load_sample
from cbdtw_core.data.series import Series
from cbdtw_core.export.code import Origin
from cbdtw_core.pipeline.fit import Fit
from cbdtw_core.pipeline.measures import MEASURES
from cbdtw_core.pipeline.pieces import Pieces
from cbdtw_core.pipeline.prepare import Preparation
from cbdtw_core.pipeline.stages import unscaled_steps

T = TypeVar("T")
FIRST_SAMPLE = "signatures"
_MOST_OWN = 12

# Samples are public and read-only, so all visitors share them. Nothing else is shared.
sample = st.cache_resource(show_spinner="Loading the sample…", max_entries=len(SAMPLES))(load_sample)


@dataclass
class Upload:
    """Files as they were uploaded, kept so that they can be read again with other options."""

    files: list[tuple[str, bytes]]
    options: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    result: Series | Dataset | None = None

    def open(self) -> list[BytesIO]:
        streams = [BytesIO(contents) for _, contents in self.files]
        for stream, (name, _) in zip(streams, self.files, strict=True):
            stream.name = name
        return streams


class Workspace:
    """
    Attributes:
        collection, origin: the collection, and how code would load it.
        sample: its name, if it is one of the samples.
        pair: A and B.
        own: series that belong to no collection, with how code would load each.
        uploads: the last upload for A (0), B (1) and the collection (None).
        drawings: signatures from the pad that were given a writer.
        cell: the chosen cell of the pair's matrix.
    """

    pair: list[Series]
    sample: str | None

    def __init__(self, name: str = FIRST_SAMPLE) -> None:
        self.own: dict[Series, Origin] = {}
        self.uploads: dict[int | None, Upload] = {}
        self.drawings: list[Series] = []
        self.cell: tuple[int, int] | None = None
        self._alone: tuple[int, Series] | None = None
        self.results = Cache(48)
        self.indexes = Cache(6)
        self._fits = Cache(8)
        self._parts = Cache(24)
        self.use_sample(name)

    def use_sample(self, name: str) -> None:
        self.use_collection(sample(name), Origin("load_sample", name))
        self.sample, self.settings = name, suited(name)
        named = {series.name: series for series in self.collection}
        self.pair = [
            named.get(wanted, series) for wanted, series in zip(SAMPLES[name].pair, self.pair, strict=True)
        ]

    def use_collection(self, collection: Dataset, origin: Origin) -> None:
        """Open a collection on the default settings and a pair from one class."""
        self.collection, self.origin, self.settings, self.cell = collection, origin, Settings(), None
        self.sample = None
        first, *rest = collection
        self.pair = [first, next((each for each in rest if each.label == first.label), collection[-1])]

    def use_series(self, side: int, series: Series, origin: Origin | None = None) -> None:
        """Make a series A or B. One with an `origin` is the visitor's own."""
        self.pair[side], self.cell = series, None
        if origin is None:
            return
        self.own[series] = origin
        for old in [each for each in self.own if each not in self.pair][:-_MOST_OWN]:
            del self.own[old]
        other = self.pair[1 - side]
        if (
            (other not in self.own or self._alone == (side, other))
            and not (series.is_pen and other.is_pen)
            and set(other.channels) != set(series.channels)
        ):
            # Data of a new kind: it is its own partner, on fresh settings, until a second series arrives.
            self.pair[1 - side], self.settings = series, Settings()
            self._alone = side, series

    def read(self, slot: int | None, upload: Upload) -> None:
        """Read an upload as A, B or the collection. If that fails, everything else stays as it was."""
        self.uploads[slot], names, before = upload, tuple(name for name, _ in upload.files), upload.result
        try:
            if slot is None:
                upload.result = collection = read_dataset(upload.open(), **upload.options)
                self.use_collection(
                    collection,
                    Origin("read_dataset", names if len(names) > 1 else names[0], dict(upload.options)),
                )
            else:
                upload.result = series = read_series(upload.open()[0], **upload.options)
                self.use_series(slot, series, Origin("read_series", names[0], dict(upload.options)))
                if isinstance(before, Series):
                    self.pair = [series if each is before else each for each in self.pair]
                    self.own.pop(before, None)
            upload.error = None
        except InputError as error:
            upload.error = str(error)

    def change(self, **changes: Any) -> None:
        self.settings, self.cell = self.settings.but(**changes), None

    @property
    def pair_is_stored(self) -> bool:
        return not any(series in self.own for series in self.pair)

    @property
    def is_pen(self) -> bool:
        return all(series.is_pen for series in self.pair)

    @property
    def stored(self) -> tuple[Series, ...]:
        """What the pair is fitted on: its collection, or itself if either series is not in that."""
        return self.collection.series if self.pair_is_stored else tuple(self.pair)

    @property
    def notes(self) -> tuple[str, ...]:
        """What to know of the pair: that it is a sample, is one series twice, or loses channels."""
        a, b = self.pair
        notes = []
        if self.sample and not (a in self.own and b in self.own):
            notes.append(f"Sample data: {self.collection.name}.")
        if a is b:
            notes.append("A and B are the same series. Choose another, or upload one on the Data page.")
        if self.settings.channels is None and (shared := self.settings_for(self.stored).channels):
            notes.append(f"Compared on {', '.join(shared)}: the channels that every signature recorded.")
        return tuple(notes)

    def settings_for(self, stored: tuple[Series, ...], **changes: Any) -> Settings:
        """The settings, with signatures from different devices compared on the channels that they share."""
        settings = self.settings.but(**changes)
        # The workspace remembers these for when they are of use again.
        learn, is_band = settings.learn and MEASURES[settings.measure].learns, settings.window == "band"
        settings = settings.but(learn=learn, radius=settings.radius if is_band else None)
        if (
            settings.channels is None
            and len({each.channels for each in stored}) > 1
            and all(each.is_pen for each in stored)
        ):
            return settings.but(channels=shared_channels(stored))
        return settings

    def fit(self, **changes: Any) -> Fit:
        """The one fit that serves the pair on every page."""
        stored, settings = self.stored, self._pair_settings(changes)
        return self._fits.get((stored, settings), lambda: Fit.of(stored, settings, self._parts))

    def pieces(self, **changes: Any) -> Pieces:
        """The first half of that fit, for a page that only cuts."""
        return Pieces(self.stored, self._pair_settings(changes), self._parts)

    def unscaled(self) -> Preparation:
        """The pair's preparation short of scaling, whatever the measure."""
        stored, steps = self.stored, unscaled_steps(self._pair_settings({}))
        return self._parts.get((stored, steps), lambda: Preparation(stored, steps))

    def _pair_settings(self, changes: dict[str, Any]) -> Settings:
        return self.settings_for(self.stored, **changes | ({} if self.pair_is_stored else {"learn": False}))

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.results.get(key, compute)


def suited(name: str) -> Settings:
    """The settings that suit a sample."""
    return Settings().but(**SAMPLES[name].settings)
