"""A signature as a movement: the same at any sampling rate, size or scale of pressure."""

from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from cbdtw_core.analyses.verification import tuned
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.errors import InputError
from cbdtw_core.data import pens
from cbdtw_core.data.series import Series, numbered_channels
from cbdtw_core.data.tables.columns import words

Points = NDArray[np.complex128]
"""Points or vectors in the plane, as x + iy."""

_TICK = 0.01
"""In seconds: the usual tablet's interval. It stands in for missing times, and for the time that a lift takes."""
_SHORTEST_WRITING = 0.15
# A stroke as brief as this, in seconds, is a sample of the pen in the air; a few of them show that a device follows it.
_AIR_STROKE, _LEAST_AIR = 0.025, 0.05
# A step into a stroke is a jump if it is this many times as long as those about it, or as late as usual.
_FAR, _LATE = 2, 1.6
# Without a pen state, a step is a lift if it is this many times as long as those beside it, and not short.
_LEAP = 2.5
_OVERSAMPLING = 3
_FULL_TURNS = (2 * np.pi, 360, 3600, 36000)


class Trace(NamedTuple):
    """A signature at `tuned.PLACES` instants, evenly spread over its writing.

    Attributes:
        position: about the centre, in units of the ink's radius.
        velocity: in radii for the whole writing. A jump between strokes is no movement.
        sensors: pressure over its mean, and the pen's angles.
        duration: in seconds, not counting the time that the pen was out of sight.
        tempo: mean acceleration over mean speed, in 1/s: how briskly the pen changes its course.
        length: of the ink, in radii.
        clock: for each recorded sample, the share of the writing that is done.
        centre, radius: the ink's mean position and its root-mean-square distance from that, as recorded.
    """

    position: Points
    velocity: Points
    sensors: dict[str, Floats]
    duration: float
    tempo: float
    length: float
    clock: Floats
    centre: complex
    radius: float


_READ: "WeakKeyDictionary[Series, Pen]" = WeakKeyDictionary()


