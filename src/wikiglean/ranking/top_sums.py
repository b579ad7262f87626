"""The articles whose editors' weights have the highest sums."""

import numpy as np

from wikiglean.ranking.method import Question, Scores
from wikiglean.ranking.rows import Numbers, Values, places_of


def top_sums(question: Question, editors: Numbers, weights: Values) -> Scores:
    pairs = question.index.pairs
    places, sizes = places_of(pairs.editor_starts, editors)
    sums = np.bincount(pairs.editor_articles[places], np.repeat(weights, sizes))
    articles = np.flatnonzero(sums)
    return Scores(articles, sums[articles].astype(np.float64))
