"""What an article is about: the subject's names, and the words that tell it from a namesake."""

import re
from collections import Counter
from dataclasses import dataclass

from wikiglean.gaps.glean.cues import UNSPACED, cues_of
from wikiglean.gaps.novelty.knowledge import ArticleKnowledge
from wikiglean.model.documents import Article
from wikiglean.text.terms import terms

_QUALIFIER = re.compile(r"\s*[(（][^()（）]*[)）]$|, .*$")
_NAME = r"""[ :]+(?:the )?["“«„]?([^\W\d_][\w'’./–-]*(?: [\w'’./–-]+){0,6})"""
_UNSPACED_NAME = r"[はを:：「]*([^\s、。，（）()「」ぁ-ゟ]{2,12})"
_LEAD_SENTENCES = 12


@dataclass(frozen=True, kw_only=True)
class Subject:
    names: tuple[str, ...]
    name_terms: tuple[frozenset[str], ...]  # of each name that has any
    qualifier: frozenset[str]  # terms of the "(planet)" or ", Ohio" that ends the title
    defining: frozenset[str]  # terms of the qualifier and the first sentence, the names apart
    lead: Counter[str]  # how many of the lead's sentences hold each term
    body: Counter[str]  # the same for the rest

    @property
    def all_name_terms(self) -> frozenset[str]:
        return frozenset().union(*self.name_terms)


def subject_of(article: Article, knowledge: ArticleKnowledge) -> Subject:
    language = knowledge.language
    first = knowledge.passages[0].text if knowledge.passages else ""
    short_title = _QUALIFIER.sub("", article.title) or article.title
    names = tuple(
        dict.fromkeys(
            filter(None, [short_title, *article.other_names, *_aliases(first, short_title, language)])
        )
    )
    unnamed = f"{article.title} {first}"
    for name in sorted(names, key=len, reverse=True):
        unnamed = re.sub(re.escape(name), " ", unnamed, count=1 + (name == short_title), flags=re.IGNORECASE)
    lead: Counter[str] = Counter()
    body: Counter[str] = Counter()
    for number, (passage, its_terms) in enumerate(
        zip(knowledge.passages, knowledge.passage_terms, strict=True)
    ):
        in_lead = number == 0 or (not passage.section and number < _LEAD_SENTENCES)
        (lead if in_lead else body).update(dict.fromkeys(its_terms, 1))
    return Subject(
        names=names,
        name_terms=tuple(dict.fromkeys(filter(None, (frozenset(terms(name, language)) for name in names)))),
        qualifier=frozenset(terms(article.title.removeprefix(short_title), language)),
        defining=frozenset(terms(unnamed, language)),
        lead=lead,
        body=body,
    )


def _aliases(first_sentence: str, title: str, language: str) -> list[str]:
    """Names that follow words such as "also known as"."""
    cues = sorted(cues_of(language, "alias").phrases["alias"], key=len, reverse=True)
    if not cues:
        return []
    if language in UNSPACED:
        return re.findall(f"(?:{'|'.join(cues)}){_UNSPACED_NAME}", first_sentence)
    # Further on, "or" and "called" bring in other things than the subject.
    found = re.findall(rf"\b(?:{'|'.join(cues)})(?={_NAME})", first_sentence[:160])
    return [name for text in found if (name := _name_at_start(text, title)) and len(name) > 2]


def _name_at_start(text: str, title: str) -> str:
    """Capitalised words, and those of the title ("Tiruchi rifle")."""
    words = text.split()
    kept = 0
    for number, word in enumerate(words):
        if word[0].isupper() or (number and len(word) > 3 and word in title.split()):
            kept = number + 1
        elif number == 0 or word not in ("of", "the", "de", "la", "von", "van"):
            break
    return " ".join(words[:kept]).rstrip(".")
