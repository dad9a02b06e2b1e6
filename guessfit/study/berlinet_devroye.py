"""The 28 test densities of Berlinet and Devroye (1994), as R's benchden numbers them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from guessfit.method.core.arrays import Array
from guessfit.method.core.distribution import InvertedNumerically
from guessfit.method.core.support import Support
from guessfit.study.densities import Formula
from guessfit.study.panel import PANEL, KnownMixture, normal_mixture

LINE = (-np.inf, np.inf)


@dataclass(frozen=True)
class Written(InvertedNumerically):
    """The distribution with this `density` and this `integral` of it, between `ends`."""

    density: Formula
    integral: Formula
    ends: Support

    def support(self) -> Support:
        return self.ends

    @np.errstate(all="ignore")
    def logpdf(self, x: ArrayLike) -> Array:
        inside = np.clip(np.asarray(x, dtype=float), *self.ends)
        return np.where(inside == x, np.log(self.density(inside)), -np.inf)

    @np.errstate(all="ignore")
    def cdf(self, x: ArrayLike) -> Array:
        return self.integral(np.clip(np.asarray(x, dtype=float), *self.ends))

    def sf(self, x: ArrayLike) -> Array:
        return 1 - self.cdf(x)


@dataclass(frozen=True)
class Symmetric(InvertedNumerically):
    """A draw from `size` with a random sign. Its support is given out as the whole line."""

    size: Any

    def support(self) -> Support:
        return LINE

    @np.errstate(all="ignore")
    def logpdf(self, x: ArrayLike) -> Array:
        return self.size.logpdf(np.abs(x)) - np.log(2)

    @np.errstate(all="ignore")
    def cdf(self, x: ArrayLike) -> Array:
        return (1 + np.sign(x) * self.size.cdf(np.abs(x))) / 2

    def sf(self, x: ArrayLike) -> Array:
        return self.cdf(np.negative(x))

    def ppf(self, p: ArrayLike) -> Array:
        signed = np.multiply(2, p) - 1
        return np.sign(signed) * self.size.ppf(abs(signed))


class MatterhornSide(Written):
    """A root finder cannot follow this one's quantiles, which soon underflow."""

    @np.errstate(divide="ignore", under="ignore")
    def ppf(self, p: ArrayLike) -> Array:
        return np.exp(np.divide(-2, p))


def _uniforms(*parts: tuple[float, float, float]) -> KnownMixture:
    """The mixture with these (weight, start, end), given out as living on the whole line."""
    uniforms = [stats.uniform(start, end - start) for _, start, end in parts]
    return KnownMixture([part[0] for part in parts], uniforms, LINE)


def _triangles(*centres: float) -> KnownMixture:
    triangles = [stats.triang(0.5, centre - 1, 2) for centre in centres]
    return KnownMixture(np.ones(len(centres)), triangles, LINE)


def _log_peak(x: Array) -> Array:
    """The integral of −log from 0 to `x`."""
    return x + special.entr(x)


_MATTERHORN_SIDE = MatterhornSide(
    lambda x: np.where(x > 0, 2 / (x * np.log(x) ** 2), np.inf),
    lambda x: -2 / np.log(x),
    (0, np.exp(-2)),
)
_CALIPER_SIDE = Written(
    lambda x: 4 * (1 - np.cbrt(x - 0.1)),
    lambda x: (x - 0.1) * (4 - 3 * np.cbrt(x - 0.1)),
    (0.1, 1.1),
)

# A method is told `support()`, which has only the bounds that a user could be expected to know.
BERLINET_DEVROYE: dict[str, Any] = {
    "uniform": stats.uniform(),
    "exponential": stats.expon(),
    "Maxwell": stats.rayleigh(),
    "double exponential": stats.laplace(),
    "logistic": stats.logistic(),
    "Cauchy": stats.cauchy(),
    "extreme value": stats.gumbel_r(),
    "infinite peak": stats.powerlaw(0.5),
    "Pareto": stats.pareto(0.5),
    "symmetric Pareto": Symmetric(stats.lomax(0.5)),
    "normal": stats.norm(),
    "lognormal": stats.lognorm(1),
    "uniform scale mixture": _uniforms((1, -0.5, 0.5), (1, -5, 5)),
    "Matterhorn": Symmetric(_MATTERHORN_SIDE),
    "logarithmic peak": Written(lambda x: -np.log(x), _log_peak, (0, 1)),
    "isosceles triangle": _triangles(0),
    "Beta(2, 2)": stats.beta(2, 2),
    "χ²(1)": stats.chi2(1),
    "normal cubed": Symmetric(stats.gengamma(0.5, 2 / 3, scale=2**1.5)),
    "inverse exponential": stats.invweibull(0.5),
    "Marronite": normal_mixture((1, -20, 1 / 4), (2, 0, 1)),
    "skewed bimodal": PANEL["skewed bimodal"],
    "claw": PANEL["claw"],
    "smooth comb": normal_mixture(
        *[(s, (65 - 96 * s) / 21, 32 / 63 * s) for s in 0.5 ** np.arange(6)]
    ),
    "caliper": Symmetric(_CALIPER_SIDE),
    "trimodal uniform": _uniforms((2, -1, 1), (1, 20, 20.1), (1, -20.1, -20)),
    "sawtooth": _triangles(*range(-9, 10, 2)),
    "bilogarithmic peak": Written(
        lambda x: -np.log(x * (1 - x)) / 2,
        lambda x: (1 + _log_peak(x) - _log_peak(1 - x)) / 2,
        (0, 1),
    ),
}
