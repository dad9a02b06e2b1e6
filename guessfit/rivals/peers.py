"""Other libraries' density estimates, at their defaults. They need the `book` extra.

Each takes a sample and its support, and returns the density as a function. Only Kde1d can be
told the support.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import stats

from guessfit.method.core.arrays import Array
from guessfit.method.core.support import Support

Density = Callable[[Array], Array]

# Four times KDEpy's default, so that interpolation adds no error of its own.
GRID_POINTS = 4096


def kde1d(x: Array, support: Support) -> Density:
    """pyvinecopulib's local log-quadratic likelihood estimate."""
    return _kde1d(x, support).pdf


def scipy(x: Array, support: Support) -> Density:
    """SciPy's Gaussian kernel estimate, with Scott's bandwidth."""
    return stats.gaussian_kde(x)


def kdepy(x: Array, support: Support) -> Density:
    """KDEpy's FFTKDE, with the improved Sheather–Jones bandwidth."""
    from KDEpy import FFTKDE

    return _interpolated(*FFTKDE(bw="ISJ").fit(x).evaluate(GRID_POINTS))


def statsmodels(x: Array, support: Support) -> Density:
    """statsmodels' KDEUnivariate, with the normal reference bandwidth."""
    from statsmodels.nonparametric.kde import KDEUnivariate

    estimate = KDEUnivariate(x).fit(gridsize=GRID_POINTS)
    return _interpolated(estimate.support, estimate.density)


def tll(rows: Array, supports: list[Support]) -> Density:
    """Kde1d's margins, joined by a vine of pyvinecopulib's local log-quadratic copulas."""
    import pyvinecopulib as pv

    margins = [_kde1d(x, ends) for x, ends in zip(rows.T, supports, strict=True)]

    def each(function: str, at: Array) -> Array:
        columns = zip(margins, np.ascontiguousarray(at.T), strict=True)
        return np.transpose([getattr(margin, function)(x) for margin, x in columns])

    controls = pv.FitControlsVinecop(
        family_set=[pv.families.tll], nonparametric_method="quadratic"
    )
    vine = pv.Vinecop.from_data(each("cdf", rows), controls=controls)
    return lambda at: vine.pdf(each("cdf", at)) * each("pdf", at).prod(axis=1)


def lpdensity_interval(x: Array, at: Array) -> tuple[Array, Array]:
    """lpdensity's robust bias-corrected 95% intervals for the density."""
    from lpdensity import lpdensity

    limits = lpdensity(x, grid=at).confint()
    return limits["CI_l_q"].to_numpy(), limits["CI_r_q"].to_numpy()


def _kde1d(x: Array, support: Support) -> Any:
    from pyvinecopulib.core import Kde1d

    low, high = (float(end) if np.isfinite(end) else None for end in support)
    return Kde1d(xmin=low, xmax=high).fit(np.ascontiguousarray(x, dtype=float))


def _interpolated(grid: Array, heights: Array) -> Density:
    return lambda at: np.interp(at, grid, heights, left=0, right=0)
