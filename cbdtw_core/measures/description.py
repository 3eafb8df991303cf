"""What a measure must supply: a way to turn a series into the items that are warped."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from cbdtw_core.series import Floats, Ints, Series
from cbdtw_core.settings import Settings
from cbdtw_core.warping.local import Items, Local

BATCH = 4096
"""So many series' pieces are held at a time."""


class Stored(NamedTuple):
    """The stored series that a description is fitted to. `batches` prepares and cuts any of them."""

    series: Sequence[Series]
    batches: Callable[[Sequence[Series]], Iterable[Sequence[Any]]]
    channels: tuple[str, ...]
    components: int
    settings: Settings


class Description:
    """Fitted once to the stored series, then applied to any series' Prepared or Segmentation."""

    local: Local
    notes: tuple[str, ...] = ()

    def __init__(self, stored: Stored) -> None:
        raise NotImplementedError

    def __call__(self, piece: Any) -> Items:
        raise NotImplementedError

    def many(self, pieces: Sequence[Any]) -> list[Items]:
        return [self(piece) for piece in pieces]

    def taught(self, labels: Sequence[str | None]) -> "Description":
        """The description that these labels for the stored series would have given, if it learns from any."""
        return self

    def working(self, a: Any, b: Any, i: int, j: int) -> str:
        """The sum, in LaTeX, that gives the local distance between item i of `a` and item j of `b`."""
        raise NotImplementedError

    def parts(self, a: Any, b: Any, cells: Ints) -> dict[str, Floats]:
        """The local distances of k × 2 cells, split into named parts that add up to them, where the measure has any."""
        return {}


def written_sum(terms: Iterable[str], most: int = 6) -> str:
    """The terms joined by plus signs, with dots for any past the first few."""
    written = list(terms)
    return " + ".join(written if len(written) <= most else [*written[: most - 1], r"\dots"]) or "0"
