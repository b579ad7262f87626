"""The index: who edited which article, as flat arrays that can be memory-mapped."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

ALL_MINOR = 1
ALL_REVERTED = 2


@dataclass(frozen=True, kw_only=True, eq=False)
class Pairs:
    """Editor-article pairs. Articles and editors are numbered from 0; articles in title order."""

    # Editor e's pairs are at editor_starts[e]:editor_starts[e + 1], in the order of first edit.
    editor_starts: NDArray[np.int64]
    editor_articles: NDArray[np.int32]
    # One value a pair, in that same order; None where the source lacks it.
    first_edit: NDArray[np.uint32] | None  # seconds since 1970
    edit_counts: NDArray[np.uint16] | None
    bytes_added: NDArray[np.int32] | None
    flags: NDArray[np.uint8] | None  # ALL_MINOR and ALL_REVERTED
    # Article a's pairs are at article_starts[a]:article_starts[a + 1], in the order of editors.
    article_starts: NDArray[np.int64]
    article_editors: NDArray[np.int32]
    article_pairs: NDArray[np.uint32]  # where each of them is in the arrays above
    # A live sample holds only some pairs, and gives the true sizes of the sets here.
    editor_totals: NDArray[np.int64] | None = None
    article_totals: NDArray[np.int64] | None = None
