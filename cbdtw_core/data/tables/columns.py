"""One column of a table, seen as numbers, as text or as times."""

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.tables.cells import Kind, kind_of, to_number

_SAMPLED_CELLS = 40
# "12 kg" and "<0.5 V" are no numbers, but a column of them is a channel to correct, not text to leave out.
_NEARLY_NUMBER = re.compile(r"[-+<>~]?(\d[\d.,]*\s|\d+[.,]\d+)[^\d\s]{1,6}")
_TRUTH = {"true": "1", "false": "0", "down": "1", "up": "0"}


def words(name: str) -> str:
    """A column's name in plain lower-case words, without its unit.

    >>> words("SeriesID"), words("time_stamp [ms]")
    ('series id', 'time stamp')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.split(r"[(\[]", name)[0])
    return " ".join(re.findall(r"[^\W_]+|#", spaced.lower()))


@dataclass
class TableColumn:
    """A named column of cells. `table` and `decimal` are the table's name and decimal mark."""

    name: str
    cells: pd.Series
    table: str
    decimal: str

    @cached_property
    def words(self) -> str:
        return words(self.name)

    @property
    def is_nameless(self) -> bool:
        return bool(re.fullmatch(r"column \d+", self.name))

    @cached_property
    def kind(self) -> Kind:
        """What most of its cells hold. True and false count as text."""
        if self.cells.dtype.kind in "Mm":
            return "stamp"
        if self.cells.dtype.kind in "iufc":
            return "number" if self.cells.notna().to_numpy().any() else "missing"
        present = self.cells.dropna()
        sample = set(map(str, present.iloc[:: len(present) // _SAMPLED_CELLS + 1]))
        kinds = ["number" if _NEARLY_NUMBER.fullmatch(cell) else kind_of(cell) for cell in sample]
        candidates: tuple[Kind, ...] = ("number", "stamp", "text")
        return max(candidates, key=kinds.count) if set(kinds) - {"missing"} else "missing"

    @cached_property
    def numbers(self) -> Floats:
        """Its cells as numbers, NaN where they are missing."""
        if self.cells.dtype.kind in "biuf":
            return self.cells.to_numpy(np.float64, na_value=np.nan)
        codes, cells = pd.factorize(self.cells.astype("str"))
        numbers = [to_number(_TRUTH.get(cell.lower(), cell), self.decimal) for cell in cells.tolist()]
        if None in numbers:
            code = numbers.index(None)
            raise InputError(
                f"{self.table} has {cells[code][:40]!r} in {self.name}, "
                f"data row {np.argmax(codes == code) + 1}, where a number belongs. "
                + (
                    "Use one decimal mark, or set decimal"
                    if kind_of(cells[code]) == "number"
                    else "Correct or empty it"
                )
                + ", or give that column the role ignore."
            )
        return np.array([*numbers, np.nan], dtype=np.float64)[codes]

    @cached_property
    def is_discrete(self) -> bool:
        """Whether it holds names or whole numbers, as opposed to measurements."""
        with suppress(InputError):
            return self.kind != "number" or not np.any(self.numbers % 1 > 0)
        return True

    @cached_property
    def texts(self) -> np.ndarray:
        """Its cells as they are spelled, "" where they are empty."""
        codes, cells = pd.factorize(self.cells)
        spelled = [
            str(cell).removesuffix(".0") if isinstance(cell, float) else " ".join(str(cell).split())
            for cell in cells
        ]
        return np.array([*spelled, ""], dtype=object)[codes]

    @cached_property
    def times(self) -> Floats | None:
        """Its numbers, or its dates as seconds since 1970; None unless every cell has one plain reading."""
        with suppress(InputError, ValueError, TypeError, OverflowError):
            times = self.numbers if self.kind == "number" else _seconds(self.cells)
            return times if np.isfinite(times).all() else None
        return None


def _seconds(cells: pd.Series) -> Floats:
    if cells.dtype.kind == "m":
        return cells.dt.total_seconds().to_numpy()
    if cells.dtype.kind == "M":
        return _since_1970(pd.to_datetime(cells, utc=True))
    texts = cells.astype("str").str.strip()
    if re.fullmatch(r"\d+:[\d:.,]+", texts.iloc[0]):
        parts = texts.str.replace(",", ".").str.split(":", expand=True).to_numpy(np.float64)
        return parts @ 60.0 ** np.arange(parts.shape[1])[::-1]
    if re.match(r"\d{4}-\d", texts.iloc[0]):
        return _since_1970(pd.to_datetime(texts, format="ISO8601", utc=True))
    readings = []
    for dayfirst in (False, True):
        with warnings.catch_warnings(action="ignore"), suppress(ValueError):
            if layout := pd.tseries.api.guess_datetime_format(texts.iloc[0], dayfirst=dayfirst):
                readings.append(_since_1970(pd.to_datetime(texts, format=layout, utc=True)))
    # 01/02/2024 has two readings. One that runs in order beats one that does not.
    readings = [times for times in readings if len({*np.sign(np.diff(times))} - {0}) <= 1] or readings
    if not readings or not np.array_equal(readings[0], readings[-1]):
        raise ValueError("no single reading")
    return readings[0]


def _since_1970(moments: pd.Series) -> Floats:
    return (moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy()
