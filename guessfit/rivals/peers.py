"""Other libraries' density estimates. They need the `book` extra.

Each takes a sample and its support, and returns the density as a function. For one column,
the defaults are the settings that did best on the panel, in the stored study "settings".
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
# Up to this many values, a library's exact sum stands in for a grid that is too coarse.
MOST_SUMMED = 5000
# A Gaussian kernel has next to no mass beyond this many bandwidths.
REACH = 6


def kde1d(x: Array, support: Support, degree: int = 2) -> Density:
    """pyvinecopulib's local likelihood estimate, which is log-quadratic by default."""
    return _kde1d(x, support, degree).pdf


def scipy(x: Array, support: Support, rule: str = "scott") -> Density:
    """SciPy's Gaussian kernel estimate. It takes no bounds."""
    return stats.gaussian_kde(x, rule)


def kdepy(
    x: Array,
    support: Support,
    rule: str = "silverman",
    span: float | None = None,
    mirrored: bool = True,
) -> Density:
    """KDEpy's Gaussian kernel estimate, with the data mirrored at each bound.

    Its "ISJ" rule pads the data by at least 6 of their units, so the rule can be shown the
    data rescaled to have the range `span`.
    """
    from KDEpy import FFTKDE, NaiveKDE, bw_selection

    choose = {
        "ISJ": bw_selection.improved_sheather_jones,
        "silverman": bw_selection.silvermans_rule,
    }[rule]
    unit = np.ptp(x) / span if span else 1
    bandwidth = unit * choose(x[:, None] / unit)
    low, high = support if mirrored else (-np.inf, np.inf)
    near = [(end, x[abs(x - end) < REACH * bandwidth]) for end in (low, high)]
    centres = np.concatenate([x, *(2 * end - values for end, values in near)])
    if _too_coarse(centres, bandwidth):
        density = NaiveKDE(bw=bandwidth).fit(centres).evaluate
    else:
        density = _interpolated(*FFTKDE(bw=bandwidth).fit(centres).evaluate(GRID_POINTS))
    return lambda at: density(at) * ((low <= at) & (at <= high)) * centres.size / x.size


def statsmodels(x: Array, support: Support, rule: str = "silverman") -> Density:
    """statsmodels' KDEUnivariate. It takes no bounds."""
    from statsmodels.nonparametric.kde import KDEUnivariate

    estimate = KDEUnivariate(x).fit(bw=rule, gridsize=GRID_POINTS)
    if _too_coarse(x, estimate.bw):
        return estimate.evaluate
    return _interpolated(estimate.support, estimate.density)


def getdist(x: Array, support: Support, **settings: int) -> Density:
    """GetDist's kernel estimate, corrected for bias and at bounds. It is in no extra."""
    from getdist import MCSamples, chains

    chains.print_load_details = False
    ends = [end if np.isfinite(end) else None for end in support]
    samples = MCSamples(
        samples=x[:, None],
        names=["x"],
        ranges={"x": ends},
        sampler="uncorrelated",
        settings={"fine_bins": GRID_POINTS} | settings,
    )
    curve = samples.get1DDensity("x")
    return _interpolated(curve.x, curve.P / np.trapezoid(curve.P, curve.x))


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


def _kde1d(x: Array, support: Support, degree: int = 2) -> Any:
    from pyvinecopulib.core import Kde1d

    low, high = (float(end) if np.isfinite(end) else None for end in support)
    return Kde1d(low, high, degree=degree).fit(np.ascontiguousarray(x, dtype=float))


def _too_coarse(x: Array, bandwidth: float) -> bool:
    """Whether far values stretch the grid's step beyond half of the bandwidth."""
    return x.size <= MOST_SUMMED and float(np.ptp(x)) / GRID_POINTS > bandwidth / 2


def _interpolated(grid: Array, heights: Array) -> Density:
    return lambda at: np.interp(at, grid, heights, left=0, right=0)
