"""How many segments, and how many components, the data themselves ask for."""

from collections.abc import Sequence

import numpy as np

from cbdtw_core.base.arrays import Floats
from cbdtw_core.compute.parallel import Progress, checkpoint, quietly
from cbdtw_core.compute.pca import analyse
from cbdtw_core.pipeline.segment.cutter import Cutter
from cbdtw_core.pipeline.segment.result import Segmentation

MOST_SEGMENTS = 60
ENOUGH_VARIANCE = 0.9
_FINEST = 1e-4
"""Detail under this share of a series' variance, a hundredth of its size, is not worth a segment."""


def cost_curves(cutters: Sequence[Cutter], progress: Progress = quietly) -> Floats:
    """For each series, the total cost of 1, 2, … MOST_SEGMENTS segments."""
    curves = np.empty((len(cutters), MOST_SEGMENTS))
    # From the top down, so that the first search is the one that answers every smaller count.
    for count in range(MOST_SEGMENTS, 0, -1):
        progress("Segmenting", 1 - count / MOST_SEGMENTS)
        curves[:, count - 1] = [cutter.cost(count) for cutter in cutters]
    return curves


def suggest_segments(cutters: Sequence[Cutter]) -> int:
    """The count whose segments describe the series best for the numbers that they take, by Schwarz's criterion.

    Noise gets one segment, a process as many as it has regimes, and a smooth curve enough to follow its bends.
    Counts that need interpolation are passed over, since interpolated samples fit too well.
    """
    counts = range(int(np.clip(min(cutter.room for cutter in cutters), 1, MOST_SEGMENTS)), 0, -1)
    return min(counts, key=lambda count: (sum(_criterion(cutter(count)) for cutter in cutters), count))


def _criterion(cuts: Segmentation) -> float:
    """−2 log-likelihood + parameters × log n, with each segment a Gaussian that is round off its axes."""
    checkpoint()
    lengths, (count, axes, channels) = np.diff(cuts.bounds), cuts.axes.shape
    floor = _FINEST * cuts.values.var(axis=0).mean() or 1.0
    rest = (cuts.totals - cuts.variances.sum(axis=1)).clip(0) / max(channels - axes, 1)
    misfit = np.log(cuts.variances + floor).sum(axis=1) + (channels - axes) * np.log(rest + floor)
    parameters = channels + axes * channels - axes * (axes - 1) / 2 + 2
    return float(lengths @ misfit + count * parameters * np.log(lengths.sum()))


def suggest_components(segmentations: Sequence[Segmentation], most: int) -> int:
    """The fewest axes, up to `most`, that explain nine tenths of the variance within every series' segments."""
    needed = 1
    for each in segmentations:
        _, _, variances, totals = analyse(each.values, most, each.bounds, each.prepared.floor)
        lengths = np.diff(each.bounds)
        short = np.cumsum(lengths @ variances) < ENOUGH_VARIANCE * (lengths @ totals)
        needed = max(needed, int(short.sum()) + 1)
    return min(needed, most)
