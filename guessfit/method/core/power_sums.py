"""Polynomials with positive coefficients in e^t, summed without overflow."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guessfit.method.core.arrays import Array, Ranks, log_sum_exp, slices

# Below this many terms, blocks save nothing.
LEAST_BLOCKED, LONGEST_BLOCK = 24, 32
# Within a block, the powers of e^t must stay above e to minus this.
BLOCK_RANGE = 600.0
# So this floor on a block's exponent adds nothing, and spares exp its slow underflow.
LEAST_BETWEEN = -700.0
# From this many blocks on, those are left out that are below the largest by this exponent.
LEAST_WINDOWED, NEGLIGIBLE = 100, 50.0
# Points share a window if their binomials lie within this many standard deviations.
WINDOW_SDS = 20


@dataclass(frozen=True, eq=False)
class PowerSums:
    """Σ_j exp(log_terms_j + k_j t), for each row of `log_terms`.

    k_j is j for t < 0 and j − degree otherwise, so that no power is large and positive.
    """

    log_terms: Array

    @property
    def width(self) -> int:
        """About how many numbers a call to `at` holds for each point."""
        return self.log_terms.shape[1] if self._block == 1 else 1

    @np.errstate(all="ignore")
    def at(self, rows: Ranks, t: Array) -> Array:
        """The log of the sum, and the mean of j under its terms, at each row's finite t."""
        if self._block == 1:
            return _plain(
                self.log_terms[rows] if len(self.log_terms) > 1 else self.log_terms, t
            )
        result, upper = np.empty((2, t.size)), t >= 0
        near = abs(t) * self._block <= BLOCK_RANGE
        for length, chosen in [(self._block, near), (1, ~near)]:
            for side in (False, True):
                if (points := np.flatnonzero(chosen & (upper == side))).size:
                    result[:, points] = self._blocks(length, side).at(-abs(t[points]))
        result[1, upper] = self.log_terms.shape[1] - 1 - result[1, upper]
        return result

    @cached_property
    def _block(self) -> int:
        rows, terms = self.log_terms.shape
        return (
            1 if rows > 1 or terms < LEAST_BLOCKED else min(int(terms**0.5), LONGEST_BLOCK)
        )

    def _blocks(self, length: int, from_top: bool) -> "Blocks":
        if (key := (length, from_top)) not in self._made:
            self._made[key] = Blocks.of(self.log_terms[0, :: -1 if from_top else 1], length)
        return self._made[key]

    @cached_property
    def _made(self) -> dict[tuple[int, bool], "Blocks"]:
        return {}


def _plain(log_terms: Array, t: Array) -> Array:
    j = np.arange(log_terms.shape[-1], dtype=float)
    terms = j[:, None] - j[-1] * (t >= 0)
    terms *= t
    terms += log_terms.T
    return np.array([log_sum_exp(terms), j @ terms / terms.sum(axis=0)])


@dataclass(frozen=True, eq=False)
class Blocks:
    """With j = aL + b, e^(jt) = e^(aLt) e^(bt): a product of matrices, and few exponentials."""

    firsts: Array  # the first j of each block
    scales: Array  # the log of its largest coefficient
    scaled: Array  # its coefficients over that one, without and with the factor j

    @classmethod
    def of(cls, log_terms: Array, length: int) -> "Blocks":
        filler = np.full(-log_terms.size % length, -np.inf)
        blocks = np.append(log_terms, filler).reshape(-1, length)
        scales = blocks.max(axis=1, keepdims=True)
        scaled = np.exp(blocks - np.where(np.isfinite(scales), scales, 0))
        j = np.arange(float(scaled.size)).reshape(scaled.shape)
        return cls(j[:, :1].copy(), scales, np.stack([scaled, scaled * j]))

    def at(self, t: Array) -> Array:
        """As `PowerSums.at`, for t ≤ 0."""
        result, length = np.empty((2, t.size)), self.scaled.shape[-1]
        for points, window in self._windows(t):
            firsts, scales, scaled = (
                self.firsts[window],
                self.scales[window],
                self.scaled[:, window],
            )
            for part in slices(points.size, 2 * (firsts.size + length)):
                u = t[points[part]]
                within = scaled @ np.exp(np.arange(length)[:, None] * u)
                between = scales + firsts * u
                between -= (peak := between.max(axis=0))
                np.exp(np.maximum(between, LEAST_BETWEEN, out=between), out=between)
                total, moment = np.einsum("sap,ap->sp", within, between)
                result[:, points[part]] = peak + np.log(total), moment / total
        return result

    def _windows(self, t: Array) -> Iterator[tuple[np.ndarray, slice]]:
        """Groups of close points, each with the run of blocks that matter to any of them.

        As t grows, the weight moves to larger j. So the run starts where that of the group's
        least t does, and ends with that of its greatest.
        """
        _, count, length = self.scaled.shape
        if count < LEAST_WINDOWED:
            yield np.arange(t.size), slice(None)
            return
        order = np.argsort(t)
        sds = 2 * np.sqrt(count * length) * np.arctan(np.exp(t[order] / 2))
        for points in np.split(order, 1 + np.flatnonzero(np.diff(sds // WINDOW_SDS))):
            ends = t[points[[0, -1]], None]
            tops = self.scales.T + self.firsts.T * ends
            # A block's largest coefficient may be its last, whose power is smaller.
            least = tops.max(axis=1, keepdims=True) + (length - 1) * ends - NEGLIGIBLE
            low, high = tops >= least
            yield points, slice(low.argmax(), count - high[::-1].argmax())
