"""The channels that are derived from the recorded ones."""

import numpy as np

from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.pens import POSITION
from cbdtw_core.data.series import Series


def derive(
    series: Series, values: Floats, channels: tuple[str, ...], derived: tuple[str, ...]
) -> tuple[Floats, tuple[str, ...], Floats]:
    """Append the derived channels. Also returns their names, and the size of what each channel was made from."""
    source, sources = (series.select(POSITION), POSITION) if series.is_pen else (values, channels)
    rates, reach = velocity(source, series), np.abs(source).max(axis=0)
    columns, names, sizes = [values], list(channels), [np.abs(values).max(axis=0)]
    if not series.is_pen and derived != ("velocity",):
        raise InputError(f"Speed and direction need pen data, which {series.name} is not. Derive velocity.")
    speed = np.linalg.norm(rates, axis=1, keepdims=True)
    heading = np.divide(rates, speed, out=np.zeros_like(rates), where=speed > 1e-12 * reach.max())
    for name, (column, titles, size) in {
        "velocity": (rates, [f"{channel} velocity" for channel in sources], reach),
        "speed": (speed, ["speed"], reach.max(keepdims=True)),
        "direction": (heading, ["direction cos", "direction sin"], np.ones(2)),
    }.items():
        if name in derived:
            columns.append(column)
            names += titles
            sizes.append(size)
    return np.hstack(columns), tuple(names), np.concatenate(sizes)


def velocity(values: Floats, series: Series) -> Floats:
    """The mean of the step into a sample and the step out of it. A lift or a break is not a step."""
    steps = np.diff(values, axis=0, prepend=values[:1], append=values[-1:])
    real = np.ones((len(steps), 1))
    real[series.starts] = real[-1] = 0
    steps *= real
    return (steps[:-1] + steps[1:]) / np.maximum(real[:-1] + real[1:], 1)
