"""What a series' times say: their unit, the gaps in them, and whether they are evenly spaced."""

from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any, NamedTuple

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.base.errors import InputError

DAY = 86400.0
UNITS: dict[str, float | None] = {
    "date": 1.0,
    "ns": 1e-9,
    "µs": 1e-6,
    "ms": 1e-3,
    "s": 1.0,
    "min": 60.0,
    "h": 3600.0,
    "d": DAY,
    "sample": None,
    "": None,
}
"""Seconds in each unit. Dates are seconds since 1970; "sample" counts rows; "" is a unit that is not known."""

LONG = 10
"""A step so many times the steps around it is a gap. Holidays in daily prices stay under it."""
_AROUND = np.r_[-8:0, 1:9]
_JITTER = 2.0
"""Samples that are all within so many steps of an even grid are evenly spaced, whatever the clock wrote."""
_DRIFT_STEPS, _DRIFT_SHARE = 5.0, 0.01
"""Where most steps are alike they may stray further, by either of these: loggers skip a tick now and then."""
_SLIGHT = 0.19
"""Steps that vary by under this share of their mean are jitter. Stamps up to a fifth of a step out give 0.16."""
_SMOOTHER = 0.8
"""Values bear their stamps out if those leave under this share of their roughness. Noise leaves all, a walk 0.64."""


class Pace(NamedTuple):
    """How a series was sampled, in the unit of its times.

    Attributes:
        interval: the usual time from one sample to the next.
        is_regular: whether the samples count as evenly spaced.
        clock: a time for each sample that never goes back, and in which a pause takes one interval.
        starts: the first sample of each stretch between pauses: breaks, lifts and a pen's rests.
    """

    interval: float
    is_regular: bool
    clock: Floats
    starts: Ints


def as_times(time: Any, name: str) -> tuple[Floats, str, tzinfo | None]:
    """Numbers, dates or durations as numbers, with the unit and the zone that their type implies."""
    try:
        given = np.asarray(time)
        if given.ndim != 1:
            raise ValueError(f"their shape is {given.shape}")
        if given.dtype.kind in "iuf":
            numbers, unit, zone = given.astype(np.float64), "", None
        else:
            numbers, unit, zone = _typed_times(given)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} has times that are neither numbers nor dates ({error}).") from error
    if not np.isfinite(numbers).all():
        raise InputError(
            f"{name} has no time for sample {np.argmin(np.isfinite(numbers)) + 1}. Give one, or drop that row."
        )
    return numbers, unit, zone


def _typed_times(given: np.ndarray) -> tuple[Floats, str, tzinfo | None]:
    import pandas as pd

    index = pd.Index(given.tolist() if given.dtype == object else given)
    if index.dtype.kind in "iuf":
        return index.to_numpy(np.float64), "", None
    if isinstance(index, pd.TimedeltaIndex):
        return index.total_seconds().to_numpy(), "s", None
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    dates = pd.to_datetime(index, format="ISO8601", utc=True)
    return as_seconds(dates.tz_localize(None).to_numpy()), "date", getattr(index, "tz", None)


def as_seconds(moments: np.ndarray) -> Floats:
    """NumPy's durations in seconds, or its dates in seconds since 1970."""
    spans = moments - np.datetime64(0, "s") if moments.dtype.kind == "M" else moments
    return spans / np.timedelta64(1, "s")


def as_dates(seconds: Floats, zone: tzinfo | None) -> np.ndarray:
    """Seconds since 1970 as datetime64, as a clock on the wall in that zone shows them."""
    dates = np.round(seconds * 1e6).astype("datetime64[us]")
    if zone is None:
        return dates
    import pandas as pd

    local = pd.DatetimeIndex(dates.ravel(), tz=UTC).tz_convert(zone).tz_localize(None)
    return local.to_numpy().reshape(dates.shape)


def as_number(moment: Any, unit: str, zone: tzinfo | None, first: float) -> float:
    """A number, date or duration in a series' own unit. Durations on a calendar count from its `first` time."""
    if isinstance(moment, int | float | np.number) and not isinstance(moment, np.timedelta64):
        return float(moment)
    import pandas as pd

    if isinstance(moment, timedelta | np.timedelta64) and (seconds := UNITS[unit]):
        return pd.Timedelta(moment).total_seconds() / seconds + (first if unit == "date" else 0)
    if unit != "date":
        raise InputError(f"These times are plain numbers, and {moment!r} is not. Give a number.")
    try:
        stamp = pd.Timestamp(moment)
        return (stamp if stamp.tz else stamp.tz_localize(zone or UTC, True, "shift_forward")).timestamp()
    except (TypeError, ValueError) as error:
        raise InputError(f"{moment!r} is not a date. Write it as 2026-03-02 06:00.") from error


def date_precision(dates: np.ndarray) -> Any:
    """The coarsest of NumPy's units in which all these dates can be written."""
    return next((unit for unit in ("D", "m", "s") if (dates == dates.astype(f"M8[{unit}]")).all()), "ms")


