"""A series' own time as the axis of a figure, with a gap at each break."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cbdtw_core.base.arrays import Floats
from cbdtw_core.data.series import Series
from cbdtw_core.data.time import UNITS, as_dates, date_precision, zone_name
from cbdtw_core.figures.base import axis, escaped

_WIDEST_GAP = 0.05
"""On a calendar, a break is drawn no wider than this share of the time that was recorded."""
_MOST_FOLDS = 20
_DATE_FORMATS = {
    "D": "%Y-%m-%d",
    "m": "%Y-%m-%d %H:%M",
    "s": "%Y-%m-%d %H:%M:%S",
    "ms": "%Y-%m-%d %H:%M:%S.%L",
}


class TimeAxis:
    """Turns positions among a series' samples into places on an axis of dates, times or, failing those, samples.

    Attributes:
        title: what the axis is called.
        hover: the part of a hovertemplate that says when a point is.
    """

    def __init__(self, series: Series) -> None:
        self._series, self._dated = series, False
        self._clock = np.arange(len(series), dtype=float)
        self.title, self.hover = "Sample", "sample %{x:.0f}"
        if series.time is None:
            return
        # A clock may stumble. One that starts again would draw the series over itself.
        clock, unit = np.maximum.accumulate(series.time), series.time_unit
        if clock[-1] == clock[0] or (clock - series.time).max() > _WIDEST_GAP * (clock[-1] - clock[0]):
            return
        if series.is_pen and (seconds := UNITS[unit]):
            clock, unit = (clock - clock[0]) * seconds, "s"
        self._clock, self._dated = clock, unit == "date"
        if self._dated:
            zone = escaped(zone_name(series.time_zone, clock[0]))
            self.title = f"Time ({zone})" if zone else "Time"
            self.hover = f"%{{x|{_DATE_FORMATS[date_precision(series.times_at(np.arange(20)))]}}}"
        elif series.is_timed:
            self.title, self.hover = f"Time ({unit})" if unit else "Time", f"%{{x:.12~g}} {unit}".strip()

    def numbers(self, positions: ArrayLike) -> Floats:
        """`at`, with dates as seconds since 1970."""
        return np.interp(np.asarray(positions, dtype=float), np.arange(len(self._clock)), self._clock)

    def at(self, positions: ArrayLike) -> np.ndarray:
        """The places of positions, which may lie between samples. NaN stays a gap."""
        return self._shown(self.numbers(positions))

    def positions(self, places: ArrayLike) -> Floats:
        """The positions of places that the browser reports, such as the ends of a selection."""
        samples = np.arange(len(self._clock))
        if not self._dated:
            return np.interp(np.asarray(places, dtype=float), self._clock, samples)
        given, own = (np.asarray(each, "M8[us]").astype(float) for each in (places, self._shown(self._clock)))
        return np.interp(given, own, samples)

    def gapped(self, positions: ArrayLike, *columns: ArrayLike) -> list[Floats]:
        """Rising positions and their values, with a NaN wherever a break or a lifted pen parts two of them."""
        places = np.asarray(positions, dtype=float)
        stretch = np.searchsorted(self._series.starts, places, side="right")
        parted = np.flatnonzero(np.diff(stretch)) + 1
        return [np.insert(np.asarray(each, dtype=float), parted, np.nan) for each in (places, *columns)]

    def layout(self, **options: Any) -> dict[str, Any]:
        """The axis. On a calendar, most of each long break is folded away, so that the samples have room."""
        if not self._dated:
            return axis(self.title, **{"exponentformat": "none"} | options)
        breaks = self._series.breaks
        before, after = self._clock[breaks - 1], self._clock[breaks]
        half = _WIDEST_GAP / 2 * (np.ptp(self._clock) - np.sum(after - before))
        folds = [
            {
                "bounds": np.datetime_as_string(
                    self._shown(np.array([before[k] + half, after[k] - half]))
                ).tolist()
            }
            for k in np.argsort(before - after)[:_MOST_FOLDS]
            if after[k] - before[k] > 4 * half
        ]
        return axis(self.title, **{"type": "date"} | ({"rangebreaks": folds} if folds else {}) | options)

    def _shown(self, numbers: Floats) -> np.ndarray:
        return as_dates(numbers, self._series.time_zone).astype("M8[ms]") if self._dated else numbers
