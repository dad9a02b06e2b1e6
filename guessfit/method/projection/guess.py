"""A guess in the plane: a mixture of normal and Student t densities.

Every projection of such a mixture is again one, in closed form.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from guessfit.method.choice.blend import named_blend
from guessfit.method.core.arrays import Array, log_sum_exp, slices
from guessfit.method.core.distribution import InvertedNumerically
from guessfit.method.core.student import student_logpdf
from guessfit.method.core.support import Support
from guessfit.method.projection.frame import Frame
from guessfit.method.projection.quadratics import (
    inverted,
    monomials,
    quadratic_form,
)
from guessfit.method.sample.pairs import checked_positions
from guessfit.storage import Stored

NEGLIGIBLE_BEYOND = 7.5  # standard deviations


@dataclass(frozen=True, eq=False)
class Components(Stored, kind="plane components"):
    """Weighted components in whitened coordinates. A normal one has infinite `degrees`."""

    weights: Array
    means: Array
    scatters: Array  # the covariance of a normal component
    degrees: Array

    @classmethod
    def standard(cls, degrees: float, width: float = 1.0) -> Self:
        scatter = width**2 * np.eye(2)[None]
        return cls(np.ones(1), np.zeros((1, 2)), scatter, np.array([degrees]))

    @classmethod
    def pooled(cls, shares: ArrayLike, parts: "list[Components]") -> Self:
        """The mixture of `parts`. A component that several of them have appears once."""
        rows = [
            np.column_stack([p.degrees, p.means, p.scatters.reshape(-1, 4)]) for p in parts
        ]
        distinct, index = np.unique(np.concatenate(rows), axis=0, return_inverse=True)
        weights = [
            s * part.weights for s, part in zip(np.asarray(shares), parts, strict=True)
        ]
        return cls(
            np.bincount(index, np.concatenate(weights)).astype(float),
            distinct[:, 1:3],
            distinct[:, 3:].reshape(-1, 2, 2),
            distinct[:, 0],
        )

    def log_density(self, z: Array) -> Array:
        """At whitened points, one in each row."""
        precisions, determinants = inverted(self.scatters)
        halves = quadratic_form(self.means, precisions) / -2
        heights = np.log(self.weights / (2 * np.pi * np.sqrt(determinants)))[:, None]
        heavy = np.isfinite(self.degrees)
        nu, result = self.degrees[heavy, None], np.empty(len(z))
        for part in slices(len(z), self.weights.size):
            terms = halves @ monomials(*z[part].T)
            distances = np.sqrt(-2 * terms[heavy].clip(max=0))
            terms[heavy] = student_logpdf(distances, nu, 2) + np.log(2 * np.pi)
            terms += heights
            result[part] = log_sum_exp(terms)
        return result

    def blurred(self, variance: float) -> Self:
        """With noise added to each normal part, shrunk so that a unit covariance stays one."""
        added = np.where(np.isinf(self.degrees), variance, 0)[:, None, None]
        scatters = (1 - added) * self.scatters + added * np.eye(2)
        return replace(self, means=np.sqrt(1 - added[:, 0]) * self.means, scatters=scatters)

    def along(self, direction: Array) -> "ProjectedGuess":
        """The distribution of z @ `direction`."""
        scales = np.sqrt(self.scatters @ direction @ direction)
        return ProjectedGuess(self.weights, self.means @ direction, scales, self.degrees)

    def draw(self, size: int, rng: np.random.Generator) -> Array:
        k = rng.choice(self.weights.size, size, p=self.weights / self.weights.sum())
        noise = np.linalg.cholesky(self.scatters)[k] @ rng.normal(size=(size, 2, 1))
        heavy = np.isfinite(self.degrees[k])
        nu = self.degrees[k][heavy, None, None]
        noise[heavy] *= np.sqrt(nu / rng.chisquare(nu))
        return self.means[k] + noise[..., 0]


@dataclass(frozen=True, eq=False, repr=False)
class ProjectedGuess(InvertedNumerically, Stored, kind="projected guess"):
    """One projection of a guess in the plane."""

    weights: Array
    means: Array
    scales: Array
    degrees: Array

    def __repr__(self) -> str:
        return _name(self.degrees)

    def support(self) -> Support:
        return -np.inf, np.inf

    @np.errstate(over="ignore", invalid="ignore")
    def logpdf(self, x: ArrayLike) -> Array:
        t, heavy = self._standardised(x), np.isfinite(self.degrees)
        terms = -(t**2 + np.log(2 * np.pi)) / 2
        terms[..., heavy] = student_logpdf(t[..., heavy], self.degrees[heavy])
        return log_sum_exp(np.moveaxis(terms + np.log(self.weights / self.scales), -1, 0))[
            ()
        ]

    def cdf(self, x: ArrayLike) -> Array:
        return self._both_tails(x)[0]

    def sf(self, x: ArrayLike) -> Array:
        return self._both_tails(x)[1]

    def _both_tails(self, x: ArrayLike) -> tuple[Array, Array]:
        t, heavy = self._standardised(x), np.isfinite(self.degrees)
        outward, lesser = -abs(t), np.zeros(t.shape)
        # Beside a heavy tail, a far normal one adds nothing but time.
        needed = ~(outward < -NEGLIGIBLE_BEYOND) | ~heavy.any()
        lesser[needed] = special.ndtr(outward[needed])
        lesser[..., heavy] = special.stdtr(self.degrees[heavy], outward[..., heavy])
        beyond = ~np.signbit(t)
        signed = np.copysign(lesser, t) @ self.weights
        below, above = beyond @ self.weights - signed, ~beyond @ self.weights + signed
        return np.minimum(below, 1), np.minimum(above, 1)

    def _standardised(self, x: ArrayLike) -> Array:
        return (np.asarray(x, dtype=float)[..., None] - self.means) / self.scales


@dataclass(frozen=True, eq=False, repr=False)
class PlaneGuess(Stored, kind="plane guess"):
    """A guess in the units of the data. `shares` says what it is made of."""

    frame: Frame
    components: Components
    _shares: tuple[tuple[str, float], ...]

    @property
    def shares(self) -> dict[str, float]:
        """The weight of each candidate, largest first."""
        return dict(self._shares)

    def __repr__(self) -> str:
        return named_blend(self.shares) if len(self._shares) > 1 else self._shares[0][0]

    def logpdf(self, points: ArrayLike) -> Array:
        """The logarithm of `pdf`."""
        return self.in_data_units(self.components.log_density, points)

    def pdf(self, points: ArrayLike) -> Array:
        """The density at `points`, whose last axis holds the two coordinates."""
        return np.exp(self.logpdf(points))

    def in_data_units(
        self, log_density: Callable[[Array], Array], points: ArrayLike
    ) -> Array:
        """A log density of the whitened coordinates, as one of `points`."""
        at = checked_positions(points)
        values = log_density(self.frame.whiten(at.reshape(-1, 2))).reshape(at.shape[:-1])
        return np.where(np.isinf(at).any(axis=-1), -np.inf, values - self.frame.log_area)[
            ()
        ]


def plane_view(guess: Any) -> PlaneGuess:
    """`guess` as a mixture, whitened so that a normal one is N(0, I) as §3.9 asks."""
    if isinstance(guess, PlaneGuess):
        return guess
    kind = type(guess).__name__
    if kind == "multivariate_normal_frozen":
        mean, scatter, degrees = guess.mean, guess.cov, np.inf
    elif kind == "multivariate_t_frozen":
        mean, scatter, degrees = guess.loc, guess.shape, guess.df
    else:
        raise TypeError(
            "The guess must be scipy.stats.multivariate_normal(mean, cov), a multivariate_t "
            f"or another bivariate estimate's .guess, not {kind}. "
            "To give m without a guess, name it: fit_bivariate(xy, m=10)."
        )
    if mean.shape != (2,):
        raise ValueError(f"The guess is in {mean.size} dimensions, and the data in 2.")
    with np.errstate(all="ignore"):
        frame = Frame.of_moments(np.array(mean, dtype=float), scatter)
        if not np.isfinite([*mean, frame.log_area]).all():
            raise ValueError(
                "The guess has no density. Its mean must be finite, its variances positive "
                "and its correlation strictly between −1 and 1."
            )
    components = Components.standard(degrees)
    return PlaneGuess(frame, components, ((_name(components.degrees), 1.0),))


def _name(degrees: Array) -> str:
    if degrees.size > 1:
        return f"mixture of {degrees.size} components"
    return "normal" if np.isinf(degrees[0]) else f"t({degrees[0]:.4g})"
