"""Pen files in text: SVC2004's, and tables whose nameless columns are laid out as a known tablet's.

An SVC2004 or .svc file has a count, then x, y, time, pen state[, azimuth, altitude, pressure].
"""

import re
from pathlib import PurePosixPath

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.options import ReadOptions
from cbdtw_core.data.pens import CHANNELS
from cbdtw_core.data.readers.files import File
from cbdtw_core.data.readers.numbers import number_rows
from cbdtw_core.data.series import Series, stroke_starts
from cbdtw_core.data.tables import Table
from cbdtw_core.data.time import UNITS

_START = re.compile(
    r"""(?: [ \t]* (?:[^\d\s+.,;-].*)? \n )*  # titles, comments and blank lines
    [ \t]* (?P<count>\d+) [ \t,;]* \n \s*
    (?:[-+.\de]+[ \t,;]+){3} [0-5](?:\.0*)? (?:(?:[ \t,;]+[-+.\de]+){3})? [ \t]* (?:\n|$)""",
    re.VERBOSE,
)
_START_LENGTH = 1000
_NUMBERED = re.compile(r"U(\d+)S(\d+)|USER(\d+)_(\d+)", re.IGNORECASE)
_MCYT_NAME = re.compile(r"(?:\d{4}_)?(\d{4})([vf])\d\d", re.IGNORECASE)
_LAST_GENUINE = 20
FORGED = re.compile(r"((skilled|random)[ _-]?)?forg(ed|ery|eries)[ _-]?\d*", re.IGNORECASE)
VERDICT = re.compile(f"genuine|{FORGED.pattern}", re.IGNORECASE)
"""The name of a folder that says whether its signatures are genuine."""
_MCYT_ROLES = ("time", "x", "y", "pressure", "pen up", "azimuth", "altitude")
# SVC2004's tablet reports a point every 10 ms.
_INTERVAL = 10


def signed(path: PurePosixPath) -> tuple[str, bool] | None:
    """The writer that a file's name gives, and whether it is genuine: as in SVC2004, SCUT-MMSIG or MCYT.

    >>> signed(PurePosixPath("U07S21.txt")), signed(PurePosixPath("0002v00.txt"))
    (('U7', False), ('0002', True))
    """
    if match := _NUMBERED.fullmatch(path.stem):
        number, attempt = (int(group) for group in match.groups() if group)
        return f"U{number}", attempt <= _LAST_GENUINE
    return (match[1], match[2] in "vV") if (match := _MCYT_NAME.fullmatch(path.stem)) else None


def looks_like_pen(file: File) -> bool:
    """Whether a text file starts as an SVC2004 file does. One with such a name may lack its count."""
    count = "0\n" if _NUMBERED.fullmatch(file.path.stem) else ""
    start = file.opening[:_START_LENGTH]
    return bool(_START.match(start) or (count and _START.match(count + start)))


def implied_roles(table: Table, path: PurePosixPath) -> dict[str, str]:
    """The roles in MCYT's seven columns, or in a table whose name or folder says that it is a signature."""
    columns, names = table.columns, [column.name for column in table.columns]
    is_bare = len(table) > 1 and all(column.is_nameless and column.kind == "number" for column in columns)
    if is_bare and len(columns) == len(_MCYT_ROLES) and _is_mcyt(*(column.numbers for column in columns)):
        return dict(zip(names, _MCYT_ROLES, strict=True))
    if not signed(path) and not any(map(VERDICT.fullmatch, path.parts[-3:-1])):
        return {}
    if not is_bare:
        position = {column.name: column.words for column in columns if column.words in ("x", "y")}
        return position if sorted(position.values()) == ["x", "y"] else {}
    # SCUT-MMSIG has x and y, then on a phone the time, then on a phone or a tablet the pen state.
    rest = [
        "pen" if _is_switch(each.numbers) else "time" if _rises(each.numbers) else "" for each in columns[2:]
    ]
    is_known = len(columns) > 1 and rest in ([], ["pen"], ["time"], ["time", "pen"], ["pen", "time"])
    return dict(zip(names, ["x", "y", *rest], strict=True)) if is_known else {}


def _is_mcyt(time: Floats, x: Floats, y: Floats, pressure: Floats, up: Floats, *angles: Floats) -> bool:
    """Whether the pressure falls where the pen is up or, if it never is, all are a tablet's counts."""
    counts = np.array([pressure, *angles])
    if not (_rises(time) and _is_switch(up) and (counts >= 0).all() and up.mean() < 0.75):
        return False
    if up.any():
        return bool(4 * pressure[up == 1].mean() < pressure[up == 0].mean() and angles[1].max() <= 900)
    return bool((counts == counts.round()).all() and angles[1].max() <= 900)


def _is_switch(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def _rises(values: Floats) -> bool:
    return bool((np.diff(values) >= 0).all() and values[-1] > values[0])


def read(file: File, options: ReadOptions) -> list[Series]:
    """The one signature in a pen file."""
    file.check_lines(limits.MAX_SAMPLES, "samples")
    start = _START.match(file.text[:_START_LENGTH])
    # A spreadsheet saves these files with commas or semicolons.
    lines = file.text.replace(",", " ").replace(";", " ").split("\n")
    above = file.text[: start.start("count")] if start else ""
    count = int(lines[above.count("\n")]) if lines[above.count("\n")].strip().isdecimal() else None
    rows = number_rows(lines, file.name, skip=above.count("\n") + (count is not None))
    if rows.shape[1] not in (4, 7):
        raise InputError(
            f"{file.name} has {rows.shape[1]} columns; a pen file has x, y, time and pen state, then perhaps "
            "azimuth, altitude and pressure. Save other tables as .csv."
        )
    if count not in (None, len(rows)):
        raise InputError(
            f"{file.name} announces {count} points on its first line but holds {len(rows)}. "
            "It may be cut short: download it again, or correct that line."
        )
    values = np.delete(rows, (2, 3), axis=1)
    strokes, notes = stroke_starts(rows[:, 3])
    notes += ("The lines above the count of points were left out.",) if above.strip() else ()
    channels = CHANNELS[: values.shape[1]]
    return [
        Series(
            values, channels, file.name, time=rows[:, 2].copy(), notes=notes, strokes=strokes, time_unit="ms"
        )
    ]


def write_svc2004(series: Series) -> str:
    """A pen series as the text of an SVC2004 Task 2 file, with zeros for the channels that it lacks."""
    if not series.is_pen or series.strokes is None:
        raise InputError(f"{series.name} is not pen data. It needs channels x and y, and a pen state.")
    columns = dict(zip(series.channels, series.values.T, strict=True))
    x, y, *others = (columns.get(channel, np.zeros(len(series))) for channel in CHANNELS)
    unit = (UNITS[series.time_unit] or 1e-3) / 1e-3
    time = _INTERVAL * np.arange(len(series)) if series.time is None else series.time * unit
    state = np.ones(len(series))
    state[series.strokes] = 0
    rows = np.column_stack([x, y, time, state, *others]).tolist()
    lines = (" ".join(repr(value).removesuffix(".0") for value in row) for row in rows)
    return "\n".join([str(len(series)), *lines, ""])
