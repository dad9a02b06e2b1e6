"""Opens a pickle of version 1, which held each object's attributes under its class's path."""

import pickle
from types import SimpleNamespace
from typing import IO, Any

import numpy as np

from guessfit.storage import KINDS, VERSION, restore


class Unpickler(pickle.Unpickler):
    """Reads every version. Each object of version 1 becomes today's as it is read."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        # A fit that serves as another's guess must keep the guess that it had chosen.
        self._as_saved: dict[int, Any] = {}

    def find_class(self, module: str, name: str) -> Any:
        if module != "estimator" and not module.startswith("guessfit.method."):
            return super().find_class(module, name)
        if name not in MIGRATIONS:
            return type(name, (), {})  # a bare holder of attributes
        kind, _ = MIGRATIONS[name]
        return type(
            name, (KINDS[kind],), {"__setstate__": lambda *two: self._migrate(*two)}
        )

    def _migrate(self, stand_in: Any, state: dict[str, Any]) -> None:
        old, (kind, migration) = (
            SimpleNamespace(**state),
            MIGRATIONS[type(stand_in).__name__],
        )
        if "guess" in state:
            old.guess = self._as_saved.get(id(old.guess), old.guess)
        record = migration(old)
        if record.get("chosen"):
            self._as_saved[id(stand_in)] = restore(
                VERSION, kind, record | {"chosen": False}
            )
            record["guess"] = None
        # Other objects already hold the stand-in, so it must turn into the new object.
        restored = restore(VERSION, kind, record)
        vars(stand_in).update(vars(restored))
        object.__setattr__(stand_in, "__class__", type(restored))


def _same(*names: str) -> Any:
    return lambda old: {name: getattr(old, name) for name in names}


def _estimate(old: Any) -> dict[str, Any]:
    tally, weights = old._data.tally, None
    copies = None if tally.totals is None else np.diff(tally.totals, prepend=0)
    if tally.design.p.size > 2:
        # A weighted fit kept its effective rows, and how the squared weights lay along them.
        counts = np.ones(tally.values.size) if copies is None else copies
        p = np.cumulative_sum(counts, include_initial=True) / counts.sum()
        squares = np.diff(np.interp(p, tally.design.p, tally.design.squares_below))
        weights = np.array([counts, counts.sum() * squares])
    column = restore(
        VERSION, "column", {"values": tally.values, "copies": copies, "weights": weights}
    )
    return {
        "sample": restore(VERSION, "sample", {"column": column, "named_atoms": ()}),
        "as_recorded": True,
        "guess": old.guess,
        "chosen": old._guess_error is not None,
        "support": old.guess.support(),
        "m": old.m,
        "name": old._name,
    }


def _bivariate(old: Any) -> dict[str, Any]:
    view = old._view
    # Only the whitened points were kept. Rounding off the last bits restores their ties.
    decimals = [12 - int(np.log10(margin.scale)) for margin in view._margins]
    columns = view._restore(view._parts[0].frame.restore(old._sample.z)).T
    points = np.column_stack(list(map(np.round, columns, decimals)))
    return {
        "points": points,
        "guess": old.guess,
        "chosen": old._guess_was_chosen,
        "m": old.m,
        "directions": old.directions,
        "names": old._names,
    }


def _blend(old: Any) -> dict[str, Any]:
    return {
        "shares": {part.name: part.weight for part in old._parts},
        "weights": [part.weight for part in old._parts],
        "parts": [part.mixture for part in old._parts],
        "cuts": old._cells.edges[1:-1],
    }


def _parametric(old: Any) -> dict[str, Any]:
    renamed = {"family": old.family.name, "ends": old.support}
    return _same("origin", "unit", "parameters")(old) | renamed


# For each class of version 1: today's kind, and how its record is made.
MIGRATIONS: dict[str, tuple[str, Any]] = {
    "Estimate": ("estimate", _estimate),
    "Estimates": (
        "estimates",
        lambda old: {"samples": old._data.ordered, "guess": old.guess, "m": old.m},
    ),
    "SplitAverage": ("split average", _same("parts")),
    "BivariateEstimate": ("bivariate estimate", _bivariate),
    "Projection": ("projection", _same("angle", "centre", "coefficients", "estimate")),
    "Blend": ("blend", _blend),
    "Mixture": ("parametric", _parametric),
    "ExpPolynomial": (
        "maximum entropy",
        lambda old: {"exponent": old._exponent, "support": old._support},
    ),
    "Frame": ("frame", _same("centre", "scales", "correlation")),
    "Components": ("plane components", _same("weights", "means", "scatters", "degrees")),
    "LineMixture": ("projected guess", _same("weights", "means", "scales", "degrees")),
    "PlaneMixture": ("plane guess", _same("frame", "components", "_shares")),
}
