"""A table's time columns as numbers with a unit. A row without a time has NaN."""

import re
import warnings
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from typing import Any, NamedTuple

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.data.options import ask
from cbdtw_core.data.tables.cells import DOTTED_MONTH, kind_of
from cbdtw_core.data.tables.columns import TableColumn
from cbdtw_core.data.time import DAY, UNITS, as_seconds

_UNIT_WORDS = {
    "ns": "ns|nanos(econds?)?",
    "µs": "[uµμ]s|micros(econds?)?",
    "ms": "ms|msec|millis(econds?)?",
    "s": "s|secs?|seconds?",
    "min": "mins?|minutes?",
    "h": "h|hrs?|hours?",
    "d": "d|days?",
}
# The years 2001 to 2039 in seconds since 1970, and 1954 to 2064 in a spreadsheet's days.
_UNIX_TIMES, _SERIAL_DAYS = (1e9, 2.2e9), (2e4, 6e4)
_SERIAL_1970 = 25569
_CLOCK = re.compile(
    r"(?:(\d+) days?,? )?(\d+):(\d\d)(?::(\d\d))?(?:[.,:](\d+))? ?(?:([ap])\.?m\.?)?", re.IGNORECASE
)
_DOTTED_CLOCK = re.compile(r"^([01]?\d|2[0-4])\.([0-5]\d)\.([0-5]\d)$")
_DATE = re.compile(r"(?:[^\W\d]+\.?,? )?(\d{1,4})([-/.M]) ?(\d{1,4})(?:\2 ?(\d{1,4}))?\.?(?:[ T,_]+(.*))?")
_ISO = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d(:\d\d(:\d\d(\.\d*)?)?)?)?")
# Other spellings of a date, its clock time and its zone, which loggers and other languages use.
_RESPELLED = (
    (re.compile(r"^(\d{4})(?:[年년] ?|(?=\d{4}[T_-]))(\d\d?)[月월]? ?(\d\d?)?[日일-]?[ T_]*"), r"\1-\2-\3 "),
    (re.compile(r"- $"), ""),
    (re.compile(r"^(Q[1-4])[ -](\d{4})$"), r"\2\1"),
    (re.compile(r"(?<=[ T_])(\d\d?)([-.]?)(\d\d)\2(\d\d)(?=\.\d|Z|$)(?<![ T_]\d{5})"), r"\1:\3:\4"),
    (re.compile(r"(?<=\d) [A-Z]{2,3}T$"), ""),
)
_OFFSET = re.compile(r":\d\d(?:\.\d+)? ?([-+])(\d\d):?(\d\d)?$")


class Times(NamedTuple):
    """A time for each row, in one of `time.UNITS`."""

    values: Floats
    unit: str
    zone: tzinfo | None = None


def read_times(columns: list[TableColumn], table: str, dayfirst: bool | None, is_pen: bool) -> Times | None:
    """The times in the finest column, or in one of dates beside one of clock times. None if unreadable."""
    readings = [column_times(column, table, dayfirst, is_pen) for column in columns]
    dates = [times for times in readings if times.unit == "date" and not (times.values % DAY > 0).any()]
    clocks = [
        times.values
        for times, column in zip(readings, columns, strict=True)
        if times.unit == "s" and column.kind == "stamp" and not (times.values > DAY).any()
    ]
    if dates and clocks:
        # A logger may write the date only when it changes.
        written = np.maximum.accumulate(np.isfinite(days := dates[0].values) * np.arange(len(days)))
        return Times(days[written] + clocks[0], "date")
    readings = [times for times, column in zip(readings, columns, strict=True) if _is_usable(times, column)]
    if len(readings) > 1:
        readings.sort(key=lambda times: (-len(np.unique(times.values)), times.unit != "date"))
    return readings[0] if readings else None


def _is_usable(times: Times, column: TableColumn) -> bool:
    """Whether the rows without a time are totals and slips, and not samples with dates in another language."""
    lacking = column.cells[np.isnan(times.values)]
    unread = sum(isinstance(cell, str) and any(map(str.isdigit, cell)) for cell in lacking)
    return 2 * len(lacking) < len(column.cells) and unread <= 2 + len(column.cells) / 20


def past_midnight(clock: Floats) -> Floats:
    """Times of day that go on counting where they pass midnight."""
    return clock + DAY * np.cumsum(np.diff(clock, prepend=clock[0]) <= -DAY / 2) * (clock.max() < DAY)


