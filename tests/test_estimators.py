import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import cbdtw_core as cb
from cbdtw_core.estimators import DistanceTransformer, NeighboursClassifier

DATA = cb.load_sample("japanese-vowels")[::6]
X, y = [series.values for series in DATA], np.unique(DATA.labels, return_inverse=True)[1]


@pytest.mark.parametrize("measure", cb.MEASURES)
def test_the_classifier_agrees_with_a_pipeline_and_survives_cloning_and_pickling(measure):
    options = {"measure": measure, "segments": 3, "learn": True}
    classifier = clone(NeighboursClassifier(n_neighbors=3, **options)).fit(X[::2], y[::2])
    pipeline = make_pipeline(DistanceTransformer(**options), KNeighborsClassifier(3, metric="precomputed"))
    restored = pickle.loads(pickle.dumps(clone(pipeline).fit(X[::2], y[::2])))
    assert_allclose(
        pickle.loads(pickle.dumps(classifier)).predict_proba(X[1::2]), restored.predict_proba(X[1::2])
    )


def test_grid_search_prefers_the_better_measure():
    search = GridSearchCV(NeighboursClassifier(), {"measure": ["segpca", "cbdtw+"]}, cv=2).fit(X, y)
    assert search.best_params_ == {"measure": "cbdtw+"}
    assert search.best_score_ > 0.8


def test_a_tied_vote_goes_to_the_nearer():
    classifier = NeighboursClassifier(measure="dtw", n_neighbors=2).fit([[0, 1, 2], [5, 6, 7]], ["a", "b"])
    assert classifier.predict([[4, 5, 6], [1, 2, 3]]).tolist() == ["b", "a"]


def test_predicting_needs_a_fit():
    with pytest.raises(NotFittedError):
        NeighboursClassifier().predict(X)
