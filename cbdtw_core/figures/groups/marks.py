"""How groups are told apart: by colour, and by shape once the colours run out."""

from cbdtw_core.figures.base import CYCLE

ACROSS = 4
"""So many groups stand in a row."""
COLOURS = (*CYCLE, "#7489A0", "#8FB339")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "star", "x", "hourglass")


def colour(group: int) -> str:
    return COLOURS[group % len(COLOURS)]


def symbol(group: int) -> str:
    """With one more shape than colours, 72 groups get marks of their own, and neighbours differ in both."""
    return _SYMBOLS[group % len(_SYMBOLS)]
