"""The size and power of `compare`, and the coverage of its intervals."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import estimator
from guessfit import study
from guessfit.method.core.arrays import Array
from guessfit.study.alternatives import HELD_OUT, TUNED_ON, anderson_darling
from guessfit.study.heaping import HEAPED, HELD_OUT_HEAPED, Heaped

LEVEL, SIZES = 0.05, (20, 100, 1000)
SIZE_SAMPLES, POWER_SAMPLES, COVERAGE_SAMPLES = 1600, 1000, 60
# Samples of each kind of heaping, at each n.
HEAP_SAMPLES = {20: 120, 100: 120, 1000: 120, 20_000: 15}
# The samples, the size of each, and the squared Hellinger distance times the effective n.
POWER_CASES = [(1, 100, 0.5), (1, 100, 1.0), (1, 100, 2.0), (1, 1000, 1.0), (2, 400, 1.0)]
NORMAL = stats.norm()


def comparison_size() -> Iterator[pd.DataFrame]:
    rounded, coarse = Heaped(NORMAL, {0.5: 1}), Heaped(NORMAL, {1: 1})
    amounts = stats.gamma(2).rvs(30_000, random_state=study.generator("Rain"))
    rain = estimator.fit(np.append(amounts, np.zeros(20_000)), stats.gamma(2), 0, atoms=[0])
    cases: dict[tuple[str, str], tuple[Any, Callable[[Array], float], int]] = {
        ("distribution", "exact"): (NORMAL, _against(NORMAL), 1),
        ("distribution", "rounded"): (rounded, _against(NORMAL), 1),
        ("distribution", "coarsely rounded"): (coarse, _against(NORMAL), 1),
        ("distribution", "40% zeros"): (rain, _against(rain), 1),
        ("fitted normal", "exact"): (NORMAL, _against_own_normal, 1),
        ("fitted normal", "rounded"): (rounded, _against_own_normal, 1),
        ("second sample", "exact"): (NORMAL, partial(_against_rest, 2), 2),
        ("second sample", "heaped"): (HEAPED["deflated pay"], partial(_against_rest, 2), 2),
        ("second sample", "40% zeros"): (rain, partial(_against_rest, 2), 2),
        ("sample of 5n", "coarsely rounded"): (coarse, partial(_against_rest, 6), 6),
    }
    for (reference, kind), (truth, pvalue, parts) in cases.items():
        for n in SIZES:
            p = _each(pvalue, truth, parts * n, SIZE_SAMPLES, f"Size, {reference}, {kind}")
            yield _size_row(p, reference=reference, data=kind, kind="", n=n)
    for panel, kinds in [("heaped", HEAPED), ("heaped, held out", HELD_OUT_HEAPED)]:
        for kind, heaped in kinds.items():
            for n, samples in HEAP_SAMPLES.items():
                # The panels have about as many samples in all.
                count = samples * round(len(HEAPED) / len(kinds))
                p = _each(_against(heaped.truth), heaped, n, count, f"Size, {kind}")
                yield _size_row(p, reference="distribution", data=panel, kind=kind, n=n)


def comparison_power() -> Iterator[pd.DataFrame]:
    for samples, n, distance in POWER_CASES:
        null = study.simulate(
            anderson_darling, stats.uniform(), n, 20_000, "Critical value"
        )
        critical = np.quantile(null, 1 - LEVEL)
        for panel, alternatives in [("tuned on", TUNED_ON), ("held out", HELD_OUT)]:
            for name, alternative in alternatives.items():
                truth, guess = alternative.at(distance * samples / n), alternative.guess
                rejects: Callable[[Array], list[Any]]
                if samples == 1:
                    rejects = partial(_one_sample_rejections, guess, critical)
                else:
                    truth, rejects = _Pair(truth, guess), _two_sample_rejections
                run = _each(rejects, truth, n, POWER_SAMPLES, f"Power, {name}")
                labels = {"panel": panel, "alternative": name, "sides": samples, "n": n}
                powers = dict(
                    zip(["compare", "anderson", "kolmogorov"], run.mean(0), strict=True)
                )
                yield pd.DataFrame(
                    [labels | {"distance": distance, "samples": len(run)} | powers]
                )


def comparison_coverage() -> Iterator[pd.DataFrame]:
    pairs = {
        "shifted normal": (stats.norm(0.5), NORMAL),
        "t(3)": (study.PANEL["t(3)"], NORMAL),
        "bimodal": (study.PANEL["bimodal"], NORMAL),
        "Gamma(3)": (study.PANEL["Gamma(3)"], stats.expon(0, 3)),
    }
    for name, (truth, guess) in pairs.items():
        for n in SIZES[1:]:
            covers = partial(_covers, truth, guess)
            run = _each(
                covers, _Pair(truth, guess), n, COVERAGE_SAMPLES, f"Intervals, {name}"
            )
            index = pd.MultiIndex.from_product(
                [
                    [name],
                    [n],
                    [len(run)],
                    [1, 2],
                    ["ratio", "shift"],
                    study.coverage.PERCENTILES,
                ],
                names=["truth", "n", "samples", "sides", "interval", "percentile"],
            )
            yield pd.DataFrame({"coverage": run.mean(axis=0).ravel()}, index).reset_index()


class _Pair:
    """Draws a sample from each of two distributions."""

    def __init__(self, *sides: Any) -> None:
        self.sides = sides

    def rvs(self, size: int, random_state: np.random.Generator) -> Array:
        return np.array(
            [side.rvs(size=size, random_state=random_state) for side in self.sides]
        )


def _each(
    measure: Callable[[Array], Any], truth: Any, n: int, samples: int, name: str
) -> Array:
    return study.simulate(lambda rows: [*map(measure, rows)], truth, n, samples, name)


def _against(reference: Any) -> Callable[[Array], float]:
    return lambda x: estimator.compare(x, reference).pvalue


def _against_own_normal(x: Array) -> float:
    return estimator.compare(x, stats.norm(x.mean(), x.std())).pvalue


def _against_rest(parts: int, x: Array) -> float:
    return estimator.compare(x[: x.size // parts], x[x.size // parts :]).pvalue


def _size_row(p: Array, **labels: Any) -> pd.DataFrame:
    counts = {"samples": p.size, "at_5": np.sum(p <= LEVEL), "at_1": np.sum(p <= 0.01)}
    return pd.DataFrame([labels | counts])


def _one_sample_rejections(guess: Any, critical: float, x: Array) -> list[Any]:
    y = guess.cdf(x)
    return [
        estimator.compare(x, guess, fitted=False).pvalue <= LEVEL,
        anderson_darling(y) > critical,
        stats.ks_1samp(y, lambda y: y).pvalue <= LEVEL,
    ]


def _two_sample_rejections(pair: Array) -> list[bool]:
    # SciPy warns whenever the p-value is beyond its table.
    with warnings.catch_warnings(action="ignore"):
        tests = estimator.compare(*pair), stats.anderson_ksamp(pair), stats.ks_2samp(*pair)
    return [test.pvalue <= LEVEL for test in tests]


def _covers(truth: Any, guess: Any, pair: Array) -> Any:
    p = study.coverage.PERCENTILES / 100
    x = truth.ppf(p)
    true = np.array([truth.pdf(x) / guess.pdf(x), x - guess.ppf(p)])
    both = estimator.compare(pair[0], guess, fitted=False), estimator.compare(*pair)
    limits = np.array([[one.ratio_interval(x), one.shift_interval(p)] for one in both])
    return (limits[:, :, 0] <= true) & (true <= limits[:, :, 1])
