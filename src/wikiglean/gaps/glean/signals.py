"""The numbers by which a statement is scored. All but two are free of any one language's words."""

import numpy as np
from scipy.sparse import csr_array

from wikiglean.gaps.glean.agreement import best_by_voice, echoes_of
from wikiglean.gaps.glean.statements import Floats, Statements
from wikiglean.gaps.glean.subject import Subject
from wikiglean.gaps.novelty.overlap import Overlap

Signals = dict[str, Floats]

_NEIGHBOURS = 3  # statements on each side


def signals_of(statements: Statements, subject: Subject, overlap: Overlap) -> Signals:
    own = _wording(statements) | _against_article(statements, subject, overlap) | _page(statements)
    own |= _agreement(statements, subject, own)
    return own | _surroundings(statements, own)


def _wording(statements: Statements) -> Signals:
    words = np.array([wording.words for wording in statements.wordings])
    return {
        "words": np.log(words),
        "terms": np.log(statements.sizes),
        "terms_per_word": np.minimum(statements.sizes / words, 1),
        "numbers": np.minimum(statements.matrix @ statements.is_number, 4),
        "rarity": statements.weights / statements.sizes / np.log(len(statements) + 50),
        "fleeting": np.array([wording.fleeting for wording in statements.wordings], dtype=float),
        "points_back": np.array([wording.points_back for wording in statements.wordings], dtype=float),
        "names_subject": statements.named,
    }


def _against_article(statements: Statements, subject: Subject, overlap: Overlap) -> Signals:
    lead, body = statements.vector_of(subject.lead), statements.vector_of(subject.body)
    known = np.maximum(lead, body)
    return {
        "in_lead": statements.weighted_share(lead),
        "in_body_only": statements.weighted_share(known - lead),
        "known_names": np.log1p(statements.matrix @ (known * statements.is_name)),
        "in_closest": overlap.in_closest,
        "of_closest": overlap.of_closest,
    }


def _page(statements: Statements) -> Signals:
    found = [used.relevance for used in statements.pages]
    by_page = {
        "page_likeness": [relevance.likeness for relevance in found],
        "page_headline": [relevance.headlined for relevance in found],
        "page_mentions": [np.log1p(relevance.named.count(1)) for relevance in found],
        "page_size": np.log1p(np.bincount(statements.page, minlength=len(found))),
    }
    return {name: np.array(values)[statements.page] for name, values in by_page.items()}


def _agreement(statements: Statements, subject: Subject, own: Signals) -> Signals:
    size = len(statements)
    new = 1 - statements.vector_of([*subject.lead, *subject.body])
    by_voice = csr_array((np.ones(size), (statements.voice, np.arange(size)))) @ statements.matrix
    voices = np.bincount(by_voice.indices, minlength=len(new))
    spread = np.log(voices) / np.log(by_voice.shape[0] + 1)
    rows, cosines = best_by_voice(statements, echoes_of(statements))
    closest_echo = np.zeros(size)
    np.maximum.at(closest_echo, rows, cosines)
    # Past 0.6 a sentence is more likely copied than confirmed, so it counts no more.
    echoes = np.log1p(3 * np.bincount(rows, np.minimum(cosines, 0.6) - 0.15, size))
    return {
        "spread": statements.share(spread),
        "spread_of_new": statements.share(spread * new),
        "unshared": statements.share((voices == 1).astype(float)),
        "closest_echo": np.minimum(closest_echo, 0.5),
        "echoes": echoes,
        "echoes_of_new": echoes * statements.weighted_share(new),
        "new_terms_by_name": _company(statements, new, own["names_subject"]),
        "new_terms_by_likeness": _company(statements, new, own["page_likeness"]),
    }


def _company(statements: Statements, chosen: Floats, values: Floats) -> Floats:
    """How far above the usual value the other statements are that hold this one's chosen terms."""
    centred = values - values.mean()
    weight = chosen / (statements.holders + 1)
    return statements.share(weight * (statements.matrix.T @ centred)) - centred * statements.share(weight)


def _surroundings(statements: Statements, own: Signals) -> Signals:
    sizes = np.bincount(statements.page)
    paragraph = np.unique(statements.paragraph, return_inverse=True)[1]
    return {
        "paragraph_size": np.log(np.bincount(paragraph))[paragraph],
        "page_in_lead": (np.bincount(statements.page, own["in_lead"]) / (sizes + 3))[statements.page],
        **{f"near_{name}": _near(statements, own[name]) for name in ("names_subject", "in_lead", "echoes")},
    }


def _near(statements: Statements, values: Floats) -> Floats:
    """The mean over a statement's neighbours on its page."""
    total, count = np.zeros(len(values)), np.full(len(values), 0.5)
    for step in range(1, _NEIGHBOURS + 1):
        same_page = statements.page[step:] == statements.page[:-step]
        total[step:] += values[:-step] * same_page
        total[:-step] += values[step:] * same_page
        count[step:] += same_page
        count[:-step] += same_page
    return total / count
