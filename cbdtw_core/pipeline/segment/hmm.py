"""A hidden Markov model whose states are Gaussians with full covariances, fitted by EM (Baum–Welch).

There are k states, d channels and n samples. Samples go in as `columns`, d × n, so that the inner loops run
along time.
"""

from collections.abc import Iterator
from itertools import islice
from math import exp, log, pi, sqrt
from typing import NamedTuple

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.jit import kernel
from cbdtw_core.compute.pca import analyse

MOST_STEPS = 200
TOLERANCE = 1e-4
"""EM has converged when a step gains less log-likelihood than this, for each sample."""
_RANDOM_STARTS, _TRIAL_STEPS = 4, 6
# No state or move is quite impossible, so that no sample can make every path's probability zero.
_TRACE, _LEAST_LOG = 1e-10, -200.0


class Model(NamedTuple):
    """`start`: k. `transitions`: k × k, from row to column. `means`: k × d. `covariances`: k × d × d."""

    start: Floats
    transitions: Floats
    means: Floats
    covariances: Floats


class Passes(NamedTuple):
    """The E step: what a model makes of a series.

    Attributes:
        forward: k × n, each state's probability given the samples up to this one: α, scaled to sum to 1.
        backward: k × n, in proportion to the probability of the later samples given each state: β.
        posteriors: k × n, each state's probability given all the samples: γ, the product of the two.
        moves: k × k, the expected number of moves from each state to each.
        log_likelihood: of the whole series.
    """

    forward: Floats
    backward: Floats
    posteriors: Floats
    moves: Floats
    log_likelihood: float


class Step(NamedTuple):
    """Where EM has got to."""

    model: Model
    passes: Passes
    converged: bool


def whiten(values: Floats, most: int) -> Floats:
    """Samples × channels as columns along up to `most` principal axes, each of variance 1.

    Constant and copied channels add no axis, so a constant series has no columns at all.
    """
    (mean,), (axes,), (variances,), _ = analyse(values, min(most, values.shape[1]))
    moving = variances > 0
    return axes[moving] / np.sqrt(variances[moving, None]) @ (values - mean).T


def fit(columns: Floats, states: int, ridge: float) -> Step:
    """Give several starts a few steps each, and follow the likeliest until it converges or runs out of steps.

    >>> columns = np.array([[0.0, 0.1, 0.0, 5.0, 5.1, 5.0, 0.1]])
    >>> fit(columns, 2, ridge=0.01).model.means.round(2).ravel()
    array([0.05, 5.03])
    """
    trials = (_last(climb(model, columns, ridge), _TRIAL_STEPS) for model in _starts(columns, states, ridge))
    # Starts that reach the same summit differ by rounding alone, which must not choose among them.
    best = max(trials, key=lambda step: round(step.passes.log_likelihood / columns.shape[1], 6))
    return best if best.converged else _last(climb(best.model, columns, ridge), MOST_STEPS)


def climb(model: Model, columns: Floats, ridge: float, tolerance: float = TOLERANCE) -> Iterator[Step]:
    """The model, then each that EM makes of it, until they converge. `ridge` is added to every variance."""
    before = -np.inf
    while True:
        passes = expect(model, columns)
        converged = passes.log_likelihood - before < tolerance * columns.shape[1]
        yield Step(model, passes, converged)
        if converged:
            return
        model, before = maximise(passes.posteriors, passes.moves, columns, ridge), passes.log_likelihood


def log_densities(model: Model, columns: Floats) -> Floats:
    """k × n: the logarithm of each sample's density under each state."""
    out = np.empty((len(model.means), columns.shape[1]))
    _log_densities(columns, model.means, model.covariances.copy(), np.empty(columns.shape), out)
    return out


def expect(model: Model, columns: Floats) -> Passes:
    """The forward and backward passes."""
    densities = log_densities(model, columns)
    forward, backward = np.empty(densities.shape), np.empty(densities.shape)
    moves = np.zeros(model.transitions.shape)
    log_likelihood = _passes(model.start, model.transitions, densities, forward, backward, moves)
    return Passes(forward, backward, forward * backward, moves, log_likelihood)


def maximise(weights: Floats, moves: Floats, columns: Floats, ridge: float) -> Model:
    """The M step: the model that best fits samples shared among the states by `weights` (k × n)."""
    k, d = len(weights), len(columns)
    model = Model(np.empty(k), np.empty((k, k)), np.empty((k, d)), np.empty((k, d, d)))
    _maximise(weights, moves, columns, ridge, *model)
    return model


def likeliest(model: Model, columns: Floats) -> Ints:
    """The most likely sequence of states (Viterbi)."""
    scores, path = log_densities(model, columns), np.empty(columns.shape[1], np.int64)
    scores[:, 0] += np.log(model.start)
    _viterbi(np.log(model.transitions), scores, path)
    return path


def stationary(transitions: Floats) -> Floats:
    """The shares of time that the chain spends in its states in the long run: π with π A = π.

    >>> stationary(np.array([[0.9, 0.1], [0.3, 0.7]]))
    array([0.75, 0.25])
    """
    ones = np.ones(len(transitions))
    return np.linalg.lstsq(np.eye(len(ones)) - transitions.T + 1, ones)[0].clip(0, 1)


