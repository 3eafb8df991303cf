"""Numbers for each sample whose mean moves when the level, spread, correlation or rhythm does."""

from math import copysign, log1p

import numpy as np
from scipy import fft

from cbdtw_core.analyses.recordings import tuning
from cbdtw_core.base.arrays import Floats, Ints, evenly
from cbdtw_core.compute.jit import contiguous, kernel

_SAMPLED = 2048
# Samples are pooled in blocks beyond this many of them, or this many numbers.
_MOST_BLOCKS, _MOST_NUMBERS = 2**16, 2**23


class Traits:
    """Each channel's level, how far it moves at each lag, and how pairs move together, with tails drawn in.

    Attributes:
        block: how many samples make a block.
        sums: (blocks + 1) × traits, running sums. Each trait has unit variance from block to block.
        channels: traits × 2, the pair that each is about, or one channel twice.
        lags: each trait's lag in samples; 0 for a level.
        finest: the shortest batch, in blocks, over which each trait can be judged.
        weights: 1 for a trait that is unlike any other; traits that repeat each other share a weight of 1.
    """

    def __init__(self, values: Floats) -> None:
        n, d = values.shape
        self._values = values = contiguous(values)
        self._lags = lags = np.array([lag for lag in tuning.LAGS if lag == 1 or 16 * lag <= n])
        some, at = values[evenly(n, _SAMPLED)], evenly(n - lags[-1], _SAMPLED)
        self._centre = np.median(some, axis=0)
        moves = [values[at + lag] - values[at] for lag in lags]
        self._scales = np.array([_size(each) for each in (some - self._centre, *moves)])
        self._pairs = _pairs(np.tanh(moves[0] / self._scales[1]))
        own = np.arange(d).repeat(2).reshape(d, 2)
        groups = [own, *(np.vstack([own, self._pairs]) for _ in lags[: tuning.PAIRED_LAGS])]
        groups += [own] * (1 + len(lags) - len(groups))
        self.channels, self.lags = np.vstack(groups), np.repeat([0, *lags], list(map(len, groups)))
        self.block = -(-n // min(_MOST_BLOCKS, _MOST_NUMBERS // len(self.lags)))
        self.sums = self.over(0, n, self.block)
        self.weights = _weights(self.sums)
        cycles, turns = (each[self.channels] for each in _cycles(values[: 2 * _SAMPLED] - self._centre))
        self.finest = np.maximum(self.lags / 2, cycles.max(axis=1) / tuning.FEWEST_BATCHES) / self.block
        # Two cycles of different lengths drift in and out of step, which is no change.
        self.finest[cycles.all(axis=1) & (np.ptp(turns, axis=1) > 1)] = np.inf

    def over(self, start: int, stop: int, block: int) -> Floats:
        """The running sums over some samples, in blocks of any size."""
        sums = np.zeros(((stop - start) // block + 1, len(self.lags)))
        _fill(self._values, self._centre, self._scales, self._lags, self._pairs, start, block, sums[1:])
        sums[1:] -= sums[1:].mean(axis=0)
        deviations = np.sqrt(np.einsum("ij,ij->j", sums, sums) / (len(sums) - 1))
        sums /= np.where(deviations > 1e-9, deviations, np.inf)
        return np.cumsum(sums, axis=0, out=sums)

    def profiles(self, bounds: Ints, amounts: Floats) -> Floats:
        """Each stretch's means of the traits, in units of a difference that matters.

        That is the least change that the trait leads or, if it is less, a gap far beyond how the trait scatters.
        """
        blocks = np.round(bounds / self.block).astype(np.int64).clip(max=len(self.sums) - 1)
        means = np.diff(self.sums[blocks], axis=0) / np.diff(blocks)[:, None]
        leads = amounts == amounts.max(axis=1, keepdims=True)
        least = np.where(leads, np.abs(np.diff(means, axis=0)), np.inf).min(axis=0)
        within = 1 - np.average(means**2, axis=0, weights=np.diff(blocks))
        return means / np.minimum(least, tuning.FAR_APART * np.sqrt(within.clip(tuning.SLIGHT))).clip(1e-9)


def _size(departures: Floats) -> Floats:
    """The median size in each column, or a part of the mean where most are zero."""
    sizes = np.sort(np.abs(departures), axis=0)
    size = np.maximum(sizes[len(sizes) // 2], sizes.mean(axis=0) / 2)
    return np.where(size > 0, size, 1.0)


def _pairs(moves: Floats) -> Ints:
    """All pairs of channels or, of too many, those that move together most in some part of the recording."""
    pairs = np.column_stack(np.triu_indices(moves.shape[1], 1))
    if len(pairs) <= tuning.MOST_PAIRS:
        return pairs
    together = np.sum([(part.T @ part) ** 2 for part in np.array_split(moves, 8)], axis=0)
    return pairs[np.argsort(-together[*pairs.T], kind="stable")[: tuning.MOST_PAIRS]]


def _weights(sums: Floats) -> Floats:
    """One over the sum of a trait's squared correlations with all, where they are beyond chance."""
    steps = np.diff(sums[evenly(len(sums), min(max(len(sums) // 8, 4), 512))], 2, axis=0)
    steps /= np.linalg.norm(steps, axis=0).clip(1e-9)
    alike = (steps.T @ steps) ** 2
    return 1 / np.sum(alike * (alike > min(9 / len(steps), 0.9)), axis=0).clip(1)


def _cycles(values: Floats) -> tuple[Ints, Ints]:
    """For each channel, the samples after which it repeats itself, or 0; and how often its strongest wave comes."""
    n, most = len(values), len(values) // tuning.FEWEST_CYCLES
    size = fft.next_fast_len(n + most, real=True)
    spectrum = fft.rfft(values - values.mean(axis=0), size, axis=0)
    power = spectrum.real**2 + spectrum.imag**2
    products = fft.irfft(power, size, axis=0)[: most + 1]
    returns = (np.minimum.accumulate(products) < 0) & (products > tuning.REPEATS * products[0])
    return returns.argmax(axis=0), power.argmax(axis=0)


@kernel
def _fill(
    values: Floats,
    centre: Floats,
    scales: Floats,
    lags: Ints,
    pairs: Ints,
    start: int,
    block: int,
    out: Floats,
) -> None:
    n, d = values.shape
    moves = np.empty(d)
    for i in range(len(out)):
        for t in range(start + i * block, start + (i + 1) * block):
            for c in range(d):
                level = (values[t, c] - centre[c]) / scales[0, c]
                out[i, c] += copysign(log1p(abs(level) / tuning.TAIL), level)
            at = d
            for k in range(len(lags)):
                # A move is centred on its sample, and reflected at either end of the recording.
                first = abs(t - (lags[k] + 1) // 2)
                first = min(first, 2 * (n - 1 - lags[k]) - first)
                for c in range(d):
                    move = values[first + lags[k], c] - values[first, c]
                    moves[c] = move / (abs(move) + scales[k + 1, c])
                    out[i, at + c] += abs(moves[c])
                at += d
                if k < tuning.PAIRED_LAGS:
                    for p in range(len(pairs)):
                        out[i, at + p] += moves[pairs[p, 0]] * moves[pairs[p, 1]]
                    at += len(pairs)
