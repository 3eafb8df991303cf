import numpy as np
import pytest

import cbdtw_core as cb
from cbdtw_core.analyses.verification.score import Trial, trial
from tests import naive

PLUS = cb.Settings(measure="cbdtw+")
SIGNATURES = cb.load_sample("signatures")


def test_the_equal_error_rate():
    assert Trial(np.array([1.0, 2, 3, 6]), np.array([4.0, 7, 8, 9])).equal_error() == (0.25, 5)


def test_forgeries_score_above_genuine_signatures():
    index = cb.Index(SIGNATURES[:5], PLUS)
    assert max(map(index.score, SIGNATURES[5:10])) < min(map(index.score, SIGNATURES[10:15]))


def test_other_measures_score_by_the_ratio_of_mean_distances():
    index = cb.Index([[0, 0, 0], [2, 2, 2]], cb.Settings.paper(measure="dtw"))
    assert index.score([5, 5, 5]) == (15 + 9) / 2 / 6


def test_identical_references_still_rank_by_cbdtw_plus():
    a, b = naive.walk(0, 50, 2), naive.walk(1, 50, 2)
    index = cb.Index([a, a], PLUS)
    assert index.score(a) < index.score(a + 0.1 * b) < index.score(b) < np.inf


@pytest.mark.parametrize("count", [1, 101])
def test_a_score_needs_a_few_references(count):
    with pytest.raises(cb.InputError, match="2 to 100 references"):
        cb.Index(SIGNATURES[:count], PLUS).score(SIGNATURES[-1])


def test_the_error_rate_on_real_forgeries(real_data):
    data = cb.read_dataset(real_data / "svc2004-Task2.zip")
    questioned = [series for series in data if not 6 <= int(series.name.split("S")[1]) <= 10]
    assert trial(questioned, PLUS).equal_error()[0] <= 0.07
