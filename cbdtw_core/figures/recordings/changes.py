"""A recording with its changes marked, and its stretches coloured by kind."""

from itertools import zip_longest
from textwrap import wrap

import numpy as np
from plotly.graph_objects import Figure

from cbdtw_core.analyses.recordings import Change, Changes
from cbdtw_core.figures.base import GREY, broken, dots, escaped, faded, line
from cbdtw_core.figures.groups.marks import colour
from cbdtw_core.figures.recordings.lanes import TOP, Lanes, Window

CAPTION = "Each mark is a change, larger if it is stronger. Stretches of one kind share a colour."


def change_lanes(found: Changes) -> Lanes:
    """The channels that the changes name are drawn first, and of those, the ones that lead the strongest."""
    strongest = sorted(found.changes, key=lambda change: -change.strength)
    ranked = zip_longest(*(change.findings for change in strongest))
    wanted = [name for findings in ranked for each in findings if each for name in each.channels]
    return Lanes(found.series, found.prepared.channels, wanted)


def changes_figure(found: Changes, lanes: Lanes | None = None, window: Window | None = None) -> Figure:
    lanes = lanes or change_lanes(found)
    spans, cuts = np.column_stack([found.bounds[:-1], found.bounds[1:]]), found.bounds[1:-1] - 0.5
    if not found.changes:
        return lanes.figure([], [], window)
    colours = np.array([colour(kind) for kind in found.kinds])
    shades = [
        band
        for each in dict.fromkeys(colours.tolist())
        for band in (
            lanes.bands(spans[colours == each], faded(each, 0.11), high=0, meta="kind"),
            lanes.bands(spans[colours == each], each, low=0, high=TOP / 4),
        )
    ]
    heights = broken([[-len(lanes.names), TOP / 2]] * len(cuts))
    rules = line(lanes.time.at(broken(np.column_stack([cuts, cuts]))), heights, faded(GREY, 0.6), 1)
    marks = dots(
        lanes.time.at(cuts),
        np.full(len(cuts), 0.62 * TOP),
        colours[1:].tolist(),
        text=[_described(found, change) for change in found.changes],
        hovertemplate="%{text}<extra></extra>",
        hoverlabel={"align": "left"},
        cliponaxis=False,
        meta="changes",
    )
    sizes = np.clip([7 * change.strength**0.5 for change in found.changes], 6, 16)
    marks["marker"] |= {"size": sizes.tolist(), "symbol": "triangle-down", "opacity": 1, "line": {"width": 0}}
    return lanes.figure([*shades, rules], [marks], window)


def _described(found: Changes, change: Change) -> str:
    lines = [escaped(part) for finding in change.findings for part in wrap(finding.text, 56)]
    return "<br>".join(
        [f"<b>{escaped(found.series.when(change.sample))}</b>, strength {change.strength:.1f}", *lines]
    )
