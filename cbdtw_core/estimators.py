"""scikit-learn estimators over lists of series of any lengths, for any measure.

Every field of Settings is a parameter, so that `GridSearchCV` can search over them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import field, make_dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from cbdtw_core.analyses.retrieval import Index
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.errors import InputError
from cbdtw_core.base.settings import FIELDS, Settings
from cbdtw_core.data.dataset import Dataset, SeriesLike


def _parameters(**extra: Any) -> Any:
    """A base class whose __init__ stores Settings' fields and `extra` untouched, as scikit-learn requires."""
    defaults = extra | {name: spec.default for name, spec in FIELDS.items()}
    specs = [(name, Any, field(default=default)) for name, default in defaults.items()]
    return make_dataclass("Parameters", specs, bases=(BaseEstimator,), eq=False, repr=False, kw_only=True)


def _index(estimator: Any, series: Iterable[SeriesLike], labels: Iterable[object] | None) -> Index:
    settings = Settings(**{name: getattr(estimator, name) for name in FIELDS})
    return Index(Dataset.from_arrays(series, labels), settings)


class DistanceTransformer(TransformerMixin, _parameters()):  # type: ignore[misc]
    """Turns each series into its distances to the fitted ones: for estimators with metric="precomputed".

    >>> transformer = DistanceTransformer(measure="dtw", scaling="none").fit([[0, 1, 2], [0, 1, 4, 4]])
    >>> transformer.transform([[0, 1, 2]])
    array([[0., 4.]])
    """

    def fit(self, X: Sequence[SeriesLike], y: Iterable[object] | None = None) -> Self:
        self.index_ = _index(self, X, y)
        return self

    def transform(self, X: Sequence[SeriesLike]) -> Floats:
        check_is_fitted(self)
        return self.index_.distances(X)

    def fit_transform(self, X: Sequence[SeriesLike], y: Iterable[object] | None = None) -> Floats:
        return self.fit(X, y).index_.pairwise()


class NeighboursClassifier(ClassifierMixin, _parameters(n_neighbors=1)):  # type: ignore[misc]
    """Gives each series the commonest class among its nearest stored ones. A tie goes to the nearer.

    >>> classifier = NeighboursClassifier(measure="dtw").fit([[0, 1, 2], [2, 1, 0, 0]], ["up", "down"])
    >>> classifier.predict([[3, 1, 0]]).tolist()
    ['down']
    """

    def fit(self, X: Sequence[SeriesLike], y: Any) -> Self:
        check_classification_targets(y)
        if not 1 <= self.n_neighbors <= len(y):
            raise InputError(
                f"n_neighbors is {self.n_neighbors}. Ask for 1 to {len(y)}, the number of series."
            )
        self.classes_, self.codes_ = np.unique(y, return_inverse=True)
        self.index_ = _index(self, X, self.codes_)
        return self

    def predict(self, X: Sequence[SeriesLike]) -> NDArray[Any]:
        nearest, shares = self._votes(X)
        rows = np.arange(len(nearest))
        return self.classes_[nearest[rows, shares[rows[:, None], nearest].argmax(axis=1)]]

    def predict_proba(self, X: Sequence[SeriesLike]) -> Floats:
        return self._votes(X)[1]

    def _votes(self, X: Sequence[SeriesLike]) -> tuple[NDArray[Any], Floats]:
        """The classes of each series' neighbours, nearest first, and each class's share of them."""
        check_is_fitted(self)
        nearest = self.codes_[
            np.argsort(self.index_.distances(X), axis=1, kind="stable")[:, : self.n_neighbors]
        ]
        return nearest, np.eye(len(self.classes_))[nearest].mean(axis=1)
