"""Polynomials through the values of a function on short pieces, each checked before use."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from guessfit.method.core.arrays import Array, arcsine_grid

DEGREE = 8
# Chebyshev's points on (0, 1). The polynomial passes through every other one, and is checked
# at those between, where its error peaks.
PLACES = arcsine_grid(2 * DEGREE + 1)


def interpolants(x: Array, y: Array) -> tuple[Array, Array]:
    """Newton's form for each column of points, and its largest error at the odd rows.

    With u running from 0 to 1 along the piece, that is c_0 + (u − u_0)(c_1 + (u − u_1)(…)).
    Its rows are the two ends of the piece, then the u_k, and then the c_k.
    """
    nodes, differences = (x[::2] - x[0]) / (x[-1] - x[0]), y[::2].copy()
    for k in range(1, DEGREE + 1):
        differences[k:] = np.diff(differences[k - 1 :], axis=0) / (nodes[k:] - nodes[:-k])
    forms = np.vstack([x[0], x[-1], nodes[:-1], differences])
    return forms, abs(_horner(forms, x[1::2]) - y[1::2]).max(axis=0)


@dataclass(frozen=True, eq=False)
class Piecewise:
    """A function that is a polynomial on each of some pieces, and NaN elsewhere."""

    edges: Array
    forms: Array  # a column for each stretch that the edges cut off

    @classmethod
    def of(cls, forms: Array) -> Self:
        """From the `interpolants` of pieces in any order. They may overlap by round-off."""
        edges, forms = np.unique(forms[:2]), forms[:, forms[0].argsort()]
        columns = np.full((len(forms), edges.size + 1), np.nan)
        latest = forms[0].searchsorted(edges, "right") - 1
        covered = np.flatnonzero(edges < forms[1, latest])
        columns[:, covered + 1] = forms[:, latest[covered]]
        return cls(edges, columns)

    def __call__(self, x: Array) -> Array:
        """The values at the flat `x`."""
        pieces = self.edges.searchsorted(x, "right")
        if x.size == 1:  # Python's own floats are ten times as fast as arrays of one.
            return np.array([_horner(self.forms[:, pieces[0]].tolist(), x.item())])
        return _horner(self.forms.take(pieces, axis=1), x)


def _horner(form: Any, x: Any) -> Any:
    nodes, coefficients = form[2 : 2 + DEGREE], form[2 + DEGREE :]
    u = (x - form[0]) / (form[1] - form[0])
    value = coefficients[-1] * (u - nodes[-1])
    for k in range(DEGREE - 1, 0, -1):
        value += coefficients[k]
        value *= u - nodes[k - 1]
    return value + coefficients[0]
