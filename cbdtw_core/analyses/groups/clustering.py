"""A collection sorted into groups."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from cbdtw_core.analyses.groups import tuning
from cbdtw_core.analyses.groups.layout import Tree, flattened
from cbdtw_core.analyses.groups.outliers import outlying, widths
from cbdtw_core.analyses.groups.sorter import Nearest, Sorter
from cbdtw_core.analyses.groups.traits import Trait, traits
from cbdtw_core.analyses.groups.usual import Typical, content_order, heeded
from cbdtw_core.base.arrays import Floats, Ints, evenly
from cbdtw_core.base.errors import InputError
from cbdtw_core.base.settings import Settings, as_settings
from cbdtw_core.base.tabular import Tabular
from cbdtw_core.compute.parallel import Progress, each, quietly, within
from cbdtw_core.data.dataset import Dataset, SeriesLike, as_dataset
from cbdtw_core.pipeline import stages
from cbdtw_core.pipeline.fit import Fit
from cbdtw_core.pipeline.measures import for_job
from cbdtw_core.pipeline.prepare import Preparation

if TYPE_CHECKING:
    import pandas as pd

_DESCRIBED = 100


def cluster(
    data: Iterable[SeriesLike],
    k: int | None = None,
    settings: Settings | None = None,
    *,
    progress: Progress = quietly,
    **fields: Any,
) -> "Groups":
    """Sort series into `k` groups, or into as many as they fall into, which may be one. Labels are not used.

    >>> import cbdtw_core as cb
    >>> groups = cluster(cb.load_sample("basic-motions"))
    >>> groups.sizes.tolist()
    [20, 20, 20, 20]
    """
    members, given = as_dataset(data), as_settings(settings, **fields)
    check_count(k, len(members))
    fit = Fit.of(members, for_job(given).but(learn=False), progress=within(progress, 0, 0.1))
    notes = ("Groups are found without the labels, so nothing was learned from them.",) * given.learn
    return Groups(members, fit, k, within(progress, 0.1, 1), notes)


def check_count(k: object, series: int) -> None:
    most = min(series, tuning.LANDMARKS)
    if k is not None and (isinstance(k, bool) or not isinstance(k, Integral) or not 1 <= int(k) <= most):
        raise InputError(
            f"{series:,} series cannot make {k!r} groups. Ask for a whole number from 1 to {most:,}, "
            "or give no count to have it chosen."
        )


class Groups(Tabular):
    """The groups of a collection, numbered from 0, the largest first.

    Attributes:
        data: the collection.
        labels: each series' group. Outliers too have the group that they are nearest to.
        oddness: each series' distance from its nearest, as a multiple of what is usual in its group.
        outliers: the positions of the series that lie far from all others, oddest first.
    """

    def __init__(
        self, data: Dataset, fit: Fit, k: int | None, progress: Progress = quietly, notes: Sequence[str] = ()
    ) -> None:
        """`fit` has stored `data`, and has not seen its labels."""
        check_count(k, len(data))
        self.data, self.settings = data, fit.settings
        # A description that places series in their neighbourhoods would show gaps in any collection.
        alone = fit.description.alone()
        fit = replace(fit, description=alone, examples=fit.examples._replace(items=alone.examples()))
        described = fit.describe_stored(within(progress, 0, 0.05))
        order = content_order(data)
        self._landmarks = order[evenly(len(data), tuning.LANDMARKS)]
        self._others = others = np.setdiff1d(order, self._landmarks)
        share = 0.05 + 0.95 * len(self._landmarks) / (len(data) + len(others) / 3)
        items = [described.items[position] for position in self._landmarks]
        self._sorter = sorter = Sorter(
            fit, data[self._landmarks], items, k and int(k), within(progress, 0.05, share)
        )
        self.labels = np.empty(len(data), np.int64)
        self.labels[self._landmarks] = sorter.labels
        near = np.empty((len(data), min(tuning.VOTERS, len(items) - 1)))
        near[self._landmarks] = np.sort(sorter.distances, axis=1)[:, 1 : 1 + near.shape[1]]
        self._nearest: Nearest | None = None
        if others.size:
            items, middle = [described.items[position] for position in others], (share + 1) / 2
            self.labels[others] = sorter.vote(sorter.nearest(items, within(progress, share, middle)))
            self._nearest = sorter.nearest(items, within(progress, middle, 1), sharp=False)
            near[others] = self._nearest.distances
        firsts = np.unique(self.labels[order], return_index=True)[1]
        self._numbers = np.argsort(np.lexsort((firsts, -np.bincount(self.labels))))
        self.labels = self._numbers[self.labels]
        self.oddness, self.outliers = outlying(
            near, self.labels, widths(sorter.distances, self.labels[self._landmarks])
        )
        self.notes = (*data.notes, *fit.notes(described), *notes, *self._remarks(k))

    def __repr__(self) -> str:
        return f"<Groups of {len(self.data):,} series: {self.k:,}, with {len(self.outliers):,} outlying>"

    @property
    def k(self) -> int:
        return len(self._numbers)

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.labels)

    @property
    def oddest(self) -> int:
        """The position of the first outlier or, failing one, of the series that comes closest to being one."""
        return self.outliers[0] if self.outliers else int(self.oddness.argmax())

    @property
    def summary(self) -> str:
        """The count, the oddest series and any agreement with the labels, in a few sentences."""
        said = [f"{self.k:,} group{'s' * (self.k > 1)} among {len(self.data):,} series."]
        name, count = self.data[self.oddest].name, len(self.outliers)
        far = f"{self.oddness[self.oddest]:,.1f} times as far from its nearest as is usual."
        if count:
            said.append(f"{name} stands out{f' most among {count:,} outliers' * (count > 1)}: it is {far}")
        elif self.oddness.max() > 1:
            said.append(f"None stands out clearly. The oddest is {name}, at {far}")
        if self.agreement is not None:
            said.append(f"Agreement with the labels is {self.agreement:.2f}, from 0 by chance to 1.")
        return " ".join(said)

    def members(self, group: int) -> Dataset:
        return Dataset(self.data[self.labels == group].series, f"group {group}")

    @cached_property
    def typicals(self) -> tuple[Typical, ...]:
        """Each group's typical series."""
        settings = heeded(self.settings)
        return tuple(each(lambda group: Typical(self.members(group), settings), range(self.k), "Averaging"))

    @cached_property
    def traits(self) -> tuple[tuple[Trait, ...], ...]:
        """For each group, what most sets it apart from the other series."""
        fit, labels = self._sorter.fit, self.labels[self._landmarks]
        groups = (self._landmarks[labels == group] for group in range(self.k))
        chosen = np.concatenate([members[evenly(len(members), _DESCRIBED)] for members in groups])
        steps = fit.pieces.steps._replace(derived=stages.unscaled_steps(self.settings).derived)
        prepare = fit.pieces.preparation if steps == fit.pieces.steps else Preparation(fit.stored, steps)
        return traits([prepare(self.data[position]) for position in chosen], self.labels[chosen])

    def predict(self, series: Iterable[SeriesLike], *, progress: Progress = quietly) -> Ints:
        """The group that each of some other series joins."""
        members = as_dataset(series, channels=len(self.data[0].channels))
        items = self._sorter.fit.describe(members, within(progress, 0, 0.3)).items
        return self._numbers[self._sorter.vote(self._sorter.nearest(items, within(progress, 0.3, 1)))]

    def peers(self, position: int) -> Ints:
        """The positions of the rest of a series' group or, if it is alone there, of the group of its nearest."""
        group = self.labels[position]
        if self.sizes[group] == 1 and self.k > 1:
            # Every group has a landmark, so this series is one.
            (row,) = self._sorter.distances[self._landmarks == position]
            group = self.labels[self._landmarks[np.where(self._landmarks == position, np.inf, row).argmin()]]
        return np.setdiff1d(np.flatnonzero(self.labels == group), [position])

    @cached_property
    def classes(self) -> tuple[str | None, ...]:
        """The commonest label in each group, or None where no member has one."""
        counts = [Counter(self.members(group).labels) for group in range(self.k)]
        return tuple(max(sorted(filter(None, each)), key=each.__getitem__, default=None) for each in counts)

    @property
    def misplaced(self) -> list[int]:
        """The positions of the labelled series that sit in another class's group."""
        pairs = zip(self.data.labels, self.labels, strict=True)
        return [k for k, (label, group) in enumerate(pairs) if label not in (None, self.classes[group])]

    @property
    def agreement(self) -> float | None:
        """The adjusted Rand index against the labels (0 by chance, 1 at best), if there are two classes."""
        pairs = [
            pair for pair in zip(self.data.labels, self.labels.tolist(), strict=True) if pair[0] is not None
        ]
        if len({label for label, _ in pairs}) < 2:
            return None
        both, one, other = (
            sum(count * (count - 1) for count in Counter(keys).values())
            for keys in (pairs, *zip(*pairs, strict=True))
        )
        chance = one * other / (len(pairs) * (len(pairs) - 1))
        return (both - chance) / ((one + other) / 2 - chance) if one + other > 2 * chance else 1.0

    @cached_property
    def map(self) -> Floats:
        """Series × 2: points that lie close where the series are alike."""
        points = np.empty((len(self.data), 2))
        points[self._landmarks] = known = flattened(self._sorter.distances)
        if self._nearest is not None:
            around = known[self._nearest.positions]
            # Neighbours in another group would pull a point into the empty space between the two.
            is_own = self.labels[self._landmarks][self._nearest.positions] == self.labels[self._others, None]
            shares = self._nearest.shares * (is_own + 1e-6)
            points[self._others] = np.einsum("nv,nvk->nk", shares, around) / shares.sum(axis=1, keepdims=True)
        return points

    @cached_property
    def tree(self) -> Tree:
        """The dendrogram, of at most 2,000 of the series."""
        return Tree.of(self._landmarks, self._sorter.distances)

    def labelled(self, names: Sequence[str] | None = None) -> Dataset:
        """The collection with each series labelled by its group's name."""
        names = self.names(names)
        pairs = zip(self.data, self.labels, strict=True)
        return replace(
            self.data, series=tuple(replace(series, label=names[group]) for series, group in pairs)
        )

    def names(self, given: Sequence[str] | None = None) -> list[str]:
        """A name for each group: the given one, unless it is blank."""
        if given is not None and (isinstance(given, str) or len(given) != self.k):
            raise InputError(f"There are {self.k:,} groups. Give a list with one name for each.")
        chosen = [""] * self.k if given is None else given
        return [str(name).strip() or f"group {group}" for group, name in enumerate(chosen)]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each series."""
        import pandas as pd

        columns = {"series": [series.name for series in self.data], "label": self.data.labels}
        is_outlier = np.isin(np.arange(len(self.data)), self.outliers)
        return pd.DataFrame(columns | {"group": self.labels, "oddness": self.oddness, "outlier": is_outlier})

    def _remarks(self, asked: int | None) -> list[str]:
        remarks = []
        if asked is None and self.k == 1 and len(self.data) > 1:
            few = "Two series cannot show whether they are of one kind or two."
            remarks.append(few if len(self.data) == 2 else "The series fall into no clearly separate groups.")
        if self._others.size:
            remarks.append(
                f"The groups were found among {len(self._landmarks):,} series; the rest joined their nearest."
            )
        return remarks
