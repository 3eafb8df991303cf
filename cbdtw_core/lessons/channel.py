"""What the figures of one channel share."""

from typing import Any

from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.numbers import d3_format
from cbdtw_core.figures.base import Trace, line
from cbdtw_core.figures.thinning import peaks

_POINTS = 1200


def curve(values: Floats, colour: str, width: float = 2, first: int = 1, **options: Any) -> Trace:
    """Values against their sample numbers, which count from `first`."""
    kept = peaks(values, _POINTS)
    return line(kept + first, values[kept], colour, width, hovertemplate=hover(values), **options)


def hover(values: Floats) -> str:
    return f"sample %{{x}}: %{{y:{d3_format(values)}}}<extra></extra>"
