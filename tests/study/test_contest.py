import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from scipy import stats

from guessfit.study import contest


def always(distribution):
    return lambda sample, support: distribution.pdf


def test_errors_of_a_shifted_normal_are_the_closed_forms():
    runs = contest.errors({"shifted": always(stats.norm(0.5))}, stats.norm(), 5, 1, "test")
    assert_allclose(runs.l1, 4 * stats.norm.cdf(0.25) - 2, rtol=1e-3)
    assert_allclose(runs.ise, (1 - np.exp(-1 / 16)) / np.sqrt(np.pi), rtol=1e-3)


def test_the_error_of_a_ratio_is_its_spread_when_samples_are_shared():
    rng = np.random.default_rng(0)
    index = pd.MultiIndex.from_product([range(50), ["a", "b"]], names=["sample", "method"])

    def ratio_and_error():
        loss = (rng.gamma(9, size=(50, 1)) * rng.normal([1, 2], 0.1, (50, 2))).ravel()
        runs = pd.DataFrame({"l1": loss, "ise": loss}, index).reset_index()
        return contest.summary(runs, "a").loc[1, ["l1_ratio", "l1_ratio_error"]]

    ratios, errors = np.array([ratio_and_error() for _ in range(200)], float).T
    assert_allclose([ratios.mean(), ratios.std()], [2, errors.mean()], rtol=0.15)


def test_no_value_is_scored_by_a_fit_that_saw_it():
    def memorise(sample, support):
        return lambda x: np.where(np.isin(x, sample), 100, 0.5)

    scores = contest.log_scores({"memory": memorise}, pd.Series(np.arange(23.0)))
    assert_allclose(scores["memory"], np.log(0.5))
