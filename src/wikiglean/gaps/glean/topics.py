"""Suggestions grouped into topics."""

from wikiglean.gaps.glean.statements import Statements
from wikiglean.gaps.glean.subject import Subject
from wikiglean.gaps.novelty.knowledge import ArticleKnowledge
from wikiglean.model.documents import Article
from wikiglean.model.findings import Suggestion, Topic


def topics_of(
    suggestions: dict[int, Suggestion],
    article: Article,
    statements: Statements,
    subject: Subject,
    knowledge: ArticleKnowledge,
) -> tuple[Topic, ...]:
    groups: dict[str, list[Suggestion]] = {}
    for suggestion in suggestions.values():
        groups.setdefault(suggestion.closest.section if suggestion.closest else "", []).append(suggestion)
    return tuple(
        Topic(
            label=section or article.title,
            kind="detail",
            section=section,
            article_share=sum(p.section == section for p in knowledge.passages)
            / max(len(knowledge.passages), 1),
            web_share=len(found) / len(suggestions),
            sentences=tuple(found),
        )
        for section, found in groups.items()
    )
