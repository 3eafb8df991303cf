"""A DataFrame as one or more Series: every tabular format, and every caller's DataFrame, ends here."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.series import ROLES, Column, Series, stroke_starts
from cbdtw_core.data.tables.columns import TableColumn
from cbdtw_core.data.tables.doubts import doubts
from cbdtw_core.data.tables.roles import assign, group_rows

_LEFT_OUT = {"time": "time", "id": "series id", "label": "label", "pen": "pen state", "ignore": "ignored"}


def from_frame(
    frame: pd.DataFrame,
    name: str,
    roles: Mapping[str, str] | None = None,
    *,
    decimal: str = ".",
    notes: tuple[str, ...] = (),
) -> list[Series]:
    """The series in a table with one row a sample: one for each id, or just one, which is called `name`.

    >>> frame = pd.DataFrame({"time": [0, 1, 2], "x": [5, 3, 4], "label": "NA"})
    >>> [(series.channels, series.label) for series in from_frame(frame, "table")]
    [(('x',), 'NA')]
    """
    limits.check_table(name, *frame.shape)
    columns, implied = _columns(frame, name, decimal)
    chosen = {**implied, **(roles or {})}
    assigned = assign(columns, chosen)
    having = {role: [column for column in columns if assigned[column.name] == role] for role in ROLES}
    if not having["channel"]:
        raise InputError(
            f"{name} has no column of measurements among {', '.join(assigned)[:200]}. "
            "Give one the role channel, or check that one separator parts all its columns."
        )
    groups = group_rows(having["id"], len(frame))
    limits.check_shape(name, max(map(len, groups)), len(having["channel"]))
    values = np.column_stack([column.numbers for column in having["channel"]])
    time = _time(having["time"])
    channels = _channel_names(having["channel"], is_pen=bool(having["pen"]))
    described = tuple(Column(*item) for item in assigned.items())
    if others := [f"{column} ({_LEFT_OUT[role]})" for column, role in assigned.items() if role != "channel"]:
        notes += (f"Columns that are not channels: {', '.join(others)}.",)
    if having["time"] and time is None:
        notes += (
            "The times have gaps or no single reading, so samples are numbered. YYYY-MM-DD dates are plain.",
        )
    notes += doubts(having["channel"], chosen, groups)
    if assigned.get("column 1") == "ignore" and len(having["channel"]) > len(frame):
        notes += ("The table is wider than it is long. If its first column names channels, transpose it.",)

    members = []
    for group in groups:
        rows, order_notes = _in_time_order(group, time)
        label, label_notes = _label(having["label"], rows)
        strokes, pen_notes = (
            stroke_starts(_pen_state(having["pen"][0], rows)) if having["pen"] else (None, ())
        )
        own = "-".join(column.texts[rows[0]] for column in having["id"])
        members.append(
            Series(
                values[rows],
                channels,
                name if len(groups) == 1 else own,
                label,
                None if time is None else time[rows],
                notes + order_notes + label_notes + pen_notes,
                strokes,
                columns=described,
            )
        )
    return members


def column_names(headings: list[str]) -> list[str]:
    """A name of its own for each column.

    >>> column_names(["x", "", " x "])
    ['x', 'column 2', 'x (2)']
    """
    names: dict[str, None] = {}
    seen = Counter[str]()
    for number, heading in enumerate(headings, 1):
        name = base = " ".join(heading.split()) or f"column {number}"
        while name in names:
            seen[base] += 1
            name = f"{base} ({seen[base] + 1})"
        names[name] = None
    return list(names)


def _columns(frame: pd.DataFrame, table: str, decimal: str) -> tuple[list[TableColumn], dict[str, str]]:
    """The index and the columns, with the roles that their place in the frame implies."""
    is_array = frame.columns.dtype.kind == "i" and list(frame.columns) == list(range(frame.shape[1]))
    headings = [" ".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in frame.columns]
    cells = [column for _, column in frame.items()]
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    if len(levels) == 1 and levels[0].name is None and levels[0].dtype.kind not in "Mmf":
        levels = []
    names = column_names(
        ([""] * len(cells) if is_array else headings) + [str(level.name or "index") for level in levels]
    )
    columns = [
        TableColumn(name, column, table, decimal)
        for name, column in zip(names, cells + [level.to_series() for level in levels], strict=True)
    ]
    implied = {column.name: "channel" for column in columns if is_array and column.kind == "number"}
    implied |= dict.fromkeys(names[len(cells) :], "id") | {name: "time" for name in names[-1:] if levels}
    return columns, implied


def _channel_names(channels: list[TableColumn], is_pen: bool) -> tuple[str, ...]:
    if all(column.is_nameless for column in channels):
        # A pen state among nameless columns makes the first two the position.
        return ("x", "y", *(column.name for column in channels[2:]))[: len(channels)] if is_pen else ()
    pen_names = ("x", "y", "azimuth", "altitude", "pressure") if is_pen else ()
    return tuple(column.words if column.words in pen_names else column.name for column in channels)


def _time(columns: list[TableColumn]) -> Floats | None:
    """The times in the finest time column, or in a column of dates beside one of clock times."""
    readings = [column.times for column in columns if column.times is not None]
    if len(readings) < len(columns) or len(readings) < 2:
        return readings[0] if readings else None
    first, second = readings[:2]
    if columns[0].kind == columns[1].kind == "stamp" and not (first % 86400).any() and second.max() < 86400:
        return first + second
    return max(readings, key=lambda times: len(np.unique(times)))


def _in_time_order(rows: Ints, time: Floats | None) -> tuple[Ints, tuple[str, ...]]:
    if time is None or ((steps := np.diff(time[rows])) >= 0).all():
        return rows, ()
    if (steps <= 0).all():
        return rows[::-1], ("The rows run from newest to oldest, and were reversed.",)
    return rows, (
        f"Time goes back at sample {np.argmax(steps < 0) + 2}; the rows keep their order. Sort them, or if a "
        "column tells several series apart, give it the role id.",
    )


def _label(columns: list[TableColumn], rows: Ints) -> tuple[str | None, tuple[str, ...]]:
    labels = set(columns[0].texts[rows]) - {""} if columns else set()
    if len(labels) > 1:
        return None, (f"{columns[0].name} changes along the series, so the series has no label.",)
    return next(iter(labels), None), ()


def _pen_state(column: TableColumn, rows: Ints) -> Floats:
    if column.words.startswith("stroke"):
        return np.append(0.0, column.texts[rows][1:] == column.texts[rows][:-1])
    return 1 - column.numbers[rows] if column.words.endswith("up") else column.numbers[rows]
