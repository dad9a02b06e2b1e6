"""The answers for the chapter on bends."""

import numpy as np
from scipy import integrate, stats

from guessfit import data
from guessfit.course.rules import Rule, Value


def gain_from_a_uniform() -> float:
    half = np.sqrt(3)
    flat = stats.uniform(-half, 2 * half)
    return integrate.quad(
        lambda s: flat.pdf(s) * (flat.logpdf(s) - stats.norm.logpdf(s)), -half, half
    )[0]


def share_of_small_petals() -> float:
    iris = data.load("iris")
    return ((iris.petal_length_cm < 2.5) & (iris.petal_width_cm < 0.8)).mean()


EXERCISES: dict[str, dict[str, Rule]] = {
    "gain-of-a-bend": {
        "gain": Value(
            gain_from_a_uniform,
            "A uniform density with variance 1 reaches from −√3 to √3. Use natural logarithms.",
        )
    },
    "small-petals": {
        "small": Value(
            share_of_small_petals,
            "Give `probability` a `high` for each column, with np.inf for the sepal's two.",
            atol=0.04,
        )
    },
}
