"""The standard protocol on a database of signatures: how often the score errs."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cbdtw_core.analyses.verification.calibration import Rates
from cbdtw_core.analyses.verification.errors import Errors
from cbdtw_core.analyses.verification.score import REFERENCES, Verifier
from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.errors import InputError
from cbdtw_core.base.settings import Settings, as_settings
from cbdtw_core.base.tabular import Tabular
from cbdtw_core.compute.parallel import Progress, quietly, run
from cbdtw_core.data.dataset import SeriesLike, as_dataset
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline.measures import for_job

if TYPE_CHECKING:
    import pandas as pd

DRAWS = 10
KINDS = ("genuine", "skilled", "random")
_OTHER_WRITERS, _MOST_DRAWS = 10, 1000


class Attempt(NamedTuple):
    """One questioned signature in one draw. `kind` is among KINDS, and `ratio` is None without a calibration."""

    writer: str
    draw: int
    series: Series
    kind: str
    score: float
    ratio: float | None


class Weakness(NamedTuple):
    """The shares of a writer's signatures that are rejected, and of the forgeries accepted, at the common threshold."""

    writer: str
    rejected: float
    accepted: float


def writers(members: Iterable[Series]) -> dict[str, list[Series]]:
    """Each writer's genuine signatures, or each class's members."""
    found: dict[str, list[Series]] = {}
    for series in members:
        if series.label is not None:
            found.setdefault(series.label, []).append(series)
    return found


def trial(
    data: Iterable[SeriesLike],
    settings: Settings | None = None,
    *,
    references: int = REFERENCES,
    draws: int = DRAWS,
    seed: int = 0,
    progress: Progress = quietly,
    **fields: Any,
) -> "Trial":
    """Score each writer's other signatures, their forgeries and other writers' against seeded draws of references.

    References come from the first half of a writer's signatures and the second half is questioned, as in SVC2004,
    whose halves are two sessions. Where half is too few to draw from, they come from all and the rest is questioned.
    """
    members, settings = as_dataset(data), for_job(as_settings(settings, **fields))
    _check_whole("references", references, 1, limits.MAX_REFERENCES)
    _check_whole("draws", draws, 1, _MOST_DRAWS)
    _check_whole("seed", seed, 0, 2**63)
    known = writers(members)
    if not (tried := [writer for writer, own in known.items() if len(own) > references]):
        raise InputError(
            f"No writer in {members.name} has more than {references} genuine signatures, so none is left to question. "
            "Ask for fewer references, or give each writer's signatures a label or a folder."
        )
    forgeries: dict[str | None, list[Series]] = {}
    for series in members:
        if series.label is None:
            forgeries.setdefault(series.writer, []).append(series)
    if len(known) == 1 and tried[0] not in forgeries:
        raise InputError(f"{members.name} has one writer and no forgeries. Add forgeries, or other writers.")

    def attempts(task: tuple[str, int]) -> tuple[list[Attempt], Verifier]:
        writer, draw = task
        rng = np.random.default_rng([seed, draw, *writer.encode()])
        chosen, genuine = _drawn(known[writer], references, rng)
        others = sorted(known.keys() - {writer})
        strangers = [known[others[k]] for k in rng.permutation(len(others))[:_OTHER_WRITERS]]
        questioned = genuine, forgeries.get(writer, []), [own[rng.integers(len(own))] for own in strangers]
        verifier = Verifier(chosen, settings)
        scored = (
            (s, kind, verifier.scored(s)) for kind, each in zip(KINDS, questioned, strict=True) for s in each
        )
        return [
            Attempt(*task, s, kind, x.score, x.calibration and x.ratio) for s, kind, x in scored
        ], verifier

    made, aside, notes = [], 0, list(members.notes)
    for own, verifier in run(
        attempts, [(w, draw) for w in tried for draw in range(draws)], "Scoring", progress
    ):
        made += own
        aside += len(verifier.set_aside)
        notes += verifier.notes[len(verifier.set_aside) :]
    if aside:
        notes.append(
            f"Copies or misfits were set aside: {aside:,} of {len(tried) * draws * references:,} references drawn."
        )
    if few := len(known) - len(tried):
        notes.append(f"{few:,} of the writers have too few signatures, and serve only as random forgers.")
    return Trial(made, settings, references, draws, seed, tuple(dict.fromkeys(notes)))


def _check_whole(name: str, value: object, least: int, most: int) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} is {value!r}. Give a whole number from {least} to {most:,}.")


