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
_FOLLOWED = 0.4
"""The share of a series' movement that its segments must follow. The watch sample's exercises need about 20 for it."""


def cost_curves(cutters: Sequence[Cutter], progress: Progress = quietly) -> Floats:
    """For each series, the total cost of 1, 2, … MOST_SEGMENTS segments."""
    curves = np.empty((len(cutters), MOST_SEGMENTS))
    # From the top down, so that the first search is the one that answers every smaller count.
    for count in range(MOST_SEGMENTS, 0, -1):
        progress("Segmenting", 1 - count / MOST_SEGMENTS)
        curves[:, count - 1] = [cutter.cost(count) for cutter in cutters]
    return curves


def suggest_segments(cutters: Sequence[Cutter]) -> int:
    """The best count by Schwarz's criterion, among those that follow the series' movement.

    Noise gets one segment, a process as many as it has regimes, and a curve enough to follow its bends. The
    criterion alone would leave a repeated movement whole, since all its long stretches are alike.
    Counts that need interpolation are passed over, since interpolated samples fit too well.
    """
    most = int(np.clip(min(cutter.room for cutter in cutters), 1, MOST_SEGMENTS))
    # From the top down, as in cost_curves.
    misfits, penalties = np.sum(
        [[_criterion(cutter(count)) for count in range(most, 0, -1)] for cutter in cutters], axis=0
    )[::-1].T
    movement = misfits[0] - sum(_noise(cutter(1)) for cutter in cutters)
    enough = max(misfits[0] - _FOLLOWED * (movement - penalties[0]), misfits.min())
    return int(np.where(misfits <= enough, misfits + penalties, np.inf).argmin()) + 1


def _criterion(cuts: Segmentation) -> tuple[float, float]:
    """Schwarz's two terms: −2 log-likelihood, and parameters × log n."""
    checkpoint()
    lengths, (count, axes, channels) = np.diff(cuts.bounds), cuts.axes.shape
    parameters = channels + axes * channels - axes * (axes - 1) / 2 + 2
    misfit = lengths @ _misfit(cuts.values, cuts.variances, cuts.totals)
    return float(misfit), float(count * parameters * np.log(lengths.sum()))


def _noise(whole: Segmentation) -> float:
    """The misfit that no segments could remove: that of the changes from each sample to the next."""
    steps, bounds = np.diff(whole.values, axis=0) / np.sqrt(2), np.array([0, len(whole.values) - 1])
    _, _, variances, totals = analyse(steps, whole.axes.shape[1], bounds, whole.prepared.floor)
    return len(whole.values) * float(_misfit(whole.values, variances, totals)[0])


def _misfit(values: Floats, variances: Floats, totals: Floats) -> Floats:
    """−2 log-likelihood of a sample in each segment, as a Gaussian that is round off its axes."""
    floor, others = _FINEST * values.var(axis=0).mean() or 1.0, values.shape[1] - variances.shape[1]
    rest = (totals - variances.sum(axis=1)).clip(0) / max(others, 1)
    return np.log(variances + floor).sum(axis=1) + others * np.log(rest + floor)


def suggest_components(segmentations: Sequence[Segmentation], most: int) -> int:
    """The fewest axes, up to `most`, that explain nine tenths of the variance within every series' segments."""
    needed = 1
    for each in segmentations:
        _, _, variances, totals = analyse(each.values, most, each.bounds, each.prepared.floor)
        lengths = np.diff(each.bounds)
        short = np.cumsum(lengths @ variances) < ENOUGH_VARIANCE * (lengths @ totals)
        needed = max(needed, int(short.sum()) + 1)
    return min(needed, most)
