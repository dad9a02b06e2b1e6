"""The contest with other libraries on one column, and the trial that picks their settings."""

import logging
import warnings
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import estimator
from guessfit import study
from guessfit.method.core.arrays import Array
from guessfit.method.core.support import Support
from guessfit.rivals import peers
from guessfit.study.contest import Method, l1_error, scoring_points
from tools.study.r_peers import gss_call, logspline_call, mclust_call, r_densities

# A method in Python, or a call in R.
Entrant = Method | str

SIZES = (100, 1000)
# R's packages are slow, so they get only the first of the samples.
SAMPLES, R_SAMPLES = {"held out": 100, "Berlinet–Devroye": 25}, 25
SETTING_SAMPLES = 8
# `l1_error` takes the area for 1, and would reward a curve for having more.
MOST_AREA = 1.1

SETTINGS: dict[str, dict[str, Entrant]] = {
    "Kde1d": {f"degree {d}": partial(peers.kde1d, degree=d) for d in (2, 1, 0)},
    "SciPy": {rule: partial(peers.scipy, rule=rule) for rule in ("scott", "silverman")},
    "KDEpy": {
        f"{label}{', mirrored' * mirrored}": partial(
            peers.kdepy, rule=rule, span=span, mirrored=mirrored
        )
        for label, rule, span in [
            ("ISJ", "ISJ", None),
            ("ISJ rescaled", "ISJ", 100),
            ("silverman", "silverman", None),
        ]
        for mirrored in (False, True)
    },
    "statsmodels": {
        rule: partial(peers.statsmodels, rule=rule)
        for rule in ("normal_reference", "silverman")
    },
    "GetDist": {
        f"boundary order {boundary}, bias order {bias}": partial(
            peers.getdist,
            boundary_correction_order=boundary,
            mult_bias_correction_order=bias,
        )
        for boundary, bias in [(1, 1), (1, 0), (1, 2), (0, 1)]
    },
    "gss": {"alpha 1.4": gss_call(), "alpha 1": gss_call("alpha = 1")},
    "mclust": {
        "no prior": mclust_call(),
        "prior": mclust_call("prior = priorControl()"),
    },
    "logspline": {"BIC": logspline_call(), "AIC": logspline_call("penalty = 2")},
}


def settings() -> Iterator[pd.DataFrame]:
    """Each library's mean error at each setting, on the panel."""
    entrants = {
        (library, setting): entrant
        for library, choices in SETTINGS.items()
        for setting, entrant in choices.items()
    }
    for name, truth in study.PANEL.items():
        for n in SIZES:
            runs = errors(entrants, truth, n, SETTING_SAMPLES, f"Contest, {name}")
            table = pd.DataFrame({"failures": runs.isna().sum(), "l1": runs.mean()})
            labels = {"density": name, "n": n, "samples": len(runs)}
            table = table.rename_axis(["library", "setting"]).reset_index()
            yield table.assign(**labels)[[*labels, *table.columns]]


def entered() -> dict[str, Entrant]:
    """Each library at the setting whose stored errors have the least geometric mean."""
    means = study.stored("settings").groupby(["library", "setting"]).l1.agg(stats.gmean)
    return {name: choices[means[name].idxmin()] for name, choices in SETTINGS.items()}


def libraries() -> Iterator[pd.DataFrame]:
    """Our mean error over each library's, on the two sets of test densities."""
    in_r = {name: call for name, call in entered().items() if isinstance(call, str)}
    in_python = {name: fit for name, fit in entered().items() if name not in in_r}
    sets = {"held out": study.HELD_OUT, "Berlinet–Devroye": study.BERLINET_DEVROYE}
    for panel, densities in sets.items():
        for name, truth in densities.items():
            for n in SIZES:
                stream = f"Contest, {name}"
                runs = errors(
                    {"automatic": _automatic} | in_python, truth, n, SAMPLES[panel], stream
                )
                few = errors(in_r, truth, n, R_SAMPLES, stream)
                yield pd.DataFrame(
                    {"panel": panel, "density": name, "n": n, "method": method}
                    | paired(runs["automatic"], theirs)
                    for method, theirs in [*runs.items(), *few.items()]
                )


def errors(
    entrants: Mapping[Any, Entrant], truth: Any, n: int, samples: int, stream: str
) -> pd.DataFrame:
    """The L1 errors by sample and entrant.

    A fit has failed, and has NaN, if it raises an error or its curve is not a density.
    """
    at, support = scoring_points(truth), truth.support()
    density = truth.pdf(at)
    calls = {key: call for key, call in entrants.items() if isinstance(call, str)}
    methods = {key: fit for key, fit in entrants.items() if not isinstance(fit, str)}

    def measure(block: Array) -> Array:
        heights = np.reshape(
            [[_heights(fit, x, support, at) for fit in methods.values()] for x in block],
            (len(block), len(methods), at.size),
        )
        if calls:
            from_r = r_densities(list(calls.values()), block, at, support)
            heights = np.concatenate([heights, from_r], axis=1)
        with np.errstate(all="ignore"):
            return np.where(_is_density(heights, at), l1_error(heights, density), np.nan)

    runs = study.simulate(measure, truth, n, samples, stream, block=R_SAMPLES)
    return pd.DataFrame(dict(zip([*methods, *calls], runs.T, strict=True)))


def paired(ours: pd.Series, theirs: pd.Series) -> dict[str, float]:
    """Our mean error over theirs, on the samples that they fitted, if that is half or more.

    A failure of ours counts as 2, the largest L1 error.
    """
    fitted = theirs.dropna()
    row = {"samples": theirs.size, "failures": theirs.size - fitted.size}
    if 2 * fitted.size < theirs.size:
        return row
    ours = ours[fitted.index].fillna(2)
    ratio = ours.mean() / fitted.mean()
    error = ratio * (ours / ours.mean() - fitted / fitted.mean()).sem()
    return row | {"l1": fitted.mean(), "ours_over": ratio, "ours_over_error": error}


def _automatic(x: Array, support: Support) -> Any:
    return estimator.fit(x, support=support).pdf


def _heights(method: Method, x: Array, support: Support, at: Array) -> Array:
    # GetDist logs a warning whenever it falls back on a simpler bandwidth.
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            return method(x, support)(at)
    except ImportError:
        raise
    except Exception:
        return np.full(at.size, np.nan)
    finally:
        logging.disable(logging.NOTSET)


def _is_density(heights: Array, at: Array) -> Any:
    """Whether the heights are finite, and the lower sum of their area is not too large."""
    order = at.argsort()
    lower = np.minimum(heights[..., order[:-1]], heights[..., order[1:]])
    return np.isfinite(heights).all(axis=-1) & (lower @ np.diff(at[order]) <= MOST_AREA)
