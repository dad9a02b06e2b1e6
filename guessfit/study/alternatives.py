"""Ways in which a guess can be wrong, each scaled to a chosen distance from it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, stats
from scipy.special import ndtr

from guessfit.method.core.arrays import Array
from guessfit.study.densities import LinearDensity
from guessfit.study.panel import KnownMixture, normal_mixture


class Alternative(NamedTuple):
    """`family` takes a number between 0 and 1, and tends to `guess` as that tends to 0."""

    guess: Any
    family: Callable[[float], Any]

    def at(self, distance: float) -> Any:
        """The member whose squared Hellinger distance 1 − ∫ √(f ψ) is `distance`."""
        z, step = np.linspace(-7, 7, 4001, retstep=True)
        x = self.guess.ppf(ndtr(z))
        log_guess, weights = self.guess.logpdf(x), stats.norm.pdf(z) * step

        def excess(t: float) -> float:
            return (
                1 - weights @ np.exp((self.family(t).logpdf(x) - log_guess) / 2) - distance
            )

        return self.family(optimize.brentq(excess, 1e-3, 0.95))


def anderson_darling(y: Array) -> Array:
    """Anderson and Darling's statistic for each row of transformed values."""
    y, n = np.sort(y).clip(1e-300, 1 - 1e-16), y.shape[-1]
    return -n - (np.log(y) + np.log1p(-y[..., ::-1])) @ np.arange(1, 2 * n, 2) / n


def _standardised(family: Any, shape: float) -> Any:
    mean, sd = family.mean(shape), family.std(shape)
    return family(shape, -mean / sd, 1 / sd)


def _two_modes(t: float) -> Any:
    return normal_mixture(*[(1, mean, np.sqrt(1 - t * t)) for mean in (-t, t)])


def _comb(t: float) -> Any:
    teeth = [(t / 5, mean, 0.1) for mean in stats.norm.ppf(np.arange(0.1, 1, 0.2))]
    return normal_mixture((1 - t, 0, 1), *teeth)


NORMAL, EXPONENTIAL, UNIFORM = stats.norm(), stats.expon(), stats.uniform()

# The test's m was chosen on these. The skewed and the two-humped have the guess's moments.
TUNED_ON = {
    "shift": Alternative(NORMAL, stats.norm),
    "wider": Alternative(NORMAL, lambda t: stats.norm(0, 1 + t)),
    "narrower": Alternative(NORMAL, lambda t: stats.norm(0, 1 / (1 + t))),
    "heavy tails": Alternative(NORMAL, lambda t: stats.t(1 / t)),
    "skew": Alternative(NORMAL, lambda t: _standardised(stats.skewnorm, 10 * t)),
    "two modes": Alternative(NORMAL, _two_modes),
    "bump": Alternative(NORMAL, lambda t: normal_mixture((1 - t, 0, 1), (t, 1, 0.15))),
}
# These were drawn up afterward, and run once.
HELD_OUT = {
    "longer lives": Alternative(EXPONENTIAL, lambda t: stats.expon(0, 1 + t)),
    "ageing": Alternative(EXPONENTIAL, lambda t: stats.weibull_min(1 + t)),
    "early failures": Alternative(
        EXPONENTIAL, lambda t: stats.gamma(1 - t, 0, 1 / (1 - t))
    ),
    "ramp": Alternative(UNIFORM, LinearDensity),
    "U shape": Alternative(UNIFORM, lambda t: stats.beta(1 - t, 1 - t)),
    "pile near 0": Alternative(
        UNIFORM, lambda t: KnownMixture([1 - t, t], [UNIFORM, stats.beta(1, 30)])
    ),
    "outliers": Alternative(NORMAL, lambda t: normal_mixture((1 - t, 0, 1), (t, 0, 5))),
    "sharp peak": Alternative(NORMAL, lambda t: _standardised(stats.gennorm, 2 - 1.5 * t)),
    "flat top": Alternative(NORMAL, lambda t: _standardised(stats.gennorm, 2 + 8 * t)),
    "comb": Alternative(NORMAL, _comb),
}
