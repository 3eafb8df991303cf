"""Which character parts a text table's columns, and which marks its decimals."""

import csv
import re
from collections.abc import Iterable, Iterator

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.tables.cells import kind_of, to_number

SPACE = " "
_QUOTED = re.compile(r'"[^"]*"')


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """The cells of each line. An unmatched quotation mark ends with its line."""
    for line in lines:
        line = line.replace("\t", SPACE).strip() if separator == SPACE else line
        yield [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def find_separator(lines: list[str], decimal: str | None) -> str:
    """The separator in most of these lines of data."""
    bare = [_QUOTED.sub("0", line).strip(SPACE) for line in lines]

    def in_most(pattern: str) -> bool:
        return 2 * sum(bool(re.search(pattern, line)) for line in bare) > len(bare)

    for separator in ";|":
        cells = (cell for line in bare for cell in line.split(separator))
        if in_most(re.escape(separator)) and any(kind_of(cell) == "number" for cell in cells):
            return separator
    # Tabs that line columns up come in runs of varying length, or mixed with spaces.
    if in_most(r"[^,]\t"):
        ragged = (
            len({line.count("\t") for line in bare}) > 1 and len({len(line.split()) for line in bare}) == 1
        )
        return SPACE if ragged or in_most(r"\.\d+ +-?\d+\.") else "\t"
    if decimal != "," and in_most(",") and not in_most(r"^-?\d+,\d\S*(\s+[-+]?\d+(,\d[\deE+-]*)?)+$"):
        return ","
    return "," if any('","' in line or '",' in line for line in lines[-1:]) else SPACE


def find_decimal(cells: Iterable[str], separator: str, name: str) -> str:
    """The decimal mark under which these cells are numbers."""
    marked = [cell for cell in cells if ("," in cell or "." in cell) and kind_of(cell) == "number"]
    points = sum(to_number(cell, ",") is None for cell in marked)
    commas = sum(to_number(cell, ".") is None for cell in marked)
    if points or commas:
        return "," if commas > points else "."
    unclear = next((cell for cell in marked if "," in cell), None)
    if unclear is None or separator == ";":
        return "." if unclear is None else ","
    raise InputError(
        f"{name} has numbers such as {unclear}, where the comma may mark decimals or thousands. "
        "Set decimal to ',' for decimals or to '.' for thousands."
    )


def refuse_split_decimals(rows: list[list[str]], heading: list[str], name: str) -> None:
    """Refuse comma-separated whole numbers that look like the two halves of decimals."""
    if not all(len(row) == 2 and re.fullmatch(r"-?\d+,\d+", ",".join(row)) for row in rows if len(row) != 1):
        return
    pairs = [row for row in rows if len(row) == 2]
    if pairs and (len(heading) == 1 or any(whole == "-0" or re.match(r"0\d", part) for whole, part in pairs)):
        raise InputError(
            f"{name} has lines such as {','.join(pairs[0])}, which may be one number or two. "
            "Set decimal to ',' for one or to '.' for two."
        )
