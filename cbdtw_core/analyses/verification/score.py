"""How unlike a few references a series is, for how unlike each other they are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cbdtw_core.analyses.verification.calibration import Calibration, calibration, weighted
from cbdtw_core.analyses.verification.panel import Device, Panel, Terms
from cbdtw_core.analyses.verification.trace import as_signature
from cbdtw_core.analyses.verification.vetting import vet
from cbdtw_core.base import limits
from cbdtw_core.base.errors import InputError
from cbdtw_core.base.settings import Settings
from cbdtw_core.data import pens
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline.measures import BEST, MEASURES, for_job

REFERENCES = 5
"""How many references the standard protocol gives."""
# A signature's features are derived and scaled alike for every measure.
_UNHEEDED = ("learn", "derived", "scaling")


class Scored(NamedTuple):
    """A score, and what it came from. Only signatures under the measure that `verifies` have a calibration."""

    score: float
    terms: Terms
    panel: Panel
    calibration: Calibration | None

    @property
    def ratio(self) -> float:
        """The likelihood ratio; 1, which says nothing, where there is no calibration."""
        return float(self.calibration.ratio(self.score)) if self.calibration else 1.0


class Verifier:
    """Vets and describes the references once. Call it with a series for its score: lower is more like them.

    Attributes:
        references: those that stand.
        set_aside: the others, each with its reason.
        settings: the resolved ones.
        notes: what was set aside, and which settings had no effect.
    """

    def __init__(self, references: Sequence[Series], settings: Settings) -> None:
        if not 1 <= len(references) <= limits.MAX_REFERENCES:
            raise InputError(
                f"A score needs 1 to {limits.MAX_REFERENCES} references, and there are {len(references):,}. "
                "Give a few genuine examples of one writer or class."
            )
        self.settings = for_job(settings)
        self._as_signatures = set(pens.POSITION) <= set(settings.channels or pens.POSITION) and any(
            as_signature(series).is_pen for series in references
        )
        given = [self.admit(series) for series in references]
        if settings.channels and self._as_signatures:
            given[0].select(settings.channels)  # Names any that is misspelt.
        device = self._device(given)
        self._is_own = bool(device) and MEASURES[self.settings.measure].verifies
        # Under every measure, signatures are vetted by the one that is calibrated.
        self._given = panel = Panel(given, Settings(measure=BEST.name) if device else self.settings, device)
        kept, self.set_aside = vet(panel)
        self.references = tuple(given[position] for position in kept)
        self._panels = {device: panel} if not self.set_aside and (self._is_own or not device) else {}
        self.notes = (*(f"{each.series.name} {each.reason}." for each in self.set_aside), *self._ignored())

    def __call__(self, series: Series) -> float:
        return self.scored(series).score

    def scored(self, series: Series) -> Scored:
        series = self.admit(series)
        panel = self._panel(self._device([*self.references, series]))
        terms = panel.all.terms(panel.compare(series))
        fitted = (
            calibration(panel.device.sensors, len(self.references)) if panel.device and self._is_own else None
        )
        return Scored(float(np.exp(weighted(terms) - (fitted.even if fitted else 0))), terms, panel, fitted)

    def original(self, series: Series) -> Series | None:
        """The reference, standing or set aside, that a series is a copy of."""
        panel = self._given
        if (device := self._device([*panel.references, series])) != panel.device:
            panel = Panel(panel.references, Settings(measure=BEST.name), device)
        position = panel.original(series, range(len(panel.references)))
        return None if position is None else panel.references[position]

    def admit(self, series: Series) -> Series:
        """The series as it is compared."""
        if not self._as_signatures:
            return series
        if not (signature := as_signature(series)).is_pen:
            raise InputError(
                f"{series.name} is no signature: it has {', '.join(series.channels)}. "
                "Leave it out, or give two of its columns the roles x and y."
            )
        return signature

    def _device(self, members: Sequence[Series]) -> Device | None:
        return Device.shared(members, self.settings.channels) if self._as_signatures else None

    def _panel(self, device: Device | None) -> Panel:
        if device not in self._panels:
            self._panels[device] = Panel(self.references, self.settings, device)
        return self._panels[device]

    def _ignored(self) -> tuple[str, ...]:
        panel = self._panel(device := self._device(self.references))
        changed = [name for name in self.settings.changes() if name not in ("measure", "channels")]
        ignored = [name for name in changed if self._is_own or name in (_UNHEEDED if device else ("learn",))]
        notes = tuple(f"The setting {name} has no effect on this score." for name in ignored)
        return notes + (panel.fit.pieces.notes if panel.fit else ())
