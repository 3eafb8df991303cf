"""Write sample_data/signatures.zip: synthetic signatures in SVC2004's Task 2 format.

The pen follows the sigma-lognormal model. It aims at one target after another along circular arcs, each with
a lognormal speed profile, and the movements overlap in time, which rounds corners into loops. A writer is a
name and a style; a signature is that writer's plan with noise in its targets and timing; a forgery copies the
shape less exactly, more slowly, and with another person's grip.

Run from the project's root: python -m scripts.make_signatures
"""

import zipfile
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d
from scipy.special import ndtr

from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.paths import BUNDLE
from cbdtw_core.data.pens import CHANNELS
from cbdtw_core.data.readers import write_svc2004
from cbdtw_core.data.series import Series

SEED = 2007
GENUINE, FORGED = range(1, 11), range(21, 26)
NAMES = (
    "Rhoda",
    "Mabel",
    "Bailey",
    "Sheila",
    "Lydia",
    "Cheryl",
    "Daphne",
    "Julie",
    "Emily",
    "Nelly",
    "Philo",
    "Amber",
)

# Each target is "x,y,turn": the baseline is y = 0, small letters reach y = 1, and the arc that leads to the
# target turns through that many radians, anticlockwise if positive. A bar lifts the pen.
LETTERS = {
    "a": "1.1,1,-.8 .1,.1,2.2 1.05,1.05,1.6 1.1,-.1,.5",
    "d": "1.1,1,-.8 .1,.1,2.2 1.3,2.7,1.3 1.1,-.1,.6",
    "e": "1.05,1,1.2 .8,-.1,2.7",
    "h": "1,2.7,1.3 .3,-.2,.9 1.15,1.05,-1.2 1.25,-.1,.3",
    "i": ".65,1.15,.9 .7,-.1,.6",
    "l": "1.1,2.7,1.4 .65,-.1,1.3",
    "b": "1.1,2.7,1.4 .6,-.1,1.3 1.2,1.05,1.8 1.5,.6,1",
    "m": ".55,1.1,0 .5,-.15,-.3 1.25,1.05,-1 1.2,-.15,-.3 1.95,1.05,-1 2,-.1,.3",
    "n": ".55,1.1,0 .5,-.15,-.3 1.3,1.05,-1 1.35,-.1,.3",
    "o": "1,1.05,-.6 .35,-.05,2.3 .95,1.1,2.3 1.35,.65,1.6",
    "p": ".6,1.2,.7 .35,-1.7,0 1.15,1.05,-1 1.25,-.1,-.2",
    "r": ".55,1.3,.7 1.15,.85,.8 1.15,-.1,.8",
    "u": ".55,1.15,.8 .65,-.1,.8 1.35,1.15,1 1.4,-.1,.6",
    "y": ".55,1.15,.7 .65,-.1,.9 1.45,1.2,1 .7,-2.1,-.9 1.2,-.1,-1.9",
    "A": "-.4,.5,0 .5,0,1.6 2.6,4,.5 2.7,-.3,.2 | .7,1.2,0 3.1,1.5,-.3 |",
    "B": "1.2,3.3,0 .6,-.2,-.2 | -.1,2.5,0 2.4,3.4,-1.7 1,1.8,-1.5 2.7,.9,-1.7 .6,.3,-1.9 |",
    "C": ".2,2.2,0 2.5,3.7,1.5 .4,2,2.3 1.5,-.1,1.7",
    "D": "1.4,3.2,0 .3,-.1,-.8 .1,.7,-1.8 1.9,0,.3 2.5,3.2,1.8 -.1,2.4,1.9 |",
    "E": "2.2,3,0 .8,3.4,2.2 1.6,1.8,1.9 0,.7,1.7 1.7,0,1.6",
    "J": "1.7,.3,0 1.3,3.9,-2 1.6,-.6,-.6 .1,-1.7,-2 2,.3,-1",
    "L": "0,2,0 2.5,3.8,1.5 1.3,2.4,2 .4,-.2,-1.1 -.5,.6,-2 2.1,-.15,.1",
    "M": "-.3,2.6,0 .9,3.6,-1 .4,-.3,-.4 2.1,3.3,-.8 1.6,-.1,-.3 3.1,2.7,-.8 3,-.1,.5",
    "N": "-.5,.5,0 .3,0,1.6 1.1,3.7,.3 2,-.2,.3 3.4,4,-.7 |",
    "P": "1.3,3.3,0 .6,-.6,-.2 | -.2,2.3,0 2.6,3.3,-1.9 .8,1.5,-1.8 |",
    "R": "1.2,3.3,0 .5,-.3,-.2 | -.2,2.4,0 2.5,3.3,-1.8 .7,1.7,-1.6 2.4,-.1,.1",
    "S": "-.3,0,0 2.4,3.8,.9 1.1,2.8,2.2 2.2,.5,-.5 0,.7,-2.2 |",
}
# Here x is a share of the name's width.
FLOURISHES = (
    "1.12,.9,1 .1,-1.3,-1 1.05,-.9,-.3",
    "1.1,.7,.8 | .05,-1,0 .6,-.7,-.3 1.15,-.6,.3",
    "1.15,1.2,1 .35,-1.1,-.9 -.05,-.7,-.8",
    "1.3,1.3,.7 | 1,-.7,0 .1,-1.1,.3 .8,-1.3,-.3",
)


