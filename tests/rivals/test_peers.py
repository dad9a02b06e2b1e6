import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from guessfit.rivals import peers

LINE = (-np.inf, np.inf)


def silverman(x, factor):
    return factor * min(x.std(ddof=1), stats.iqr(x) / 1.349) * x.size**-0.2


def test_kdepy_is_mirrored_at_both_bounds():
    x, at = stats.beta(1, 1.5).rvs(200, random_state=0), np.linspace(0, 1, 11)
    kernel = stats.norm(np.concatenate([x, -x, 2 - x]), silverman(x, (4 / 3) ** 0.2))
    density = peers.kdepy(x, (0, 1))
    assert_allclose(density(at), 3 * kernel.pdf(at[:, None]).mean(axis=1), rtol=1e-3)
    assert not density(np.array([-0.01, 1.01])).any()


@pytest.mark.parametrize(
    ("peer", "factor"), [(peers.kdepy, (4 / 3) ** 0.2), (peers.statsmodels, 0.9)]
)
def test_a_far_value_does_not_coarsen_a_peers_grid(peer, factor):
    x, at = np.append(stats.norm.rvs(size=99, random_state=0), 1e6), np.linspace(-2, 2, 9)
    exact = stats.norm(x, silverman(x, factor)).pdf(at[:, None]).mean(axis=1)
    assert_allclose(peer(x, LINE)(at), exact, rtol=1e-3)


def test_the_rescaled_isj_rule_does_not_depend_on_the_units():
    x, at = stats.norm.rvs(size=300, random_state=0), np.linspace(-2, 2, 9)
    small, large = (peers.kdepy(unit * x, LINE, "ISJ", span=100) for unit in (0.01, 50))
    assert_allclose(0.01 * small(0.01 * at), 50 * large(50 * at), rtol=1e-2)
