"""What a table's cell spells: a number, a date or time, nothing, or text."""

import re
from functools import cache
from typing import Literal

Kind = Literal["number", "stamp", "missing", "text"]

_MISSING_WORDS = ("na", "n/a", "n.a.", "nan", "-nan", "<na>", "nat", "null", "none", "missing")
_MISSING_MARKS = ("", "?", ".", "-", "--", "–", "—", "#n/a", "#nv", "#div/0!", "#value!", "#num!")
MISSING = frozenset(_MISSING_WORDS + _MISSING_MARKS)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_STAMP = re.compile(
    rf"(\w{{3,9}},? )?(\d{{1,4}}([-/.])\d\d?\3\d{{1,4}}(?![\d,])|\d+:\d\d|\d{{4}}-(\d\d|q\d)$|\d{{8}}t\d"
    rf"|(\d\d?(st|nd|rd|th|\.)?[- ])?{_MONTH}[- ]\d)",
    re.IGNORECASE,
)


@cache
def _number_pattern(decimal: str) -> re.Pattern[str]:
    group = rf"[{',' if decimal == '.' else '.'} '’\u00a0\u202f]"
    return re.compile(
        rf"""'? (?P<bracket>\()? \+? [-−–]? [$€£¥]? \s? -? (?=[{decimal}]?\d)
        (?P<whole> [1-9]\d{{0,2}} (?:{group}\d{{3}})+ | \d* ) (?: [{decimal}] (?P<fraction>\d*) )?
        (?: [eEdD] (?P<power>[-+]?\d+) )? \s? [%$€£¥°]? (?(bracket)\)|-?)""",
        re.VERBOSE,
    )


def to_number(cell: str, decimal: str) -> float | None:
    """The number in a cell as people and spreadsheets write it, NaN if it is missing, or else None.

    >>> to_number("−1.234,5", ","), to_number("12 %", "."), to_number("(3)", "."), to_number("1,5", ".")
    (-1234.5, 12.0, -3.0, None)
    """
    cell = cell.strip()
    if match := _number_pattern(decimal).fullmatch(cell):
        sign = "-" if {*cell[: match.start("whole")], cell[-1]} & set("-−–(") else ""
        whole = "".join(filter(str.isdigit, match["whole"]))
        return float(f"{sign}{whole}.{match['fraction'] or 0}e{match['power'] or 0}")
    if cell.lower() in MISSING:
        return float("nan")
    return float(cell) if cell.lower() in ("inf", "+inf", "-inf", "infinity", "-infinity") else None


def kind_of(cell: str) -> Kind:
    """What a cell holds, under either decimal mark."""
    cell = cell.strip()
    if cell.lower() in MISSING:
        return "missing"
    if to_number(cell, ".") is not None or to_number(cell, ",") is not None:
        return "number"
    return "stamp" if _STAMP.match(cell) else "text"
