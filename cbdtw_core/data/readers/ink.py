"""Ink drawn on a screen: signature_pad's JSON and W3C InkML."""

import json
import re
from collections.abc import Mapping, Sequence
from xml.etree import ElementTree

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.options import ReadOptions
from cbdtw_core.data.pens import CHANNELS
from cbdtw_core.data.readers.files import File
from cbdtw_core.data.series import Series
from cbdtw_core.data.time import UNITS

_INKML_CHANNELS = {"X": "x", "Y": "y", "OA": "azimuth", "OE": "altitude", "F": "pressure", "T": "time"}
_INKML_VALUE = re.compile(r"""([!'"]?)\s*(-?\s*(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[TF*?])""")
_INKML_WORDS = {"T": "1", "F": "0", "?": "nan"}


def read_json(file: File, options: ReadOptions) -> list[Series]:
    """What signature_pad's toData() gives: a list of strokes, each with points of x, y, time and pressure."""
    limits.check_length(file.name, file.text.count('"x"'))
    content = json.loads(file.text)
    try:
        traces = [group["points"] if isinstance(group, dict) else group for group in content]
        first = next(filter(None, traces))[0]
        names = ["x", "y", *(key for key in ("pressure", "time") if key in first)]
        strokes = [np.array([[point[key] for key in names] for point in trace], float) for trace in traces]
    except (KeyError, StopIteration, TypeError, ValueError):
        raise InputError(
            f"{file.name} is not signature_pad's list of strokes, the one kind of JSON that is read. Save it as .csv."
        ) from None
    return [_signature(strokes, names, "ms", file.name)]


def read_inkml(file: File, options: ReadOptions) -> list[Series]:
    """The traces that the pen drew, under the file's first trace format."""
    ink = ElementTree.fromstring(file.data)
    declared = ink.find(".//{*}traceFormat")
    channels: Sequence[Mapping[str, str]] = [{"name": "X"}, {"name": "Y"}]
    if declared is not None:
        channels = [channel.attrib for channel in declared.iterfind(".//{*}channel")]
    names = [_INKML_CHANNELS.get(channel["name"].upper(), "") for channel in channels]
    unit = next((channel.get("units", "ms") for channel in channels if channel["name"].upper() == "T"), "")
    traces = [trace for trace in ink.iterfind(".//{*}trace") if trace.get("type") != "penUp"]
    if not traces or not {"x", "y"} <= set(names):
        raise InputError(f"{file.name} has no traces of X and Y. Choose a file with ink in it.")
    limits.check_length(file.name, sum((trace.text or "").count(",") + 1 for trace in traces))
    strokes = [_points(trace.text or "", len(names)) for trace in traces]
    signs = [
        -1 if channel.get("orientation") == "-ve" and name in ("x", "y") else 1
        for channel, name in zip(channels, names, strict=True)
    ]
    return [
        _signature([stroke * signs for stroke in strokes], names, unit if unit in UNITS else "", file.name)
    ]


def _points(text: str, width: int) -> Floats:
    """A trace's points. A mark makes a channel's values explicit (!), or first (') or second (") differences."""
    points, marks = [], ["!"] * width
    point, step = [np.nan] * width, [0.0] * width
    for written in filter(None, map(_INKML_VALUE.findall, text.split(","))):
        for channel, (mark, value) in enumerate(written[:width]):
            marks[channel] = mark or marks[channel]
            if value == "*":
                point[channel] += step[channel] * (marks[channel] != "!")
                continue
            number = float(_INKML_WORDS.get(value, value.replace(" ", "")))
            steps = {"!": number - point[channel], "'": number, '"': step[channel] + number}
            step[channel] = steps[marks[channel]]
            point[channel] = number if marks[channel] == "!" else point[channel] + step[channel]
        points.append(point.copy())
    return np.array(points).reshape(-1, width)


def _signature(strokes: list[Floats], names: list[str], unit: str, name: str) -> Series:
    strokes = [stroke for stroke in strokes if len(stroke)] or [np.empty((0, len(names)))]
    columns = {
        key: column
        for key, column in zip(names, np.vstack(strokes).T, strict=True)
        if key in ("x", "y") or not np.isnan(column).all()
    }
    columns["y"] = -columns["y"]
    channels = tuple(channel for channel in CHANNELS if channel in columns)
    return Series(
        np.column_stack([columns[channel] for channel in channels]),
        channels,
        name,
        time=columns.get("time"),
        time_unit=unit if "time" in columns else "",
        notes=("A screen counts y downwards, so y was negated to stand the ink upright.",),
        strokes=np.cumsum([0, *map(len, strokes[:-1])]),
    )
