"""Integrals against a density, which may jump, or diverge in a tail.

SciPy's `quad` asks for one point at a time, overlooks narrow peaks, and gives a finite
number for many an integral that has none.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from guessfit.method.core.arrays import Array
from guessfit.method.core.panels import MOST_ROUNDS, Mesh, Nodes, leniency

# A function of points and of the log density at them.
Integrand = Callable[[Array, Array], Array]

# A panel is halved while that changes the integral by this share of its absolute value.
TOLERANCE = 1e-10
# If a panel of such slight probability leaves this share in doubt, the function has a pole
# there that has no integral.
SLIGHT, UNSETTLED = 1e-6, 1e-3
# Terms of a tail that shrink by less than this share are level, but for round-off.
LEVEL = 1e-6


def on_arrays(function: Callable[[Any], Any]) -> Integrand:
    """A reader's `function` of x, which may take only one number at a time."""

    def one(x: float) -> float:
        try:
            return float(function(x))
        except OverflowError:
            return np.inf

    def many(x: Array, _: Array) -> Array:
        try:
            values = np.asarray(function(x.copy()))
        except Exception:  # A fault of its own is raised again below.
            return np.array([one(point) for point in x])
        if np.iscomplexobj(values):
            raise TypeError("func must be real. Take its real and imaginary parts in turn.")
        return values if values.shape == x.shape else np.array([one(point) for point in x])

    return many


def integral(mesh: Mesh, function: Integrand) -> tuple[float, bool]:
    """∫ function × density, which is ±inf or NaN if a tail diverges, and whether it settled."""
    panels, (below, above) = mesh.panels, mesh.tails
    if not (count := panels.starts.size):
        return 0.0, True
    owners, sums, doubt, cuts = np.arange(count), np.zeros((2, count)), 0.0, 0
    coarse, _, _ = _sums(panels.nodes, function)
    for rounds_left in reversed(range(MOST_ROUNDS)):
        halves = _sums(panels.halves.nodes, function)
        fine, absolute, variation = halves.reshape(3, -1, 2).sum(axis=2)
        size = sum(part[np.isfinite(part)].sum() for part in (sums[1], absolute))
        errors, grain = abs(fine - coarse), panels.graininess
        # Far from 0 the nodes themselves are rounded, and halving cannot mend that.
        allowed = TOLERANCE * leniency(cuts) * size + grain * variation
        rough = (errors > allowed) & (grain < 1) & np.isfinite(fine) & (rounds_left > 0)
        np.add.at(sums.T, owners[~rough], np.column_stack([fine, absolute])[~rough])
        slight = panels.halves.masses.reshape(-1, 2).sum(axis=1) < SLIGHT
        doubt = errors[~rough & slight & np.isfinite(errors)].max(initial=doubt)
        if not rough.any():
            break
        again = rough.repeat(2)
        panels, coarse = panels.halves.where(again), halves[0, again]
        owners, cuts = owners[rough].repeat(2), cuts + rough.sum()
    lower, middle, upper = np.split(sums, [below, count - above], axis=1)
    total = _tail_sum(*lower[:, ::-1]) + middle[0].sum() + _tail_sum(*upper)
    return float(total), bool(np.isinf(total) or doubt <= UNSETTLED * size)


def _sums(nodes: Nodes, function: Integrand) -> Array:
    """For each panel: the integral, the absolute one, and how much the function varies."""
    held, values = nodes.weights > 0, np.zeros(nodes.x.shape)
    values[held] = function(nodes.x[held], nodes.log_heights[held])
    terms = nodes.weights * values
    absolute, variation = (
        abs(terms).sum(axis=1),
        nodes.weights.sum(axis=1) * np.ptp(values, 1),
    )
    # In a long panel, the function's range may lie where there is no probability.
    return np.array([terms.sum(axis=1), absolute, np.minimum(variation, 8 * absolute)])


def _tail_sum(terms: Array, sizes: Array) -> float:
    """The sum of a series, from its first `terms` and their `sizes` without cancellation.

    Under a power tail the terms of a moment are geometric, so their ratio tells the rest.
    """
    # The density underflows within the last panel, and the function may overflow sooner.
    sound = int(np.logical_and.accumulate(np.isfinite(sizes[:-1])).sum())
    if sound < 3:
        return float(terms.sum())
    earlier, ratio = sizes[sound - 2 : sound] / sizes[sound - 3 : sound - 1]
    last = terms[sound - 1]
    if 1 - LEVEL < earlier < np.inf and ratio > 1 - LEVEL:
        return float(last * np.inf)
    if abs(ratio - earlier) < 0.01 * (1 - ratio):
        return float(terms[:sound].sum() + last * ratio / (1 - ratio))
    return float(terms[np.isfinite(terms)].sum())