def _drawn(own: Sequence[Series], count: int, rng: np.random.Generator) -> tuple[list[Series], list[Series]]:
    """The references, and the genuine signatures to question."""
    half = len(own) // 2
    chosen = sorted(rng.permutation(half if half > count else len(own))[:count].tolist())
    rest = range(half, len(own)) if half > count else sorted(set(range(len(own))) - set(chosen))
    return [own[k] for k in chosen], [own[k] for k in rest]


class Trial(Tabular):
    """The error rates of one score with one threshold for all writers, over all draws.

    Attributes:
        attempts: every score that was given.
        skilled: the Errors against forgeries, or None if there are none.
        random: the Errors against other writers' own signatures, or None if there is one writer.
        errors: the first of those two that there is.
    """

    def __init__(
        self,
        attempts: list[Attempt],
        settings: Settings,
        references: int,
        draws: int,
        seed: int,
        notes: tuple[str, ...],
    ) -> None:
        self.attempts, self.settings, self.notes = attempts, settings, notes
        self.references, self.draws, self.seed = references, draws, seed
        self._names, self._writers = np.unique([each.writer for each in attempts], return_inverse=True)
        self._scores = np.array([each.score for each in attempts])
        kinds = np.array([each.kind for each in attempts])
        self._genuine, *impostors = (kinds == kind for kind in KINDS)
        self.skilled, self.random = (self._errors(each) if each.any() else None for each in impostors)
        self._forged = impostors[0] if self.skilled else impostors[1]
        self.errors = self.skilled or self._errors(self._forged)

    def __repr__(self) -> str:
        return f"<Trial of {len(self._names):,} writers: equal error rate {self.errors}>"

    @property
    def equal_error(self) -> float:
        return self.errors.equal_error

    @property
    def interval(self) -> tuple[float, float]:
        """The equal error rate's 95% interval."""
        return self.errors.interval

    @property
    def forgeries(self) -> dict[str, Errors]:
        """The Errors against each kind of forgery that there is."""
        return {
            kind: errors
            for kind, errors in zip(KINDS[1:], (self.skilled, self.random), strict=True)
            if errors
        }

    @cached_property
    def ratios(self) -> tuple[Floats, Floats] | None:
        """The likelihood ratios of the genuine signatures and of the forgeries; None without a calibration."""
        ratios = np.array([each.ratio for each in self.attempts], float)
        return None if np.isnan(ratios).any() else (ratios[self._genuine], ratios[self._forged])

    @property
    def error_rates(self) -> Rates | None:
        """How often the likelihood ratios give the wrong verdict, or none."""
        return Rates.of(*self.ratios) if self.ratios else None

    @property
    def cllr(self) -> float | None:
        """The cost of the likelihood ratios, in bits: 0 is perfect, and 1 is that of saying nothing."""
        if not self.ratios:
            return None
        return float(np.log2(1 + 1 / self.ratios[0]).mean() + np.log2(1 + self.ratios[1]).mean()) / 2

    @cached_property
    def weakest(self) -> list[Weakness]:
        """Every writer, those with the most errors first."""
        passed, count = self._scores <= self.errors.threshold, len(self._names)
        rejected, accepted = (
            np.bincount(self._writers, wrong & kind, count) / np.bincount(self._writers, kind, count).clip(1)
            for wrong, kind in ((~passed, self._genuine), (passed, self._forged))
        )
        rows = map(Weakness, self._names.tolist(), rejected.tolist(), accepted.tolist())
        return sorted(rows, key=lambda each: -each.rejected - each.accepted)

    def to_rows(self) -> list[dict[str, Any]]:
        return [
            {"forgeries": kind, "equal error rate": errors.equal_error}
            | dict(zip(("95% from", "95% to"), errors.interval, strict=True))
            | {
                "threshold": errors.threshold,
                "genuine scores": len(errors.genuine),
                "forged scores": len(errors.forged),
            }
            for kind, errors in self.forgeries.items()
        ]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each kind of forgery."""
        import pandas as pd

        return pd.DataFrame(self.to_rows())

    def _errors(self, forged: Any) -> Errors:
        scores, numbers = self._scores, self._writers
        distinct = len({self.attempts[k].series for k in np.flatnonzero(self._genuine | forged)})
        return Errors(
            scores[self._genuine], scores[forged], (numbers[self._genuine], numbers[forged]), distinct
        )
