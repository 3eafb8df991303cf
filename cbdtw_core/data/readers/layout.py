"""Where a table's data start, and which of the lines above them names the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.options import Question, ask, setting
from cbdtw_core.data.shapes import FEW
from cbdtw_core.data.tables.cells import Kind, are_months, kind_of, to_number

_UNIT = re.compile(
    r"|-|[(\[].*[)\]]|[^\s(\[]{0,4}[/°%²³^]\S{0,4}|[kmcµunMGh]?(m|s|g|V|A|W|N|Pa|Hz|K|T|J|l|L|bar|rad|Nm)|C|F|deg\w*|sec|min|h|rpm"
    r"|psi|ppm|px|dB|units?|a\.u\.|\w*(second|meter|metre|volt|celsius)s?"
)
# A spreadsheet's error value starts with # too, as may the text that begins a row of numbers.
COMMENT_MARK = re.compile(r"[ \t]*(#+(?!#|N/A|NV|DIV/0|VALUE|NUM|REF|NAME|[^\s,;]+[,;\t]-?\d)|%+|//) *")
UNNAMED = "Unnamed: 0"
"""pandas' name for a first column with no heading, which is where it writes row numbers."""
# Column types are judged on this many rows from the end of the sample.
_JUDGED_ROWS = 9


@dataclass(frozen=True)
class Layout:
    """A table's shape, as its first rows show it.

    Attributes:
        start: the first row of data.
        width: how many columns there are.
        headings: each column's heading; all empty where there is no header.
        kinds: what each column holds.
        typed: the columns of numbers, dates or times.
        notes: what was left out or assumed.
    """

    start: int
    width: int
    headings: list[str]
    kinds: list[Kind]
    typed: list[int]
    notes: tuple[str, ...]

    @property
    def measured(self) -> list[int]:
        """The columns that may hold numbers: some are empty at first."""
        return [column for column, kind in enumerate(self.kinds) if kind in ("number", "missing")]

    def widened(self, width: int) -> "Layout":
        """The same layout with empty, nameless columns up to this width."""
        more = max(0, width - self.width)
        empty: list[Kind] = ["missing"] * more
        return replace(
            self, width=self.width + more, headings=self.headings + [""] * more, kinds=self.kinds + empty
        )


def count_kinds(row: list[str], typed: list[int]) -> tuple[int, int]:
    """How many of a row's cells in the typed columns hold values, and how many hold text."""
    kinds = [kind_of(row[column]) for column in typed if column < len(row)]
    return kinds.count("number") + kinds.count("stamp"), kinds.count("text")


def find_layout(rows: list[list[str]], name: str, header: bool | None, spaced: bool) -> Layout:
    """The layout of a table that begins with these rows. In a `spaced` one, a title splits into cells too."""
    body = list(islice(filter(_has_values, reversed(rows)), _JUDGED_ROWS))
    if not body:
        raise InputError(
            f"{name} has no rows of numbers. Give one row a sample, with commas, semicolons, tabs or spaces "
            "between the columns."
        )
    width = Counter(map(len, reversed(body))).most_common(1)[0][0]
    kinds = [_column_kind(body, column) for column in range(width)]
    typed = [column for column, kind in enumerate(kinds) if kind in ("number", "stamp")]
    start = _first_data_row(rows, typed)
    above = [number for number in range(start) if any(rows[number])]
    has_row_names = len({row[0] for row in body}) == len(body) and all(
        re.fullmatch(r"\d+|.*[^\d.,e+-].*", row[0]) for row in body
    )
    candidates = {
        number: cells
        for number in above
        if (cells := _as_headings(rows[number], width, typed, spaced, has_row_names))
    }
    chosen = None if header is False else _header_row(rows, candidates)
    headings = [] if chosen is None else candidates[chosen]
    notes = []
    if skipped := [number for number in above if number != chosen]:
        first = quoted(rows[skipped[0]])
        notes.append(
            f"Lines above the data that do not name columns were left out: {len(skipped)}, from {first!r}."
        )

    are_numbers = 2 * count_kinds(headings, typed)[0] >= len(typed) > 0
    if header is None and are_numbers and not _counts(headings, typed):
        raise _unclear_first_row(headings, name)
    if header is not False and not headings and (header or _is_header(rows[start:], body, typed, name)):
        headings, start = rows[start], start + 1
        if _counts(headings, typed) and not count_kinds(headings, list(range(width)))[1]:
            notes.append("The first row numbers the columns, and was left out.")
            headings = ["" if cell else "index" for cell in headings]
    if headings and len(headings) <= max(typed, default=0):
        raise InputError(
            f"{name} has {len(headings)} column names over {width} columns. If commas also mark its "
            f"decimals, save it with semicolons; or else name every column, or set {setting('header', False)}."
        )
    headings += [""] * (width - len(headings))
    empty: list[Kind] = ["missing"] * (len(headings) - width)
    return Layout(start, len(headings), headings, kinds + empty, typed, tuple(notes))


def quoted(row: list[str]) -> str:
    return " ".join(filter(None, row))[:60]


def is_comment(row: Sequence[object]) -> bool:
    return str(row[0])[:1] in "#%/" and bool(COMMENT_MARK.match(",".join(map(str, row[:2]))))


def _has_values(row: list[str]) -> bool:
    return any(kind_of(cell) in ("number", "stamp") for cell in row) and not is_comment(row)


def _header_row(rows: list[list[str]], candidates: dict[int, list[str]]) -> int | None:
    """The last candidate that is not a row of units. A comment counts only where there is nothing else."""
    numbers = [number for number in candidates if not is_comment(rows[number])] or list(candidates)
    if len(numbers) > 1 and _are_units(candidates[numbers[-1]], candidates[numbers[-2]]):
        numbers.pop()
    return numbers[-1] if numbers else None