def in_time_order(count: int, time: Floats | None, is_dated: bool) -> tuple[Ints, tuple[str, ...]]:
    """The order in which rows are samples, and any note on it."""
    rows = np.arange(count)
    if time is None or ((steps := np.diff(time)) >= 0).all():
        return rows, ()
    if (steps <= 0).all():
        return rows[::-1], ("The rows run from newest to oldest, and were reversed.",)
    order = np.argsort(time, kind="stable")
    # A clock that is started again or put back repeats its times, or at least falls between them.
    if (steps := np.diff(time[order])).all() and (is_dated or np.ptp(steps) < steps.min()):
        return order, ("The rows were put in time order.",)
    return rows, (
        f"Time goes back at sample {np.argmax(np.diff(time) < 0) + 2}; the rows keep their order. "
        "If a column tells several series apart, give it the role id.",
    )


def unix_unit(value: float) -> str | None:
    """The unit in which a number is a recent Unix time, if there is one."""
    units = ("s", "ms", "µs", "ns")
    return next(
        (unit for unit in units if _UNIX_TIMES[0] < value * (UNITS[unit] or 0) < _UNIX_TIMES[1]), None
    )


def column_times(column: TableColumn, table: str, dayfirst: bool | None, is_pen: bool) -> Times:
    """The times in one column."""
    cells = column.cells
    if cells.dtype.kind in "Mm":
        return Times(as_seconds(cells), "date" if cells.dtype.kind == "M" else "s", column.zone)
    if column.kind == "number":
        return _from_numbers(column, is_pen)
    with suppress(ValueError, TypeError):
        if _ISO.fullmatch(cells[0]) and _ISO.fullmatch(cells[-1] or cells[0]):
            with warnings.catch_warnings(action="ignore"):
                return Times(as_seconds(cells.astype("datetime64[us]")), "date")
    codes, distinct = column.factors
    clocks = np.array([_duration(cell) for cell in distinct])
    if 2 * np.isfinite(clocks).sum() >= len(clocks):
        return Times(clocks[codes], "s")
    texts = [_respelled(cell) for cell in distinct]
    zone = next((_zone(text) for text in texts if text), None)
    dates = _from_dates(texts, table, dayfirst)
    # Some languages write 06:30:00 as 06.30.00. It is a clock if more of it can be read so than as dates.
    if np.isnan(dates).any():
        clocks = np.array([_duration(_DOTTED_CLOCK.sub(r"\1:\2:\3", text)) for text in texts])
        if np.isfinite(clocks).sum() > np.isfinite(dates).sum():
            return Times(clocks[codes], "s")
    return Times(dates[codes], "date", zone)


def compact_dates(column: TableColumn) -> Floats | None:
    """The dates in a column of numbers such as 202401, 20240131 or 20240131060000, if all are such."""
    known = column.numbers[np.isfinite(column.numbers)]
    if not column.is_discrete or not any(
        19 < known.min() / 10**k < known.max() / 10**k < 21 for k in (4, 6, 10, 12)
    ):
        return None
    numbers, codes = np.unique(column.numbers, return_inverse=True)
    stamps = [f"{number:.0f}" for number in numbers]
    texts = [
        _iso([each[:4], each[4:6], each[6:8] or "1"], ":".join(re.findall("..", each[8:]))) for each in stamps
    ]
    dates = _parse(texts)[codes]
    return dates if np.isfinite(dates).sum() == len(known) else None


def _respelled(cell: Any) -> str:
    """A date's text, or "" for a cell that holds none."""
    text = str(cell).strip("' ") if kind_of(cell) == "stamp" or DOTTED_MONTH.fullmatch(str(cell)) else ""
    for pattern, usual in _RESPELLED:
        text = pattern.sub(usual, text)
    return text.strip()


def _from_numbers(column: TableColumn, is_pen: bool) -> Times:
    """Numbers in the unit that the heading names, unless they spell dates."""
    values = np.where(np.isinf(column.numbers), np.nan, column.numbers)
    heading = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name).lower())
    named = (unit for unit, spelled in _UNIT_WORDS.items() for word in heading if re.fullmatch(spelled, word))
    unit, known = next(named, ""), values[np.isfinite(values)]
    if len(known) < 2:
        return Times(values, unit)
    low, high, step = known.min(), known.max(), abs(known[np.argmax(known != known[0])] - known[0])
    if unit in ("", "d") and not is_pen and (dates := compact_dates(column)) is not None:
        return Times(dates, "date")
    if (unix := unix_unit(low)) and unit in ("", unix):
        scale = round(1 / (UNITS[unix] or 1))
        # A device's nanoseconds since it started pass for Unix milliseconds, but hours apart.
        if is_pen or (step > 3600 * scale and (known % scale).any()):
            return Times(values, unix if is_pen else unit)
        return Times(values / scale, "date")
    if is_pen and not unit and (step < 0.1 or 2 <= step <= 100):
        # A tablet reports tens or hundreds of points a second.
        return Times(values, "s" if step < 0.1 else "ms")
    names_dates = bool(re.search("date|datum|fecha", column.words))
    # A minute or an hour is no round share of a day, whereas a rate is a round share of a second.
    in_days = names_dates or (round(step, 5) != round(step, 9) and abs(step * DAY - round(step * DAY)) < 0.1)
    if not unit and in_days and _SERIAL_DAYS[0] < low and high < _SERIAL_DAYS[1]:
        seconds = (values - _SERIAL_1970) * DAY
        return Times(seconds.round(0 if step * DAY > 0.9 else 3), "date")
    return Times(values, unit)


