import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

from guessfit.rivals import kernel_estimate, parametric_start_estimate

BIWEIGHT = stats.beta(3, 3, loc=-1, scale=2)
CASES = {
    "line": (stats.t(4), stats.norm(0.5, 1.5)),
    "half-line": (stats.gamma(2), stats.expon(scale=3)),
    "interval": (stats.beta(4, 2), stats.truncnorm(-1, 1, 0.5, 0.5)),
}
each_case = pytest.mark.parametrize(("truth", "guess"), CASES.values(), ids=CASES)


def unscaled(at, x, guess, h):
    """The defining sum, term by term."""
    low, high = guess.support()
    share = BIWEIGHT.cdf((high - at) / h) - BIWEIGHT.cdf((low - at) / h)
    terms = BIWEIGHT.pdf((at[:, None] - x) / h) / (h * guess.pdf(x))
    return guess.pdf(at) * terms.mean(axis=1) / share


def fine_grid(guess):
    return np.linspace(*np.clip(guess.support(), -12, 40), 6001)


@each_case
@pytest.mark.parametrize("h", [0.1, 1, 30])
def test_the_density_is_the_defining_sum_with_area_one(truth, guess, h):
    x, at = truth.rvs(40, random_state=0), fine_grid(guess)
    expected = unscaled(at, x, guess, h)
    expected /= integrate.simpson(expected, x=at)
    found = parametric_start_estimate(x, guess, h).pdf(at)
    assert_allclose(found, expected, rtol=1e-3, atol=1e-12)


def test_a_flat_guess_gives_the_plain_kernel_estimate():
    x, at = stats.norm.rvs(size=50, random_state=1), np.linspace(-4, 4, 41)
    started = parametric_start_estimate(x, stats.uniform(-10, 20), 0.8)
    assert_allclose(started.pdf(at), kernel_estimate(x, 0.8).pdf(at), 1e-4, 1e-12)


@each_case
@pytest.mark.parametrize("criterion", ["least squares", "likelihood"])
def test_no_other_bandwidth_cross_validates_much_better(truth, guess, criterion):
    x, at = truth.rvs(60, random_state=2), fine_grid(guess)[::4]

    @np.errstate(divide="ignore")
    def loss(h):
        curve = unscaled(at, x, guess, h)
        mass = integrate.simpson(curve, x=at)
        own = np.array([unscaled(x[[i]], x[[i]], guess, h)[0] for i in range(x.size)])
        held_out = (x.size * unscaled(x, x, guess, h) - own) / (x.size - 1) / mass
        if criterion == "likelihood":
            return -np.log(np.maximum(held_out, 0)).mean()
        return integrate.simpson((curve / mass) ** 2, x=at) - 2 * held_out.mean()

    losses = [loss(h) for h in x.std() * np.geomspace(0.4, 20, 10)]
    chosen = parametric_start_estimate(x, guess, criterion).bandwidth
    assert loss(chosen) < min(losses) + 0.1 * (np.median(losses) - min(losses))


def test_the_estimate_changes_units_with_the_data():
    x, at = stats.t(5).rvs(80, random_state=3), np.linspace(-3, 3, 7)
    first = parametric_start_estimate(x, stats.norm(0.5))
    second = parametric_start_estimate(1e6 + 1e3 * x, stats.norm(1e6 + 500, 1e3))
    assert_allclose(1e3 * second.pdf(1e6 + 1e3 * at), first.pdf(at), rtol=1e-3)


def test_the_density_is_zero_outside_and_keeps_the_shape_of_its_argument():
    estimate = parametric_start_estimate([0.2, 0.5, 0.6], stats.uniform(), 0.5)
    assert_allclose(estimate.pdf([[-0.1, np.inf], [1.1, np.nan]]), [[0, 0], [0, np.nan]])
    assert np.ndim(estimate.pdf(0.5)) == 0


@pytest.mark.parametrize(
    ("x", "bandwidth", "message"),
    [
        ([-1, 1, 2], 1, "density at -1"),
        ([1, 2, 900], 1, "density at 900"),
        ([1, 2, 3], 0, "positive number"),
        ([1, 2, 3], "scott", "least squares"),
    ],
)
def test_refusals_name_their_cause(x, bandwidth, message):
    with pytest.raises(ValueError, match=message):
        parametric_start_estimate(x, stats.expon(), bandwidth)
