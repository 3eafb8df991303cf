"""A recording with the matches of a query lit up, and each match beside the query."""

from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from cbdtw_core.analyses.recordings import Match
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.numbers import number
from cbdtw_core.figures.base import GREY, A, B, dots, escaped, faded
from cbdtw_core.figures.recordings.lanes import TOP, Lanes, Window
from cbdtw_core.figures.thinning import peaks

CAPTION = "Matches are numbered by rank. Orange ones are closer than chance, and grey ones are not."
_WIDTH, _HEIGHT, _THUMBNAIL_LANES = 160, 84, 4


def matches_figure(
    matches: Sequence[Match],
    lanes: Lanes | None = None,
    window: Window | None = None,
    sought: Window | None = None,
    **layout: str,
) -> Figure:
    """The matches in the lanes' recording, by default the best one's. `sought` is where the query was cut from it."""
    lanes = lanes or Lanes(matches[0].series, matches[0].query.channels)
    here = {rank: match for rank, match in enumerate(matches, 1) if match.series is lanes.series}
    colours = {
        rank: A if (match.start, match.stop) == sought else B if match.closer_than_chance else GREY
        for rank, match in here.items()
    }
    spans = {A: [sought] if sought else []} | {
        colour: [(match.start, match.stop) for rank, match in here.items() if colours[rank] == colour]
        for colour in (B, GREY)
    }
    # The outline keeps a short match in sight in a long recording.
    bands = [
        lanes.bands(some, faded(colour, 0.25), high=0, meta="query" if colour == A else "matches")
        | {"line": {"color": faded(colour, 0.6), "width": 1}}
        for colour, some in spans.items()
        if some
    ]
    ranks = dots(
        lanes.time.at([(match.start + match.stop - 1) / 2 for match in here.values()]),
        np.full(len(here), TOP / 2),
        list(colours.values()),
        20,
        mode="markers+text",
        text=list(map(str, here)),
        textfont={"color": "white", "size": 11},
        hovertext=[
            f"{escaped(match.series.when(match.start))}: distance {number(match.distance)}"
            for match in here.values()
        ],
        hovertemplate="%{hovertext}<extra></extra>",
        cliponaxis=False,
        meta="ranks",
    )
    return lanes.figure(bands, [ranks], window, **layout)


def thumbnail(match: Match) -> str:
    """An SVG picture of a match over the query, both stretched to one width, in the query's liveliest channels."""
    query, stretch = match.query.values, match.compared.values
    liveliness = query.std(axis=0) / np.diff(query, axis=0).std(axis=0).clip(1e-300)
    channels = np.sort(np.argsort(-liveliness, kind="stable")[:_THUMBNAIL_LANES])
    lines, height = [], _HEIGHT / len(channels)
    for lane, channel in enumerate(channels):
        pair = [values[:, channel] - values[:, channel].mean() for values in (query, stretch)]
        top, size = np.concatenate(pair).max(), np.ptp(np.concatenate(pair)) or 1.0
        for values, colour in zip(pair, (A, B if match.closer_than_chance else GREY), strict=True):
            lines.append(_polyline(height * (lane + 0.08 + 0.84 * (top - values) / size), colour))
    style = 'fill="none" stroke-width="1.2" stroke-linejoin="round"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" {style}>{"".join(lines)}</svg>'


def _polyline(heights: Floats, colour: str) -> str:
    kept = peaks(heights, _WIDTH)
    points = " ".join(f"{_WIDTH * k / (len(heights) - 1):.1f},{heights[k]:.1f}" for k in kept)
    return f'<polyline stroke="{colour}" opacity="{0.55 if colour == A else 1}" points="{points}"/>'
