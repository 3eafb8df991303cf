"""Lines that hold nothing but numbers."""

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.errors import InputError


def number_rows(lines: list[str], name: str, skip: int = 0) -> Floats:
    """The matrix in space-separated lines after the first `skip`, or an error that names the bad line."""
    if not any(line.strip() for line in lines[skip:]):
        raise InputError(
            f"{name} has no rows of numbers: it is empty or cut short. Save or download it again."
        )
    try:
        return np.loadtxt(lines[skip:], ndmin=2)
    except ValueError:
        rows = [(number, line.split()) for number, line in enumerate(lines[skip:], skip + 1) if line.strip()]
        width = len(rows[0][1])
        for number, cells in rows:
            if len(cells) != width:
                raise InputError(
                    f"{name} has {len(cells)} values on line {number}, after lines of {width}. "
                    "Complete or remove that line; the file may be cut short."
                ) from None
            to_floats(cells, f"{name}, line {number}")
        raise


def listed_floats(text: str, place: str) -> Floats:
    """One channel's numbers, parted by commas."""
    limits.check_length(place, text.count(",") + 1)
    return to_floats(text.split(","), place)


def to_floats(cells: list[str], place: str) -> Floats:
    """The numbers that cells spell; a question mark is a missing one."""
    try:
        return np.array(
            ["nan" if "?" in cell and cell.strip() == "?" else cell for cell in cells], dtype=float
        )
    except ValueError as error:
        value = str(error).rpartition(": ")[2][:40]
        raise InputError(f"{place} has {value} where a number belongs. Correct that value.") from None
