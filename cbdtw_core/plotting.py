"""The way to the figures that leaves plotly unloaded until one is wanted."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def plot(result: object) -> "Figure":
    """The app's own plotly figure for an Alignment, one or two Segmentations, or one or more Retrievals.

    >>> import cbdtw_core as cb
    >>> a, b = cb.load_sample("signatures")[:2]
    >>> cb.plot(cb.align(a, b)).layout.xaxis.title.text
    'Segment of B'
    """
    from cbdtw_core.figures import plot

    return plot.plot(result)
