from itertools import islice

import numpy as np
import pytest
from hmmlearn.hmm import GaussianHMM
from numpy.testing import assert_allclose

from cbdtw_core.pipeline.segment import hmm


def example(seed, states, width, count=300):
    """A random model, hmmlearn's copy of it, and a series drawn from it."""
    rng = np.random.default_rng(seed)
    roots = rng.normal(size=(states, width, width))
    model = hmm.Model(
        rng.dirichlet(np.ones(states)),
        0.7 * np.eye(states) + 0.3 * rng.dirichlet(np.ones(states), states),
        rng.normal(size=(states, width)),
        roots @ roots.mT + 0.3 * np.eye(width),
    )
    oracle = GaussianHMM(states, "full", init_params="", covars_prior=0, n_iter=5, tol=-np.inf)
    oracle.startprob_, oracle.transmat_, oracle.means_, oracle.covars_ = (part.copy() for part in model)
    values, _ = oracle.sample(count, random_state=seed)
    return model, oracle, values, values.T.copy()


@pytest.mark.parametrize("shape", [(2, 1, 3), (2, 1, 300), (3, 4, 300), (5, 2, 300), (3, 2, 10_000)])
def test_the_passes_and_the_likeliest_path_agree_with_hmmlearn(shape):
    model, oracle, values, columns = example(1, *shape)
    passes = hmm.expect(model, columns)
    log_likelihood, posteriors = oracle.score_samples(values)
    assert passes.log_likelihood == pytest.approx(log_likelihood, rel=1e-10)
    assert_allclose(passes.posteriors.T, posteriors, atol=1e-7)
    assert_allclose(passes.forward[:, 1], oracle.predict_proba(values[:2])[-1])
    assert hmm.likeliest(model, columns).tolist() == oracle.predict(values).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_em_steps_agree_with_hmmlearn(seed):
    model, oracle, values, columns = example(seed, 3, 3)
    steps = list(islice(hmm.climb(model, columns, 0.0, -np.inf), 6))
    oracle.fit(values)
    assert_allclose([step.passes.log_likelihood for step in steps[:5]], oracle.monitor_.history)
    expected = oracle.startprob_, oracle.transmat_, oracle.means_, oracle.covars_
    for ours, theirs in zip(steps[-1].model, expected, strict=True):
        assert_allclose(ours, theirs, atol=1e-7)


@pytest.mark.parametrize("count", [300, 10_000])
def test_a_fit_is_as_likely_as_the_model_that_made_the_series(count):
    model, _, _, columns = example(2, 3, 3, count)
    fitted = hmm.fit(columns, 3, 1e-4)
    assert fitted.converged
    assert fitted.passes.log_likelihood > hmm.expect(model, columns).log_likelihood - 1e-3 * count


@pytest.mark.parametrize(
    "columns",
    [np.ones((2, 40)), np.array([[1.0, 2.0, 4.0]]), np.tile(np.arange(7.0), (3, 1)), 1e6 * np.eye(1, 500, 9)],
    ids=["constant", "three samples", "copies", "spike"],
)
def test_awkward_series_give_proper_probabilities(columns):
    model, passes, _ = hmm.fit(columns, 4, 0.01)
    assert np.isfinite(passes.log_likelihood)
    assert_allclose(passes.posteriors.sum(axis=0), 1)
    assert_allclose(model.transitions.sum(axis=1), 1)


def test_the_stationary_distribution_is_where_the_chain_ends_up():
    transitions = example(3, 4, 1)[0].transitions
    assert_allclose(hmm.stationary(transitions), np.linalg.matrix_power(transitions, 2000)[0])
