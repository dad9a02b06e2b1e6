import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import estimator

NORMAL = stats.multivariate_normal([0, 0])
Z = NORMAL.rvs(100, random_state=0)


def test_contours_hold_their_shares():
    ax = estimator.fit_bivariate(Z, NORMAL, 0).plot()
    radii = [
        np.linalg.norm(p.vertices, axis=1).mean() for p in ax.collections[-1].get_paths()
    ]
    assert stats.chi(2).cdf(radii) == pytest.approx([0.95, 0.75, 0.5, 0.25], abs=0.02)
    plt.close(ax.figure)


def test_a_wild_point_is_counted_and_not_shown():
    ax = estimator.fit_bivariate(np.vstack([Z, [1e6, 0]])).plot()
    assert ax.get_xlim()[1] < 10
    assert ax.get_legend().get_texts()[0].get_text() == "1 of 101 not shown"
    plt.close(ax.figure)


@pytest.mark.parametrize(
    ("table", "labels"),
    [
        (pd.DataFrame(Z, columns=["age", "pay"]), ("age", "pay")),
        (pd.DataFrame(Z), ("x", "y")),
        (Z, ("x", "y")),
    ],
)
def test_the_axes_take_the_names_of_the_columns(axes, table, labels):
    estimator.fit_bivariate(table, NORMAL, 2).with_m(0).plot(axes)
    assert (axes.get_xlabel(), axes.get_ylabel()) == labels


def test_two_groups_are_both_in_view(axes):
    for points in (np.vstack([Z, [1e6, 0]]), Z + 20):
        estimator.fit_bivariate(points).plot(axes)
    for low, high in (axes.get_xlim(), axes.get_ylim()):
        assert -10 < low < -2 < 22 < high < 30
