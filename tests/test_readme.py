"""The README's headline figures are those of the stored studies.

Each function in `HEADLINES` writes a passage from the results, and the README must hold it.
"""

import pytest
from scipy import stats

from guessfit import study
from tools.paths import ROOT

README = " ".join((ROOT / "README.md").read_text("utf-8").split())


def library_ratios():
    return study.stored("libraries").query("method != 'automatic'").dropna()


def against_each_library():
    rows = library_ratios()
    means = rows.pivot_table("ours_over", "method", ["panel", "n"], stats.gmean)
    assert means.max(axis=None) < 1
    (closest,) = set(means["held out"].idxmax())
    small, large = means["held out"].loc[closest]
    densities = rows[rows.panel == "held out"].density.nunique()
    return (
        f"beats each of {len(means)} libraries in Python and R. On {densities} densities "
        f"that it was not tuned on, it has {small:.2f} of the L1 error of the closest, "
        f"{closest}, at n = 100 and {large:.2f} at n = 1,000."
    )


def against_the_best_library():
    rows = library_ratios()
    best = rows.groupby(["panel", "n", "density"]).ours_over.max()
    means = best.groupby(["panel", "n"]).agg(stats.gmean).map("{:.2f}".format)
    worst = rows.loc[rows.ours_over.idxmax()]
    return (
        f"it has {' and '.join(means['held out'])} there, and "
        f"{' and '.join(means['Berlinet–Devroye'])} on Berlinet and Devroye's 28. Its worst "
        f"ratio is {worst.ours_over:.2f}, to {worst.method} on the {worst.density} density."
    )


def real_columns():
    tested = study.stored("real-columns").query("packages == 'N-Z'")
    sound = (tested == "sound").mean()
    return (
        f"On {len(tested):,} real columns kept apart from its design, {sound.automatic:.0%} "
        "of the automatic fits agree with their own sample, against "
        f"{sound.Kde1d:.0%} of Kde1d's and {sound.SciPy:.0%} of SciPy's."
    )


HEADLINES = [against_each_library, against_the_best_library, real_columns]


@pytest.mark.parametrize("headline", HEADLINES)
def test_the_readme_gives_the_stored_figures(headline):
    passage = headline()
    assert passage in README, f"README.md should say: {passage}"
