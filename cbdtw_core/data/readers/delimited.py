"""CSV, TSV and space-aligned text. The first lines show the layout; pandas parses the rest."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Mapping
from itertools import islice, zip_longest

import pandas as pd

from cbdtw_core.base import limits
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.readers.dialect import SPACE, find_decimal, find_separator, refuse_split_decimals, split
from cbdtw_core.data.readers.files import File
from cbdtw_core.data.readers.layout import COMMENT_MARK, UNNAMED, Layout, count_kinds, find_layout
from cbdtw_core.data.readers.options import Choices
from cbdtw_core.data.series import Series
from cbdtw_core.data.tables import column_names, from_frame
from cbdtw_core.data.tables.cells import MISSING, kind_of
from cbdtw_core.data.tables.roles import is_spelled

_HEAD_LINES = 200
_COMMENT = re.compile(f"^{COMMENT_MARK.pattern}.*", re.MULTILINE)
_QUOTED_CELL = re.compile(r'(?<![^,;\t|\n])"[^"]*+(?:""[^"]*+)*+"(?![^,;\t|\n])')
_COMMA_NUMBER = re.compile(r"(?<![^\s;|])-?\d++,\d++(?![^\s;|])")
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|summe|mean|average|avg|median|min|max|std|count):?", re.IGNORECASE
)
_MISSING = sorted({spelling for cell in MISSING for spelling in (cell, cell.upper())} | {"NaN"})


def read(file: File, choices: Choices) -> list[Series]:
    """The series in a text table."""
    text, separator = file.text, None
    if hint := re.match(r'"?sep=(.)"?\n', text):
        text, separator = text[hint.end() - 1 :], hint[1]
    return read_text(text, file.name, choices, separator)


def to_text(rows: Iterable[Iterable[object]]) -> str:
    """Cells as a tab-separated table, so that any grid can be read as text is."""
    stream = io.StringIO()
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(rows)
    return stream.getvalue()


def read_text(text: str, name: str, choices: Choices, separator: str | None = None) -> list[Series]:
    """The series in a table's text."""
    text = text.rstrip("\n \x1a")
    if '"' in text:
        # A line break inside a cell becomes a space, so that a line is a row.
        text = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), text)
    lines = _head(text)
    data_lines = [line for line in lines if re.search(r"\d", line) and not _COMMENT.match(line)][-20:]
    separator = separator or find_separator(data_lines, choices.decimal)
    if choices.transpose:
        text, separator = _transposed(text, separator, name), "\t"
        lines = _head(text)
    rows = _rows(lines, separator)
    limits.check_table(name, text.count("\n") + 1, max(1, *map(len, rows[-3:])))
    layout = find_layout(rows, name, choices.header, spaced=separator == SPACE)
    data = rows[layout.start :]
    if separator == "," and choices.decimal is None:
        refuse_split_decimals(data, rows[layout.start - 1] if layout.start else [], name)
    decimal = choices.decimal or _decimal(text, data, layout, separator, name)

    body = text[sum(len(line) + 1 for line in lines[: layout.start]) :]
    body, notes = _without_remarks(body, lines[: layout.start], layout, separator)
    frame = _parse(body, layout, separator, decimal, choices.roles, name)
    return from_frame(frame, name, choices.roles, decimal=decimal, notes=layout.notes + notes)


def _head(text: str) -> list[str]:
    return text.split("\n", _HEAD_LINES)[:_HEAD_LINES]


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    rows = list(split(lines, separator))
    if separator == SPACE:
        # Aligned headings may hold single spaces, as in "Flow rate  Tank level".
        for number, line in enumerate(lines):
            headings = re.split(r"\s{2,}", line.strip())
            if len(rows[number]) > len(headings) == len(rows[-1]) > 1 and kind_of(headings[-1]) == "text":
                rows[number] = headings
    return rows


def _transposed(text: str, separator: str, name: str) -> str:
    lines = [line for line in text.split("\n") if line.strip() and not _COMMENT.match(line)]
    limits.check_table(name, max((line.count(separator) + 1 for line in lines), default=0), len(lines))
    rows = [row for row in split(lines, separator) if sum(map(bool, row)) > 1]
    return to_text(zip_longest(*rows, fillvalue=""))


