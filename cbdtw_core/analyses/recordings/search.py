"""Where else something happened: warping proposes stretches, and the measure ranks them."""

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt
from numbers import Integral
from typing import Any, NamedTuple

from cbdtw_core.analyses.recordings import tuning
from cbdtw_core.analyses.recordings.matches import Match, Matches
from cbdtw_core.analyses.recordings.proposals import propose
from cbdtw_core.analyses.recordings.queries import copies, members, query_of
from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.errors import InputError
from cbdtw_core.base.settings import FIELDS, Settings, as_settings
from cbdtw_core.compute.parallel import Progress, quietly, within
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline import stages
from cbdtw_core.pipeline.fit import Fit
from cbdtw_core.pipeline.measures import for_job, idle, in_effect
from cbdtw_core.pipeline.prepare import Preparation, Prepared
from cbdtw_core.pipeline.warp.batch import Stack

MOST_MATCHES = 1000
_IDLE = ("learn", "open_ends")
_PREPARING = ("channels", "derived", "smoothing", "span", "difference")


class _Part(NamedTuple):
    """A recording's prepared values between two breaks, which begin at `first`."""

    prepared: Prepared
    first: int
    values: Floats


class _Stretch(NamedTuple):
    series: Series
    start: int
    stop: int
    distance: float
    closer_than_chance: bool


def find(
    query: Any,
    recording: Any,
    k: int = 5,
    settings: Settings | None = None,
    *,
    progress: Progress = quietly,
    **fields: Any,
) -> Matches:
    """The k stretches most like the query that do not overlap, at half to twice its pace, best first.

    `query` is a series, a match, or several of either, whose typical series is sought. `recording` is a series or a
    collection. `channels=` chooses what is compared; by default it is every channel that all have.

    >>> import cbdtw_core as cb
    >>> log = cb.load_sample("plant")[0]
    >>> [(match.start, match.stop) for match in find(log[2722:2792], log, k=2)]
    [(2722, 2792), (6305, 6378)]
    """
    if isinstance(k, bool) or not isinstance(k, Integral) or not 1 <= k <= MOST_MATCHES:
        raise InputError(f"k is {k!r}. Ask for a whole number of matches from 1 to {MOST_MATCHES:,}.")
    given = as_settings(settings, **fields)
    notes = tuple(f"The setting {name} has no effect on a search." for name in _IDLE if getattr(given, name))
    given = for_job(given.but(**dict.fromkeys(_IDLE, False)))
    recordings = _named_alike(members(recording, "the recording"))
    examples = members(query, "the query", len(recordings[0].channels))
    sought, remarks = query_of(examples, recordings, given.channels)
    settings = in_effect(given)
    scaling = "dataset" if settings.scaling == "auto" else settings.scaling
    steps = stages.unscaled_steps(settings)._replace(channels=sought.channels, scaling=scaling)
    preparation = Preparation(recordings, steps)
    outline = preparation(sought)
    prepared = [preparation(each) for each in recordings]
    _refuse_longer(outline, prepared)
    stretches = _ranked(outline.values, prepared, max(tuning.CANDIDATES, 2 * k), settings, progress)
    best = _apart([*_copies(sought, recordings, k), *stretches], k)
    notes += (*remarks, *idle(given).values(), *preparation.notes, *_notes([outline, *prepared[:1]]))
    if len(best) < k:
        notes += (f"No {'other ' * bool(best)}stretch fits without overlapping a match or spanning a break.",)
    found = tuple(Match(*stretch, sought, settings, notes) for stretch in best)
    return Matches(found, sought, recordings, settings, notes)


def _named_alike(recordings: tuple[Series, ...]) -> tuple[Series, ...]:
    """Recordings without names for their channels take those of one that has them."""
    model = next((each for each in recordings if each.is_named), recordings[0])
    return tuple(
        each
        if each.is_named or each.channels == model.channels
        else replace(each, values=each.matched(model.channels, model.name), channels=model.channels)
        for each in recordings
    )


def _refuse_longer(query: Prepared, recordings: Sequence[Prepared]) -> None:
    longest = max(recordings, key=lambda each: len(each.values))
    if len(query.values) > len(longest.values):
        raise InputError(
            f"The query is longer than the recording: {query.series.name} has {len(query.values):,} samples and "
            f"{longest.series.name} has {len(longest.values):,}. Swap them, or seek a part of the query."
        )


def _notes(prepared: Sequence[Prepared]) -> list[str]:
    return list(dict.fromkeys(f"{each.series.name}: {note}" for each in prepared for note in each.notes))


def _ranked(
    query: Floats, recordings: Sequence[Prepared], count: int, settings: Settings, progress: Progress
) -> list[_Stretch]:
    """The proposed stretches, which may overlap, best first."""
    parts = [
        _Part(each, first, each.values[first:stop])
        for each in recordings
        for first, stop in zip([0, *each.breaks], [*each.breaks, len(each.values)], strict=True)
        if stop - first >= max(len(query) / 2, limits.MIN_SAMPLES)
    ]
    real = [part.values for part in parts]
    proposed = propose(query, real, count, within(progress, 0, 0.7)) if real else []
    if not (proposed := [each for each in proposed if each.stop - each.start >= limits.MIN_SAMPLES]):
        return []
    pieces = [Series(real[each.part][each.start : each.stop]) for each in proposed]
    measured = _measured(Series(query), pieces, settings, within(progress, 0.7, 1)).tolist()
    stretches = []
    for each, distance in zip(proposed, measured, strict=True):
        prepared, first, _ = parts[each.part]
        start, stop = prepared.given([first + each.start, first + each.stop]).tolist()
        stretches.append(
            _Stretch(prepared.series, start, stop, sqrt(distance * each.cost), each.closer_than_chance)
        )
    return sorted(stretches, key=lambda stretch: stretch.distance)


def _measured(query: Series, pieces: list[Series], settings: Settings, progress: Progress) -> Floats:
    """The measure's distance from the query to each piece, under a fit to them all. They are prepared already."""
    plain = settings.but(**{name: FIELDS[name].default for name in _PREPARING})
    fit = Fit.of([query, *pieces], plain, progress=progress)
    first, *rest = fit.describe_stored().items
    return fit.distances(Stack.of([first]), Stack.of(rest))[0]


def _copies(query: Series, recordings: Sequence[Series], most: int) -> list[_Stretch]:
    return [
        _Stretch(each, first + start, first + start + len(query), 0.0, True)
        for each in recordings
        for values in [each.values if each.channels == query.channels else each.select(query.channels)]
        for first, stop in zip([0, *each.breaks.tolist()], [*each.breaks, len(each)], strict=True)
        for start in copies(query.values, values[first:stop], most)
    ]


def _apart(stretches: Sequence[_Stretch], most: int) -> list[_Stretch]:
    """The first `most` that overlap none before them."""
    kept: list[_Stretch] = []
    for one in stretches:
        others = (other for other in kept if other.series is one.series)
        is_free = all(one.start >= other.stop or one.stop <= other.start for other in others)
        if is_free and one.stop - one.start >= limits.MIN_SAMPLES:
            kept.append(one)
        if len(kept) == most:
            break
    return kept
