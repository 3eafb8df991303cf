"""The labelled series of an index, of which the nearest few decide a new one's class."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from cbdtw_core.analyses.retrieval import Index
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.series import Series

NO_CLASS = -1
_AT_A_TIME = 1024
_CASTING_VOTE = 1e-9


@dataclass(frozen=True, eq=False)
class Jury:
    """`codes` are the stored series' classes, counted from 0, or NO_CLASS. `size` neighbours vote."""

    index: Index
    codes: Ints
    size: int

    def __post_init__(self) -> None:
        labelled = np.count_nonzero(self.codes != NO_CLASS)
        if not isinstance(self.size, Integral) or not 1 <= self.size <= labelled:
            raise InputError(
                f"n_neighbors is {self.size!r}. Ask for 1 to {labelled}, the number of labelled series."
            )

    def distances(self, queries: Sequence[Series]) -> Floats:
        """Queries × stored series, infinite for those with no class."""
        return np.where(self.codes == NO_CLASS, np.inf, self.index.distances(queries))

    def shares(self, queries: Sequence[Series]) -> Floats:
        """Queries × classes: each one's share of the votes."""
        parts = (queries[start : start + _AT_A_TIME] for start in range(0, len(queries), _AT_A_TIME))
        return np.concatenate([self.count(self.distances(part)) for part in parts])

    def count(self, distances: Floats) -> Floats:
        """The shares that these distances give. Of classes that tie, the nearest gets a hair more."""
        if self.size == 1:
            return np.eye(self.codes.max() + 1)[self.codes[distances.argmin(axis=1)]]
        voters = self.codes[np.argsort(distances, axis=1, kind="stable")[:, : self.size]]
        rows, votes = np.arange(len(voters)), np.zeros((len(voters), self.codes.max() + 1))
        np.add.at(votes, (rows[:, None], voters), 1)
        winners = voters[rows, votes[rows[:, None], voters].argmax(axis=1)]
        is_tied = np.sum(votes == votes.max(axis=1, keepdims=True), axis=1) > 1
        votes[rows, winners] += _CASTING_VOTE * is_tied
        return votes / votes.sum(axis=1, keepdims=True)
