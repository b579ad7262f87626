"""How far the terms of many statements are found in an article, and in which passages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass(frozen=True, kw_only=True)
class Overlap:
    """One value for each statement. Shares are of distinct terms."""

    closest: Integers  # a passage's number, or -1 where no term is shared
    in_article: Floats  # share of the statement found anywhere in the article
    in_closest: Floats  # share of the statement found in the closest passage
    of_closest: Floats  # share of the closest passage found in the statement


class PassageIndex:
    def __init__(self, passages: Sequence[Sequence[str]]) -> None:
        self.holders: dict[str, list[int]] = {}
        self.sets = [set(terms) for terms in passages]
        for number, terms in enumerate(self.sets):
            for term in terms:
                self.holders.setdefault(term, []).append(number)

    def overlap(self, statements: Sequence[Sequence[str]]) -> Overlap:
        from collections import Counter
        from itertools import chain

        rows = []
        for statement in statements:
            own = set(statement)
            known = sorted(own & self.holders.keys())
            if not known:
                rows.append((-1, 0.0, 0.0, 0.0))
                continue
            best = Counter(chain.from_iterable(self.holders[t][:64] for t in known)).most_common(1)[0][0]
            shared = len(own & self.sets[best])
            rows.append((best, len(known) / len(own), shared / len(own), shared / len(self.sets[best])))
        a, b, c, d = np.array(rows).reshape(-1, 4).T
        return Overlap(closest=a.astype(np.int64), in_article=b, in_closest=c, of_closest=d)