def duration_text(amount: float, unit: str) -> str:
    """A length of time in the unit that suits it.

    >>> duration_text(691260, "date"), duration_text(20, "ms"), duration_text(2.5, "")
    ('8 days', '20 ms', '2.5')
    """
    if (scale := UNITS[unit]) is None:
        return f"{amount:,.6g}" + (" samples" if unit else "")
    sizes = {"days": DAY, "h": 3600, "min": 60, "s": 1, "ms": 1e-3, "µs": 1e-6}
    name = next((name for name, size in sizes.items() if amount * scale >= 2 * size), "µs")
    return f"{float(f'{amount * scale / sizes[name]:.3g}'):g} {name}"


def long_steps(steps: Floats, times: float = LONG) -> Ints:
    """Which steps are many times the usual one, and the ones around them: a slower spell is no gap.

    >>> long_steps(np.array([1, 1, 1, 50, 1, 1])), long_steps(np.array([1, 1, 1, 1, 50, 50, 50]))
    (array([3]), array([], dtype=int64))
    """
    moving = np.flatnonzero(steps)
    sizes = np.abs(steps[moving])
    if len(sizes) < 2 or sizes.max() <= times * sizes.min():
        return moving[:0]
    middle = (len(sizes) - 1) // 2
    long = np.flatnonzero(sizes > times * np.partition(sizes, middle)[middle])
    around = long[:, None] + _AROUND
    inside = (around >= 0) & (around < len(sizes))
    ordinary = inside & (times * sizes[around.clip(0, len(sizes) - 1)] < sizes[long, None])
    return moving[long[4 * ordinary.sum(axis=1) >= 3 * inside.sum(axis=1)]]


def runs_forward(time: Floats) -> bool:
    """Whether the times are a clock's at all, as opposed to shuffled, reversed or constant."""
    steps = np.diff(time)
    return bool(np.count_nonzero(steps > 0) > 4 * np.count_nonzero(steps < 0))


def pace(time: Floats, unit: str, starts: Ints, values: Floats) -> Pace | None:
    """How these times are spaced within the stretches that begin at `starts`; None if they do not tell."""
    steps = np.diff(time)
    within = np.ones(len(steps), dtype=bool)
    within[starts[1:] - 1] = False
    if not within.any() or not runs_forward(time):
        return None
    within[np.flatnonzero(within)[long_steps(steps[within])]] = False
    own = steps[within]
    if (mean := float(own.mean())) <= 0:
        return None
    median = np.partition(own, len(own) // 2)[len(own) // 2]
    alike = np.abs(own - median) < median / 4
    is_steady = alike.mean() >= 2 / 3
    clock = np.append(0.0, np.cumsum(np.where(within, steps, mean)))
    drift = np.abs(clock / mean - np.arange(len(time))).max()
    allowed = max(_DRIFT_STEPS, _DRIFT_SHARE * len(time)) if is_steady else _JITTER
    is_slight = own.std() < _SLIGHT * mean and own.max() < 1.9 * median
    is_regular = bool(
        # Stamps that are coarser than the samples say nothing of their spacing.
        median == 0
        or (unit == "date" and median == DAY and _skips_weekends(time))
        or (
            drift <= min(allowed, max(len(time) / 8, 1.5))
            and not (drift > max(0.5, _DRIFT_SHARE * len(time) / 2) and _changes_rate(own - mean))
            and (is_slight or not _follow_stamps(values, np.where(within, steps, 0)))
        )
    )
    is_nominal = is_regular and is_steady and own.min() > -mean * LONG and np.mean(own == 0) < 0.1
    return Pace(
        float(own[alike].mean()) if is_nominal else mean,
        is_regular,
        np.maximum.accumulate(clock),
        np.append(0, np.flatnonzero(~within) + 1),
    )


def _skips_weekends(time: Floats) -> bool:
    return len(np.unique(np.round((time - time[0]) / DAY) % 7)) in (5, 6)


def _changes_rate(excess: Floats) -> bool:
    """Whether long steps follow long ones. Under jitter a short one does."""
    return bool(excess[1:] @ excess[:-1] > 0.6 * (excess @ excess))


def _follow_stamps(values: Floats, steps: Floats) -> bool:
    """Whether each sample lies nearer the line between its neighbours by its stamp than halfway along it.

    The stamps alone cannot tell uneven sampling from even sampling that a poor clock has recorded.
    """
    k = np.flatnonzero((steps[:-1] > 0) & (steps[1:] > 0))
    rise, across = values[k + 1] - values[k], values[k + 2] - values[k]
    stamped, even = (
        np.nansum(np.square(rise - share * across), axis=0)
        for share in ((steps[k] / (steps[k] + steps[k + 1]))[:, None], 0.5)
    )
    moving = even > 0
    # No one channel, such as a counter or a copy of the clock, may outvote the rest.
    shares = (stamped[moving] / even[moving]).clip(0.1, 10)
    return bool(np.log(shares / _SMOOTHER).sum() < 0)


def zone_name(zone: tzinfo | None, seconds: float) -> str:
    """What the zone is called at that moment; nothing if there is none."""
    return (datetime.fromtimestamp(seconds, zone).tzname() or "") if zone else ""
