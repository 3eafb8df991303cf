"""What each column is for. Numbers stay a channel unless their name and their values both say otherwise."""

import re
from collections.abc import Mapping

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.data.options import PEN_ROLES
from cbdtw_core.data.tables.columns import Table, TableColumn, factorize, words
from cbdtw_core.data.tables.times import column_times, compact_dates, unix_unit

# These match a name's `words`.
_ID = re.compile(
    r"(.+ )?id|id .+|(series|recording|sequence|case|instance|trial|run|subject|participant|user|session|file"
    r"|signature|experiment|batch|rep|repetition)( ?(id|no|number|name))?"
)
LABEL = re.compile(
    r"(.+ )?(label|class)( (id|name))?|(target|category|activity|action|gesture|writer)( id| name)?"
)
_TAG = re.compile(r"(tag|variable|sensor|signal|channel|parameter|metric|point|entity) ?(id|name|index)?")
_TIME = re.compile(
    r"time ?(stamp|step)?s?( [mnuµ]?s| sec(ond)?s?| utc)?|date( ?time)?|zeit|datum|temps|tiempo|fecha"
)
_PERHAPS_TIME = re.compile(
    r"(.+ )?(time|timestamp|date|elapsed)( .+)?|t( [mnuµ]?s| sec)?|ts|unix|utc|epoch|ms|millis|(milli)?sec(ond)?s?"
    r"|(minute|hour|day|week|month|quarter|year)s?|period"
)
_IN_TIME_UNITS = re.compile(r"[(\[]([mµ]?s|sec|min|h)[)\]]")
_COUNTER = re.compile(
    r"(unnamed 0|level 0|index|idx|row|rownames|#|n|no|nr|i|sample|frame|step|obs)( (no|number|index))?"
    r"|((packet|sample|frame|row|sequence) (counter|count|num))|seq"
)
_FLAG = re.compile(
    r"(is|has) .+|(.+ )?(flag|anomaly|change ?point|outlier|fault|marker|event|valid|forgery|genuine)"
)
_PEN = re.compile(r"(pen|button) ?(state|status|down|up)?|stroke( id| no| number)?")
_CALENDAR = {"year", "month", "day", "hour", "minute", "second"}
# Fewer rows than this can count 1, 2, 3 by chance.
_SURE_COUNT = 10
_QUALITY_CODES = 5
# Readings of different tags are so many times further apart than one tag's next two.
_TAGS_APART = 4


def keeps_spelling(name: str, roles: Mapping[str, str]) -> bool:
    """Whether a column may hold labels, ids or tags, whose spelling ("007") a parser must keep."""
    if name in roles:
        return roles[name] in ("id", "label", "tag")
    return any(pattern.fullmatch(words(name)) for pattern in (_ID, LABEL, _TAG))


def assign(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    """Each column's role: the chosen one, or else the one that its name and values suggest."""
    columns, given = table.columns, {**table.roles, **chosen}
    roles = {column.name: given[column.name] for column in columns if column.name in given}
    names = {column.words for column in columns} | set(roles.values())
    for column in columns:
        if column.name not in roles and (named := _by_name(column, names)):
            roles[column.name] = named

    def having(*wanted: str) -> list[TableColumn]:
        return [column for column in columns if roles.get(column.name) in wanted]

    def by_values(open_columns: list[TableColumn]) -> dict[str, str]:
        groups = group_rows(having("id", "tag"), len(table))
        first = columns[0] if len(columns) > 1 else None
        return {column.name: _by_values(column, groups, column is first) for column in open_columns}

    roles |= by_values([column for column in columns if column.name not in roles])
    free = [column for column in columns if column.name not in given]
    may_have_keys = having("time") and any(each.is_discrete and roles[each.name] != "time" for each in free)
    if may_have_keys and (keys := _keys(free, {column: roles[column.name] for column in columns})):
        roles |= keys
        # Row numbers and clocks may start again under each key.
        roles |= by_values([column for column in having("channel") if column in free])
    if having("tag") and len(having("channel")) > 1:
        # Beside a tag's value stand its quality and the like. Several measurements make each tag a series.
        values = [column for column in having("channel") if column in free]
        measured = [column for column in values if column.words == "value"] or [
            column for column in values if not column.is_discrete or len(column.factors[1]) > _QUALITY_CODES
        ]
        if len(measured) == 1:
            roles |= {column.name: "ignore" for column in values if column not in measured}
        else:
            roles |= {column.name: "id" for column in having("tag") if column.name not in chosen}

    texts = [column for column in having("ignore") if column.kind == "text" and column in free]
    labels = having("label")
    if not labels and texts and len(groups := group_rows(having("id"), len(table))) > 1:
        labels = [column for column in texts if _names_classes(column, groups)]
        labels = labels if len(labels) == 1 else []
    labels.sort(key=lambda column: (column.name not in chosen, column.words not in ("label", "class")))
    roles |= {column.name: "ignore" if rank else "label" for rank, column in enumerate(labels)}
    if having("pen", "pen up", "x", "y"):
        roles |= _pen_channels(having("channel"), set(roles.values()))
    return {column.name: roles[column.name] for column in columns}


def index_roles(levels: list[TableColumn], columns: list[TableColumn]) -> dict[str, str]:
    """The roles of a DataFrame's index: one level may run along each series, and the others tell them apart."""
    names, roles = {column.words for column in columns}, {}
    for level in levels:
        name = level.words
        if level.kind == "stamp" or _TIME.fullmatch(name) or _PERHAPS_TIME.fullmatch(name):
            roles[level.name] = "time"
        elif role := _by_name(level, names):
            roles[level.name] = role
    for level in (level for level in levels[::-1] if level.name not in roles):
        repeats = level.is_discrete and 2 * len(level.factors[1]) <= len(level.cells)
        if level.kind == "number" and "time" not in roles.values() and (len(levels) > 1 or not repeats):
            roles[level.name] = "time"
        else:
            roles[level.name] = "id" if repeats or len(levels) > 1 else "ignore"
    return roles


def group_rows(keys: list[TableColumn], count: int) -> list[Ints]:
    """The rows that share each combination of keys, in order of first appearance."""
    if not keys:
        return [np.arange(count)]
    codes = _combined(keys)
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])


