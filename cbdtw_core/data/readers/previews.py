"""A look at a file as it is read, for someone who has to say how to read it."""

from dataclasses import dataclass
from typing import Any

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.readers.files import Source, source_path
from cbdtw_core.data.readers.reading import read_dataset
from cbdtw_core.data.series import Column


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


def preview(source: Source, *, rows: int = 20, **options: Any) -> Preview:
    """The first rows of a source under `read_dataset`'s options."""
    try:
        series = read_dataset(source, **options)[0]
    except InputError:
        return Preview(source_path(source).name)
    cells = tuple(tuple(map(repr, row)) for row in series.values[:rows].tolist())
    return Preview(series.name, series.columns, series.channels, cells, len(series))
