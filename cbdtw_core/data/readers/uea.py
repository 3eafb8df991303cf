"""The UEA and UCR archives' formats, .ts and .arff: a header, then one series a line."""

import csv
import re
from itertools import takewhile

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.readers.files import File
from cbdtw_core.data.readers.numbers import to_floats
from cbdtw_core.data.readers.options import Choices
from cbdtw_core.data.series import Series

_STAMPED = re.compile(r"\(([^(),]*),([^(),]*)\)")
_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\{|\w+)""", re.IGNORECASE)
_NUMERIC = ("numeric", "real", "integer")


def read_ts(file: File, choices: Choices) -> list[Series]:
    """Channels are parted by colons, with any label last."""
    header, lines = _sections(file, comment=("#", "%"))
    limits.check_count(file.name, len(lines))
    tags = {tag.lower(): values for tag, *values in map(str.split, header)}

    def is_set(tag: str) -> bool:
        return "".join(tags.get(tag, [])[:1]).lower() == "true"

    classes = {label.lower() for label in tags.get("@classlabel", [])[1:]}
    members: list[Series] = []
    for number, line in lines:
        place = f"{file.name}, line {number}"
        line, _, label = (
            line.rpartition(":") if is_set("@classlabel") or is_set("@targetlabel") else (line, "", "")
        )
        label = label.strip()
        if not line or (classes and not {label.lower(), *label.lower().split()} & (classes | {"?"})):
            raise InputError(
                f"{place} does not end in one of the labels that the header lists. "
                "The file may be cut short: download it again, or correct that line."
            )
        if is_set("@timestamps"):
            time, channels = _stamped(line, place)
        else:
            time, channels = None, [to_floats(part.split(","), place) for part in line.split(":")]
        if members and len(channels) != len(members[0].channels):
            raise InputError(
                f"{place} has {len(channels)} channels, after lines of {len(members[0].channels)}. "
                "Complete or remove that line."
            )
        members.append(
            _series(channels, file, len(members) + 1, label if is_set("@classlabel") else "", time)
        )
    return members


def read_arff(file: File, choices: Choices) -> list[Series]:
    """A relational attribute holds one channel a row. Without one, a line is a series or a table's row."""
    header, lines = _sections(file, comment=("%",))
    attributes = [
        (found[1].strip("'\""), found[2].lower()) for found in map(_ATTRIBUTE.match, header) if found
    ]
    if any(line.startswith("{") for _, line in lines):
        raise InputError(f"{file.name} is a sparse ARFF file, which is not read. Save it with every value.")
    relational = any(kind == "relational" for _, kind in attributes)
    labelled = attributes[-1][1] == "{"
    if not relational and not _counts_samples([name for name, kind in attributes if kind in _NUMERIC]):
        return _arff_table(file, attributes, lines, choices)
    limits.check_count(file.name, len(lines))
    members = []
    for count, (number, line) in enumerate(lines, 1):
        place = f"{file.name}, line {number}"
        if not relational:
            cells = _arff_cells(line, len(attributes), place)
            rows = [[cell for cell, (_, kind) in zip(cells, attributes, strict=True) if kind in _NUMERIC]]
        elif bag := re.search(r"""(['"])([-+.,\deE?\\nNa\s]*,[-+.,\deE?\\nNa\s]*)\1""", line):
            cells = _arff_cells(line[bag.end() :], 1 + labelled, place)
            rows = [row.split(",") for row in bag[2].split("\\n") if row]
        else:
            raise InputError(f"{place} has no quoted block of numbers. Complete or remove that line.")
        members.append(
            _series([to_floats(row, place) for row in rows], file, count, cells[-1] if labelled else "")
        )
    return members


def _sections(file: File, comment: tuple[str, ...]) -> tuple[list[str], list[tuple[int, str]]]:
    """The lines before @data, and the numbered lines after it."""
    stripped = enumerate(map(str.strip, file.text.split("\n")), 1)
    lines = ((number, line) for number, line in stripped if line and not line.startswith(comment))
    header = [line for _, line in takewhile(lambda numbered: numbered[1].lower() != "@data", lines)]
    if not (data := list(lines)):
        raise InputError(f"{file.name} has no @data line with series after it. Download it again.")
    return header, data


def _series(
    channels: list[Floats], file: File, number: int, label: str, time: Floats | None = None
) -> Series:
    name = f"{file.path.stem} {number}"
    if len({len(channel) for channel in channels}) > 1:
        raise InputError(f"{name} has channels of different lengths. Resample them to one length.")
    values = np.column_stack(channels)
    # The archives pad short series to one length with missing values.
    length = np.nonzero(~np.isnan(values))[0].max(initial=-1) + 1
    return Series(
        values[:length],
        name=name,
        label=None if label in ("", "?") else label,
        time=None if time is None else time[:length],
        notes=("Missing values that pad the end were left out.",) if length < len(values) else (),
    )


def _stamped(line: str, place: str) -> tuple[Floats, list[Floats]]:
    """Channels of (time, value) pairs on their joint times: a channel that skips one has a gap there."""
    pairs = [_STAMPED.findall(part) for part in re.split(r"(?<=\))\s*:", line)]
    if not all(pairs) or sum(map(len, pairs)) != line.count("("):
        raise InputError(f"{place} is not made of (time,value) pairs, as the header says. Correct that line.")
    times = [_times([stamp.strip() for stamp, _ in channel]) for channel in pairs]
    if all(np.array_equal(own, times[0]) for own in times):
        return times[0], [to_floats([value for _, value in channel], place) for channel in pairs]
    joint = np.unique(np.concatenate(times))
    limits.check_shape(place, len(joint), len(pairs))
    channels = np.full((len(pairs), len(joint)), np.nan)
    for row, own, channel in zip(channels, times, pairs, strict=True):
        row[np.searchsorted(joint, own)] = to_floats([value for _, value in channel], place)
    return joint, list(channels)


def _times(stamps: list[str]) -> Floats:
    if re.match(r"\d{4}-\d\d", stamps[0]):
        return np.array(stamps, dtype="datetime64[us]").astype(np.int64) / 1e6
    return np.array(stamps, dtype=float)


def _counts_samples(names: list[str]) -> bool:
    """Whether attributes are one name and a count, as in att1, att2, …: the samples of a single channel."""
    stems = {name.rstrip("0123456789") for name in names}
    return (
        len(stems) == 1
        and len(names) >= limits.MIN_SAMPLES
        and (
            len(names) > limits.MAX_CHANNELS
            or re.fullmatch(r"att|t|(channel|dim)_?\d+_", stems.pop()) is not None
        )
    )


def _arff_cells(line: str, count: int, place: str) -> list[str]:
    quote = "'" if "'" in line and '"' not in line else '"'
    cells = [cell.strip() for cell in next(csv.reader([line or " "], quotechar=quote, skipinitialspace=True))]
    if len(cells) != count:
        raise InputError(
            f"{place} does not have one value for each attribute. "
            "The file may be cut short: download it again, or correct that line."
        )
    return cells


def _arff_table(
    file: File, attributes: list[tuple[str, str]], lines: list[tuple[int, str]], choices: Choices
) -> list[Series]:
    import pandas as pd

    from cbdtw_core.data.tables import from_frame

    rows = [_arff_cells(line, len(attributes), f"{file.name}, line {number}") for number, line in lines]
    nominal = {name: "label" for name, kind in attributes if kind == "{"}
    frame = pd.DataFrame(rows, columns=[name for name, _ in attributes])
    return from_frame(frame, file.name, {**nominal, **choices.roles})
