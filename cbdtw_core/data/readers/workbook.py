"""Excel workbooks: each sheet is a table."""

import io
import re
from dataclasses import replace

from python_calamine import CalamineWorkbook

from cbdtw_core.base import limits
from cbdtw_core.data.readers.delimited import read_text, to_text
from cbdtw_core.data.readers.files import File, open_zip
from cbdtw_core.data.readers.options import Choices
from cbdtw_core.data.readers.parts import read_parts
from cbdtw_core.data.series import Series

_FILLED_CELL = re.compile(rb""" r=["']([A-Z]{1,3})(\d{1,9})["'][^>/]*>""")


def read(file: File, choices: Choices) -> list[Series]:
    """The series on the chosen sheet, or on every sheet that holds any."""
    _check_extent(file)
    book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))

    def read_sheet(sheet: str, name: str) -> list[Series]:
        rows = book.get_sheet_by_name(sheet, load_merged_cells=False).to_python()
        # A number cell has no decimal mark of its own, so the option is for numbers that were typed as text.
        has_fractions = any(isinstance(cell, float) and cell % 1 for row in rows for cell in row)
        decimal = choices.decimal or ("." if has_fractions else None)
        text = to_text([_spell(cell, decimal or ".") for cell in row] for row in rows)
        return read_text(text, name, replace(choices, decimal=decimal), "\t")

    return read_parts(file, book.sheet_names, choices.sheet, read_sheet)


def _spell(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return " ".join(str(cell).split())


def _check_extent(file: File) -> None:
    """Refuse a sheet that spans too many cells: the parser allocates every one, however few are filled."""
    with open_zip(file.name, io.BytesIO(file.data)) as archive:
        for member in archive.infolist():
            rows, columns = 0, set()
            for cell in _FILLED_CELL.finditer(archive.read(member)):
                rows = max(rows, int(cell[2]))
                columns.add(cell[1])
            width = max(map(_column_number, columns), default=0)
            limits.check_matrix(
                rows, width, f"Delete stray cells far from the table in {file.name}, or save it as .csv."
            )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
