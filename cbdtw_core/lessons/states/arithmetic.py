"""The examples and the arithmetic of the lesson on hidden states. A series here has one channel."""

from collections.abc import Callable
from functools import cached_property
from itertools import islice

import numpy as np

from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.series import Series
from cbdtw_core.lessons.forecasting.correlation import is_constant
from cbdtw_core.lessons.states import mixture
from cbdtw_core.pipeline.segment import hmm

MOST_SAMPLES = 5_000
_SHOWN_STEPS, _RIDGE = 30, 1e-3


def _drawn(seed: int, means: list[float], deviations: list[float], redraw: float) -> Floats:
    """300 samples of a chain that draws its state afresh with probability `redraw`, and else stays."""
    rng, times = np.random.default_rng(seed), np.arange(300)
    latest = np.maximum.accumulate(times * (rng.random(len(times)) < redraw))
    path = rng.integers(len(means), size=len(times))[latest]
    return rng.normal(np.take(means, path), np.take(deviations, path)).round(2)


EXAMPLES: dict[str, Callable[[], Floats]] = {
    "Synthetic levels": lambda: _drawn(3, [2, 5, 8], [1, 1, 1], 0.07),
    "Synthetic calm and storm": lambda: _drawn(2, [0, 0], [0.5, 2], 0.05),
    "Synthetic, no memory": lambda: _drawn(3, [2, 5, 8], [1, 1, 1], 1),
}


class Study:
    """A mixture and a hidden Markov model of one channel, in its own units, with states in order of mean."""

    def __init__(self, series: Series, states: int) -> None:
        if len(series) < states:
            raise InputError(
                f"{series.name} has only {len(series)} samples. Ask for no more states than that."
            )
        self.values, self.states = series.values[:MOST_SAMPLES, 0], states
        self._offset, self._scale = self.values.mean(), self.values.std()
        notes = []
        if len(series) > MOST_SAMPLES:
            notes.append(f"To keep it quick, the lesson uses the first {MOST_SAMPLES:,} samples.")
        if is_constant(self.values):
            self._scale = max(abs(self._offset), 1.0)
            notes.append("The values are constant, so nothing tells one state from another.")
        self._columns = ((self.values - self._offset) / self._scale)[None]
        self.mixture, self.markov = (
            self._sorted(kind.fit(self._columns, states, _RIDGE)) for kind in (mixture, hmm)
        )
        notes += [
            f"The {name} had not converged after {hmm.MOST_STEPS} steps. Fewer states may settle."
            for name, step in (("mixture", self.mixture), ("hidden Markov model", self.markov))
            if not step.converged
        ]
        self.notes = tuple(notes)

    @cached_property
    def climb(self) -> list[hmm.Step]:
        """EM's first steps from a poor guess: wide states close together, and no memory."""
        k = self.states
        means = np.linspace(-0.3, 0.3, k)[:, None]
        guess = hmm.Model(np.full(k, 1 / k), np.full((k, k), 1 / k), means, 1 + means[..., None])
        # So flat a start gains too little at first to pass the test of convergence, which is left out.
        steps = hmm.climb(guess, self._columns, _RIDGE, tolerance=-np.inf)
        return [self._in_units(step, np.arange(k)) for step in islice(steps, _SHOWN_STEPS + 1)]

    def at(self, sample: int) -> list[dict[str, str | float]]:
        """The two passes at a sample (from 1), a row a state. Each pass is scaled to sum to 1."""
        forward, backward, posteriors = (part[:, sample - 1] for part in self.markov.passes[:3])
        backward = backward / backward.sum()
        rows = np.column_stack([forward, backward, forward * backward, posteriors]).tolist()
        return [
            {"State": str(state), **dict(zip(("α", "β", "α × β", "γ"), row, strict=True))}
            for state, row in enumerate(rows, 1)
        ]

    @property
    def hindsight(self) -> int:
        """The sample (from 1) at which the later samples change the forward pass's mind most."""
        passes = self.markov.passes
        return int(np.abs(passes.posteriors - passes.forward).sum(axis=0).argmax()) + 1

    def _sorted(self, step: hmm.Step) -> hmm.Step:
        return self._in_units(step, step.model.means[:, 0].argsort())

    def _in_units(self, step: hmm.Step, order: np.ndarray) -> hmm.Step:
        start, transitions, means, covariances = (part[order] for part in step.model)
        model = hmm.Model(
            start,
            transitions.take(order, axis=1),
            self._offset + self._scale * means,
            self._scale**2 * covariances,
        )
        return hmm.Step(model, hmm.expect(model, self.values[None].copy()), step.converged)


def switches(step: hmm.Step) -> int:
    """How often the most probable state differs from one sample to the next."""
    return int(np.count_nonzero(np.diff(step.passes.posteriors.argmax(axis=0))))


def components(model: hmm.Model, levels: Floats) -> Floats:
    """k × levels: each state's density, times its weight in a mixture."""
    return model.start[:, None] * np.exp(hmm.log_densities(model, levels[None].copy()))


def described(model: hmm.Model) -> list[dict[str, str | float]]:
    """A mixture's numbers, a row a state."""
    rows = zip(model.start, model.means.flat, np.sqrt(model.covariances).flat, strict=True)
    return [
        {"State": str(state), "Weight π": weight, "Mean μ": mean, "Deviation σ": deviation}
        for state, (weight, mean, deviation) in enumerate(rows, 1)
    ]


def wander(transitions: Floats, moves: int = 60) -> Floats:
    """Where a chain that starts in the first state may be after 0, 1, … `moves` moves: a row each."""
    return np.array([np.linalg.matrix_power(transitions, count)[0] for count in range(moves + 1)])


def matrix(rows: Floats) -> str:
    """Probabilities as a LaTeX matrix."""
    body = r" \\ ".join(" & ".join(f"{cell:.3f}" for cell in row) for row in np.atleast_2d(rows))
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def questions(study: Study) -> dict[str, str]:
    """Questions about the two models, each with its answer."""
    transitions, sample = study.markov.model.transitions, study.hindsight
    shares, passes = hmm.stationary(transitions), study.markov.passes
    state, before = int(shares.argmax()), passes.forward[:, sample - 1]
    stay, guess = transitions[state, state], int(before.argmax())
    return {
        f"The mixture changes its mind {switches(study.mixture)} times. How often will the Markov model?": (
            f"**{switches(study.markov)} times.** A change of state costs it probability wherever the "
            "series has memory, so one stray sample is then not enough."
        ),
        "Which state does the chain visit most in the long run?": (
            f"**State {state + 1}**, {shares[state]:.0%} of the time: the largest entry of π."
        ),
        f"State {state + 1} follows itself with probability {stay:.3f}. How long does a visit last?": (
            f"**{1 / (1 - stay):,.0f} samples** on average: 1 / (1 − {stay:.3f}), before rounding."
            if stay < 0.9995
            else "**For good,** or nearly: the mean length is 1 / (1 − that probability)."
        ),
        f"At sample {sample}, α puts {before[guess]:.0%} on state {guess + 1}. What does γ put on it?": (
            f"**{passes.posteriors[guess, sample - 1]:.0%}.** The backward pass brings in the later "
            "samples, and nowhere do they matter more than here."
        ),
    }
