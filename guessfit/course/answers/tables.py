"""The answers for the chapter on tables and censored values."""

import numpy as np
from scipy import stats

from guessfit import data
from guessfit.course.rules import Rule, Value


def survival_of_six() -> float:
    return stats.ecdf(stats.CensoredData([1, 4, 6], right=[2, 3, 7])).sf.evaluate(5)


def least_mean() -> float:
    table = data.load("brackets")
    return np.repeat(table.from_thousand_usd, table.respondents).mean()


def tenth_percentile() -> float:
    return data.load("births").birth_weight_oz.quantile(0.1)


EXERCISES: dict[str, dict[str, Rule]] = {
    "sharing-out-by-hand": {
        "still_working": Value(
            survival_of_six,
            "Each lamp that is taken away leaves its share to those after it.",
        )
    },
    "least-mean-income": {
        "least_mean": Value(least_mean, "Put every row at the lower end of its bracket.")
    },
    "hiding-the-light-babies": {
        "tenth": Value(
            tenth_percentile,
            "Use CensoredData.left_censored, whose second argument is True for a hidden row.",
            atol=3,
        )
    },
}
