"""Where a table's data start, and which of the lines above them names the columns."""

import re
from collections import Counter
from dataclasses import dataclass

from cbdtw_core.errors import InputError
from cbdtw_core.tables.cells import kind_of

_UNIT = re.compile(
    r"|-|[(\[].*[)\]]|.*[/°%²³^].*|[kmcµunMGh]?(m|s|g|V|A|W|N|Pa|Hz|K|T|J|l|L|bar|rad|Nm)|C|F|deg\w*|sec|min|h|rpm"
    r"|psi|ppm|px|dB|units?|a\.u\.|\w*(second|meter|metre|volt|celsius)s?"
)
_COMMENT_MARK = re.compile(r"^(#+|%+|//)\s*")
# Column types are judged on this many rows from the end of the sample.
_JUDGED_ROWS = 9


@dataclass(frozen=True)
class Layout:
    """A table's shape, as its first rows show it.

    Attributes:
        start: the first row of data.
        width: how many columns there are.
        headings: each column's heading; all empty where there is no header.
        typed: the columns of numbers, dates or times.
        notes: what was left out or assumed.
    """

    start: int
    width: int
    headings: list[str]
    typed: list[int]
    notes: tuple[str, ...]


def count_kinds(row: list[str], typed: list[int]) -> tuple[int, int]:
    """How many of a row's cells in the typed columns hold values, and how many hold text."""
    kinds = Counter(kind_of(row[column]) for column in typed if column < len(row))
    return kinds["number"] + kinds["stamp"], kinds["text"]


def find_layout(rows: list[list[str]], name: str, header: bool | None) -> Layout:
    """The layout of a table that begins with these rows."""
    body = [row for row in rows if any(kind_of(cell) in ("number", "stamp") for cell in row)][-_JUDGED_ROWS:]
    if not body:
        raise InputError(
            f"{name} has no rows of numbers. Give one row a sample, with commas, semicolons, tabs or spaces "
            "between the columns."
        )
    width = Counter(map(len, reversed(body))).most_common(1)[0][0]
    typed = [column for column in range(width) if _is_typed(body, column)]
    start = _first_data_row(rows, typed)
    notes: list[str] = []
    above = [number for number in range(start) if any(rows[number])]
    headings = {number: cells for number in above if (cells := _as_headings(rows[number], width, typed))}

    if header is not False and not headings and (header or _is_header_of_numbers(rows[start:], typed, name)):
        headings, above, start = {start: rows[start]}, [*above, start], start + 1
        if _counts_columns(rows[start - 1]):
            notes.append("The first row numbers the columns, and was left out.")
            headings = {start - 1: ["" if cell else "index" for cell in rows[start - 1]]}
    candidates = [number for number in headings if not _COMMENT_MARK.match(rows[number][0])] or list(headings)
    if len(candidates) > 1 and _are_units(headings[candidates[-1]], headings[candidates[-2]]):
        candidates.pop()
    chosen = candidates[-1] if candidates and header is not False else None
    if skipped := [number for number in above if number != chosen]:
        first = " ".join(filter(None, rows[skipped[0]]))[:60]
        notes.append(
            f"Lines above the data that do not name columns were left out: {len(skipped)}, from {first!r}."
        )

    names = [] if chosen is None else headings[chosen]
    width = max(width, len(names))
    return Layout(start, width, names + [""] * (width - len(names)), typed, tuple(notes))


def _is_typed(body: list[list[str]], column: int) -> bool:
    kinds = Counter(kind_of(row[column]) for row in body if column < len(row))
    return kinds["number"] + kinds["stamp"] > kinds["text"]


def _first_data_row(rows: list[list[str]], typed: list[int]) -> int:
    def is_plain(row: list[str]) -> bool:
        values, texts = count_kinds(row, typed)
        return not texts and 2 * values > len(typed) and not _COMMENT_MARK.match(row[0])

    start = next((number for number, row in enumerate(rows) if is_plain(row)), 0)
    # Rows with gaps or a slip may come first. They are data unless they are all that could be a header.
    for number in reversed(range(start)):
        if not any(row := rows[number]) or _COMMENT_MARK.match(row[0]):
            continue
        values, texts = count_kinds(row, typed)
        if (
            (texts and not values)
            or len(row) <= max(typed)
            or not (texts or values or _has_header(rows[:number], typed))
        ):
            break
        if texts and 2 * sum(map(bool, row)) <= len(row) + 1 and not _has_header(rows[:number], typed):
            break
        start = number
    return start


def _has_header(rows: list[list[str]], typed: list[int]) -> bool:
    return any(count_kinds(row, typed) == (0, len(typed)) for row in rows)


def _as_headings(row: list[str], width: int, typed: list[int]) -> list[str] | None:
    """The row as a header, if it is wide enough to be one."""
    if (mark := _COMMENT_MARK.match(row[0])) and (row[0] != "#" or len(row) > width):
        row = [row[0][mark.end() :], *row[1:]] if row[0][mark.end() :] else row[1:]
        return row if len(row) == width and all(row) and not count_kinds(row, typed)[0] else None
    if len(row) == width - 1 and len(row) > 1 and all(row) and max(typed, default=0) == width - 1:
        # R writes no heading over its row numbers; `delimited` checks that they are such.
        return ["rownames", *row]
    named = sum(bool(row[column]) for column in typed if column < len(row))
    if 2 * named < len(typed) or (named == 1 < len(typed) and row[0]):
        return None
    return ["Unnamed: 0", *row[1:]] if not row[0] and len(row) > 1 else row


def _is_header_of_numbers(rows: list[list[str]], typed: list[int], name: str) -> bool:
    """Whether the first row is pandas' 0, 1, 2, …; an error where it could as well be data as names."""
    first = rows[0]
    if _counts_columns(first) and not first[0]:
        return True
    has_fractions = any(re.search(r"\d[.,]\d", cell) for row in rows[1:] for cell in row)
    if _counts_columns(first) and has_fractions and len(first) > 2:
        return True
    if count_kinds(first, typed)[1] or (_counts_columns(first) and has_fractions and len(first) == 2):
        raise InputError(
            f"{name} starts with the row {', '.join(first)[:60]}, which may be column names or data. "
            "Set header to true if it is names, or else to false."
        )
    return False


def _counts_columns(row: list[str]) -> bool:
    cells = row if row[0] else row[1:]
    return bool(cells) and cells == [str(number) for number in range(len(cells))]


def _are_units(row: list[str], above: list[str]) -> bool:
    units = sum(bool(_UNIT.fullmatch(cell)) for cell in row if cell != "Unnamed: 0") + (
        row[0] == "Unnamed: 0"
    )
    return len(above) == len(row) and (2 * units > len(row) or len(set(row)) < len(set(above)))
