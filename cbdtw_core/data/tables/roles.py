"""What each column is for. Numbers stay a channel unless their name and their values both say otherwise."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.series import ROLES
from cbdtw_core.data.tables.columns import TableColumn, words

# These match a name's `words`.
_ID = re.compile(
    r"(.+ )?id|id .+|(series|recording|sequence|case|instance|trial|run|subject|participant|user|session|file"
    r"|signature|experiment|batch|rep|repetition)( ?(id|no|number|name))?"
)
_LABEL = re.compile(
    r"(.+ )?(label|class)( (id|name))?|(target|category|activity|action|gesture|writer)( id| name)?"
)
_TIME = re.compile(
    r"time ?(stamp|step)?s?( [mnuµ]?s| sec(ond)?s?| utc)?|date( ?time)?|zeit|datum|temps|tiempo|fecha"
)
_PERHAPS_TIME = re.compile(
    r"(.+ )?(time|timestamp|date|elapsed)( .+)?|t( [mnuµ]?s| sec)?|ts|unix|utc|epoch|ms|millis|(milli)?sec(ond)?s?"
    r"|(minute|hour|day|week|month|quarter|year)s?"
)
_COUNTER = re.compile(
    r"(unnamed 0|level 0|index|idx|row|rownames|#|n|no|nr|i|sample|frame|step|obs)( (no|number|index))?"
    r"|((packet|sample|frame|row|sequence) (counter|count|num))|seq"
)
_FLAG = re.compile(
    r"(is|has) .+|(.+ )?(flag|anomaly|change ?point|outlier|fault|marker|event|valid|forgery|genuine)"
)
_PEN = re.compile(r"(pen|button) ?(state|status|down|up)?|stroke( id| no| number)?")
_REMARK = re.compile(r"(note|comment|remark|description|annotation)s?")
_CALENDAR = {"year", "month", "day", "hour", "minute", "second"}
# Fewer rows than this can count 1, 2, 3 by chance.
_SURE_COUNT = 10
# The years 2001 to 2039 in seconds since 1970.
_UNIX_TIMES = (1e9, 2.2e9)


def is_spelled(name: str, roles: Mapping[str, str]) -> bool:
    """Whether a column may hold labels or ids, whose spelling ("007") a parser must keep."""
    if name in roles:
        return roles[name] in ("id", "label")
    return bool(_ID.fullmatch(words(name)) or _LABEL.fullmatch(words(name)))


def assign(columns: list[TableColumn], chosen: Mapping[str, str]) -> dict[str, str]:
    """Each column's role: the chosen one, or else the one that its name and values suggest."""
    for name, role in chosen.items():
        if role not in ROLES:
            raise InputError(f"{name} cannot have the role {role!r}. Choose among {', '.join(ROLES)}.")
    roles = {column.name: chosen[column.name] for column in columns if column.name in chosen}
    names = {column.words for column in columns}
    for column in columns:
        if column.name not in roles and (named := _by_name(column, names)):
            roles[column.name] = named
    groups = group_rows(
        [column for column in columns if roles.get(column.name) == "id"], len(columns[0].cells)
    )
    for column in columns:
        if column.name not in roles:
            roles[column.name] = _by_values(
                column, groups, is_first=column is columns[0] and len(columns) > 1
            )

    labels = [column for column in columns if roles[column.name] == "label"]
    if not labels and len(groups) > 1:
        texts = [column for column in columns if column.kind == "text" and roles[column.name] == "ignore"]
        labels = [column for column in texts if column.name not in chosen and _names_classes(column, groups)]
        labels = labels if len(labels) == 1 else []
    labels.sort(key=lambda column: (column.name not in chosen, column.words not in ("label", "class")))
    roles |= {column.name: "ignore" if rank else "label" for rank, column in enumerate(labels)}
    return {column.name: roles[column.name] for column in columns}


def group_rows(ids: list[TableColumn], count: int) -> list[Ints]:
    """The rows of each series, in order of first appearance."""
    if not ids:
        return [np.arange(count)]
    codes = np.zeros(count, dtype=np.int64)
    for column in ids:
        if (blank := column.texts == "").any():
            raise InputError(
                f"{column.table} has nothing in {column.name}, data row {blank.argmax() + 1}, "
                "so that row belongs to no series. Fill it in, or give that column the role ignore."
            )
        codes = pd.factorize(codes * count + pd.factorize(column.texts)[0])[0]
    limits.check_count(ids[0].table, codes.max() + 1)
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])


def _by_name(column: TableColumn, names: set[str]) -> str | None:
    if column.words in _CALENDAR and len(names & _CALENDAR) > 1 and column.is_discrete:
        return "ignore"
    if {"x", "y"} <= names and _PEN.fullmatch(column.words) and column.is_discrete:
        return "pen"
    if _LABEL.fullmatch(column.words) and column.is_discrete:
        return "label"
    if _ID.fullmatch(column.words) and column.is_discrete:
        groups_rows = limits.MIN_SAMPLES * len(set(column.texts)) <= len(column.texts)
        return "id" if groups_rows and column.kind != "missing" else "ignore"
    return None


def _by_values(column: TableColumn, groups: list[Ints], is_first: bool) -> str:
    name = column.words
    if column.kind == "stamp" or _TIME.fullmatch(name):
        return "time"
    if column.kind == "text" or _REMARK.fullmatch(name):
        return "ignore"
    if _FLAG.fullmatch(name) and set(column.numbers[~np.isnan(column.numbers)]) <= {-1, 0, 1}:
        return "ignore"
    is_nameless = is_first and name == "column 1"
    if not (is_nameless or _COUNTER.fullmatch(name) or _PERHAPS_TIME.fullmatch(name)):
        return "channel"

    values = column.numbers
    steps: Floats = np.concatenate([np.diff(values[rows]) for rows in groups])
    counts = (steps == 1).all()
    if is_nameless:
        if counts and values[0] in (0, 1) and len(values) >= _SURE_COUNT:
            return "ignore"
        return "time" if _is_clock(values, steps) else "channel"
    if _COUNTER.fullmatch(name):
        is_index = name in ("unnamed 0", "index", "row", "rownames") and len(set(values)) == len(values)
        # One letter is as likely a current or a count of something, unless it goes up by one.
        rises = len(name) > 1 and (steps > 0).all()
        if counts or (column.is_discrete and (is_index or rises)):
            return "ignore"
        return "time" if is_index and rises else "channel"
    if column.name.startswith("T") and name == "t":
        # A capital T may be a temperature, which can rise throughout but not in even steps.
        return "time" if len(steps) and steps[0] > 0 and np.allclose(steps, steps[0], atol=0) else "channel"
    return "time" if ((steps >= 0).all() and steps.any()) or _is_clock(values, -steps) else "channel"


def _is_clock(values: Floats, steps: Floats) -> bool:
    """Whether values rise as no measurement does: in even steps, or throughout and as Unix times."""
    if len(values) < _SURE_COUNT or not len(steps) or not (steps > 0).all():
        return False
    is_unix = any(_UNIX_TIMES[0] < values[0] / unit < _UNIX_TIMES[1] for unit in (1, 1e3, 1e6, 1e9))
    return is_unix or bool(np.allclose(steps, np.median(steps), rtol=0.05, atol=0))


def _names_classes(column: TableColumn, groups: list[Ints]) -> bool:
    """Whether a column is constant in each series, and shared by some series but not all."""
    constant = all(len(set(column.texts[rows])) == 1 for rows in groups)
    return constant and 1 < len(set(column.texts)) < len(groups)
