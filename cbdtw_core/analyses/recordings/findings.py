"""What differs on the two sides of a change, in the channels' own names and units."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from scipy import fft

from cbdtw_core.analyses.recordings.traits import Traits
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.numbers import numbers
from cbdtw_core.data.series import Series
from cbdtw_core.data.time import duration_text

_MOST = 4
_TELLING = 0.2
"""A trait is put into words if it has this share of the strongest one's evidence."""
_SPREAD_RATIO, _CYCLE_RATIO, _CORRELATION_GAP = 1.3, 1.1, 0.25
_RELATED = 0.4
_CYCLE_SHARE = 0.3
"""A channel has a cycle if one frequency holds this share of its variance."""
_LONGEST = 2**14


class Finding(NamedTuple):
    """One thing that changed.

    Attributes:
        kind: what about the channels changed.
        channels: one channel, or the two whose correlation changed.
        before, after: the mean, standard deviation or correlation. For a rhythm they are the samples in a
            cycle, or 0 where there is none.
        text: all that in words.
    """

    kind: Literal["level", "spread", "correlation", "rhythm"]
    channels: tuple[str, ...]
    before: float
    after: float
    text: str


def findings(
    series: Series, names: tuple[str, ...], sides: tuple[Floats, Floats], traits: Traits, amounts: Floats
) -> tuple[Finding, ...]:
    """The strongest few. The traits' evidence says where to look, and the values say what is there."""
    sides = sides[0][-_LONGEST:], sides[1][:_LONGEST]
    found: list[Finding] = []
    seen = set()
    order = np.argsort(-amounts, kind="stable")
    for trait in order[amounts[order] >= _TELLING * amounts.max()]:
        (one, other), lag = traits.channels[trait], traits.lags[trait]
        if (topic := (one, other, lag == 0)) in seen:
            continue
        seen.add(topic)
        if one != other:
            before, after = (side[:, [one, other]] for side in sides)
            found += _correlation((names[one], names[other]), before, after, lag)
        elif lag:
            found += _movement(series, names[one], *(side[:, one] for side in sides))
        else:
            found.append(_level(names[one], *(side[:, one] for side in sides)))
        if len(found) >= _MOST:
            break
    if not found:
        name = names[traits.channels[order[0], 0]]
        found.append(Finding("rhythm", (name,), 0.0, 0.0, f"{name} moves in another way"))
    return tuple(found[:_MOST])


def _level(name: str, before: Floats, after: Floats) -> Finding:
    was, now = float(before.mean()), float(after.mean())
    return Finding(
        "level", (name,), was, now, f"{name} {'rose' if now > was else 'fell'} {_from_to(was, now)}"
    )


def _movement(series: Series, name: str, before: Floats, after: Floats) -> Iterator[Finding]:
    was, now = float(before.std()), float(after.std())
    if spread_changed := max(was, now) > _SPREAD_RATIO * min(was, now):
        how = "stopped moving" if now <= 1e-9 * was else f"varies {'more' if now > was else 'less'}"
        yield Finding("spread", (name,), was, now, f"{name} {how} (deviation {_from_to(was, now)})")
    if min(was, now) <= 1e-9 * max(was, now):
        return
    was, now = _cycle(before), _cycle(after)
    if was and now:
        if max(was, now) > _CYCLE_RATIO * min(was, now):
            lengths = f"every {_duration(series, now)}, from {_duration(series, was)}"
            text = f"{name} cycles {'slower' if now > was else 'faster'} ({lengths})"
            yield Finding("rhythm", (name,), was, now, text)
    elif was or now:
        text = f"{name} {'now cycles' if now else 'no longer cycles'} every {_duration(series, was or now)}"
        yield Finding("rhythm", (name,), was, now, text)
    elif not spread_changed:
        rough = [np.diff(side).std() / side.std() for side in (before, after)]
        if max(rough) > _SPREAD_RATIO * min(rough):
            text = f"{name} moves {'more smoothly' if rough[1] < rough[0] else 'more jerkily'}"
            yield Finding("rhythm", (name,), 0.0, 0.0, text)


def _correlation(names: tuple[str, str], before: Floats, after: Floats, lag: int) -> Iterator[Finding]:
    """Of the values or, where drift hides the change there, of their moves."""
    sides = before, after
    for pair in sides, tuple(side[lag:] - side[:-lag] for side in sides):
        was, now = map(_pearson, pair)
        if abs(now - was) > _CORRELATION_GAP:
            break
    else:
        return
    way = "together" if (now if abs(now) >= _RELATED else was) > 0 else "against each other"
    if abs(now) < _RELATED <= abs(was):
        how = f"no longer move {way}"
    elif abs(now) < _RELATED:
        how = "are differently related"
    elif abs(was) < _RELATED or was * now < 0:
        how = f"now move {way}"
    else:
        how = f"move {'more' if abs(now) > abs(was) else 'less'} closely {way}"
    text = f"{names[0]} and {names[1]} {how} (correlation from {was:z.2f} to {now:z.2f})"
    yield Finding("correlation", names, was, now, text)


def _pearson(pair: Floats) -> float:
    centred = pair - pair.mean(axis=0)
    sizes = np.linalg.norm(centred, axis=0)
    return float(centred[:, 0] @ centred[:, 1] / sizes[0] / sizes[1]) if np.ptp(pair, axis=0).all() else 0.0


def _cycle(values: Floats) -> float:
    """The samples in one cycle, if one frequency stands out and comes round three times; otherwise 0."""
    size = fft.next_fast_len(4 * len(values), real=True)
    power = np.abs(fft.rfft(values - values.mean(), size)) ** 2
    peak, width = int(power.argmax()), size // len(values)
    # A cycle wavers, so its neighbouring frequencies count too.
    reach = max(width, peak // 12)
    is_clear = power[max(peak - reach, 0) : peak + reach + 1].sum() > _CYCLE_SHARE * power.sum()
    return size / peak if is_clear and peak >= 3 * width else 0.0


def _duration(series: Series, samples: float) -> str:
    if series.is_timed and series.pace:
        return duration_text(float(f"{samples * series.pace.interval:.3g}"), series.time_unit)
    return f"{float(f'{samples:.3g}'):g} samples"


def _from_to(before: float, after: float) -> str:
    """With two digits of the difference: more would be noise."""
    places = 1 - int(np.floor(np.log10(abs(after - before) or 1)))
    return "from {} to {}".format(*numbers([round(before, places), round(after, places)]))
