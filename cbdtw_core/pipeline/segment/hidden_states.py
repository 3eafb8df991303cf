"""Segments as runs of the most likely states of a hidden Markov model."""

from functools import cached_property

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.pipeline.segment import hmm
from cbdtw_core.pipeline.segment.search import Search

# A state's covariance grows with the square of the axes, and soon has more entries than samples to fit them.
_MOST_AXES = 12
# A share of the series' variance that every state keeps, so that none shrinks onto a few equal samples.
_RIDGE = 0.01
_STRETCHES, _STRETCH = 40, 500


class HiddenStates(Search):
    """The data decide how many segments there are, so every count gets the same cuts."""

    def __init__(self, values: Floats, states: int, shortest: int) -> None:
        self.values, self.states, self.shortest = values, states, shortest

    def cuts(self, count: int) -> Ints:
        return self._found[0]

    def notes(self, count: int) -> tuple[str, ...]:
        return self._found[1]

    @cached_property
    def _found(self) -> tuple[Ints, tuple[str, ...]]:
        length, states = len(self.values), self.states
        fitted = columns = hmm.whiten(self.values, _MOST_AXES)
        if not len(columns) or length < 2 * self.shortest:
            return np.array([0, length]), ()
        notes = []
        if length > _STRETCHES * _STRETCH:
            firsts = np.linspace(0, length - _STRETCH, _STRETCHES).astype(np.int64)
            fitted = columns.take(np.add.outer(firsts, np.arange(_STRETCH)).ravel(), axis=1)
            notes.append(f"The hidden states were learnt from {_STRETCHES} stretches of {_STRETCH} samples.")
        model, _, converged = hmm.fit(fitted, states, _RIDGE)
        if not converged:
            notes.append(
                f"The hidden Markov model had not converged after {hmm.MOST_STEPS} steps, so the cuts are "
                "those of its last step. Fewer states may settle."
            )
        bounds, crowded = runs(hmm.likeliest(model, columns), self.shortest)
        if crowded:
            notes.append(f"Only the {limits.MAX_SEGMENTS:,} longest runs of a hidden state start segments.")
        return bounds, tuple(notes)


def runs(path: Ints, shortest: int) -> tuple[Ints, bool]:
    """The bounds of the runs of one state, and whether there were too many to keep.

    A short run joins the long one before it or, at the start, the one after.

    >>> runs(np.array([2, 0, 0, 1, 0, 0, 1, 1]), 2)
    (array([0, 6, 8]), False)
    """
    starts = np.flatnonzero(np.diff(path, prepend=-1))
    starts = _changes(path, starts[np.diff(starts, append=len(path)) >= shortest])
    longest = np.argsort(-np.diff(starts, append=len(path)), stable=True)[: limits.MAX_SEGMENTS]
    kept = _changes(path, starts[np.sort(longest)])
    return np.concatenate([[0], kept[1:], [len(path)]]), len(starts) > limits.MAX_SEGMENTS


def _changes(path: Ints, starts: Ints) -> Ints:
    """Those of `starts` whose state is not that of the one before."""
    return starts[np.diff(path[starts], prepend=-1) != 0]
