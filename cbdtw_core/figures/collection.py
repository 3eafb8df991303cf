"""A series or a pair among the rest of its collection."""

from base64 import b64encode
from collections.abc import Mapping
from io import BytesIO

import numpy as np
from PIL import Image, ImageColor
from plotly.graph_objects import Figure

from cbdtw_core.analyses.retrieval.context import Clustering
from cbdtw_core.base.arrays import Floats
from cbdtw_core.figures.base import (
    ACCENT,
    BAD,
    CLEAR,
    CYCLE,
    GOOD,
    GREY,
    SEQUENTIAL,
    axis,
    broken,
    colour_bar,
    dots,
    escaped,
    faded,
    figure,
    label,
    line,
)
from cbdtw_core.figures.ink import Ink
from cbdtw_core.figures.series import lanes, shown_channels
from cbdtw_core.pipeline.prepare import Prepared

_NAMED = 40


def populations_figure(groups: Mapping[str, Floats], value: float, name: str, title: str) -> Figure:
    """Two histograms, the wanted kind first, with one value marked on them."""
    everything = np.concatenate([*groups.values(), [value]])
    top = max(np.quantile(everything, 0.99), value) or 1
    edges = np.linspace(min(everything.min(), 0.9 * top), 1.03 * top, 41)
    traces = []
    for (group, values), colour in zip(groups.items(), (GOOD, BAD), strict=True):
        shares = np.histogram(values, edges)[0] / max(len(values), 1)
        outline = {"name": group, "fill": "tozeroy", "fillcolor": faded(colour, 0.25)}
        traces.append(line(edges.repeat(2), np.pad(shares.repeat(2), 1), colour, 1.5, **outline))
    rule = {
        "type": "line",
        "x0": value,
        "x1": value,
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "line": {"color": ACCENT, "width": 3},
    }
    marks = [
        label(value, 0.97, f"<b>{name}: {value:.3g}</b>", ACCENT, yref="paper", xanchor="left", xshift=5)
    ]
    return figure(
        traces,
        280,
        showlegend=True,
        shapes=[rule],
        annotations=marks,
        xaxis=axis(title),
        yaxis=axis("Share", tickformat=".0%"),
    )


def thumbnail(prepared: Prepared, colour: str) -> str:
    """A small SVG picture of a series: its ink, or its channels. It holds no text."""
    if prepared.series.is_pen:
        x, y = Ink(prepared.series, 0.5, 0.25, 0.46).path()
    else:
        drawn = lanes(prepared, shown_channels([prepared], 4), 120)
        x, y = drawn.samples / np.nanmax(drawn.samples), drawn.heights / 2
    moves = np.where(np.isnan(np.roll(x, 1)), "M", "L")
    steps = "".join(
        f"{move}{200 * p:.1f} {100 - 200 * q:.1f}" for move, p, q in zip(moves, x, y, strict=True) if p == p
    )
    style = f'fill="none" stroke="{colour}" stroke-width="1.5" stroke-linejoin="round"'
    frame = 'xmlns="http://www.w3.org/2000/svg" viewBox="-4 -4 208 108" width="208"'
    return f'<svg {frame}><path d="{steps}" {style}/></svg>'


def map_figure(clustering: Clustering) -> Figure:
    """Every distance as a heatmap under the dendrogram that orders it, with a strip of the classes' colours."""
    members, distances = clustering.members, clustering.distances
    count, top = len(members), float(np.quantile(distances, 0.99)) or 1.0
    names = [escaped(series.name, 24) for series in members]
    classes = {label: turn for turn, label in enumerate(dict.fromkeys(series.label for series in members))}
    colours = [GREY if each.label is None else CYCLE[classes[each.label] % len(CYCLE)] for each in members]
    texts = [
        name if each.label is None else f"{name} ({escaped(each.label)})"
        for name, each in zip(names, members, strict=True)
    ]
    bar = colour_bar("Distance", len=0.75, y=0.375)
    key = {"color": [0], "cmin": 0, "cmax": top, "colorscale": SEQUENTIAL, "colorbar": bar, "opacity": 0}
    traces = [
        line(broken(clustering.places), broken(clustering.heights), GREY, 1.2, yaxis="y2", meta="dendrogram"),
        dots(
            np.arange(count),
            np.zeros(count),
            colours,
            7,
            "square",
            yaxis="y2",
            text=texts,
            hovertemplate="%{text}<extra></extra>",
        ),
        dots([0], [0], CLEAR, marker=key),
    ]
    ticks = (
        {"tickvals": np.arange(count), "ticktext": names} if count <= _NAMED else {"showticklabels": False}
    )
    picture = {
        "source": _png(distances / top),
        "xref": "x",
        "yref": "y",
        "x": -0.5,
        "y": -0.5,
        "sizex": count,
        "sizey": count,
        "sizing": "stretch",
    }
    return figure(
        traces,
        620,
        images=[picture],
        xaxis=axis("Series, in the dendrogram's order", range=[-0.5, count - 0.5], showgrid=False, **ticks),
        yaxis=axis("Series", range=[count - 0.5, -0.5], domain=[0, 0.75], showgrid=False, **ticks),
        yaxis2=axis("Joined at", domain=[0.76, 1], showgrid=False, fixedrange=True),
    )


def _png(shares: Floats) -> str:
    """Values from 0 to 1 as a picture, which a browser shows many times sooner than a heatmap."""
    stops, colours = zip(*SEQUENTIAL, strict=True)
    bands = np.transpose([ImageColor.getrgb(colour) for colour in colours])
    palette = np.column_stack([np.interp(np.linspace(0, 1, 64), stops, band) for band in bands])
    image = Image.fromarray((63 * shares.clip(0, 1)).round().astype(np.uint8))
    image.putpalette(palette.astype(np.uint8).tobytes())
    side = len(shares) * max(1, 1000 // len(shares))
    image.resize((side, side), Image.Resampling.NEAREST).save(file := BytesIO(), "PNG", compress_level=1)
    return "data:image/png;base64," + b64encode(file.getvalue()).decode()
