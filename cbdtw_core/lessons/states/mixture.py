"""A Gaussian mixture, fitted by scikit-learn."""

import warnings

import numpy as np

from cbdtw_core.base.arrays import Floats
from cbdtw_core.pipeline.segment import hmm


def fit(columns: Floats, states: int, ridge: float) -> hmm.Step:
    """The mixture as what it is: a hidden Markov model whose next state does not depend on the last."""
    from sklearn.mixture import GaussianMixture

    mixture = GaussianMixture(
        states, tol=hmm.TOLERANCE, reg_covar=ridge, max_iter=hmm.MOST_STEPS, random_state=0
    )
    # What it warns of is on the result: `converged`, or a state with no weight.
    with warnings.catch_warnings(action="ignore"):
        mixture.fit(columns.T)
    transitions = np.tile(mixture.weights_, (states, 1))
    model = hmm.Model(mixture.weights_, transitions, mixture.means_, mixture.covariances_)
    return hmm.Step(model, hmm.expect(model, columns), mixture.converged_)
