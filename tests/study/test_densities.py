import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

import estimator
from guessfit import study

X = np.linspace(0, 1, 20_001)


@pytest.mark.parametrize(
    "density",
    [*study.THESIS_DENSITIES.values(), *map(study.LinearDensity, [-1, 0, 0.3, 1])],
)
def test_pdf_cdf_and_ppf_describe_one_distribution(density):
    area = integrate.cumulative_trapezoid(density.pdf(X), X, initial=0)
    assert_allclose(density.cdf(X), area, atol=1e-8)
    assert_allclose(density.cdf(density.ppf(X)), X, atol=1e-13)
    assert_allclose([density.pdf([-1, 2]), density.cdf([-1, 2])], [[0, 0], [0, 1]])


def test_a_printed_density_far_from_uniform_has_the_right_quantiles():
    steep = study.PrintedDensity(lambda x: np.exp(-20 * x), lambda x: -np.exp(-20 * x) / 20)
    p = np.linspace(0, 1, 101)
    assert_allclose(steep.ppf(p), stats.truncexpon(20, scale=1 / 20).ppf(p), atol=1e-8)


@pytest.mark.parametrize("how", ["shifted", "stretched"])
@pytest.mark.parametrize("name", ["Beta(3, 2)", "two gammas", "bimodal"])
def test_a_wrong_guess_is_a_density_at_the_distance_asked_for(name, how):
    truth = study.PANEL[name]
    guess = study.wrong_guess(truth, 0.2, how)
    x = np.linspace(*np.clip(truth.support(), -10, 60), 20_001)
    assert_allclose(integrate.trapezoid(guess.pdf(x), x), 1, rtol=1e-3)
    assert_allclose(integrate.trapezoid(abs(guess.pdf(x) - truth.pdf(x)), x), 0.2, 5e-3)


def test_a_wrong_guess_refuses_an_unknown_distortion():
    with pytest.raises(ValueError, match="how must be"):
        study.wrong_guess(stats.norm(), how="shift")


@pytest.mark.parametrize("guess", [stats.uniform(), stats.beta(2, 2), stats.norm(0.5, 0.3)])
@pytest.mark.parametrize("m", [0, 6, 100])
def test_l1_distance_is_the_area_between_the_densities(guess, m):
    truth = stats.beta(3, 2)
    estimate = estimator.fit(truth.rvs(100, random_state=0), guess, m)
    outside = estimate.cdf(0) + estimate.sf(1)
    area = integrate.trapezoid(abs(estimate.pdf(X) - truth.pdf(X)), X) + outside
    assert_allclose(study.l1_distance(estimate, truth), area, rtol=1e-3)
    assert_allclose(study.l1_distance(truth, estimate), area, rtol=1e-3)


def test_densities_that_do_not_overlap_are_at_distance_two():
    assert_allclose(study.l1_distance(stats.uniform(), stats.uniform(5)), 2)


@pytest.mark.parametrize("name", ["Beta(3, 2)", "two gammas", "bimodal"])
def test_a_reshaped_guess_is_a_density_with_the_truth_s_quartiles(name):
    truth = study.PANEL[name]
    guess, x = study.reshaped_guess(truth, stats.laplace()), truth.ppf([0.25, 0.75])
    assert_allclose(guess.cdf(x), [0.25, 0.75])
    assert_allclose(integrate.quad(guess.pdf, *x)[0], 0.5, rtol=1e-6)
