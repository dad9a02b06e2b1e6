import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from guessfit.study import BERLINET_DEVROYE, generator

each_density = pytest.mark.parametrize(
    "truth", BERLINET_DEVROYE.values(), ids=range(1, len(BERLINET_DEVROYE) + 1)
)
P = np.array([0.013, 0.12, 0.27, 0.41, 0.63, 0.78, 0.97])
TRIMODAL_QUANTILES = [-20.1, -20, -0.96, 0.96, 20, 20.1]


@each_density
def test_the_density_is_the_reciprocal_of_the_slope_of_the_quantiles(truth):
    slope = (truth.ppf(P + 1e-7) - truth.ppf(P - 1e-7)) / 2e-7
    assert_allclose(truth.pdf(truth.ppf(P)) * slope, 1, rtol=1e-5)
    assert_allclose(truth.cdf(truth.ppf(P)), P, rtol=1e-8)
    assert_allclose(truth.cdf(truth.support()), [0, 1], atol=1e-12)


@each_density
def test_draws_follow_the_distribution(truth):
    draws = truth.rvs(size=2000, random_state=generator("Berlinet and Devroye"))
    assert stats.kstest(draws, truth.cdf).pvalue > 1e-4


@pytest.mark.parametrize(
    ("number", "quantile"),
    [
        (3, lambda p: np.sqrt(-2 * np.log(1 - p))),
        (7, lambda p: -np.log(-np.log(p))),
        (8, lambda p: p**2),
        (9, lambda p: (1 - p) ** -2),
        (10, lambda p: np.sign(p - 0.5) * ((2 * np.minimum(p, 1 - p)) ** -2 - 1)),
        (14, lambda p: np.sign(p - 0.5) * np.exp(-1 / abs(p - 0.5))),
        (19, lambda p: stats.norm.ppf(p) ** 3),
        (20, lambda p: np.log(p) ** -2),
        (26, lambda p: np.interp(p, [0, 0.25, 0.26, 0.74, 0.75, 1], TRIMODAL_QUANTILES)),
    ],
)
def test_quantiles_are_the_closed_forms(number, quantile):
    truth = list(BERLINET_DEVROYE.values())[number - 1]
    assert_allclose(truth.ppf(P), quantile(P), rtol=1e-8)
