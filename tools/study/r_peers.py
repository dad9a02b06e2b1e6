"""Density estimates from R's packages. Only re-running a stored study needs R."""

import io
import subprocess

import numpy as np

from guessfit.method.core.arrays import Array

PROGRAM = """
rows <- as.matrix(read.table(file("stdin")))
x <- rows[1:{n}, ]; at <- rows[-(1:{n}), ]
set.seed(0)
cat(format(suppressMessages({{ {heights} }}), digits = 15), sep = "\\n")
"""


def r_density(heights: str, x: Array, at: Array) -> Array:
    """The value of the R expression `heights`, which fits `x` and reads the fit `at` points."""
    rows = io.StringIO()
    np.savetxt(rows, np.concatenate([x, at]))
    command = ["Rscript", "-e", PROGRAM.format(n=len(x), heights=heights)]
    printed = subprocess.check_output(command, input=rows.getvalue(), text=True)
    return np.array(printed.split(), dtype=float)


def mclust(x: Array, at: Array) -> Array:
    """mclust's mixture of normals, whose size and form BIC chooses. It takes no bounds."""
    heights = (
        "library(mclust); predict(densityMclust(x, verbose = FALSE, plot = FALSE), at)"
    )
    return r_density(heights, x, at)
