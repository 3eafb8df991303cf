"""Figures of long recordings."""

from typing import Any

from plotly.graph_objects import Figure

from cbdtw_core.analyses.recordings import Changes, Match, Matches
from cbdtw_core.base.errors import InputError
from cbdtw_core.figures.recordings.changes import changes_figure
from cbdtw_core.figures.recordings.lanes import Lanes
from cbdtw_core.figures.recordings.matches import matches_figure


def plot(result: Any) -> Figure:
    """Changes along their recording; matches along the best one's; or one match close up."""
    if isinstance(result, Changes):
        return changes_figure(result)
    if isinstance(result, Match):
        length = result.stop - result.start
        around = max(result.start - length, 0), min(result.stop + length, len(result.series))
        return matches_figure([result], window=around)
    if isinstance(result, Matches) and not result:
        return matches_figure([], Lanes(result.recordings[0], result.query.channels))
    if all(isinstance(each, Match) for each in result):
        return matches_figure(result)
    raise InputError(
        "There is no figure for this. Pass what changes or find returned, or some of the matches."
    )
