"""Typical series, departures and groups as tables."""

from collections.abc import Iterable, Sequence

import numpy as np

from cbdtw_core.analyses.groups import Departure, Groups, Typical
from cbdtw_core.export.tables import Table


def typical_table(usual: Typical) -> Table:
    """A row for each sample, with any time, and each channel's mean and spread."""
    frame, unit = usual.to_frame(), usual.mean.time_unit
    if usual.mean.time is not None:
        frame = frame.reset_index(names=f"time ({unit})" if unit else "time", allow_duplicates=True)
    return [dict(zip(frame.columns, row, strict=True)) for row in frame.to_numpy().tolist()]


def stretches_table(found: Departure) -> Table:
    return [
        {
            "In": each.channel or "timing",
            "Way": each.way,
            "Spreads": each.spreads,
            "From": found.series.when(each.start),
            "To": found.series.when(each.stop - 1),
        }
        for each in found.stretches
    ]


def groups_table(groups: Groups, names: Sequence[str] | None = None) -> Table:
    """A row for each group."""
    return [
        {"Group": name, "Series": size}
        | ({"Commonest label": label} if any(groups.classes) else {})
        | {"What sets it apart": "; ".join(trait.text for trait in traits)}
        for name, size, label, traits in zip(
            groups.names(names), groups.sizes.tolist(), groups.classes, groups.traits, strict=True
        )
    ]


def members_table(
    groups: Groups, names: Sequence[str] | None = None, only: Iterable[int] | None = None
) -> Table:
    """A row for each series, or for those at `only` these positions."""
    called, is_outlier = groups.names(names), np.isin(np.arange(len(groups.data)), groups.outliers).tolist()
    has_labels = any(groups.classes)
    return [
        {"Series": groups.data[k].name, "Group": called[groups.labels[k]]}
        | (
            {"Label": groups.data[k].label, "Group's label": groups.classes[groups.labels[k]]}
            if has_labels
            else {}
        )
        | {"Oddness": float(groups.oddness[k]), "Outlier": is_outlier[k]}
        for k in (range(len(groups.data)) if only is None else only)
    ]
