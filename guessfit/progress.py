"""The progress bar of a long computation."""

import sys
from typing import Any

from tqdm import tqdm


def progress_bar(steps: Any, name: str, total: int | None, delay: float) -> Any:
    """A bar that appears after `delay` seconds, and leaves no trace."""
    # In a notebook, a bar on stderr would leave a red stripe that looks like an error.
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    return tqdm(steps, name, total, leave=False, file=stream, delay=delay)
