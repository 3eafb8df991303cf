"""A DataFrame as a table."""

import sys
from dataclasses import replace
from typing import Any

import numpy as np

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.gathering import noted
from cbdtw_core.data.options import ReadOptions
from cbdtw_core.data.series import Series
from cbdtw_core.data.tables.columns import Table
from cbdtw_core.data.tables.members import from_table
from cbdtw_core.data.tables.roles import assign


def is_pandas(item: object, kind: str) -> bool:
    # Whoever holds a DataFrame has imported pandas; nobody else has to wait for it.
    return isinstance(item, getattr(sys.modules.get("pandas"), kind, ()))


def is_frame(item: object) -> bool:
    return is_pandas(item, "DataFrame")


def from_frame(frame: Any, name: str, options: ReadOptions | None = None) -> list[Series]:
    """The series in a DataFrame: one for each id, or just one, which is called `name`.

    >>> import pandas as pd
    >>> frame = pd.DataFrame({"time": [0, 1, 2], "x": [5, 3, 4], "label": "NA"})
    >>> [(series.channels, series.label) for series in from_frame(frame, "table")]
    [(('x',), 'NA')]
    """
    options = options or ReadOptions()
    frame = frame.T if options.axes == ["channels", "samples"] else frame
    return from_table(frame_table(frame, name, options.decimal or "."), options)


def as_collection(frame: Any, name: str, options: ReadOptions, count: int | None) -> list[Series]:
    """The series in a DataFrame that stands for several: one for each id or, failing that, for each row.

    `count` is how many labels came with it.
    """
    if frame.size and np.ndim(frame.iloc[0, 0]) == 1:
        # sktime nests a series in each cell, with a column for each channel.
        return [Series(np.column_stack(row), name=f"series {k}") for k, row in enumerate(frame.to_numpy(), 1)]
    table = frame_table(frame, name)
    roles = set(assign(table, {}).values()) if len(table) else {"id"}
    # An index of whole numbers, such as a shuffled part of a table keeps, is no clock.
    has_times = "time" in roles and not (frame.index.dtype.kind in "iu" and "time" in table.roles.values())
    if options.layout or (count != len(frame) and (has_times or roles & {"id", "tag", "x"})):
        return from_table(table, options)
    members = from_table(table, replace(options, layout="series,samples"))
    if len(members) < len(frame):
        # Results stand in the order of the rows, so none may be left out.
        raise InputError(
            next(note for note in members[0].notes if "Left out" in note).removeprefix("Left out: ")
        )
    return noted(members, "Each row of the table was taken for a series. Put one series in a list.")


def frame_table(frame: Any, name: str, decimal: str = ".") -> Table:
    """The columns and then the index, with the roles that their place in the frame implies."""
    is_array = frame.columns.dtype.kind == "i" and list(frame.columns) == list(range(frame.shape[1]))
    headings = [" ".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in frame.columns]
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    if len(levels) == 1 and levels[0].name is None and levels[0].dtype.kind in "iu":
        levels = []
    sources = [column for _, column in frame.items()] + [level.to_series() for level in levels]
    names = ([""] * len(headings) if is_array else headings) + [
        str(level.name or "index") for level in levels
    ]
    table = Table.of(name, names, [_cells(source) for source in sources], decimal)
    for column, source in zip(table.columns, sources, strict=True):
        column.zone = getattr(source.dtype, "tz", None)
    own, index = table.columns[: len(headings)], table.columns[len(headings) :]
    roles = {column.name: "channel" for column in own if is_array and column.kind == "number"}
    for column, level in zip(index, levels, strict=True):
        # Of the levels of an index, one runs along each series and the others tell series apart.
        is_time = column.kind == "stamp" or (column.kind == "number" and column is index[-1])
        if len(index) > 1:
            roles[column.name] = "time" if is_time else "id"
        elif column.kind != "stamp" and column.is_discrete and 2 * level.nunique() <= len(level):
            roles[column.name] = "id"
        else:
            roles[column.name] = "time" if is_time else "ignore"
    return replace(table, roles=roles)


def _cells(column: Any) -> np.ndarray:
    import pandas as pd

    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        column = column.dt.tz_convert(None)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biufMm":
        return column.to_numpy()
    if column.dtype.kind in "iuf":
        return column.to_numpy(np.float64, na_value=np.nan)
    cells = column.astype(object).where(column.notna(), "").to_numpy()
    if all(map(pd.api.types.is_hashable, cells)):
        return cells
    return np.array([str(cell) for cell in cells], dtype=object)
