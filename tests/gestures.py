"""Synthetic gestures whose true shape, pace and noise are known."""

import numpy as np

import cbdtw_core as cb

NOISE = 0.05


def shape(times, kind=0):
    peak = np.exp(-(((times - 0.5) / 0.04) ** 2))
    return np.column_stack([np.sin((6 + 4 * kind) * times + kind), 2 * peak, np.cos(9 * times + 2 * kind)])


def gesture(rng, kind=0, length=None, pace=None, noise=NOISE):
    times = np.linspace(0, 1, length or rng.integers(90, 111)) ** (pace or rng.lognormal(0, 0.12))
    values = shape(times, kind) + rng.normal(0, noise, (len(times), 3))
    return cb.Series(values, ("u", "v", "w"), label=f"kind {kind}")


def gestures(count, kinds=1, seed=0, **options):
    rng = np.random.default_rng(seed)
    return [gesture(rng, k % kinds, **options) for k in range(count)]