def _combined(keys: list[TableColumn]) -> Ints:
    codes = keys[0].factors[0]
    for column in keys[1:]:
        codes = factorize(codes * len(codes) + column.factors[0])[0]
    return codes


def _by_name(column: TableColumn, names: set[str]) -> str | None:
    name = column.words
    if name in _CALENDAR and len(names & _CALENDAR) > 1 and column.is_discrete:
        return "ignore"
    if {"x", "y"} <= names and _PEN.fullmatch(name) and column.is_discrete:
        return "pen up" if name.endswith("up") else "pen"
    if LABEL.fullmatch(name) and column.is_discrete:
        return "label"
    is_tag = _TAG.fullmatch(name) and "value" in names and column.kind == "text" and not name.endswith(" id")
    if (is_tag or _ID.fullmatch(name)) and column.is_discrete:
        if column.kind == "missing" or limits.MIN_SAMPLES * len(column.classes[1]) > len(column.cells):
            return "ignore"
        return "tag" if is_tag else "id"
    return None


def _by_values(column: TableColumn, groups: list[Ints], is_first: bool) -> str:
    name = column.words
    if column.kind == "missing":
        return "ignore"
    if column.kind == "stamp" or _TIME.fullmatch(name):
        return "time"
    if column.kind == "text":
        return "ignore"
    if _FLAG.fullmatch(name) and set(column.numbers[~np.isnan(column.numbers)]) <= {-1, 0, 1}:
        return "ignore"
    is_nameless = is_first and name == "column 1"
    if (
        is_first
        and len(column.cells) > _SURE_COUNT
        and (dates := compact_dates(column)) is not None
        and _keeps_going(dates)
    ):
        return "time"
    if not (
        is_nameless
        or _COUNTER.fullmatch(name)
        or _PERHAPS_TIME.fullmatch(name)
        or (is_first and _IN_TIME_UNITS.search(column.name))
    ):
        return "channel"

    is_known = np.isfinite(column.numbers)
    values = column.numbers[is_known]
    steps: Floats = np.concatenate([np.diff(column.numbers[rows[is_known[rows]]]) for rows in groups])
    if not len(steps):
        return "channel"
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
        return "time" if steps[0] > 0 and np.allclose(steps, steps[0], atol=0) else "channel"
    # A clock may start again for each tag or trial.
    restarts = " " not in name and np.mean(steps > 0) > 0.9 and len(np.unique(values)) < 0.6 * len(values)
    return (
        "time" if ((steps >= 0).all() and steps.any()) or restarts or _is_clock(values, -steps) else "channel"
    )


def _keeps_going(times: Floats) -> bool:
    """Whether times seldom turn back, in whichever direction they run."""
    steps = np.diff(times)
    return bool(min(np.mean(steps > 0), np.mean(steps < 0)) < 0.1)


