"""What a warping path may do: its window and its steps."""

from typing import NamedTuple

from cbdtw_core.compute.jit import helper
from cbdtw_core.errors import InputError
from cbdtw_core.settings import Choice, Settings, offer

WINDOWS = offer(
    "window",
    {
        "none": Choice("None", "Any cell."),
        "band": Choice(
            "Band", "Cells within the radius of the line from corner to corner (Sakoe and Chiba)."
        ),
        "itakura": Choice("Itakura", "The parallelogram in which neither series runs over twice as fast."),
    },
)
STEPS = offer(
    "step",
    {
        "symmetric1": Choice("Symmetric", "Up, right or diagonally; each cell counts once. The paper's."),
        "symmetric2": Choice("Diagonal counts twice", "The same moves, with no discount for the diagonal."),
        "asymmetric": Choice("Asymmetric", "Each item of A is used once, and B advances by 0, 1 or 2."),
    },
)
NO_WINDOW, BAND, ITAKURA = range(len(WINDOWS))
SYMMETRIC1, SYMMETRIC2, ASYMMETRIC = range(len(STEPS))


class Rule(NamedTuple):
    """The window and steps, as numbers that a kernel can read. A radius of −1 is a tenth of the longer series."""

    window: int = NO_WINDOW
    radius: int = -1
    step: int = SYMMETRIC1
    open_ends: bool = False

    @classmethod
    def of(cls, settings: Settings) -> "Rule":
        radius = -1 if settings.radius is None else settings.radius
        return cls(
            list(WINDOWS).index(settings.window), radius, list(STEPS).index(settings.step), settings.open_ends
        )

    @property
    def is_symmetric(self) -> bool:
        return self.step != ASYMMETRIC and not self.open_ends

    def no_path(self, rows: int, columns: int) -> InputError:
        """Windows always hold a symmetric path, so the asymmetric step is to blame."""
        remedy = (
            "remove the window"
            if columns < 2 * rows or self.open_ends
            else "allow open ends, swap the series"
        )
        return InputError(
            f"No path leads through {rows} items of one series and {columns} of the other: the asymmetric step "
            f"advances by at most 2. Relax it: {remedy} or choose a symmetric step."
        )


LOCK_STEP = Rule(BAND, 0)
"""Item i with item i."""


@helper
def allowed(rule: Rule, i: int, rows: int, columns: int) -> tuple[int, int]:
    """The half-open range of columns that row i may use. Neither end ever moves left as i grows."""
    n, m = rows - 1, columns - 1
    if rule.window == NO_WINDOW or n == 0:
        return 0, columns
    # Cell (i, j) lies |i·m − j·n| / max(n, m) items from the line. Half an item always holds a path.
    longer = max(n, m)
    radius = rule.radius if rule.radius >= 0 else (longer + 10) // 10
    reach = max(radius * longer if rule.window == BAND else 0, longer // 2)
    low, high = -((reach - i * m) // n), (i * m + reach) // n
    if rule.window == ITAKURA:
        low = min(low, max(-(-i * m // (2 * n)), m - 2 * (n - i) * m // n))
        high = max(high, min(2 * i * m // n, m + (i - n) * m // (2 * n)))
    return max(low, 0), min(high, m) + 1
