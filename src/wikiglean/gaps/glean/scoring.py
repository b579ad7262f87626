"""How much of an editor's time a statement is worth: fitted weights, then the source's standing."""

from collections.abc import Mapping

import numpy as np

from wikiglean.gaps.glean.candidates import Candidates
from wikiglean.gaps.glean.cues import table_of
from wikiglean.gaps.glean.statements import Floats
from wikiglean.model.documents import Rating

Weights = Mapping[str, float]

_STANDING: dict[Rating, float] = {"reliable": 1.25, "unrated": 1.0, "mixed": 0.85, "unreliable": 0.5}
_LOWEST_STANDING = 0.3
_COST_OF_LENGTH = 0.5  # a sentence four times as long must be worth twice as much


def fitted_weights() -> Weights:
    return table_of("weights")


def scores_of(candidates: Candidates, weights: Weights) -> Floats:
    """Above 0, and comparable only within one answer."""
    signals, statements = candidates.signals, candidates.statements
    worth = sum(
        (weight * signals[name] for name, weight in weights.items()), -_COST_OF_LENGTH * signals["words"]
    )
    standing = np.array([_STANDING.get(used.page.rating, _LOWEST_STANDING) for used in statements.pages])
    scores: Floats = np.exp(worth - worth.max()) * standing[statements.page]
    return scores