def _is_clock(values: Floats, steps: Floats) -> bool:
    """Whether values rise as no measurement does: in even steps, or throughout and as Unix times."""
    if len(values) < _SURE_COUNT or not (steps > 0).all():
        return False
    return bool(unix_unit(values[0]) or np.allclose(steps, np.median(steps), rtol=0.05, atol=0))


def _keys(free: list[TableColumn], roles: Mapping[TableColumn, str]) -> dict[str, str]:
    """The columns of names or whole numbers that tell apart the rows that share a time.

    One of them is the tag, which says what a row measures. Any others part the table into series.
    """
    times, ids, tags, channels = (
        [column for column in roles if roles[column] == role] for role in ("time", "id", "tag", "channel")
    )
    # Sensors with one value each make one recording, unless they have classes.
    measured = [column.words for column in channels if not _TAG.fullmatch(column.words)]
    is_tall = len(measured) == 1 or "value" in measured
    sensors = [column for column in free if _TAG.fullmatch(column.words) and column in ids + channels]
    sensors *= is_tall and "label" not in roles.values()
    texts = [column for column in free if column.kind == "text" and roles[column] == "ignore"]
    known = times + tags + [column for column in ids if column not in sensors]
    rows, keys = len(times[0].cells), list[TableColumn]()
    moments = _combined(known).max() + 1
    for column in dict.fromkeys(
        texts + sensors + [each for each in channels if each in free and moments < rows]
    ):
        others = [each for each in channels if each not in (column, *keys)]
        if (
            not others
            or not column.is_discrete
            or not 1 < (count := len(column.factors[1])) <= rows / limits.MIN_SAMPLES
        ):
            continue
        is_named = column in texts + sensors
        # Under a coarse clock any count tells rows apart, so other numbers must come in blocks or fill every moment.
        is_key = (
            is_named
            or np.count_nonzero(np.diff(column.factors[0])) == count - 1
            or (len(others) == 1 and count * moments == rows)
        )
        if is_key and moments <= 0.75 * (more := _combined([*known, *keys, column]).max() + 1):
            keys, moments = [*keys, column], more
        elif (
            is_named
            and len(others) == 1
            and known == times
            and not keys
            and _are_read_apart(column, times[0], others[0].numbers)
        ):
            keys = [column]
    if moments < 0.95 * rows or not (tags or keys):
        return {}
    tag = (
        tags[0]
        if tags
        else max(keys, key=lambda key: (key not in ids, np.count_nonzero(np.diff(key.factors[0]))))
    )
    if tag in ids and len(tag.factors[1]) > limits.MAX_CHANNELS:
        return {}
    twins = [column for column in free if column in ids and np.array_equal(column.factors[0], tag.factors[0])]
    return {key.name: "id" for key in keys} | {twin.name: "ignore" for twin in twins} | {tag.name: "tag"}


def _are_read_apart(column: TableColumn, time: TableColumn, values: Floats) -> bool:
    """Whether these are tags with moments of their own: time starts again for each, or they take turns."""
    codes, tags = column.classes
    changes = np.diff(codes) != 0
    steps = np.diff(column_times(time, "", dayfirst=True, is_pen=False).values)
    if changes.sum() == len(tags) - 1:
        return bool((steps[changes] < 0).all() and (steps[~changes] > 0).any())
    # Weekdays and states take turns too, but they are words and not codes, and share one level of values.
    is_coded = column.kind == "text" and all(re.search(r"[\d._]", tag) for tag in tags)
    by_tag = values[np.argsort(codes, kind="stable")]
    differ = _TAGS_APART * np.nanmedian(np.abs(np.diff(by_tag))) < np.nanmedian(np.abs(np.diff(values)))
    return bool(changes.mean() > 1 / 3 and (is_coded or (differ and np.nanmedian(np.abs(steps)) < 3600)))


def _names_classes(column: TableColumn, groups: list[Ints]) -> bool:
    """Whether a column is constant in each series, and shared by some series but not all."""
    codes, names = column.classes
    return 1 < len(names) < len(groups) and not any(np.ptp(codes[rows]) for rows in groups)


def _pen_channels(channels: list[TableColumn], taken: set[str]) -> dict[str, str]:
    """What a pen's channels measure, by their names. The first nameless ones are its position."""
    roles = {column.name: column.words for column in channels if column.words in set(PEN_ROLES) - taken}
    lacking = [axis for axis in "xy" if axis not in {*taken, *roles.values()}]
    return roles | dict(
        zip((column.name for column in channels if column.is_nameless), lacking, strict=False)
    )
