"""The answers for the chapter on comparing a sample with a reference."""

import numpy as np
from scipy import special, stats

from guessfit.course.answers import oracle
from guessfit.course.rules import Formula, Rule, Value
from guessfit.method.core.arrays import Array


def components(y: Array, count: int) -> Array:
    """Neyman's first components of each row of `y`, along the first axis."""
    sums = [
        np.sqrt(2 * k + 1) * special.eval_sh_legendre(k, y).sum(axis=-1)
        for k in range(1, count + 1)
    ]
    return np.array(sums) / np.sqrt(y.shape[-1])


def weights(m: int) -> Array:
    return (special.comb(2 * m + 1, np.arange(m)[::-1]) / special.comb(2 * m + 1, m)) ** 2


def smokers_components() -> Array:
    smokers, guess, _ = oracle.birth_weights()
    return components(guess.cdf(smokers), 3)


def median_naive_p() -> float:
    x = np.random.default_rng(0).normal(size=(4000, 50))
    fair, fitted = (
        weights(60)[:16] @ components(special.ndtr(z), 16) ** 2
        for z in (x, stats.zscore(x, axis=1, ddof=1))
    )
    return float(np.mean(fair >= np.median(fitted)))


EXERCISES: dict[str, dict[str, Rule]] = {
    "smokers-components": {
        "first_three": Value(
            smokers_components,
            "Transform by the guess, and divide each sum by √n.",
            atol=0.02,
        )
    },
    "mean-of-the-statistic": {
        "null_mean": Formula(
            lambda m: weights(m).sum(),
            [(1,), (2,), (7,), (60,)],
            "The sum starts at k = 1, and λ₀ = 1.",
        )
    },
    "marking-your-own-work": {
        "median_p": Value(
            median_naive_p,
            "Fit each sample its own normal, and pass fitted=False.",
            atol=0.06,
        )
    },
}
