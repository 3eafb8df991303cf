"""Notes on columns that stay channels for want of a name, though their values suggest another role."""

from collections.abc import Container

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Ints
from cbdtw_core.data.options import setting
from cbdtw_core.data.tables.columns import TableColumn


def role_hints(channels: list[TableColumn], chosen: Container[str], groups: list[Ints]) -> tuple[str, ...]:
    """What to check among the first and last channels, which is where files keep times and classes."""
    if len(channels) < 2:
        return ()
    notes = []
    for column in (channels[0], channels[-1]):
        if column.name in chosen or not column.is_nameless:
            continue
        if _only_rises(column, groups):
            notes.append(
                f"The values of {column.name} only rise, and are kept as a channel. "
                f"If they are times, set {setting('roles', {column.name: 'time'})}."
            )
        elif _may_be_classes(column, channels):
            notes.append(
                f"The values of {column.name} are a few whole numbers, and are kept as a channel. "
                f"If they are classes, set {setting('roles', {column.name: 'label'})}; series numbers have the role id."
            )
    return tuple(notes)


def _only_rises(column: TableColumn, groups: list[Ints]) -> bool:
    steps = np.concatenate([np.diff(column.numbers[rows]) for rows in groups])
    return bool(len(steps) > limits.MIN_SAMPLES and (steps >= 0).all() and (steps > 0).mean() > 0.5)


def _may_be_classes(column: TableColumn, channels: list[TableColumn]) -> bool:
    """Whether a few whole numbers stand beside fractions, or come in one run each."""
    if not column.is_discrete or limits.MIN_SAMPLES * (count := len(column.factors[1])) > len(column.cells):
        return False
    return column.runs == count or 2 * sum(other.is_discrete for other in channels) <= len(channels)
