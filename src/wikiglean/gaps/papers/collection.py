"""Step 1 (section 4.1): the collection C, which is the pages about the subject and the article."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from wikiglean.gaps.method import MethodOptions
from wikiglean.gaps.papers.nouns import NOUNS_NEEDED, specific_words
from wikiglean.model.documents import Article, Page, SkippedPage
from wikiglean.text.languages import base_language, language_of
from wikiglean.text.terms import content_words, terms

_WORDS_NAMED = 12


@dataclass(frozen=True, kw_only=True)
class Collection:
    article: Article
    language: str
    pages: tuple[Page, ...]
    skipped: tuple[SkippedPage, ...]
    notes: tuple[str, ...]

    def words_of(self, text: str) -> list[str]:
        """Without stop words, in one letter case, and not stemmed (section 5.1)."""
        return [word.text.lower() for word in content_words(text, self.language)]

    @cached_property
    def section_words(self) -> list[list[str]]:
        return [self.words_of("\n".join((s.heading, s.text, *s.facts))) for s in self.article.sections]

    @cached_property
    def documents(self) -> list[list[str]]:
        """The words of each page, and last those of the article."""
        article = [word for section in self.section_words for word in section]
        return [*(self.words_of(page.text) for page in self.pages), article]


def collect(article: Article, pages: Sequence[Page], options: MethodOptions) -> Collection:
    """Keep the first `max_pages` pages that have at least two of the first sentence's nouns."""
    prose = "\n".join(section.text for section in article.sections)
    language = base_language(article.language or language_of(prose))
    wanted, note = specific_words(article, language)
    needed = min(NOUNS_NEEDED, len(wanted))
    named = ", ".join(list(wanted.values())[:_WORDS_NAMED])

    kept: list[Page] = []
    skipped: list[SkippedPage] = []
    for page in pages:
        held = set(terms(page.text, language))
        if not held:
            skipped.append(SkippedPage(url=page.url, reason="no_text", detail="It has no words to model."))
        elif page.url in options.keep:
            kept.append(page)
        elif len(held.intersection(wanted)) < needed:
            detail = f"It has fewer than {needed} of the nouns that open the article ({named})."
            skipped.append(SkippedPage(url=page.url, reason="off_subject", detail=detail))
        elif options.max_pages is not None and len(kept) >= options.max_pages:
            detail = f"Only the first {options.max_pages} pages that pass the filter are used."
            skipped.append(SkippedPage(url=page.url, reason="over_limit", detail=detail))
        else:
            kept.append(page)
    return Collection(
        article=article,
        language=language,
        pages=tuple(kept),
        skipped=tuple(skipped),
        notes=(note,) if note else (),
    )
