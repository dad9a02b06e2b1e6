import copy
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import estimator
from guessfit import storage

FOLDER = Path(__file__).parent
FACTS = json.loads((FOLDER / "version-1" / "facts.json").read_text())
X, XY, AT = (np.array(FACTS[name]) for name in ("x", "xy", "at"))
CHOSEN = {"chosen", "atom", "plane chosen"}


@pytest.fixture(scope="module")
def old():
    return estimator.load(FOLDER / "version-1" / "fits.pickle")


def density(name, fit):
    return fit.pdf(XY[:3] if name.startswith("plane") else AT)


@pytest.mark.parametrize("name", FACTS["fits"])
def test_version_1_keeps_its_rows_and_a_given_guess_its_density(old, name):
    fit, facts = old[name], FACTS["fits"][name]
    for attribute in {"n", "m", "sample"} & set(facts):
        assert_allclose(getattr(fit, attribute), facts[attribute], rtol=0)
    if name not in CHOSEN:
        assert_allclose(density(name, fit), facts["pdf"], rtol=1e-9)


def test_version_1_has_a_chosen_guess_chosen_again(old):
    fit, plane = old["chosen"], old["plane chosen"]
    fresh = estimator.fit(X, m=fit.m, support=fit.support())
    assert_allclose([fit.pdf(AT), fit.se(AT)], [fresh.pdf(AT), fresh.se(AT)])
    fresh = estimator.fit_bivariate(XY, m=plane.m, directions=4)
    assert_allclose(plane.pdf(XY), fresh.pdf(XY), rtol=1e-6)


def test_version_1_keeps_the_weights_errors_and_the_column_s_name(old, axes):
    weighted = old["weights"]
    plain = estimator.fit(weighted.sample, weighted.guess, weighted.m)
    _, upper = FACTS["fits"]["weights"]["cdf_interval"]
    assert_allclose(weighted.cdf_interval(AT)[1], upper, rtol=1e-3)
    assert weighted.cdf_interval(6)[0] < plain.cdf_interval(6)[0] - 0.005
    assert old["chosen"].plot(axes).get_xlabel() == "hours"


@pytest.mark.parametrize("name", FACTS["fits"])
def test_a_pickle_is_the_same_fit_and_names_no_class_of_the_method(old, name):
    pickled = pickle.dumps(old[name])
    assert b"guessfit.method" not in pickled
    assert b"estimator" not in pickled
    assert_array_equal(density(name, pickle.loads(pickled)), density(name, old[name]))


@pytest.mark.parametrize(
    "guess",
    [
        None,
        stats.Normal(mu=3, sigma=2),
        stats.truncate(stats.Normal(mu=3, sigma=2), 0, 20),
        stats.exp(stats.Normal(mu=1, sigma=0.5)),
        stats.make_distribution(stats.gamma)(a=2),
    ],
)
def test_another_process_reads_the_same_density_and_errors(guess, tmp_path):
    fit, path = estimator.fit(X, guess, 5), tmp_path / "fit.pickle"
    path.write_bytes(pickle.dumps(fit))
    read = "import pickle, sys; f = pickle.load(sys.stdin.buffer); print(f.pdf(2), f.se(2))"
    output = subprocess.check_output([sys.executable, "-c", read], input=path.read_bytes())
    assert_allclose(list(map(float, output.split())), [fit.pdf(2), fit.se(2)])
    assert estimator.load(path).pdf(2) == copy.deepcopy(fit).pdf(2) == fit.pdf(2)


def test_a_later_format_is_refused_with_the_remedy(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(storage, "VERSION", storage.VERSION + 1)
        pickled = pickle.dumps(estimator.fit(X))
    with pytest.raises(ValueError, match="Upgrade"):
        pickle.loads(pickled)


def test_importing_leaves_the_pickling_of_other_classes_alone():
    program = """
import copyreg, scipy.stats
before = dict(copyreg.dispatch_table)
import estimator
assert copyreg.dispatch_table == before
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_version_2_keeps_the_fits_of_several_columns():
    fits = estimator.load(FOLDER / "version-2" / "joint.pickle")
    expected = json.loads((FOLDER / "version-2" / "joint.json").read_text())
    assert list(fits) == list(expected)
    for name, fit in fits.items():
        assert_allclose(fit.pdf(expected[name]["at"]), expected[name]["pdf"], rtol=1e-6)


def test_version_2_keeps_every_density():
    fits = estimator.load(FOLDER / "version-2" / "fits.pickle")
    expected = json.loads((FOLDER / "version-2" / "densities.json").read_text())
    assert list(fits) == list(expected)
    for name, fit in fits.items():
        assert_allclose(density(name, fit), expected[name], rtol=1e-8)
