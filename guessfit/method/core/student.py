"""Student's t density, in any number of dimensions."""

import numpy as np
from scipy.special import betaln, gammaln

from guessfit.method.core.arrays import Array


def student_logpdf(distance: Array, nu: Array | float, dimensions: int = 1) -> Array:
    """The standard log density with `nu` degrees of freedom, this far from its centre."""
    half = dimensions / 2
    constant = (
        betaln(half, nu / 2) + half * np.log(nu) + (half * np.log(np.pi) - gammaln(half))
    )
    # The square of a wild distance would overflow.
    return -(nu + dimensions) * np.log(np.hypot(1, distance / np.sqrt(nu))) - constant
