"""From an article and its pages to the statements that could be suggested, with their signals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wikiglean.gaps.glean.screening import UsedPage
from wikiglean.gaps.glean.signals import Signals, signals_of
from wikiglean.gaps.glean.statements import Flags, Statements
from wikiglean.gaps.glean.subject import Subject
from wikiglean.gaps.novelty.knowledge import ArticleKnowledge, Comparison

_MOST_IN_ONE_PASSAGE = 0.55
_LEAST_NOVELTY = 0.33


@dataclass(frozen=True, kw_only=True)
class Candidates:
    statements: Statements
    compared: Comparison
    signals: Signals
    is_new: Flags
    is_on_subject: Flags


def candidates_of(
    pages: Sequence[UsedPage], subject: Subject, knowledge: ArticleKnowledge
) -> Candidates | None:
    """None where the pages hold no statement."""
    statements = Statements(pages, subject, knowledge.language)
    if not len(statements):
        return None
    compared = knowledge.compare(statements.terms)
    signals = signals_of(statements, subject, compared)
    return Candidates(
        statements=statements,
        compared=compared,
        signals=signals,
        is_new=(compared.in_closest < _MOST_IN_ONE_PASSAGE) & (compared.novelty >= _LEAST_NOVELTY),
        is_on_subject=np.ones(len(statements), dtype=bool),
    )
