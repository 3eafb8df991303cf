"""SVC2004 and .svc pen files: a count, then x, y, time, pen state[, azimuth, altitude, pressure]."""

import re

import numpy as np

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.readers.files import File
from cbdtw_core.data.readers.numbers import number_rows
from cbdtw_core.data.readers.options import Choices
from cbdtw_core.data.series import Series, stroke_starts

CHANNELS = ("x", "y", "azimuth", "altitude", "pressure")
_START = re.compile(
    r"""(?: [ \t]* (?:[^\d\s+.,;-].*)? \n )*  # titles, comments and blank lines
    [ \t]* (?P<count>\d+) [ \t,;]* \n \s*
    (?:[-+.\de]+[ \t,;]+){3} [0-5](?:\.0*)? (?:(?:[ \t,;]+[-+.\de]+){3})? [ \t]* (?:\n|$)""",
    re.VERBOSE,
)
_START_LENGTH = 1000
SIGNATURE_NAME = re.compile(r"U(\d+)S(\d+)|USER(\d+)_(\d+)", re.IGNORECASE)
# SVC2004's tablet reports a point every 10 ms.
_INTERVAL = 10


def looks_like_pen(file: File) -> bool:
    """Whether a text file starts as a pen file does. One with an SVC2004 name may lack its count."""
    count = "0\n" if SIGNATURE_NAME.fullmatch(file.path.stem) else ""
    return any(_START.match(prefix + file.text[:_START_LENGTH]) for prefix in ("", count))


def read(file: File, choices: Choices) -> list[Series]:
    """The one signature in a pen file."""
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
    return [Series(values, channels, file.name, time=rows[:, 2].copy(), notes=notes, strokes=strokes)]


def write_svc2004(series: Series) -> str:
    """A pen series as the text of an SVC2004 Task 2 file, with zeros for the channels that it lacks."""
    if not series.is_pen or series.strokes is None:
        raise InputError(f"{series.name} is not pen data. It needs channels x and y, and a pen state.")
    columns = dict(zip(series.channels, series.values.T, strict=True))
    x, y, *others = (columns.get(channel, np.zeros(len(series))) for channel in CHANNELS)
    time = _INTERVAL * np.arange(len(series)) if series.time is None else series.time
    state = np.ones(len(series))
    state[series.strokes] = 0
    rows = np.column_stack([x, y, time, state, *others]).tolist()
    lines = (" ".join(repr(value).removesuffix(".0") for value in row) for row in rows)
    return "\n".join([str(len(series)), *lines, ""])