def _last(steps: Iterator[Step], most: int) -> Step:
    for step in islice(steps, most):
        last = step
    return last


def _starts(columns: Floats, states: int, ridge: float) -> Iterator[Model]:
    """States as equal stretches of time, as bands of the first column, and as seeded short stretches."""
    count = columns.shape[1]
    times, numbers = np.arange(count), np.arange(states)[:, None]
    # An axis' sign can follow the order of the channels; the side that the series starts on cannot.
    levels = np.round(columns[0] * (1 if columns[0, 0] <= 0 else -1), 9)
    members = [order * states // count == numbers for order in (times, levels.argsort(stable=True).argsort())]
    reach = np.clip(count // (4 * states), 1, 20)
    for phase in np.random.default_rng(0).random((_RANDOM_STARTS, states, 1)):
        members.append(np.abs(times - ((numbers + phase) * count / states).astype(np.int64)) <= reach)
    sticky = 20 * states * np.eye(states) + 1
    for member in members:
        yield maximise(member.astype(float), sticky, columns, ridge)._replace(
            start=np.full(states, 1 / states)
        )


@kernel
def _log_densities(columns: Floats, means: Floats, covariances: Floats, white: Floats, out: Floats) -> None:
    """Each covariance is overwritten by its Cholesky factor, a row of which whitens one more column."""
    width, count = columns.shape
    for s in range(len(means)):
        factor = covariances[s]
        for t in range(count):
            out[s, t] = 0.0
        for i in range(width):
            for j in range(i + 1):
                for m in range(j):
                    factor[i, j] -= factor[i, m] * factor[j, m]
                factor[i, j] = sqrt(factor[i, i]) if i == j else factor[i, j] / factor[j, j]
            mean, scale, constant = means[s, i], 1 / factor[i, i], log(factor[i, i] * sqrt(2 * pi))
            for t in range(count):
                white[i, t] = columns[i, t] - mean
            for j in range(i):
                share = factor[i, j]
                for t in range(count):
                    white[i, t] -= share * white[j, t]
            for t in range(count):
                white[i, t] *= scale
                out[s, t] -= constant + 0.5 * white[i, t] * white[i, t]


@kernel
def _passes(
    start: Floats, transitions: Floats, densities: Floats, forward: Floats, backward: Floats, moves: Floats
) -> float:
    """Both passes are scaled at every sample, so nothing underflows. `densities` come in as logarithms."""
    states, count = densities.shape
    log_likelihood = 0.0
    for t in range(count):
        top, total = -np.inf, 0.0
        for s in range(states):
            top = max(top, densities[s, t])
        for s in range(states):
            densities[s, t] = exp(max(densities[s, t] - top, _LEAST_LOG))
            arriving = 0.0 if t else start[s]
            for r in range(states if t else 0):
                arriving += forward[r, t - 1] * transitions[r, s]
            forward[s, t] = arriving * densities[s, t]
            total += forward[s, t]
        for s in range(states):
            forward[s, t] /= total
            densities[s, t] /= total
        log_likelihood += top + log(total)
    for t in range(count - 1, -1, -1):
        for r in range(states):
            leaving = 0.0 if t < count - 1 else 1.0
            for s in range(states if t < count - 1 else 0):
                onward = transitions[r, s] * densities[s, t + 1] * backward[s, t + 1]
                moves[r, s] += forward[r, t] * onward
                leaving += onward
            backward[r, t] = leaving
    return log_likelihood


@kernel
def _maximise(
    weights: Floats,
    moves: Floats,
    columns: Floats,
    ridge: float,
    start: Floats,
    transitions: Floats,
    means: Floats,
    covariances: Floats,
) -> None:
    (width, count), states = columns.shape, len(weights)
    for s in range(states):
        start[s] = weights[s, 0] + _TRACE
        leaving, mass = states * _TRACE, _TRACE
        for r in range(states):
            leaving += moves[s, r]
        for r in range(states):
            transitions[s, r] = (moves[s, r] + _TRACE) / leaving
        for t in range(count):
            mass += weights[s, t]
        for i in range(width):
            total = 0.0
            for t in range(count):
                total += weights[s, t] * columns[i, t]
            means[s, i] = total / mass
            for j in range(i + 1):
                total, one, other = 0.0, means[s, i], means[s, j]
                for t in range(count):
                    total += weights[s, t] * (columns[i, t] - one) * (columns[j, t] - other)
                covariances[s, i, j] = covariances[s, j, i] = total / mass
            covariances[s, i, i] += ridge


@kernel
def _viterbi(log_transitions: Floats, scores: Floats, path: Ints) -> None:
    """`scores` come in as log densities, and become the log probability of the best path to each cell."""
    states, count = scores.shape
    for t in range(1, count):
        for s in range(states):
            best = -np.inf
            for r in range(states):
                best = max(best, scores[r, t - 1] + log_transitions[r, s])
            scores[s, t] += best
    for t in range(count - 1, -1, -1):
        best, path[t] = -np.inf, 0
        for r in range(states):
            score = scores[r, t] + (log_transitions[r, path[t + 1]] if t < count - 1 else 0.0)
            if score > best:
                best, path[t] = score, r
