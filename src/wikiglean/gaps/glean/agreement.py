"""Which statements say much the same, found without comparing all pairs."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wikiglean.gaps.glean.statements import Floats, Integers, Statements

MOST_HOLDERS = 64  # through one term, a statement meets at most this many others, from the best pages
_BLOCK = 2000  # statements compared at a time, to bound memory
_LEAST_SHARE = 0.2


@dataclass(frozen=True, kw_only=True)
class Echoes:
    """Pairs of statements from independent sources that share terms, weighted by rarity."""

    first: Integers
    second: Integers
    cosine: Floats


def echoes_of(statements: Statements) -> Echoes:
    by_term = csr_array(statements.matrix.T)
    holders = np.diff(by_term.indptr)
    place = np.arange(by_term.nnz) - np.repeat(by_term.indptr[:-1], holders)
    by_term.data = np.repeat(statements.rarity, holders) * (place < MOST_HOLDERS)
    by_term.eliminate_zeros()
    blocks = []
    for start in range(0, len(statements), _BLOCK):
        shared = (statements.matrix[start : start + _BLOCK] @ by_term).tocoo()
        first, second = shared.row + start, shared.col
        cosine = shared.data / np.sqrt(statements.weights[first] * statements.weights[second])
        kept = (cosine >= _LEAST_SHARE) & (statements.voice[first] != statements.voice[second])
        blocks.append((first[kept], second[kept], cosine[kept]))
    first, second, cosine = map(np.concatenate, zip(*blocks, strict=True))
    return Echoes(first=first.astype(np.int64), second=second.astype(np.int64), cosine=cosine)


def best_by_voice(statements: Statements, echoes: Echoes) -> tuple[Integers, Floats]:
    """A statement's row and its closest echo's cosine, once for each other voice that has one."""
    voices = len(statements.pages)
    pairs, place = np.unique(echoes.first * voices + statements.voice[echoes.second], return_inverse=True)
    best = np.zeros(len(pairs))
    np.maximum.at(best, place, echoes.cosine)
    return pairs // voices, best
