"""A look at a file as it is read, for someone who has to say how to read it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.options import Question, ReadOptions
from cbdtw_core.data.readers.files import File, Source, files_in, is_hidden, parsing, source_path
from cbdtw_core.data.readers.formats import format_of, read_file
from cbdtw_core.data.readers.reading import is_data, listed_sources
from cbdtw_core.data.series import Column, Series, label_text
from cbdtw_core.data.tables import Table
from cbdtw_core.data.tables.roles import assign
from cbdtw_core.data.tables.wide import row_roles

_LONGEST_LINE = 500


@dataclass(frozen=True)
class Preview:
    """The start of a file, as far as it can be read.

    Attributes:
        name: the file that is shown: of a folder or an archive, the first with data.
        columns: each column with its role. Empty where the format has no roles to choose.
        headings: a name for each cell of a row.
        rows: the first rows, with every digit of each value.
        length: how many rows there are in all.
        sheets: the sheets or variables that `sheet` can choose among.
    """

    name: str
    columns: tuple[Column, ...] = ()
    headings: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    length: int = 0
    sheets: tuple[str, ...] = ()


def preview(source: Source | Iterable[Source], *, rows: int = 20, **options: Any) -> Preview:
    """The first rows of a source under `read_dataset`'s options, also where that raises an error."""
    sources = listed_sources(source)
    for each in sources:
        with suppress(InputError), files_in(each, options.get("encoding")) as files:
            data = [file for file in files if is_data(file) and not is_hidden(PurePosixPath(file.name))]
            for file in data or files * (len(sources) == 1):
                return _of_file(file, ReadOptions(**options), rows)
    return Preview(source_path(sources[0]).name if sources else "")


def _of_file(file: File, options: ReadOptions, rows: int) -> Preview:
    format = format_of(file)
    shown = Preview(file.name)
    with suppress(InputError), parsing(file.name, format.title):
        if format.has_parts:
            shown = replace(shown, sheets=tuple(format.function("parts")(file)))
        if format.has_table:
            # Under either answer to a question about the decimal mark or the header, the columns are there to see.
            for answers in (
                {},
                {"decimal": options.decimal or "."},
                {"decimal": options.decimal or ".", "header": False},
            ):
                with suppress(Question):
                    return _of_table(
                        shown, format.function("table")(file, replace(options, **answers)), options, rows
                    )
        return _of_series(shown, read_file(file, options)[0], rows)
    with suppress(InputError), parsing(file.name, format.title):
        lines = file.opening.splitlines()
        cells = tuple((line[:_LONGEST_LINE],) for line in lines[:rows])
        return replace(shown, headings=("line",), rows=cells, length=len(lines))
    return shown


def _of_table(shown: Preview, table: Table, options: ReadOptions, rows: int) -> Preview:
    roles = assign(table, options.roles)
    with suppress(Question):
        roles = row_roles(table, roles, options) or roles
    cells = ([_spelled(cell) for cell in column.cells[:rows]] for column in table.columns)
    columns = tuple(Column(*item) for item in roles.items())
    return replace(
        shown, columns=columns, headings=tuple(roles), rows=tuple(zip(*cells, strict=True)), length=len(table)
    )


def _of_series(shown: Preview, series: Series, rows: int) -> Preview:
    columns = dict(zip(series.channels, series.values[:rows].T, strict=True))
    if series.is_timed:
        columns = {"time": series.times_at(range(min(rows, len(series)))), **columns}
    cells = (map(_spelled, column) for column in columns.values())
    return replace(
        shown,
        columns=series.columns,
        headings=tuple(columns),
        rows=tuple(zip(*cells, strict=True)),
        length=len(series),
    )


def _spelled(cell: Any) -> str:
    if isinstance(cell, np.datetime64):
        return str(np.datetime_as_string(cell, "auto")).replace("T", " ")
    return label_text(cell) or ""
