import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.mixture import GaussianMixture

from cbdtw_core.lessons.states import mixture
from cbdtw_core.pipeline.segment import hmm


def test_as_a_chain_without_memory_it_keeps_the_posteriors_of_scikit_learn():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, 2)) + 3 * rng.integers(2, size=(300, 1))
    theirs = GaussianMixture(2, tol=hmm.TOLERANCE, reg_covar=0.01, random_state=0).fit(values)
    _, passes, converged = mixture.fit(values.T.copy(), 2, 0.01)
    assert converged
    assert_allclose(passes.posteriors.T, theirs.predict_proba(values), atol=1e-9)
    assert passes.log_likelihood == pytest.approx(300 * theirs.score(values))
