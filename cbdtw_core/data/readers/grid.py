"""Rows of cells, from text or from a workbook, as a table: without titles, comments and closing remarks."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.errors import InputError
from cbdtw_core.compute.parallel import checkpoint
from cbdtw_core.data.options import ReadOptions
from cbdtw_core.data.readers.layout import UNNAMED, Layout, count_kinds, find_layout, is_comment, quoted
from cbdtw_core.data.series import label_text
from cbdtw_core.data.tables.cells import MISSING, find_decimal, kind_of
from cbdtw_core.data.tables.columns import Table, TableColumn, column_names
from cbdtw_core.data.tables.roles import keeps_spelling
from cbdtw_core.data.tables.wide import WIDEST, too_wide

Row = Sequence[Any]
HEAD_ROWS = 200
"""The data must start within so many rows."""
_BLOCK_CELLS = 50_000
_GAPS = MISSING | {cell.upper() for cell in MISSING}


@dataclass
class Grid:
    """Rows of typed cells, "" where they are empty. Text, whose rows are lines to be split, refines this."""

    name: str
    rows: list[Any]
    options: ReadOptions

    def cells(self, rows: list[Any]) -> list[Row]:
        """The cells of these rows."""
        return rows

    def layout(self, head: list[list[str]]) -> Layout:
        return find_layout(head, self.name, self.options.header, spaced=False)

    def decimal(self, layout: Layout) -> str:
        """The decimal mark of the numbers that are text."""
        return find_decimal([self.rows[layout.start :]], layout.measured, self.name, usual=".")

    def at_once(self, rows: list[Any], numeric: list[bool], decimal: str) -> list[np.ndarray] | None:
        """The columns of these rows, if they are tidy and there is a quicker way than cell by cell."""
        return None

    def transposed(self) -> "Grid":
        rows = [row for row in self.cells(self.rows) if len(row) - row.count("") > 1 and not is_comment(row)]
        if len(rows) > 2 * limits.MAX_CHANNELS:
            raise too_wide(f"Transposed, {self.name}", len(rows), is_named=True)
        return Grid(self.name, list(zip_longest(*rows, fillvalue="")), replace(self.options, layout=None))

    def table(self) -> Table:
        """The columns under their headings."""
        if self.options.axes == ["channels", "samples"]:
            return self.transposed().table()
        self.check_width()
        head = [_spelled(row) for row in self.cells(self.rows[:HEAD_ROWS])]
        layout = self.layout(head)
        limits.check_memory(f"Reading {self.name}", 2 * len(self.rows) * layout.width, "Use a part of it.")
        decimal = self.options.decimal or self.decimal(layout)
        names = column_names(layout.headings)
        numeric = [
            kind == "number" and not keeps_spelling(name, self.options.roles)
            for name, kind in zip(names, layout.kinds, strict=True)
        ]
        stop, notes = self._end(layout)
        left_out: list[str] = []
        step, blocks = _BLOCK_CELLS // layout.width + 1, []
        for start in range(layout.start, stop, step):
            checkpoint()
            rows = self.rows[start : min(start + step, stop)]
            blocks.append(
                self.at_once(rows, numeric, decimal)
                or _columns(self._samples(rows, start, layout, head, left_out), numeric, decimal)
            )
        if left_out:
            notes += (
                f"Comments and repeated headers were left out: {len(left_out):,}, from {left_out[0]!r}.",
            )
        columns = [
            TableColumn(name, np.concatenate(parts), decimal)
            for name, parts in zip(names, zip(*blocks, strict=True), strict=False)
        ]
        pairs = zip(columns, layout.headings, strict=False)
        kept = [
            column for column, heading in pairs if heading not in ("", UNNAMED) or column.kind != "missing"
        ]
        return Table(self.name, kept, notes=layout.notes + notes)

    def check_width(self, is_cut: bool = False) -> None:
        """Refuse rows that are far too wide, unless the layout is given."""
        for row in self.rows[:HEAD_ROWS] if not self.options.axes else ():
            if len(row) > WIDEST and len(cells := self.cells([row])[0]) - cells.count("") > WIDEST:
                raise too_wide(self.name, len(cells), kind_of(cells[len(cells) // 2]) == "text", is_cut)

    def _end(self, layout: Layout) -> tuple[int, tuple[str, ...]]:
        """Where the data end. A closing row that starts with a word where values belong is a total or a remark."""
        stop, first = len(self.rows), ""
        while stop > max(layout.start + 1, len(self.rows) - HEAD_ROWS):
            row = _spelled(self.cells(self.rows[stop - 1 : stop])[0])
            if any(row):
                is_total = 0 in layout.typed and not any(map(str.isdigit, row[0]))
                is_prose = not any(row[1:]) or (
                    0 in layout.typed and 2 * count_kinds(row, layout.typed)[0] < len(layout.typed)
                )
                if kind_of(row[0]) != "text" or not (is_total or is_prose):
                    break
                first = quoted(row)
            stop -= 1
        return stop, (f"The closing lines from {first!r} on were left out.",) if first else ()

    def _samples(
        self, rows: list[Any], start: int, layout: Layout, head: list[list[str]], left_out: list[str]
    ) -> list[Row]:
        """The rows that are data, each as wide as the table. A row of separators is blank; one of NA is a gap."""
        above, width, samples = head[: layout.start], layout.width, []
        least = 0 if self.options.axes == ["series", "samples"] else max(layout.typed, default=0) + 1
        for number, row in enumerate(self.cells(rows), start + 1):
            if row.count("") == len(row):
                if len(row) != 1 or width != 1 or self.rows[number - 1] != '""':
                    continue
            elif row in above or is_comment(row):
                left_out.append(quoted(_spelled(row)))
                continue
            if len(row) != width:
                # The other values of a row with one too many or too few may be in the wrong columns.
                if len(row) < least or any(cell != "" for cell in row[width:]):
                    raise InputError(
                        f"{self.name} has {len(row)} cells on line {number}, where the table has {width} columns. "
                        "Complete or remove that line; the file may be cut short, or a number may hold the separator."
                    )
                row = [*row[:width], *[""] * (width - len(row))]
            samples.append(row)
        return samples


def shared(cells: Sequence[Any]) -> np.ndarray:
    """Cells as an array of objects in which equal ones are one object, as a long table's ids should be."""
    seen: dict[Any, Any] = {}
    return np.fromiter(map(seen.setdefault, cells, cells), object, len(cells))


def _columns(rows: list[Row], numeric: list[bool], decimal: str) -> list[np.ndarray]:
    columns = list(zip(*rows, strict=True)) or [()] * len(numeric)
    return [
        _numbers(cells, decimal) if is_numeric else shared(cells)
        for cells, is_numeric in zip(columns, numeric, strict=True)
    ]


def _numbers(cells: Row, decimal: str) -> np.ndarray:
    """Cells as numbers if all are numbers or missing; otherwise as they are, so that a message can quote them."""
    with suppress(ValueError, TypeError):
        if decimal == ".":
            return np.array([np.nan if cell in _GAPS else float(cell) for cell in cells])
    column = TableColumn("", shared(cells), decimal)
    return column.cells if column.strays else column.numbers


def _spelled(row: Row) -> list[str]:
    """A row as text, to judge its place in the table by."""
    return [cell if isinstance(cell, str) else label_text(cell) or "" for cell in row]
