"""Write the verifier's calibration.json from both tasks of SVC2004.

Half of the draws are standard: references from a writer's first session, with the second session and the skilled
forgeries questioned. The others mix the sessions, as when references were gathered over time.
One logistic regression fits the terms' weights, and another a line for each set of channels and count of references.
The error rates are the standard draws', and cross-validated: each writer is judged by what was fitted to others.
A writer's number is left out of both tasks at once, since it may be one person.

Run from the project's root, with CBDTW_DATA set: python -m scripts.make_calibration
"""

import json
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import cbdtw_core as cb
from benchmarks.common import path
from cbdtw_core.analyses.verification import calibration
from cbdtw_core.analyses.verification.calibration import Calibration, Rates
from cbdtw_core.analyses.verification.errors import Errors
from cbdtw_core.analyses.verification.panel import Device, Panel, Terms
from cbdtw_core.base.arrays import Floats
from cbdtw_core.data import pens
from cbdtw_core.pipeline.measures import BEST

COUNTS, DRAWS, FOLDS = (1, 2, 3, 4, 5, 7, 10), 20, 10
WRITERS, SESSION = 40, 10
SETS = ((1, ()), (2, ()), (2, pens.PRESSURE), (2, pens.ANGLES), (2, pens.PRESSURE + pens.ANGLES))
# The weights are fitted to all that each task recorded, with the standard count of references.
WEIGHED = [(SETS[0], 5), (SETS[-1], 5)]
# On another tablet, the score at which both kinds are as likely may be off by about 0.05 in its logarithm. That
# variance, over the gap of about 0.5 between the kinds, flattens each line.
ELSEWHERE = 0.05**2 / 0.5
# Signatures by several people have a spread that is about 1 over the median, and one writer's seldom 0.4.
WIDER = 0.65
STANDARD = np.arange(DRAWS) % 2 == 0
FORGED = np.arange(3 * SESSION) >= SESSION
SETTINGS = cb.Settings(measure=BEST.name)


class Draws(NamedTuple):
    """`terms` is writers × draws × questioned × terms, and `spreads` writers × draws."""

    terms: Floats
    spreads: Floats


def measure(task: int, sensors: tuple[str, ...]) -> dict[int, Draws]:
    """Every signature is compared with all the genuine ones once, and each draw picks from that."""
    named = {series.name: series for series in cb.read_dataset(path(f"svc2004-Task{task}.zip"))}
    rng = np.random.default_rng(task)
    terms = np.empty((len(COUNTS), WRITERS, DRAWS, len(FORGED), len(Terms._fields)))
    spreads = np.empty(terms.shape[:3])
    for writer in range(WRITERS):
        own = [named[f"U{writer + 1}S{number}"] for number in range(1, 4 * SESSION + 1)]
        panel = Panel(own[: 2 * SESSION], SETTINGS, Device(sensors, air=False))
        forged = [panel.compare(series) for series in own[2 * SESSION :]]
        for (k, count), draw in product(enumerate(COUNTS), range(DRAWS)):
            order = rng.permuted(np.arange(2 * SESSION).reshape(2, -1), axis=1 if STANDARD[draw] else None)
            standard = panel.among(order[0, :count].tolist())
            questioned = [*(panel.mutual[each] for each in order[1]), *forged]
            terms[k, writer, draw] = [standard.terms(each) for each in questioned]
            spreads[k, writer, draw] = standard.spread
    return dict(zip(COUNTS, map(Draws, terms, spreads), strict=True))