class Pen:
    """What a device recorded of one signature. Ask `Pen.of`, which reads each series once."""

    def __init__(self, series: Series) -> None:
        columns = dict(zip(series.channels, series.values.T, strict=True))
        self.points = columns["x"] + 1j * columns["y"]
        if (self.points == self.points[0]).all():
            raise InputError(f"The pen never moves in {series.name}. Give a signature whose x and y change.")
        recorded = set(series.channels) - pens.unrecorded(series)
        self.sensors = {name: columns[name] for name in (*pens.PRESSURE, *pens.ANGLES) if name in recorded}
        times = _seconds(series.time)
        self.is_timed = times is not None
        self.times = _TICK * np.arange(len(series)) if times is None else times
        waits = np.diff(self.times)
        self.interval = float(np.median(waits[waits > 0]))
        self.jumps = self._find_jumps(series.starts[1:])
        self.airborne = self._find_air(series.starts)
        self._traces: dict[bool, Trace] = {}

    @classmethod
    def of(cls, series: Series) -> "Pen":
        if (pen := _READ.get(series)) is None:
            pen = _READ[series] = cls(series)
        return pen

    @property
    def is_blind(self) -> bool:
        """Whether the pen was lifted, and the device did not follow it through the air."""
        return bool(self.jumps.any() and not self.airborne.any())

    @property
    def lifted(self) -> NDArray[np.bool_]:
        """For each step, whether it leaves no ink."""
        return self.jumps | self.airborne[1:] | self.airborne[:-1]

    def trace(self, air: bool) -> Trace:
        """The movement, with or without any part of it that is in the air."""
        air = air or not self.airborne.any()
        if air not in self._traces:
            # Hovering before the first stroke and after the last is no part of a signature.
            down = np.cumsum(~self.airborne)
            hovers = (down[:-1] == 0) | (down[:-1] == down[-1])
            unseen = self.jumps | hovers if air else self.lifted
            self._traces[air] = self._trace(unseen if not unseen.all() else self.jumps)
        return self._traces[air]

    def _find_jumps(self, starts: NDArray[np.int64]) -> NDArray[np.bool_]:
        """For each step, whether it leads to a new stroke by a way that was not recorded."""
        # Resampling spreads a jump over the steps on either side, so a few about each start are looked at.
        steps, waits = np.abs(np.diff(self.points)), np.diff(self.times)
        reach = int(np.clip(np.ceil(_TICK / self.interval), 1, 20))
        around = (starts[:, None] - 1 + np.arange(-reach - 1, reach + 2)).clip(0, len(steps) - 1)
        near, outer = around[:, 1:-1], steps[around[:, [0, -1]]].max(axis=1, keepdims=True)
        jumps = np.zeros(len(steps), bool)
        jumps[near[(steps[near] > _FAR * outer) | (waits[near] > _LATE * self.interval)]] = True
        return jumps & ~jumps.all()

    def _find_air(self, starts: NDArray[np.int64]) -> NDArray[np.bool_]:
        lengths = np.diff(starts, append=len(self.points))
        air = np.repeat((lengths == 1) | (lengths * self.interval < _AIR_STROKE), lengths)
        if "pressure" in self.sensors:
            air |= self.sensors["pressure"] == 0
        runs = np.count_nonzero(air[1:] & air[:-1] & ~self.jumps)
        return air & (runs * self.interval >= _LEAST_AIR) & ~air.all()

    def _trace(self, unseen: NDArray[np.bool_]) -> Trace:
        # Tablets stamp samples in bursts, and sometimes backwards, so the waits are evened out.
        waits = np.where(unseen, self.interval, np.diff(self.times))
        waits = gaussian_filter1d(waits.clip(-3 * self.interval), 1.5).clip(self.interval / 10)
        waits[unseen] = _TICK * (unseen & np.append(~unseen[1:], False))[unseen]
        clock = np.append(0, np.cumsum(waits))
        travel = np.append(0, np.cumsum(np.diff(self.points) * ~unseen))

        grid = np.linspace(0, clock[-1] * (1 - 1e-9), _OVERSAMPLING * tuned.PLACES)
        columns = [self.points, travel, *(self._sensor(name) for name in self.sensors)]
        smooth = gaussian_filter1d(
            [np.interp(grid, clock, column) for column in columns],
            tuned.SMOOTHING * len(grid),
            mode="nearest",
        )
        places = slice(_OVERSAMPLING // 2, None, _OVERSAMPLING)
        position, velocity = smooth[0, places], np.gradient(smooth[1])[places] * len(grid)
        radius = position.std() or 1.0

        ticks = np.arange(0, clock[-1] + 2 * _TICK, _TICK)
        steps = gaussian_filter1d(np.diff(np.interp(ticks, clock, travel)), tuned.TEMPO_SMOOTHING / _TICK)
        way = np.abs(steps).sum() + 1e-6 * radius
        return Trace(
            position=(position - position.mean()) / radius,
            velocity=velocity / radius,
            sensors=dict(zip(self.sensors, smooth[2:, places].real.copy(), strict=True)),
            duration=float(clock[-1]),
            tempo=float(np.abs(np.diff(steps)).sum() / way / _TICK) + 1e-6,
            length=float(way / radius),
            clock=clock / clock[-1],
            centre=complex(position.mean()),
            radius=float(radius),
        )

    def _sensor(self, name: str) -> Floats:
        values = self.sensors[name]
        if name == "azimuth":
            return np.unwrap(
                values, period=next((t for t in _FULL_TURNS if np.abs(values).max() <= t), 1e300)
            )
        if name == "pressure":
            return values / (np.abs(values[~self.airborne]).mean() or 1)
        return values


def as_signature(series: Series) -> Series:
    """The series as pen data, if it has x and y and either pressure or nothing that a pen does not record.

    Case and units do not count in a name, and two nameless channels are x and y.
    """
    meant = pens.POSITION if series.channels == numbered_channels(2) else tuple(map(words, series.channels))
    is_pens = "pressure" in meant or set(meant) <= set(pens.CHANNELS)
    if series.is_pen or not is_pens or any(meant.count(name) != 1 for name in pens.POSITION):
        return series
    names = tuple(
        name if name in pens.CHANNELS and meant.count(name) == 1 else given
        for name, given in zip(meant, series.channels, strict=True)
    )
    if series.strokes is not None:
        return replace(series, channels=names)
    x, y = (series.values[:, names.index(name)] for name in pens.POSITION)
    steps = np.hypot(np.diff(x), np.diff(y))
    beside = np.pad(steps, 1, mode="reflect")
    leaps = np.flatnonzero(steps > _LEAP * np.maximum(beside[:-2], beside[2:]).clip(steps.mean() / 2)) + 1
    note = "There is no pen state, so x and y were taken for a signature that is lifted where they or the times leap."
    strokes = np.union1d(series.starts, leaps)
    return replace(
        series, channels=names, strokes=strokes, breaks=series.breaks[:0], notes=(*series.notes, note)
    )


def _seconds(time: Floats | None) -> Floats | None:
    """Seconds from the start. Whatever their unit, a thousandth of them or a thousand times as many is no signature."""
    if time is None or time[-1] <= time[0] or (np.diff(time) == 1).all():
        return None
    thousands = np.floor(np.log10((time[-1] - time[0]) / _SHORTEST_WRITING) / 3)
    return np.asarray((time - time[0]) / 1000**thousands)