def _column_kind(body: list[list[str]], column: int) -> Kind:
    cells = [row[column] for row in body if column < len(row)]
    kinds = list(map(kind_of, cells))
    if kinds.count("number") + kinds.count("stamp") <= kinds.count("text"):
        return "text" if "text" in kinds else "missing"
    return "stamp" if "stamp" in kinds or are_months(cells) else "number"


def _first_data_row(rows: list[list[str]], typed: list[int]) -> int:
    def is_complete(row: list[str]) -> bool:
        values, texts = count_kinds(row, typed)
        return not texts and 2 * values > len(typed) and not is_comment(row)

    start = next((number for number, row in enumerate(rows) if is_complete(row)), len(rows) - 1)
    # Rows with gaps or slips may precede the first complete one. Under a header, any row with a value is data.
    header = next(
        (number for number in range(start) if count_kinds(rows[number], typed) == (0, len(typed))), start
    )
    for number in reversed(range(start)):
        if not any(row := rows[number]) or is_comment(row):
            continue
        values, texts = count_kinds(row, typed)
        is_full = len(row) > max(typed, default=0)
        if header < number:
            is_data = values > 0 or (is_full and not texts and all(row[column] != "-" for column in typed))
        else:
            is_data = is_full and values >= max(texts, 1) and (not texts or sum(map(bool, row)) >= len(typed))
        if not is_data:
            break
        start = number
    return start


def _as_headings(
    row: list[str], width: int, typed: list[int], spaced: bool, has_row_names: bool
) -> list[str]:
    """The row as a header, or nothing if it has the wrong shape for one."""
    if spaced and len(row) > width:
        # "time (s)" is one heading.
        row = re.split(r"\t(?![(\[])", "\t".join(row))
    if (mark := COMMENT_MARK.match(row[0])) and (row[0] != "#" or len(row) > width):
        row = [row[0][mark.end() :], *row[1:]] if row[0][mark.end() :] else row[1:]
        return row if len(row) == width and all(row) and not count_kinds(row, typed)[0] else []
    if has_row_names and 1 < len(row) == width - 1 == max(typed, default=0) and all(row):
        # R writes no heading over its row names.
        return ["rownames", *row]
    named = sum(bool(row[column]) for column in typed if column < len(row))
    is_title = (spaced and len(row) != width) or (width > 1 and row[0] and not any(row[1:]))
    if is_title or 2 * named < len(typed):
        return []
    return [row[0] or UNNAMED, *row[1:]]


def _is_header(rows: list[list[str]], body: list[list[str]], typed: list[int], name: str) -> bool:
    """Whether a first row of numbers counts the columns; an error where it could as well be data as names."""
    first = rows[0]
    has_words = bool(count_kinds(first, typed)[1])
    if len(first) > 1 and _counts(first, typed):
        has_fractions = any(re.search(r"\d[.,]\d", cell) for row in rows[1:] for cell in row)
        if has_fractions and first == ["0", "1"]:
            raise _unclear_first_row(first, name)
        # Whole numbers may count along every row, as those of a made-up table do.
        stands_out = len(first) > FEW and (below := _numbers(body[0], typed)) != sorted(below)
        if has_fractions or has_words or not first[0] or stands_out:
            return True
    if has_words or _may_name_columns(first, rows[1:_JUDGED_ROWS] + body, typed):
        raise _unclear_first_row(first, name)
    return False


def _may_name_columns(first: list[str], body: list[list[str]], typed: list[int]) -> bool:
    """Whether a first row of numbers may be wavelengths, years or the like: in order, and unlike the rest."""
    names = _numbers(first, typed)
    if len(names) < 2 or not any(all(a < b for a, b in pairwise(row)) for row in (names, names[::-1])):
        return False
    values = [value for row in body if row is not first for value in _numbers(row, typed)]
    if len(values) < _JUDGED_ROWS:
        return False
    low, high = min(values), max(values)
    is_apart = all(name > 2 * high - low or name < 2 * low - high for name in names)
    is_even = len(names) > 2 and len({b - a for a, b in pairwise(names)}) == 1
    is_whole = is_even and all(re.fullmatch(r"\d*", cell) for cell in first)
    return is_apart or (is_whole and 2 * sum(value % 1 > 0 for value in values) > len(values))


def _numbers(row: list[str], typed: list[int]) -> list[float]:
    cells = (row[column] for column in typed if column < len(row) and kind_of(row[column]) == "number")
    return [to_number(cell, ".") or to_number(cell, ",") or 0.0 for cell in cells]


def _unclear_first_row(row: list[str], name: str) -> Question:
    cause = f"{name} starts with the row {', '.join(row)[:60]}, which may be column names or data."
    return ask(cause, "header", {True: "if it is names", False: "if it is data"})


def _counts(row: list[str], typed: list[int]) -> bool:
    """Whether a row's numbers are pandas' 0, 1, 2, …, or a long run from 1."""
    cells = [row[column] for column in typed if column < len(row) and kind_of(row[column]) == "number"]
    first = int(len(cells) > FEW and cells[0] == "1")
    return 2 * len(cells) >= len(typed) and cells == [str(first + number) for number in range(len(cells))]


def _are_units(row: list[str], above: list[str]) -> bool:
    units = sum(cell == UNNAMED or bool(_UNIT.fullmatch(cell)) for cell in row)
    is_covered = len(above) == len(row) and all(
        upper for upper, lower in zip(above, row, strict=True) if lower
    )
    return is_covered and (2 * units > len(row) or len(set(row)) < len(set(above)))