def _duration(cell: Any) -> float:
    """A clock time or a duration in seconds. 10:30 is hours and minutes, and 10:30.5 minutes and seconds."""
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    if isinstance(cell, date) and cell.year == 1900:
        # A spreadsheet's clock that runs past 24 hours goes on into the first days of its calendar.
        return (datetime.fromisoformat(str(cell)) - datetime(1899, 12, 31)).total_seconds()
    if not isinstance(cell, str | time) or not (match := _CLOCK.fullmatch(str(cell).strip("' "))):
        return np.nan
    days, hours, minutes, seconds, fraction, half = match.groups()
    if fraction and not seconds:
        hours, minutes, seconds = 0, hours, minutes
    hours = int(hours) % 12 + 12 * (half in "pP") if half else int(hours)
    return int(days or 0) * DAY + hours * 3600 + int(minutes) * 60 + float(f"{seconds or 0}.{fraction or 0}")


def _from_dates(texts: list[str], table: str, dayfirst: bool | None) -> Floats:
    """Distinct dates in seconds since 1970. Points between its parts put the day first."""
    matches = [_DATE.fullmatch(text) for text in texts]

    def read(dayfirst: bool) -> Floats:
        pairs = zip(texts, matches, strict=True)
        return _parse([_reordered(match, dayfirst) if match else text for text, match in pairs])

    unclear = next((m for m in matches if m and m[4] and len(m[1]) < 3 and int(m[1]) != int(m[3])), None)
    if dayfirst is not None or unclear is None or unclear[2] == ".":
        return read(dayfirst is not False)
    readings = sorted(map(read, (True, False)), key=_disorder)
    if _disorder(readings[0]) < _disorder(readings[1]):
        return readings[0]
    raise ask(
        f"{table} has dates such as {unclear[0]}, which may start with the day or with the month.",
        "dayfirst",
        {True: "for the day", False: "for the month"},
    )


def _disorder(seconds: Floats) -> tuple[int, bool, bool]:
    """How a reading of dates falls short: dates that do not exist, then turning back, then sudden leaps."""
    steps = np.diff(seconds[np.isfinite(seconds)])
    leaps = len(steps) > 1 and np.abs(steps).max() > 20 * max(np.median(np.abs(steps)), DAY)
    return int(np.isnan(seconds).sum()), bool((steps > 0).any() and (steps < 0).any()), bool(leaps)


def _reordered(match: re.Match[str], dayfirst: bool) -> str:
    first, _, second, third, clock = match.groups()
    if third is None:
        parts = [first, second, "1"] if len(first) == 4 else [second, first, "1"]
    else:
        parts = (
            [first, second, third]
            if len(first) > 2
            else [third, *((second, first) if dayfirst else (first, second))]
        )
    return _iso(parts, clock or "")


def _iso(parts: list[str], clock: str) -> str:
    """Year, month and day as ISO 8601 writes them, or "" if there is no such day."""
    try:
        year, month, day = map(int, parts)
        # Two digits stand for 1969 to 2068, as they do in POSIX.
        year += 0 if year > 99 else 1900 if year > 68 else 2000
        when = date(year, month, day)
        if clock.startswith("24:00"):
            when, clock = when + timedelta(days=1), f"00{clock[2:]}"
        return f"{when} {clock.replace(',', '.')}".rstrip()
    except (ValueError, OverflowError):
        return ""


def _parse(texts: list[str]) -> Floats:
    """Dates with the year first or the month in words. NumPy reads the usual ones without loading pandas."""
    with suppress(ValueError):
        if all(_ISO.fullmatch(text) for text in texts if text):
            return as_seconds(np.array(texts, dtype="datetime64[us]"))
    import pandas as pd

    with warnings.catch_warnings(action="ignore"):
        # "Jan-24" is a month, which pandas takes for a day.
        cells = pd.Series(texts).str.replace(r"^([A-Za-z]{3})-(\d\d)$", r"1 \1 \2", regex=True)
        cells = cells.str.replace(" Q", "Q")
        moments = pd.to_datetime(cells, utc=True, errors="coerce")
        if (moments.isna() & (cells != "")).any():
            moments = pd.to_datetime(cells, utc=True, errors="coerce", format="mixed")
    return as_seconds(moments.dt.tz_convert(None).to_numpy())


def _zone(text: str) -> tzinfo | None:
    if not (offset := _OFFSET.search(text)) or int(offset[2]) > 14:
        return None
    return timezone(int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
