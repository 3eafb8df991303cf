"""How close a match comes by chance: in noise with the recording's levels, spectrum and correlations."""

from collections.abc import Sequence

import numpy as np
from scipy import fft, special

from cbdtw_core.analyses.recordings.tuning import RISK, STAND_IN_LENGTH, STAND_IN_TAIL, STAND_INS
from cbdtw_core.base.arrays import Floats


def stand_ins(parts: Sequence[Floats], length: int) -> Floats:
    """Excerpts from all over the parts, which keep their levels, swap their frequencies and lose their phases."""
    sizes = np.array([len(part) for part in parts])
    stops = np.cumsum(sizes)
    places = (np.arange(STAND_INS) + 0.5) * stops[-1] / STAND_INS
    chosen = np.searchsorted(stops, places)
    size = min(STAND_IN_LENGTH * length, int(np.median(sizes[chosen])))
    starts = (places - (stops - sizes)[chosen]) / sizes[chosen] * (sizes[chosen] - size)
    excerpts = np.array([parts[k][int(at) :][:size] for k, at in zip(chosen, starts, strict=True) if at >= 0])
    # Each is followed by its mirror image, so that its two ends make no jump.
    spectra = fft.rfft(np.concatenate([excerpts, excerpts[:, ::-1]], axis=1), axis=1)
    rng, shape = np.random.default_rng(0), (len(excerpts), size)
    swapped = spectra[rng.integers(len(excerpts), size=shape), np.arange(1, size + 1)]
    spectra[:, 1:] = swapped * np.exp(2j * np.pi * rng.random(shape))[..., None]
    return fft.irfft(spectra, axis=1)[:, :size]


def threshold(costs: Floats, times: float) -> float:
    """The cost that chance seldom undercuts in `times` as many samples as gave these.

    The logarithms of the lowest costs are taken to lie in the tail of a normal distribution.
    """
    lowest = np.log(np.sort(costs)[:STAND_IN_TAIL])
    if not np.isfinite(lowest).all():
        return 0.0
    scale, centre = np.polyfit(special.ndtri((np.arange(len(lowest)) + 0.5) / len(costs)), lowest, 1)
    return float(np.exp(centre + scale * special.ndtri(min(RISK / times / len(costs), RISK))))
