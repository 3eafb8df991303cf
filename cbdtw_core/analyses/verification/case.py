"""One questioned signature, judged against a few genuine ones."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from cbdtw_core.analyses.groups import Departure, typical
from cbdtw_core.analyses.groups.usual import heeded
from cbdtw_core.analyses.verification import evidence, tuned
from cbdtw_core.analyses.verification.calibration import Rates, Verdict, verdicts
from cbdtw_core.analyses.verification.doubts import doubt
from cbdtw_core.analyses.verification.score import Verifier
from cbdtw_core.analyses.verification.trace import Pen
from cbdtw_core.base.settings import Settings, as_settings
from cbdtw_core.base.tabular import Tabular
from cbdtw_core.compute.parallel import Progress, quietly
from cbdtw_core.data.dataset import Dataset, SeriesLike, as_dataset, as_series
from cbdtw_core.data.series import Series

if TYPE_CHECKING:
    import pandas as pd

LIMITS = (
    "It cannot show who wrote a forgery, nor tell one from the writer's own hand when disguised, ill or years older.",
    "It takes the references on trust. If most of them are not the writer's, the verdict means nothing.",
    "It cannot show that a signature was made for the document that it stands on. A copy is noticed only if its "
    "original is among the references.",
    "The likelihood ratio is not the odds that the signature is genuine: those also depend on all else that is known.",
    "The ratio and the error rates come from SVC2004: made-up signatures on one kind of tablet, and forgers who had "
    "watched them being written. Other devices, scripts and forgers may differ.",
)
"""What the evidence cannot show."""


def verify(
    questioned: Any,
    references: Iterable[SeriesLike],
    settings: Settings | None = None,
    *,
    progress: Progress = quietly,
    **fields: Any,
) -> Any:
    """The Case of a questioned signature against genuine ones. Several questioned ones give a list.

    >>> import cbdtw_core as cb
    >>> data = cb.load_sample("signatures")
    >>> [case.verdict for case in verify([data[5], data[10]], data[:5])]
    ['genuine', 'forged']
    """
    is_one = isinstance(references, Series) or (isinstance(references, np.ndarray) and references.ndim == 2)
    known = as_dataset([references] if is_one else references)
    questioned = list(questioned) if isinstance(questioned, Iterator) else questioned
    verifier = Verifier(known, as_settings(settings, **fields))
    width = len(known[0].channels)
    if not _is_several(questioned):
        return Case(as_series(questioned, "the questioned series", width), verifier)
    members, cases = as_dataset(questioned, width), []
    for done, series in enumerate(members, 1):
        cases.append(Case(series, verifier))
        progress("Judging", done / len(members))
    return cases


def _is_several(items: Any) -> bool:
    """Whether this is a collection, and not one series given as its rows."""
    if isinstance(items, list | tuple):
        return not items or isinstance(items[0], Series | np.ndarray) or np.ndim(items[0]) == 2
    return isinstance(items, Dataset) or getattr(items, "ndim", 0) == 3


class Case(Tabular):
    """The verdict on one questioned signature, and the evidence for it.

    Attributes:
        score: lower is more like the references. For signatures, 1 is as likely genuine as forged.
        likelihood_ratio: how many times as likely the score is for a genuine signature as for a skilled forgery.
            It is 1 for a copy, and where the signatures cannot be compared.
        verdict: "genuine" from a ratio of 10, "forged" up to 1/10, and else "inconclusive".
        summary: why, in a sentence.
        error_rates: those to expect with these channels and this many references, or None without a calibration.
        copy_of: the reference that it is a copy of, or None.
        references: those that it was compared with.
        set_aside: the others, each with its `.series` and `.reason`.
        channels: those that were compared.
    """

    def __init__(self, questioned: Series, verifier: Verifier) -> None:
        self.questioned = series = verifier.admit(questioned)
        self.references, self.set_aside = verifier.references, tuple(verifier.set_aside)
        self.settings = verifier.settings
        scored = verifier.scored(series)
        self._panel = panel = scored.panel
        self.score = scored.score
        self.error_rates: Rates | None = scored.calibration.rates if scored.calibration else None
        self.channels = panel.device.channels if panel.device else self.settings.channels or series.channels
        self.copy_of = verifier.original(series)
        copied = self.copy_of and f"It is a copy of {self.copy_of.name}: no hand repeats itself so exactly."
        reason = copied or doubt(verifier, series, scored)
        self.likelihood_ratio = 1.0 if reason else scored.ratio
        self.verdict: Verdict = verdicts(self.likelihood_ratio).item()
        self.summary = reason or self._weight()
        self._notes = (*verifier.notes, *self._remarks())
        self.notes = (*([reason] if reason else []), *notes_of([self]))

    def __repr__(self) -> str:
        return f"<Case of {self.questioned.name!r}: {self.finding}. {self.summary}>"

    @property
    def finding(self) -> str:
        """The verdict, or "a copy"."""
        return "a copy" if self.copy_of else self.verdict

    @property
    def ratio_text(self) -> str:
        """The likelihood ratio to two digits, such as "250" or "1/40"."""
        ratio = self.likelihood_ratio
        return _times(ratio, "≥ ") if ratio > 0.96 else _times(ratio, "≤ ", "1/")

    @property
    def expectation(self) -> str:
        """The error rates, in a sentence."""
        count = f"{len(self.references)} reference{'s' * (len(self.references) > 1)}"
        rates = f"on SVC2004 {self.error_rates}" if self.error_rates else "the error rates are not known"
        return f"With {count} and {', '.join(self.channels)}, {rates}."

    @property
    def is_signature(self) -> bool:
        return self._panel.device is not None

    @cached_property
    def departure(self) -> Departure:
        """From the typical reference. Signatures are first turned, slanted and sized alike."""
        if not self.is_signature:
            return typical(self.references, heeded(self.settings)).departure(self.questioned)
        interval = Pen.of(self.questioned).interval
        *known, own = (
            evidence.footed(self._panel, each, interval) for each in (*self.references, self.questioned)
        )
        return typical(known).departure(own)

    @cached_property
    def lifts(self) -> list[evidence.Lifts]:
        """The pen lifts of a questioned signature, and then of each reference."""
        return evidence.lifts(self._panel, self.questioned) if self.is_signature else []

    def to_frame(self) -> "pd.DataFrame":
        """One row."""
        import pandas as pd

        row = {
            "questioned": self.questioned.name,
            "verdict": self.verdict,
            "likelihood ratio": self.likelihood_ratio,
            "score": self.score,
            "copy of": self.copy_of.name if self.copy_of else "",
            "references": len(self.references),
            "channels": ", ".join(self.channels),
        }
        return pd.DataFrame([row])

    def _weight(self) -> str:
        kinds = ["the writer made it", "a skilled forger did"]
        if self.likelihood_ratio < 1:
            kinds = ["a skilled forger made it", "the writer did"]
        times = _times(self.likelihood_ratio, "at least ")
        enough = f" A verdict needs {tuned.DECISIVE}." * (self.verdict == "inconclusive")
        return f"What was measured is {times} times as likely if {kinds[0]} as if {kinds[1]}.{enough}"

    def _remarks(self) -> list[str]:
        if not self._panel.device:
            return []
        pens, remarks = [Pen.of(each) for each in (self.questioned, *self.references)], []
        recorded = dict.fromkeys(name for pen in pens for name in pen.sensors)
        if lost := [
            n for n in recorded if n not in self.channels and n in (self.settings.channels or recorded)
        ]:
            remarks.append(f"Left out {', '.join(lost)}, which not every signature recorded.")
        if not self._panel.device.air and any(pen.airborne.any() for pen in pens):
            remarks.append("Left out the pen's way through the air, which not every signature recorded.")
        if len(pens) <= 3:
            remarks.append(
                "Fewer than three references show little of how the writer varies. Five or more are best."
            )
        return remarks


def notes_of(cases: Sequence[Case], read: Iterable[Dataset] = ()) -> list[str]:
    """What some cases with the same references note beyond their summaries, and what was left out in reading them."""
    names: dict[str, list[str]] = {}
    for series in (*(case.questioned for case in cases), *cases[0].references):
        for note in series.notes:
            names.setdefault(note, []).append(series.name)
    notes = [note for case in cases for note in case._notes]
    for note, (first, *others) in names.items():
        notes.append(f"{first} and {len(others):,} more: {note}" if others else f"{first}: {note}")
    for data in read:
        # A collection repeats its members' notes, as they were before the members were taken for signatures.
        members = tuple({note for series in data for note in series.notes})
        notes += [note for note in data.notes if not note.endswith(members)]
    return list(dict.fromkeys(notes))


def _times(ratio: float, bound: str, prefix: str = "") -> str:
    """A ratio or its inverse, whichever is over 1. Rounding never takes it to what a verdict needs."""
    times = max(ratio, 1 / ratio)
    rounded = min(float(f"{times:.2g}"), tuned.DECISIVE - 0.1 if times < tuned.DECISIVE else np.inf)
    return f"{bound * (rounded >= tuned.STRONGEST)}{prefix}{rounded:,g}"