@dataclass(frozen=True)
class Hand:
    """How a person writes. The plan has one array a stroke, with a row of x, y, turn and tempo a target."""

    plan: tuple[Floats, ...]
    slant: float
    rise: float
    size: float
    samples: float
    grip: Floats
    sway: Floats


def spell(name: str, flourish: str) -> list[Floats]:
    """The strokes that write a name and end it with a flourish."""
    strokes: list[list[list[float]]] = [[]]

    def add(targets: str, left: float, stretch: float) -> float:
        right = left
        for target in targets.split():
            if target == "|":
                strokes.append([])
                continue
            x, y, turn = map(float, target.split(","))
            strokes[-1].append([left + stretch * x, y, turn, 0])
            right = max(right, left + stretch * x)
        return right

    left = add(LETTERS[name[0]], 0, 1) - 0.15
    for letter in name[1:]:
        if not strokes[-1]:
            add("0,.1,0", left, 1)
        add(LETTERS[letter], left, 1)
        left = strokes[-1][-1][0] + 0.15
    add(flourish, 0, left)
    if len(strokes) == 1:
        add(".5,2.9,0 .62,3.1,-.5", 0, left)
        strokes[:] = [strokes[0][:-2], strokes[0][-2:]]
    return [np.array(stroke) for stroke in strokes]


def invent(name: str, flourish: str, rng: Generator) -> Hand:
    """A writer."""
    width = rng.uniform(0.95, 1.25)
    hand = Hand(
        plan=tuple(stroke * (width, 1, 1, 1) for stroke in spell(name, flourish)),
        slant=rng.uniform(0.15, 0.5),
        rise=rng.uniform(0, 0.14),
        size=rng.uniform(520, 680),
        samples=rng.uniform(215, 270),
        grip=rng.normal((1350, 580, 600), (200, 60, 70)),
        sway=rng.normal(0, 1, (3, 4)),
    )
    return vary(hand, 0.7, rng)


def vary(hand: Hand, amount: float, rng: Generator) -> Hand:
    """The same hand on another occasion."""

    def shake(stroke: Floats) -> Floats:
        drift = np.cumsum(rng.normal(0, (0.05, 0.025, 0, 0), stroke.shape), axis=0)
        return stroke + amount * (drift + rng.normal(0, (0.06, 0.09, 0.12, 0.12), stroke.shape))

    return Hand(
        plan=tuple(map(shake, hand.plan)),
        slant=hand.slant + amount * rng.normal(0, 0.06),
        rise=hand.rise + amount * rng.normal(0, 0.03),
        size=hand.size * np.exp(amount * rng.normal(0, 0.08)),
        samples=hand.samples * np.exp(amount * rng.normal(0, 0.07)),
        grip=hand.grip + amount * rng.normal(0, (50, 20, 40)),
        sway=hand.sway + amount * rng.normal(0, 0.4, hand.sway.shape),
    )


