"""The picture of a comparison."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import estimator

RNG = np.random.default_rng(0)
X, SKEWED = RNG.normal(0.5, 1, 300), RNG.lognormal(0, 2, 300)


@pytest.fixture(autouse=True)
def _close():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def test_draws_the_ratio_and_the_shift():
    comparison = estimator.compare(X, stats.norm())
    _, middle, right = comparison.plot()
    (x, ratio), (percent, shift) = middle.lines[1].get_data(), right.lines[1].get_data()
    assert np.allclose(ratio, comparison.ratio(x))
    assert np.allclose(shift, comparison.shift(percent / 100))


def test_a_reader_s_text_stays_text():
    column = pd.Series(X, name=r"$\pay$")
    left, *_ = estimator.compare(column, stats.norm()).plot(labels=["_a", r"$\b$"])
    left.figure.canvas.draw()
    assert [text.get_text() for text in left.get_legend().get_texts()] == ["_a", r"$\b$"]


def test_names_the_zeros_that_a_logarithmic_axis_hides():
    left, *_ = estimator.compare(np.append(SKEWED, np.zeros(100)), SKEWED * 2).plot()
    labels = [text.get_text() for text in left.get_legend().get_texts()]
    assert left.get_xscale() == "log"
    assert labels == ["sample, 25% at 0", "reference, 0% at 0"]


@pytest.mark.parametrize(
    ("x", "reference"),
    [
        ([1, 2], [1.5, 4]),
        ([1, 2, 3] * 9, [1, 2] * 9),
        ([1, 2, 3] * 9, X),
        ([0, 1, 2] * 9, stats.norm(1.2)),
        (X + 100, stats.norm()),
    ],
)
def test_draws_awkward_pairs(x, reference):
    for ax in estimator.compare(x, reference).plot():
        assert np.isfinite(ax.axis()).all()


@pytest.mark.parametrize("options", [{"axes": [None]}, {"labels": "ab"}])
def test_refuses_the_wrong_number_of_axes_or_labels(options):
    with pytest.raises(ValueError, match="three axes|two names"):
        estimator.compare(X, stats.norm()).plot(**options)
