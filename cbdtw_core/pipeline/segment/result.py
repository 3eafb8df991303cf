"""A series cut into segments, each with its PCA model."""

from dataclasses import dataclass

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline.prepare import Prepared


@dataclass(frozen=True, eq=False, repr=False)
class Segmentation:
    """c segments of a series of d channels, each with p principal axes.

    Attributes:
        prepared: the series, and its values after preparation.
        values: what was cut: those values, interpolated if they were too few.
        bounds: c + 1 positions in `values`; segment k is values[bounds[k]:bounds[k + 1]].
        cost: the total of the segments' costs, scaled back to the length before interpolation.
        means: c × d.
        axes: c × p × d, unit rows. An axis with no variance is all zeros.
        variances: c × p, along each axis.
        totals: c, each segment's variance over all channels.
        notes: what was done to the series.
    """

    prepared: Prepared
    values: Floats
    bounds: Ints
    cost: float
    means: Floats
    axes: Floats
    variances: Floats
    totals: Floats
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __repr__(self) -> str:
        return f"<Segmentation of {self.series.name!r}: {len(self)} segments, cost {self.cost:.4g}>"

    @property
    def series(self) -> Series:
        return self.prepared.series

    @property
    def edges(self) -> Floats:
        """The bounds on the series' own axis of samples: each lies between the two samples that it parts."""
        return self.prepared.place(self.bounds, len(self.values))

    @property
    def shares(self) -> Floats:
        """c × p: the share of each segment's variance that each axis explains."""
        return self.variances / (self.totals + (self.totals == 0))[:, None]

    @property
    def explained(self) -> float:
        """The share of the variance within segments that their p axes explain."""
        lengths = np.diff(self.bounds)
        total = lengths @ self.totals
        return float(lengths @ self.variances.sum(axis=1) / total) if total else 1.0

    def points(self, segment: int) -> Floats:
        """The samples of one segment."""
        return self.values[self.bounds[segment] : self.bounds[segment + 1]]
