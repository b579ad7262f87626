"""The default method."""

from wikiglean.ranking.method import Question, Scores
from wikiglean.ranking.rows import articles_per_editor, editors_of
from wikiglean.ranking.top_sums import top_sums


def glean(question: Question) -> Scores:
    editors, members_edited = editors_of(question.index.pairs, question.members)
    shrunk = members_edited / (articles_per_editor(question.index.pairs, editors) + 5)
    return top_sums(question, editors, shrunk)
