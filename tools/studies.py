"""Runs the long studies and stores their results: `python -m tools.studies [name ...]`."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import signal, stats

import estimator
from guessfit import rivals, study
from guessfit.method.core.arrays import Array
from guessfit.method.core.support import Support
from guessfit.rivals import peers
from guessfit.study.contest import Method
from guessfit.study.heaping import HEAPED, HELD_OUT_HEAPED
from guessfit.study.panel import CUSPS, HELD_OUT_CUSPS
from guessfit.study.results import FOLDER
from tools.study.censoring import censoring
from tools.study.comparisons import comparison_coverage, comparison_power, comparison_size
from tools.study.libraries import libraries, settings
from tools.study.plane import (
    mclust_contest,
    plane_contest,
    plane_errors,
    solid_contest,
    solid_growth,
)
from tools.study.real_columns import real_columns

SIZES = (100, 1000)
SMOOTH = {name: truth for name, truth in study.PANEL.items() if name not in study.SPIKY}
# t(100) stands for the normal, whose tail would underflow at a far value and be refused.
SHAPES = {
    "normal": stats.t(100),
    "Laplace": stats.laplace(),
    "t(2)": stats.t(2),
}
GUESSES = ("automatic", "right", "shifted", *SHAPES)
PANEL_SAMPLES, OTHER_SAMPLES = {100: 300, 1000: 150}, 100
WIDTH_SAMPLES, CONTEST_SAMPLES, SAME_GUESS_SAMPLES = 50, 100, 15
HEAP_SAMPLES = {1000: 60, 20_000: 30}


def fitting(guess: str, truth: Any, n: int) -> Callable[[Array], Any]:
    """The way of fitting `truth` that `guess` names."""
    if guess == "automatic":
        return partial(estimator.fit, support=truth.support())
    if guess in SHAPES:
        given = study.reshaped_guess(truth, SHAPES[guess])
    else:
        given = truth if guess == "right" else study.wrong_guess(truth)
    return partial(estimator.fit, guess=given, m=estimator.rule_of_thumb(n))


def coverage() -> Iterator[pd.DataFrame]:
    """The intervals were tuned on the panel and the cusps, and the held-out ones judge them."""
    held_out = {name: truth for name, truth in study.HELD_OUT.items() if name not in CUSPS}
    for panel, densities in [
        ("panel", SMOOTH),
        ("cusps", {name: study.HELD_OUT[name] for name in CUSPS}),
        ("held out", held_out | HELD_OUT_CUSPS),
    ]:
        guesses = GUESSES if panel == "panel" else ("automatic", "normal")
        for name, truth in densities.items():
            for n in SIZES:
                ways = {guess: fitting(guess, truth, n) for guess in guesses}
                samples = PANEL_SAMPLES[n] if panel == "panel" else OTHER_SAMPLES
                table = study.coverage.measure_each(
                    ways, truth, n, samples, f"Coverage, {name}"
                )
                guess = table.pop("fit")
                yield _labelled(
                    table, panel=panel, density=name, n=n, guess=guess, samples=samples
                )


def widths() -> Iterator[pd.DataFrame]:
    """lpdensity's, on the first samples of the coverage study, which has ours."""
    for name, truth in SMOOTH.items():
        for n in SIZES:
            table = study.coverage.compare_widths(
                {"lpdensity": peers.lpdensity_interval},
                truth,
                n,
                WIDTH_SAMPLES,
                f"Coverage, {name}",
            )
            yield _labelled(table, density=name, n=n, samples=WIDTH_SAMPLES)


def contest() -> Iterator[pd.DataFrame]:
    for panel, densities in [("panel", study.PANEL), ("held out", study.HELD_OUT)]:
        for name, truth in densities.items():
            for n in SIZES:
                runs = study.contest.errors(
                    METHODS, truth, n, CONTEST_SAMPLES, f"Contest, {name}"
                )
                table = study.contest.summary(runs, "Kde1d")
                yield _labelled(
                    table, panel=panel, density=name, n=n, samples=CONTEST_SAMPLES
                )


def same_guess() -> Iterator[pd.DataFrame]:
    """Our adaptation against Hjort and Glad's correction, each choosing its own smoothing."""
    for name, truth in study.HELD_OUT.items():
        guesses = {
            "right": truth,
            "shifted": study.wrong_guess(truth, 0.2, "shifted"),
            "stretched": study.wrong_guess(truth, 0.2, "stretched"),
            "normal": study.reshaped_guess(truth, SHAPES["normal"]),
        }
        for label, guess in guesses.items():
            for n in SIZES:
                runs = study.contest.errors(
                    _starting_from(guess), truth, n, SAME_GUESS_SAMPLES, f"Contest, {name}"
                )
                table = study.contest.summary(runs, "adapted")
                yield _labelled(
                    table, density=name, guess=label, n=n, samples=SAME_GUESS_SAMPLES
                )


