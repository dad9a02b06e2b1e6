"""Reads the stored contests of several columns, which have a row for each sample."""

import numpy as np
import pandas as pd

from guessfit.study.results import stored


def joint_contest(name: str) -> pd.DataFrame:
    """The stored study `name`, with mclust's errors on its held-out samples."""
    return stored(name).merge(stored("mclust-contest"), how="left")


def by_case(rows: pd.DataFrame, method: str, reference: str) -> pd.Series:
    """The mean error of `method` over that of `reference`, for each shape and size."""
    means = rows.groupby(["shape", "n"], sort=False)[[method, reference]].mean()
    return means[method] / means[reference]


def paired_ratio(rows: pd.DataFrame, method: str, reference: str) -> tuple[float, float]:
    """The geometric mean of `by_case`, and its Monte Carlo error."""
    variances = [
        (
            case[method] / case[method].mean() - case[reference] / case[reference].mean()
        ).sem()
        ** 2
        for _, case in rows.groupby(["shape", "n"])
    ]
    mean = float(np.exp(np.log(by_case(rows, method, reference)).mean(skipna=False)))
    return mean, mean * float(np.sqrt(np.sum(variances))) / len(variances)


def with_error(value: float, error: float, places: int = 2) -> str:
    """`value` ± `error`, with one more place if the error would show as 0.

    >>> with_error(0.5, 0.004)
    '0.500 ± 0.004'
    """
    if np.isnan(value):
        return ""
    places += error < 10**-places / 2
    return f"{value:.{places}f} ± {error:.{places}f}".replace("-", "−")


def league(rows: pd.DataFrame, methods: list[str], reference: str) -> pd.DataFrame:
    """Each method's `paired_ratio` to `reference`, for each set of shapes and each size."""
    cells = {
        f"{panel}, n = {n}": {
            method: with_error(*paired_ratio(part, method, reference)) for method in methods
        }
        for (panel, n), part in rows.groupby(["panel", "n"], sort=False)
    }
    return pd.DataFrame(cells).rename_axis("method")
