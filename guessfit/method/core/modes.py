"""Finds the peaks of a density that are worth a name."""

import numpy as np
from scipy.optimize.elementwise import find_minimum

from guessfit.method.core.arrays import Array
from guessfit.method.core.panels import Nodes, Panels

# A mode rises above the higher of its two valleys by this share of its own height, and
# holds this much probability above that level. Neither depends on the other peaks' heights,
# so a pole hides nothing.
LEAST_RISE, LEAST_EXCESS = 0.01, 1e-3
# Log densities this close are equal, but for round-off.
TIE = 1e-9
# A peak is on a bound if it is no further from it than this share of its way to the median.
ON_BOUND = 1e-12


def modes_of(panels: Panels) -> Array:
    """The modes of the density that `panels` cover, in increasing order."""
    x, logs, weights = (part.ravel() for part in panels.halves.nodes)
    # In a panel that is a few floats wide, some nodes coincide.
    x, first, place = np.unique(x, return_index=True, return_inverse=True)
    curve = Nodes(x, logs[first], np.bincount(place, weights).astype(float))
    if np.ptp(curve.log_heights) < LEAST_RISE:
        return np.empty(0)
    return _summits(panels, curve, _peaks(curve))


def _peaks(curve: Nodes) -> list[int]:
    """The top node of each mode. Hills too slight to count join a neighbour, one by one."""
    logs = curve.log_heights
    steps = np.diff(np.round(logs / TIE), prepend=-np.inf, append=-np.inf)
    moves = np.flatnonzero(abs(steps) > 0)
    turns = np.diff(np.sign(steps[moves]))
    peaks = moves[:-1][turns < 0].tolist()
    valleys = [0, *moves[:-1][turns > 0], logs.size - 1]
    floors = [-np.inf, *logs[valleys[1:-1]], -np.inf]

    def standing(k: int) -> float:
        floor, hill = max(floors[k : k + 2]), slice(valleys[k], valleys[k + 1] + 1)
        excess = float(curve.weights[hill] @ np.fmax(-np.expm1(floor - logs[hill]), 0))
        return min(-np.expm1(floor - logs[peaks[k]]) / LEAST_RISE, excess / LEAST_EXCESS)

    standings = [standing(k) for k in range(len(peaks))]
    while len(peaks) > 1 and standings[k := int(np.argmin(standings))] < 1:
        joins_next = k == 0 or floors[k + 1] > floors[k]
        del peaks[k], standings[k], valleys[k + joins_next], floors[k + joins_next]
        standings[k - 1 + joins_next] = standing(k - 1 + joins_next)
    return peaks


def _summits(panels: Panels, curve: Nodes, peaks: list[int]) -> Array:
    """The top near each of `peaks`: a bound, the middle of a level stretch, or a maximum."""
    (x, logs, weights), density = curve, panels.density
    # The nearest node on each side that is not level with the peak, or one past the end.
    sides = []
    for peak in peaks:
        others = np.flatnonzero(np.r_[True, abs(logs - logs[peak]) > TIE, True]) - 1
        sides.append(others[np.searchsorted(others, peak) + np.array([-1, 0])])
    left, right = np.transpose(sides)
    start, end = x[left.clip(min=0)], x[right.clip(max=x.size - 1)]

    # On a scale of its own, the search keeps its digits far from 0.
    def depth(u: Array, origin: Array, width: Array) -> Array:
        return -density.logpdf(origin + u * width)

    top, width = x[peaks], end - start
    bracket = (start - top) / width, np.zeros(top.size), (end - top) / width
    found = find_minimum(depth, bracket, args=(top, width), tolerances={"xatol": 1e-7})
    middle = x[left + 1] / 2 + x[right - 1] / 2
    # Nodes crowd around an edge, and a tie among those alone shows nothing.
    level = (x[right - 1] - x[left + 1] > width / 10) | np.isnan(found.x)
    bounds = np.array(density.support())
    median = x[np.searchsorted(np.cumsum(weights), 0.5)]
    on_low, on_high = abs(top - bounds[:, None]) <= ON_BOUND * abs(top - median)
    cases = [on_low | (left < 0), on_high | (right == x.size), level]
    return np.select(cases, [*bounds, middle], top + found.x * width)