def _starting_from(guess: Any) -> dict[str, Method]:
    start = rivals.parametric_start_estimate
    return {
        "adapted": lambda x, _: estimator.fit(x, guess).pdf,
        "likelihood": lambda x, _: start(x, guess, "likelihood").pdf,
        "least squares": lambda x, _: start(x, guess, "least squares").pdf,
    }


def heaps() -> Iterator[pd.DataFrame]:
    methods = {name: METHODS[name] for name in ("automatic", "Kde1d", "SciPy")}
    # Told of a bound on which values lie, Kde1d fails. So it is entered both ways.
    methods["Kde1d, untold"] = lambda x, _: peers.kde1d(x, (-np.inf, np.inf))
    for panel, kinds in [("panel", HEAPED), ("held out", HELD_OUT_HEAPED)]:
        for name, heaped in kinds.items():
            for n, samples in HEAP_SAMPLES.items():
                stream = f"Heaps, {name}"
                runs = study.contest.errors(methods, heaped, n, samples, stream)
                covered, modes = study.simulate(
                    partial(_heap_checks, heaped), heaped, n, samples, stream, block=5
                ).mean(axis=0)
                table = (
                    runs.pivot(index="sample", columns="method", values="l1")
                    .mean()
                    .to_frame()
                    .T
                )
                table = table.assign(coverage=covered, false_modes=modes)
                yield _labelled(table, panel=panel, kind=name, n=n, samples=samples)


def _heap_checks(truth: Any, block: Array) -> list[Any]:
    """For each sample, the share of five intervals that cover, and whether a mode is false."""
    x, curve = (
        truth.ppf(study.coverage.PERCENTILES / 100),
        truth.ppf(np.linspace(0.005, 0.995, 500)),
    )

    def modes(density: Array) -> int:
        return len(signal.find_peaks(density, prominence=0.02 * density.max())[0])

    def checks(sample: Array) -> list[Any]:
        fit = estimator.fit(sample, support=truth.support())
        low, high = fit.pdf_interval(x)
        covered = (low <= truth.pdf(x)) & (truth.pdf(x) <= high)
        return [covered.mean(), modes(fit.pdf(curve)) > modes(truth.pdf(curve))]

    return list(map(checks, block))


def _labelled(table: pd.DataFrame, **labels: Any) -> pd.DataFrame:
    return table.assign(**labels)[[*labels, *table.columns]]


def _thesis_recipe(x: Array, support: Support) -> Any:
    """A normal, gamma or beta guess fitted by moments, with the rule of thumb's m."""
    if np.isfinite(support[1]):
        guess = estimator.fitted_beta(x, support)
    elif np.isfinite(support[0]):
        guess = stats.gamma(x.mean() ** 2 / x.var(), scale=x.var() / x.mean())
    else:
        guess = estimator.fitted_normal(x)
    return estimator.fit(x, guess, estimator.rule_of_thumb(x.size)).pdf


def _vitale(x: Array, support: Support) -> Any:
    """Vitale's estimate at m = 2 n^0.4. An open end is closed a little beyond the data."""
    margin = np.ptp(x) / np.sqrt(x.size)
    low, high = np.where(
        np.isfinite(support), support, [x.min() - margin, x.max() + margin]
    )
    return rivals.vitale_estimate(x, round(2 * x.size**0.4), support=(low, high)).pdf


METHODS: dict[str, Method] = {
    "automatic": lambda x, support: estimator.fit(x, support=support).pdf,
    "guess alone": lambda x, support: estimator.fit(x, m=0, support=support).pdf,
    "Kde1d": peers.kde1d,
    "SciPy": peers.scipy,
    "KDEpy": peers.kdepy,
    "statsmodels": peers.statsmodels,
    "cross-validated kernel": lambda x, support: (
        rivals.kernel_estimate(x, support=support).pdf
    ),
    "Vitale": _vitale,
    "rule of thumb": _thesis_recipe,
}
STUDIES = {
    "contest": contest,
    "settings": settings,
    "libraries": libraries,
    "same-guess": same_guess,
    "coverage": coverage,
    "widths": widths,
    "heaps": heaps,
    "censoring": censoring,
    "comparison-size": comparison_size,
    "comparison-power": comparison_power,
    "comparison-coverage": comparison_coverage,
    "real-columns": real_columns,
    "plane-contest": plane_contest,
    "plane-errors": plane_errors,
    "solid-contest": solid_contest,
    "solid-growth": solid_growth,
    "mclust-contest": mclust_contest,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or STUDIES:
        table = pd.concat(STUDIES[name]())
        table.to_csv(
            FOLDER / f"{name}.csv", index=False, float_format="%.4g", lineterminator="\n"
        )
