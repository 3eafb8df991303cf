"""Which character parts a text table's columns."""

import csv
import re
from collections.abc import Iterable, Iterator

from cbdtw_core.data.options import ask
from cbdtw_core.data.tables.cells import kind_of

SPACE = " "
_QUOTED = re.compile(r'"[^"]*"')


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """The cells of each line. An unmatched quotation mark ends with its line."""
    for line in lines:
        if '"' in line:
            line = line.replace("\t", SPACE).strip() if separator == SPACE else line
            yield [
                cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            ]
        else:
            yield line.split() if separator == SPACE else list(map(str.strip, line.split(separator)))


def find_separator(lines: list[str], decimal: str | None) -> str:
    """The separator in most of these lines of data, which come last first."""
    bare = [_QUOTED.sub("0", line).strip(SPACE) for line in lines]

    def in_most(pattern: str) -> bool:
        return 2 * sum(map(bool, map(re.compile(pattern).search, bare))) > len(bare)

    for separator in ";|":
        cells = (cell for line in bare for cell in line.split(separator))
        if in_most(re.escape(separator)) and any(kind_of(cell) == "number" for cell in cells):
            return separator
    # Tabs that line columns up come in runs of varying length, or mixed with spaces.
    if in_most(r"\t(?<=[^,]\t)"):
        ragged = (
            len({line.count("\t") for line in bare}) > 1 and len({len(line.split()) for line in bare}) == 1
        )
        return SPACE if ragged or in_most(r"\.\d+ +-?\d+\.") else "\t"
    if decimal != "," and in_most(",") and not in_most(r"^-?\d+,\d\S*([ \t]+[-+]?\d+(,\d[\deE+-]*)?)+$"):
        return ","
    return "," if any('","' in line or '",' in line for line in lines[:1]) else SPACE


def refuse_split_decimals(rows: list[list[str]], heading: list[str], name: str) -> None:
    """Refuse comma-separated whole numbers that look like the two halves of decimals."""
    if not all(len(row) == 2 and re.fullmatch(r"-?\d+,\d+", ",".join(row)) for row in rows if len(row) != 1):
        return
    pairs = [row for row in rows if len(row) == 2]
    if pairs and (len(heading) == 1 or any(whole == "-0" or re.match(r"0\d", part) for whole, part in pairs)):
        cause = f"{name} has lines such as {','.join(pairs[0])}, which may be one number or two."
        raise ask(cause, "decimal", {",": "for one", ".": "for two"})