def logistic(tables: list[Floats]) -> tuple[Floats, Floats]:
    """The coefficients that the tables of … × questioned × terms share, and an intercept for each.

    Both kinds weigh the same, so that the log odds are the log of a likelihood ratio.
    """
    count = tables[0].shape[-1]
    sign, share = np.where(FORGED, 1, -1), 1 / np.where(FORGED, FORGED.sum(), (~FORGED).sum())

    def loss(fitted: Floats) -> tuple[float, Floats]:
        total, gradient = 0.0, np.zeros(len(fitted))
        for k, table in enumerate(each.reshape(-1, len(FORGED), count) for each in tables):
            margins = sign * (table @ fitted[:count] + fitted[count + k])
            total += np.logaddexp(0, -margins).mean(axis=0) @ share
            slopes = -sign * share * expit(-margins) / len(table)
            gradient[:count] += np.tensordot(slopes, table)
            gradient[count + k] = slopes.sum()
        return total, gradient

    fitted = minimize(loss, np.zeros(count + len(tables)), jac=True, method="BFGS").x
    return fitted[:count], fitted[count:]


def line(sums: Floats) -> tuple[float, float]:
    """`even` and `slope` for weighted sums of … × questioned."""
    (slope,), (intercept,) = logistic([sums[..., None]])
    return -intercept / slope, 1 / (1 / slope + ELSEWHERE)


def main() -> None:
    draws = {each: measure(*each) for each in SETS}
    folds = np.arange(WRITERS) % FOLDS

    def weights(writers: Floats) -> Floats:
        coefficients, _ = logistic([draws[each][count].terms[writers] for each, count in WEIGHED])
        return np.asarray(coefficients / coefficients[0])

    final, by_fold = weights(folds >= 0).round(3), [weights(folds != fold) for fold in range(FOLDS)]
    channels: dict[str, dict[str, list[float]]] = {}
    equal_errors = {}
    for sensors in dict.fromkeys(sensors for _, sensors in SETS):
        tasks, rows = [task for task, own in SETS if own == sensors], []
        for count in COUNTS:
            terms, spreads = map(np.array, zip(*(draws[task, sensors][count] for task in tasks), strict=True))
            scores, ratios = np.empty((2, *terms.shape[:-1]))
            for fold, own in enumerate(by_fold):
                out, sums = folds == fold, terms @ own
                even, slope = line(sums[:, ~out])
                scores[:, out] = np.exp(sums[:, out] - even)
                ratios[:, out] = Calibration(even, slope, 0, Rates(0, 0, 0, 0)).ratio(scores[:, out])
            scores, ratios = scores[:, :, STANDARD], ratios[:, :, STANDARD]
            rates = Rates.of(ratios[..., ~FORGED], ratios[..., FORGED])
            rows.append((*line(terms @ final), np.median(spreads) + WIDER, *rates))
            for task, each in zip(tasks, scores, strict=True):
                rate = Errors(each[..., ~FORGED].ravel(), each[..., FORGED].ravel()).equal_error
                equal_errors.setdefault(f"Task {task}: {calibration.key(sensors)}", []).append(round(rate, 4))
        names = ("even", "slope", "widest", *Rates._fields)
        channels[calibration.key(sensors)] = dict(zip(names, np.round(rows, 4).T.tolist(), strict=True))
    made = {
        "weights": dict(zip(Terms._fields, final.tolist(), strict=True)),
        "counts": COUNTS,
        "channels": channels,
        "cross-validated equal error": equal_errors,
        "probes": np.round(probes(), 4).tolist(),
    }
    calibration.FILE.write_text(as_json(made), encoding="utf-8")


def probes() -> Floats:
    """The terms of some bundled signatures. A test compares them with today's, to notice a stale calibration."""
    sample = cb.load_sample("signatures")
    panel = Panel(sample[:5], SETTINGS, Device(SETS[-1][1], air=False))
    return np.array([panel.all.terms(panel.compare(sample[k])) for k in (5, 10, 15)])


def as_json(value: object, indent: str = "") -> str:
    """With a line for each list."""
    if not isinstance(value, dict):
        return json.dumps(value)
    lines = (f'{indent}  "{name}": {as_json(each, indent + "  ")}' for name, each in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}" + "\n" * (not indent)


if __name__ == "__main__":
    main()
