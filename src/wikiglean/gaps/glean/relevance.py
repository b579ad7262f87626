"""Whether a page is about the article's subject, a namesake, or something else."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from wikiglean.gaps.glean.reading import Reading
from wikiglean.gaps.glean.subject import Subject
from wikiglean.text.terms import terms

_OPENING_SENTENCES = 3
# Pages on unrelated subjects stay below the first likeness, and pages on a namesake below the second.
_SOME_LIKENESS = 0.18
_STRONG_LIKENESS = 0.25


@dataclass(frozen=True, kw_only=True)
class Relevance:
    named: list[float]  # for each sentence, the largest share of a name's terms that it holds
    headlined: float  # the same for the page's title and address
    opening: float  # and for its first statements
    defined: float  # share of the subject's defining terms that the page holds
    qualified: bool  # it holds a term of the title's qualifier, or there is none
    likeness: float  # cosine with the article's lead, the names apart

    @property
    def naming(self) -> float:
        return max([self.headlined, *self.named])

    @property
    def is_on_subject(self) -> bool:
        if self.likeness >= _STRONG_LIKENESS:
            return self.naming > 0 or self.defined >= 0.5
        if not self.qualified:
            return False
        if self.naming == 1:
            return self.defined >= 0.21 or self.likeness >= _SOME_LIKENESS
        return self.naming >= 0.5 and (self.likeness >= _SOME_LIKENESS or self.defined >= 0.6)


def relevance_of(reading: Reading, subject: Subject, language: str) -> Relevance:
    page, names = reading.page, subject.all_name_terms
    headline = terms(f"{page.title} {unquote(page.url)}", language)
    named = [_share_of_name(sentence.terms, subject, names) for sentence in reading.sentences]
    stated = [share for share, sentence in zip(named, reading.sentences, strict=True) if sentence.wording]
    held = reading.counts.keys() | headline
    lead = {term: count * (1 + (term in subject.defining)) for term, count in subject.lead.items()}
    return Relevance(
        named=named,
        headlined=_share_of_name(headline, subject, names),
        opening=max(stated[:_OPENING_SENTENCES], default=0.0),
        defined=len(subject.defining & held) / len(subject.defining) if subject.defining else 1.0,
        qualified=not subject.qualifier or not subject.qualifier.isdisjoint(held),
        likeness=likeness(reading.counts, lead, names),
    )


def likeness(page: Counter[str], other: Mapping[str, int], ignored: frozenset[str]) -> float:
    """The cosine of the square roots of two texts' term counts."""
    counts = {term: count for term, count in other.items() if term not in ignored}
    shared = sum(math.sqrt(count * page[term]) for term, count in counts.items() if term in page)
    size = page.total() - sum(page[term] for term in ignored)
    return shared / math.sqrt(size * sum(counts.values())) if shared else 0.0


def _share_of_name(its_terms: list[str], subject: Subject, names: frozenset[str]) -> float:
    if held := names.intersection(its_terms):
        return max(len(name & held) / len(name) for name in subject.name_terms)
    return 0.0
