"""Spreads tied rows over what they stand for, so that no mixture makes a peak of a tie."""

import numpy as np
from scipy.special import logit

from guessfit.method.core.arrays import Array
from guessfit.method.projection.margins import FARTHEST, FittedMargin, Margin
from guessfit.method.projection.splits import SEED, Shuffled
from guessfit.method.sample.sample import Sample


def untied(sample: Shuffled, margins: tuple[Margin, ...]) -> tuple[Array, Array]:
    """The points and their coordinates t, with the ties of each fitted column spread out.

    A rounded value moves within its stretch. An atom stays, but its t moves.
    """
    rng = np.random.default_rng(SEED + 1)
    shares = 0.5 + (rng.random(sample.points.shape) - 0.5) @ sample.axes
    points, t = sample.points.copy(), np.empty(sample.points.shape)
    for j, (margin, x, share) in enumerate(zip(margins, points.T, shares.T, strict=True)):
        if isinstance(margin, FittedMargin):
            t[:, j] = _spread(margin, sample.table.columns[j], x, share)
        else:
            t[:, j] = margin.forward(x)[0]
    return points, t


def _spread(margin: FittedMargin, column: Sample, x: Array, shares: Array) -> Array:
    """The coordinates t of `x`, which is moved in place."""
    if column.atoms != margin.atoms:
        held = tuple(atom for atom in margin.atoms if atom in column.column.values)
        column = Sample(column.column, named_atoms=held)
    on_atoms = [(atom, x == atom) for atom in margin.atoms]
    rest = ~np.isin(x, list(margin.atoms))
    if not column.is_discrete:
        # The copies of a value take the ranks that it has, in the unrounded column.
        recorded, spread = column.recorded, column.within(margin.support())
        k = np.searchsorted(column.values[1:] / 2 + column.values[:-1] / 2, x[rest])
        first, last = recorded.before(k), recorded.before(k + 1)
        index, into = spread.locate(first + (last - first) * shares[rest] + 0.5)
        x[rest] = spread.lower[index] + into * (spread.upper - spread.lower)[index]
    t = margin.forward(x)[0]
    for atom, rows in on_atoms:
        t[rows] = logit(margin.fit.cdf(atom) - margin.atoms[atom] * (1 - shares[rows]))
    return t.clip(-FARTHEST, FARTHEST)
