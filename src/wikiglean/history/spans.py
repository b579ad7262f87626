"""Runs of places in a flat array, for both building and reading an index."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def spans(firsts: NDArray[np.integer[Any]], sizes: NDArray[np.integer[Any]]) -> NDArray[np.integer[Any]]:
    """The ranges that begin at `firsts` and have these `sizes`, end to end."""
    places = np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes)
    places += np.arange(len(places))
    return places
