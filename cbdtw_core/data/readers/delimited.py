"""CSV, TSV and space-aligned text."""

import re
import warnings
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.options import ReadOptions
from cbdtw_core.data.readers import pen
from cbdtw_core.data.readers.dialect import SPACE, find_separator, refuse_split_decimals, split
from cbdtw_core.data.readers.files import File
from cbdtw_core.data.readers.grid import HEAD_ROWS, Grid, Row, shared
from cbdtw_core.data.readers.layout import COMMENT_MARK, Layout, find_layout
from cbdtw_core.data.tables import Table
from cbdtw_core.data.tables.cells import find_decimal, kind_of
from cbdtw_core.data.tables.roles import assign

_QUOTED_CELL = re.compile(r'(?<![^,;\t|\n])"[^"]*+(?:""[^"]*+)*+"(?![^,;\t|\n])')
_DOTTED_DATE = re.compile(r"\b\d\d\.\d\d\.\d{4}\b")
_SWAP_MARKS = str.maketrans(",.", ".,")
_JUDGED_LINES = 20


def table(file: File, options: ReadOptions) -> Table:
    """The columns of a text table, with a pen's roles where they are laid out as a pen's."""
    _check_size(file, options)
    found = _lines(file.text, file.name, options).table()
    return replace(found, roles=pen.implied_roles(found, file.path))


def _check_size(file: File, options: ReadOptions) -> None:
    """Refuse a table that is too wide or too long before it is unpacked. Its start shows what it holds."""
    if not file.is_large:
        return
    whole = file.opening.rpartition("\n")[0]
    lines = _lines(whole or file.opening, file.name, options)
    lines.check_width(is_cut=not whole)
    width = sum(map(bool, lines.cells(lines.rows[-1:])[0]))
    if width > 2 * limits.MAX_CHANNELS and file.has_more_lines(limits.MAX_SERIES + HEAD_ROWS):
        raise InputError(
            f"{file.name} has {width:,} columns, past the limit of {limits.MAX_CHANNELS} channels, and more rows "
            f"than the limit of {limits.MAX_SERIES:,} series. Use a part of it."
        )
    if file.has_more_lines(limits.MAX_SAMPLES):
        is_long = {"id", "tag"} & set(assign(lines.table(), options.roles).values())
        file.check_lines(*(limits.MAX_ROWS, "for a table") if is_long else (limits.MAX_SAMPLES, "samples"))


def _lines(text: str, name: str, options: ReadOptions) -> "_Lines":
    separator = None
    if hint := re.match(r'"?sep=(.)"?\n', text):
        text, separator = text[hint.end() - 1 :], hint[1]
    if is_quoted := '"' in text:
        # A line break inside a cell becomes a space, so that a line is a row.
        text = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), text)
    lines = text.rstrip("\n \x1a").split("\n")
    data = (
        line for line in lines[:HEAD_ROWS][::-1] if re.search(r"\d", line) and not COMMENT_MARK.match(line)
    )
    separator = separator or find_separator(
        [line[:2000] for line in islice(data, _JUDGED_LINES)], options.decimal
    )
    return _Lines(name, lines, options, separator, is_quoted)


@dataclass
class _Lines(Grid):
    """Lines of text, and the character that parts their cells."""

    separator: str
    is_quoted: bool

    def cells(self, rows: list[Any]) -> list[Row]:
        return list(split(rows, self.separator))

    def layout(self, head: list[list[str]]) -> Layout:
        if self.separator == SPACE:
            # Aligned headings may hold single spaces, as in "Flow rate  Tank level".
            for number in (number for number, row in enumerate(head) if len(row) > len(head[-1]) > 1):
                headings = re.split(r"\s{2,}", self.rows[number].strip())
                if len(headings) == len(head[-1]) and kind_of(headings[-1]) == "text":
                    head[number] = headings
        is_ragged = self.options.axes == ["series", "samples"]
        layout = find_layout(head, self.name, self.options.header, spaced=self.separator == SPACE)
        if is_ragged and not any(layout.headings):
            return layout.widened(max(map(len, self.cells(self.rows))))
        if self.separator == "," and self.options.decimal is None:
            refuse_split_decimals(
                head[layout.start :], head[layout.start - 1] if layout.start else [], self.name
            )
        return layout

    def decimal(self, layout: Layout) -> str:
        body = self.rows[layout.start :]
        # A recording that starts at rest shows its decimal mark only later.
        marked = (islice((line for line in body if mark in line), HEAD_ROWS) for mark in ",.")
        samples = (body[:HEAD_ROWS], *marked, body[HEAD_ROWS :: len(body) // HEAD_ROWS + 1])
        # Where commas mark the decimals, semicolons part the columns and points the dates.
        usual = (
            ","
            if self.separator == ";" or (self.separator != "," and any(map(_DOTTED_DATE.search, body[:1])))
            else "."
        )
        return find_decimal(
            (split(lines, self.separator) for lines in samples), layout.measured, self.name, usual
        )

    def at_once(self, rows: list[Any], numeric: list[bool], decimal: str) -> list[np.ndarray] | None:
        if (
            not any(numeric)
            or decimal == self.separator
            or (self.is_quoted and self.separator != SPACE and ' "' in rows[0])
        ):
            return None
        try:
            with warnings.catch_warnings(action="ignore"):
                records = np.loadtxt(
                    rows if decimal == "." else "\n".join(rows).translate(_SWAP_MARKS).split("\n"),
                    dtype=[("", float if is_numeric else object) for is_numeric in numeric],
                    delimiter=None if self.separator == SPACE else self.separator,
                    comments=None,
                    quotechar='"',
                    ndmin=1,
                )
        except ValueError:
            return None
        if len(records) != len(rows) - rows.count(""):
            return None
        restore = {} if decimal == "." else _SWAP_MARKS
        return [
            records[field]
            if is_numeric
            else shared([(cell.translate(restore) if restore else cell).strip() for cell in records[field]])
            for field, is_numeric in zip(records.dtype.names or (), numeric, strict=True)
        ]