def forge(hand: Hand, forger: Hand, rng: Generator) -> Hand:
    """A forger sees the shape, but neither the rhythm nor the grip."""
    plan = tuple(stroke + rng.normal(0, (0, 0, 0, 0.3), stroke.shape) for stroke in hand.plan)
    return vary(
        replace(hand, plan=plan, samples=1.25 * hand.samples, grip=forger.grip, sway=forger.sway), 2, rng
    )


def durations(stroke: Floats) -> Floats:
    """How long each movement takes. A longer one is faster, so it takes little more time."""
    return np.hypot(*np.diff(stroke[:, :2], axis=0).T) ** 0.4 * np.exp(stroke[1:, 3])


def trace(stroke: Floats, rate: float) -> np.ndarray:
    """The pen's positions as complex numbers, at `rate` samples a unit of time."""
    targets = stroke[:, 0] + 1j * stroke[:, 1]
    turn, duration = stroke[1:, 2] + 1e-6, durations(stroke)
    onset = np.cumsum(duration) - duration
    time = np.arange(0.1 * duration[0], duration.sum() + 0.15 * duration[-1], 1 / rate)[:, None]
    # The lognormal's median is mid-way through the movement, and its tails reach into the neighbours.
    done = ndtr(np.log(np.maximum((time - onset) / duration + 0.9, 1e-9) / 1.4) / 0.23)
    arcs = np.diff(targets) * np.expm1(1j * turn * done) / np.expm1(1j * turn)
    return targets[0] + arcs.sum(axis=1)


def sign(hand: Hand, rng: Generator) -> Series:
    """What the tablet records, at 100 samples a second."""
    rate = np.clip(hand.samples, 175, 340) / sum(durations(stroke).sum() for stroke in hand.plan)
    strokes = [trace(stroke, rate) for stroke in hand.plan]
    lengths = [len(stroke) for stroke in strokes]
    path = np.concatenate(strokes)
    path = (path + hand.slant * path.imag) * np.exp(1j * hand.rise)
    velocity = np.concatenate([np.gradient(stroke) for stroke in strokes])

    # The pen leans with the hand's place and movement, and presses harder on the way down.
    motion = np.column_stack([path.real, path.imag, velocity.real, velocity.imag])
    motion = (motion - motion.mean(axis=0)) / motion.std(axis=0)
    wander = 4 * gaussian_filter1d(rng.normal(size=(len(path), 3)), 8, axis=0)
    lean = gaussian_filter1d(motion @ hand.sway.T + wander, 2, axis=0) * (30, 12, 35)
    azimuth, altitude, pressure = (hand.grip + lean).T
    contact = np.concatenate([np.tanh(np.minimum(np.arange(n) + 1, n - np.arange(n)) / 3) for n in lengths])
    pressure = np.clip((pressure - 90 * motion[:, 3]) * contact, 20, 1023)

    x, y = hand.size * path.real + rng.normal(2200, 150), hand.size * path.imag + rng.normal(4500, 200)
    values = np.column_stack(
        [x, y, azimuth.round(-1), np.clip(altitude, 300, 900).round(-1), pressure]
    ).round()
    pauses = np.repeat(np.cumsum(rng.integers(8, 25, len(strokes))), lengths)
    time = 10.0 * (np.arange(len(path)) + pauses - pauses[0])
    return Series(values, CHANNELS, time=time, strokes=np.cumsum([0, *lengths[:-1]]))


def signatures() -> dict[str, Series]:
    """Every signature, under its SVC2004 name."""
    rng = np.random.default_rng(SEED)
    hands = [invent(name, FLOURISHES[number % len(FLOURISHES)], rng) for number, name in enumerate(NAMES)]
    made = {}
    for writer, hand in enumerate(hands, 1):
        for attempt in GENUINE:
            made[f"U{writer}S{attempt}"] = sign(vary(hand, 1.4, rng), rng)
        for offset, attempt in enumerate(FORGED):
            made[f"U{writer}S{attempt}"] = sign(forge(hand, hands[(writer + offset) % len(hands)], rng), rng)
    return made


if __name__ == "__main__":
    with zipfile.ZipFile(BUNDLE / "sample_data" / "signatures.zip", "w") as archive:
        for name, series in signatures().items():
            # A ZipInfo has a fixed date, so the archive is the same on every run.
            archive.writestr(zipfile.ZipInfo(f"{name}.TXT"), write_svc2004(series), zipfile.ZIP_DEFLATED)
