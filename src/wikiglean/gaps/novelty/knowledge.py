"""What an article says, held so that statements can be compared with it."""

from collections.abc import Sequence
from dataclasses import dataclass

from wikiglean.gaps.novelty.overlap import Floats, Overlap, PassageIndex
from wikiglean.model.documents import Article
from wikiglean.model.findings import Check, Disagreement, Passage, Verdict
from wikiglean.text.languages import base_language, language_of
from wikiglean.text.sentences import sentences
from wikiglean.text.terms import content_words, terms


@dataclass(frozen=True, kw_only=True)
class Comparison(Overlap):
    novelty: Floats


class ArticleKnowledge:
    def __init__(self, article: Article) -> None:
        prose = "\n".join(section.text for section in article.sections)
        self.language = base_language(article.language or language_of(prose))
        self.names = (article.title, *article.other_names)
        self.passages = [
            Passage(text=text, section=section.heading)
            for section in article.sections
            for text in (*sentences(section.text, self.language, self.names), *section.facts)
        ]
        self.passage_terms = [terms(passage.text, self.language) for passage in self.passages]
        self._index = PassageIndex(self.passage_terms)

    def compare(self, statements: Sequence[Sequence[str]]) -> Comparison:
        found = self._index.overlap(statements)
        return Comparison(novelty=1 - (found.in_article + found.in_closest) / 2, **vars(found))

    def check(self, statement: str) -> Check:
        found = content_words(statement, self.language)
        compared = self.compare([[word.term for word in found]])
        novelty, closest = float(compared.novelty[0]), int(compared.closest[0])
        verdict: Verdict = "already_said" if novelty < 0.3 else "partly_new" if novelty < 0.55 else "new"
        return Check(
            statement=statement,
            verdict=verdict,
            novelty=novelty,
            closest=self.passages[closest] if closest >= 0 else None,
            new_words=tuple((w.start, w.end) for w in found if w.term not in self._index.holders),
        )

    def conflict(self, statement: str) -> tuple[Passage, tuple[Disagreement, ...]] | None:
        checked = self.check(statement)
        return (checked.closest, checked.disagreements) if checked.closest and checked.disagreements else None

    def supported_by(self, statement: str) -> list[Passage]:
        compared = self.compare([terms(statement, self.language)])
        return [self.passages[compared.closest[0]]] if compared.of_closest[0] >= 0.7 else []
