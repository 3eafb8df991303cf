"""Signatures turned and straightened alike, described place by place, and matched."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cbdtw_core.analyses.verification import tuned
from cbdtw_core.analyses.verification.trace import Points, Trace
from cbdtw_core.base.arrays import Floats
from cbdtw_core.compute.jit import kernel

Singles = NDArray[np.float32]
_TINY = 1e-6


def outline(references: Sequence[Trace]) -> Points:
    """The references' mean shape, turned as they are on average."""
    shapes = np.array([trace.position for trace in references])
    agreement = shapes.conj() @ shapes.T
    turns = np.exp(1j * np.angle(agreement[:, np.abs(agreement).sum(axis=0).argmax()]))
    return np.asarray(turns @ shapes * np.exp(-1j * np.angle(turns.sum())) / len(shapes))


def turn(trace: Trace, onto: Points) -> complex:
    """The rotation that lays a signature best on an outline."""
    return complex(np.exp(1j * np.angle(np.vdot(trace.position, onto))))


def slant(velocity: Points) -> float:
    """How far the pen goes to the right as it rises by 1."""
    return float(velocity.real @ velocity.imag / (velocity.imag @ velocity.imag + _TINY))


def features(trace: Trace, onto: Points, sensors: Sequence[str]) -> Floats:
    """Places × features. Turning, slanting or stretching the signature leaves them as they are."""
    spin = turn(trace, onto)
    position, velocity = trace.position * spin, trace.velocity * spin
    lean = slant(velocity)
    position, velocity = position - lean * position.imag, velocity - lean * velocity.imag
    velocity = velocity.real / (velocity.real.std() + _TINY) + 1j * velocity.imag / (
        velocity.imag.std() + _TINY
    )
    velocity /= np.abs(velocity).mean() + _TINY
    speed = np.abs(velocity)
    # Where the pen all but rests it has no direction.
    direction = velocity / (speed + 0.2)
    acceleration, quickening, swing = np.gradient([velocity, speed, direction], axis=1)
    usual = np.abs(acceleration).mean() + _TINY
    x, y, fast, faster, turning = _standard(
        [position.real, position.imag, speed, quickening.real, (swing * direction.conj()).imag]
    )
    blocks = {
        "x": (x,),
        "y": (y,),
        "velocity": (velocity.real, velocity.imag),
        "direction": (direction.real, direction.imag),
        "speed": (fast,),
        "acceleration": (acceleration.real / usual, acceleration.imag / usual),
        "change of speed": (faster,),
        "turning": (turning,),
        # The one feature that is in real time.
        "briskness": (np.log((np.abs(acceleration) + 0.3 * usual) / trace.duration),),
    }
    for name in sensors:
        values = trace.sensors[name]
        # Pressure varies by about a third of its mean, and how much it varies is itself a habit.
        blocks[name] = (3 * values,) if name == "pressure" else tuple(_standard([values]))
    return np.array([tuned.WEIGHTS[name] * row for name, block in blocks.items() for row in block]).T


def _standard(rows: Sequence[Floats]) -> Floats:
    centred = np.array(rows)
    centred -= centred.mean(axis=1, keepdims=True)
    return np.asarray(centred / (np.sqrt((centred**2).mean(axis=1, keepdims=True)) + _TINY))


def line_gap(a: Trace, b: Trace, matched: Floats) -> float:
    """The median distance from a's line to b's, over a's thickness, once b is laid on a by the best linear map."""
    partner = np.interp(matched, np.arange(len(matched)), b.position)
    sources = np.column_stack([partner.real, partner.imag, np.ones(len(partner))])
    gaps = a.position - sources @ (np.linalg.pinv(sources) @ a.position)
    # Along the line, two samplings of one movement differ too.
    across = np.abs((gaps * np.exp(-1j * np.angle(a.velocity))).imag)
    # The deviation along the ink's shorter axis. Anything can be flattened onto a straight line.
    thickness = np.sqrt(max(1 - abs(np.mean(a.position**2)), 0) / 2)
    return float((np.median(across) + _TINY) / (thickness + _TINY))


def match(a: Singles, references: Singles) -> tuple[Floats, Floats]:
    """Warp features × places onto each of several such: each place's mean cost, and its partners' mean place."""
    costs, matched = np.zeros((2, len(references), a.shape[1]))
    _match(a, references, tuned.REACH, np.float32(tuned.DETOUR), costs, matched)
    return costs, matched


@kernel
def _match(
    a: Singles, references: Singles, reach: int, detour: np.float32, costs: Floats, matched: Floats
) -> None:
    """City-block distances, since one feature that is far out should not hide the others."""
    n = a.shape[1]
    local, total = np.empty((n, n), np.float32), np.full((n + 1, n + 1), np.inf, np.float32)
    total[0, 0] = 0
    for r in range(len(references)):
        for i in range(n):
            low, high = max(0, i - reach), min(n, i + reach + 1)
            row, above, below = local[i, low:high], total[i, low : high + 1], total[i + 1, low + 1 : high + 1]
            row[:] = 0
            for k in range(len(a)):
                value, others = a[k, i], references[r, k, low:high]
                for j in range(len(row)):
                    row[j] += abs(value - others[j])
            for j in range(len(row)):
                below[j] = min(above[j], above[j + 1] + detour) + row[j]
            left = below[0]
            for j in range(1, len(row)):
                left = below[j] = min(below[j], left + (detour + row[j]))
        i, j, cells = n, n, 0
        while i > 0:
            costs[r, i - 1] += local[i - 1, j - 1]
            matched[r, i - 1] += j - 1
            cells += 1
            diagonal, up, left = total[i - 1, j - 1], total[i - 1, j] + detour, total[i, j - 1] + detour
            if left < diagonal and left < up:
                j -= 1
                continue
            costs[r, i - 1] /= cells
            matched[r, i - 1] /= cells
            i, j, cells = i - 1, j - (diagonal <= up), 0
