"""Short patterns at every scale, which segments' averages hide: how often, when and how strongly each occurs.

The filters are random, as in the ROCKET family of classifiers (Dempster and others 2020), and the seed is fixed.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cbdtw_core.base.arrays import Ints, evenly
from cbdtw_core.compute.jit import helper, kernel
from cbdtw_core.compute.parallel import each
from cbdtw_core.pipeline.describe.plus import tuning
from cbdtw_core.pipeline.describe.plus.features import Extractor
from cbdtw_core.pipeline.describe.plus.tuning import MIXTURES, SCALES, TAPS, THRESHOLDS
from cbdtw_core.pipeline.prepare import resample, resampled_breaks
from cbdtw_core.pipeline.segment import Segmentation

Singles = NDArray[np.float32]
_BLOCKS = {"how often": THRESHOLDS, "when": THRESHOLDS, "how strongly": 2}
_SAMPLED, _PLACES = 8, 32


class Patterns:
    """At each scale, each of some mixtures of the dimensions has a filter. Every other scale filters their steps."""

    def __init__(self, pieces: Sequence[Segmentation], extract: Extractor) -> None:
        """The thresholds are quantiles of what the filters give on a few of the stored pieces."""
        self._view, self._centre = extract.view, extract.centre
        rng, width = np.random.default_rng(0), len(extract.centre)
        length = min(np.median([len(piece.prepared.values) for piece in pieces]), tuning.LONGEST)
        self.gaps = (np.geomspace(1, max(1, (length - 1) / (TAPS - 1)), SCALES) + 0.3).astype(np.int64)
        # A mixture has one, two or four dimensions, and they take turns to be its first.
        ranks = rng.random((width, MIXTURES))
        ranks[np.arange(MIXTURES) % width, np.arange(MIXTURES)] = -1
        used = ranks.argsort(axis=0).argsort(axis=0) < rng.choice([1, 2, 4], MIXTURES)
        self.mixtures = rng.standard_normal(used.shape, np.float32) * used
        self.taps = rng.standard_normal((SCALES, TAPS, MIXTURES), np.float32)
        self.taps -= self.taps.mean(axis=1, keepdims=True)
        sampled = extract.stored.order()[evenly(len(pieces), _SAMPLED)]
        outputs = np.concatenate([self._outputs(pieces[k]) for k in sampled], axis=1)
        outputs.sort(axis=1)
        places = rng.integers(outputs.shape[1], size=(SCALES, THRESHOLDS, MIXTURES))
        self.thresholds = np.take_along_axis(outputs, places, axis=1)
        self.slopes = 1 / (tuning.SOFTNESS * outputs.std(axis=1) + 1e-3)

    def __call__(self, pieces: Sequence[Segmentation]) -> dict[str, Singles]:
        """Named blocks, with a row for each piece."""
        pooled = np.zeros((len(pieces), sum(_BLOCKS.values()), SCALES, MIXTURES), np.float32)

        def fill(k: int) -> None:
            _pool(self.mixed(pieces[k]), self.taps, self.gaps, self.thresholds, self.slopes, pooled[k])

        each(fill, range(len(pieces)), "Describing")
        blocks = np.split(pooled, np.cumsum(list(_BLOCKS.values()))[:-1], axis=1)
        return {name: block.reshape(len(pieces), -1) for name, block in zip(_BLOCKS, blocks, strict=True)}

    def mixed(self, piece: Segmentation) -> Singles:
        """2 × samples × mixtures: their values about the stored series' mean, and their steps."""
        values, breaks = piece.prepared.values, piece.prepared.breaks
        centred, level = self._view(resample(values, min(len(values), tuning.LONGEST), breaks))
        both = np.zeros((2, *centred.shape), np.float32)
        both[0], both[1, 1:] = centred + (level - self._centre), centred[1:] - centred[:-1]
        if len(breaks):
            both[1, resampled_breaks(breaks, len(values), len(centred))] = 0
        return both @ self.mixtures

    def _outputs(self, piece: Segmentation) -> Singles:
        outputs = np.empty((SCALES, _PLACES, MIXTURES), np.float32)
        _sample(self.mixed(piece), self.taps, self.gaps, outputs)
        return outputs


@helper
def _filter(values: Singles, taps: Singles, gap: int, at: int, out: Singles) -> None:
    """Each mixture's filter, centred on one sample. Beyond its ends a series is zero, so its level shows there."""
    for f in range(MIXTURES):
        out[f] = 0
    for tap in range(TAPS):
        i = at + (tap - TAPS // 2) * gap
        if 0 <= i < len(values):
            for f in range(MIXTURES):
                out[f] += taps[tap, f] * values[i, f]


@kernel
def _sample(mixed: Singles, taps: Singles, gaps: Ints, out: Singles) -> None:
    length, count = mixed.shape[1], out.shape[1]
    for scale in range(SCALES):
        for k in range(count):
            at = (2 * k + 1) * length // (2 * count)
            _filter(mixed[scale % 2], taps[scale], gaps[scale], at, out[scale, k])


@kernel
def _pool(
    mixed: Singles, taps: Singles, gaps: Ints, thresholds: Singles, slopes: Singles, out: Singles
) -> None:
    """Add up each threshold's share of the places that pass it, those places' mean time, and the extreme outputs."""
    length, output = mixed.shape[1], np.empty(MIXTURES, np.float32)
    count = min(length, tuning.POSITIONS)
    share, half = np.float32(1 / count), np.float32(0.5)
    for scale in range(SCALES):
        peak, trough, slope = out[-2, scale], out[-1, scale], slopes[scale]
        for k in range(count):
            _filter(mixed[scale % 2], taps[scale], gaps[scale], (2 * k + 1) * length // (2 * count), output)
            time = np.float32((2 * k + 1) / count - 1)
            for level in range(THRESHOLDS):
                often, when, threshold = (
                    out[level, scale],
                    out[THRESHOLDS + level, scale],
                    thresholds[scale, level],
                )
                for f in range(MIXTURES):
                    past = (output[f] - threshold[f]) * slope[f]
                    past = past if past < half else half
                    past = share * (past if past > -half else -half)
                    often[f] += past
                    when[f] += past * time
            for f in range(MIXTURES):
                peak[f] = output[f] if output[f] > peak[f] else peak[f]
                trough[f] = output[f] if output[f] < trough[f] else trough[f]