def _decimal(text: str, data: list[list[str]], layout: Layout, separator: str, name: str) -> str:
    cells = [row[column] for row in data for column in layout.typed if column < len(row)]
    joined = "".join(cells)
    if "," in joined:
        return find_decimal(cells, separator, name)
    if separator == "," or "." in joined:
        return "."
    # A recording that starts at rest shows its decimal mark only later.
    later = islice(_COMMA_NUMBER.finditer(text), _HEAD_LINES)
    return find_decimal((cell[0] for cell in later), separator, name)


def _without_remarks(
    body: str, above: list[str], layout: Layout, separator: str
) -> tuple[str, tuple[str, ...]]:
    """The rows of data without comments, repeated headers, and closing remarks or totals."""
    notes = []
    if any(mark in body for mark in ("#", "%", "//")):
        body, count = _COMMENT.subn("", body)
        notes += [f"Comment lines among the data were left out: {count}."] if count else []
    for line in above:
        if line.strip(separator + SPACE) and f"\n{line}\n" in body:
            body = body.replace(f"\n{line}\n", "\n\n")
            notes.append(f"Repeats of the line {line[:60]!r} were left out.")
    # A row of separators is blank, whereas a row of NA is a gap.
    mark = re.escape(separator)
    body = re.sub(rf'\n[" ]*+{mark}["{mark} ]*+(?=\n)', "\n", body)
    lines = body.rsplit("\n", _HEAD_LINES)
    while len(lines) > 1:
        [row] = split(lines[-1:], separator)
        if any(row):
            if not _is_closing_remark(row, layout):
                break
            notes.append(f"The closing line {lines[-1][:60]!r} was left out.")
        lines.pop()
    return "\n".join(lines), tuple(notes)


def _is_closing_remark(row: list[str], layout: Layout) -> bool:
    if 0 in layout.typed and _SUMMARY.fullmatch(row[0]):
        return True
    values, _ = count_kinds(row, layout.typed)
    is_prose = not any(row[1:]) or (0 in layout.typed and 2 * values < len(layout.typed))
    return is_prose and kind_of(row[0]) == "text"


def _parse(
    body: str, layout: Layout, separator: str, decimal: str, roles: Mapping[str, str], name: str
) -> pd.DataFrame:
    names = column_names(layout.headings)
    spelled = {column for column, heading in enumerate(names) if is_spelled(heading, roles)}
    # One spare column takes a trailing separator, and shows up a row that is too long.
    columns = range(layout.width + 1)
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            frame = pd.read_csv(
                io.BytesIO(body.encode()),
                sep=r"\s+" if separator == SPACE else separator,
                names=columns,
                index_col=False,
                decimal=decimal,
                skipinitialspace=True,
                dtype=dict.fromkeys(spelled, "str"),
                keep_default_na=False,
                na_values={
                    column: _MISSING if column in layout.typed and column not in spelled else [""]
                    for column in columns
                },
                low_memory=False,
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        _refuse_ragged(body, layout, separator, name)
        raise
    blank = frame.isna().to_numpy()
    if not blank[:, -1].all() or (layout.typed and blank[:, layout.typed[-1]].any()):
        _refuse_ragged(body, layout, separator, name)
    kept = [
        column
        for column, heading in enumerate(layout.headings)
        if heading not in ("", UNNAMED) or not blank[:, column].all()
    ]
    return frame.iloc[:, kept].set_axis([names[column] for column in kept], axis="columns")


def _refuse_ragged(body: str, layout: Layout, separator: str, name: str) -> None:
    """Refuse a row with a value too many or too few, since its other values may be in the wrong columns."""
    lines = body.split("\n")
    for number, row in enumerate(split(lines, separator), layout.start + 1):
        if any(row) and (any(row[layout.width :]) or len(row) <= max(layout.typed, default=0)):
            raise InputError(
                f"{name} has {len(row)} cells on line {number}, where the table has {layout.width} columns. "
                "Complete or remove that line; the file may be cut short, or a number may hold the separator."
            )
