"""The result of `evaluate complement` as text, and as the paper's plots."""

from collections.abc import Iterator

from wikiglean.gaps.evaluation.scores import MEASURES, ArticleScore, ComplementEvaluation, MethodScore
from wikiglean.reports.plots import Point, plot_of, to_svg
from wikiglean.reports.scores import aligned, estimate_text, scores_text

_ARTICLES_A_PLOT = 10


def _run_name(score: MethodScore | ArticleScore) -> str:
    return score.method if score.topics is None else f"{score.method}, K={score.topics}"


def complement_scores_text(evaluation: ComplementEvaluation, form: str) -> str:
    return scores_text(evaluation, evaluation.scores, MEASURES, _table(evaluation), form)


def _table(evaluation: ComplementEvaluation) -> Iterator[str]:
    rows: list[tuple[str, ...]] = [("method", "s", "suggestions", *MEASURES)]
    for score in evaluation.scores:
        measures = (estimate_text(getattr(score, measure)) for measure in MEASURES)
        rows.append((_run_name(score), str(score.sentences), f"{score.suggestions:.1f}", *measures))
    yield from aligned(rows)
    yield f"\nJudges: {evaluation.judges}. Articles: {evaluation.articles}. Intervals are 95%, over articles."
    if agreed := evaluation.agreement:
        alpha = "undefined" if agreed.alpha is None else f"{agreed.alpha:.2f}"
        yield f"Agreement on what is new: {agreed.share:.0%} over {agreed.sentences} sentences (alpha {alpha})."


def plot_complement_evaluation(evaluation: ComplementEvaluation) -> str:
    """An SVG image: each measure over s and over K, and coverage for each article."""
    largest = max(score.sentences for score in evaluation.scores)
    plots = []
    for measure in MEASURES:
        known = [(score, found) for score in evaluation.scores if (found := getattr(score, measure))]
        over_s = ((_run_name(s), Point(s.sentences, e.mean, e.low, e.high)) for s, e in known)
        over_k = (
            (s.method, Point(s.topics, e.mean, e.low, e.high))
            for s, e in known
            if s.topics and s.sentences == largest
        )
        plots.append(plot_of(f"{measure.title()} over s", "sentences a topic (s)", measure, over_s))
        plots.append(plot_of(f"{measure.title()} over K, at s={largest}", "topics (K)", measure, over_k))

    numbers = {
        name: n for n, name in enumerate(dict.fromkeys(row.article for row in evaluation.by_article), 1)
    }
    for first in range(1, len(numbers) + 1, _ARTICLES_A_PLOT):
        bars = (
            (_run_name(row), Point(str(numbers[row.article]), row.coverage))
            for row in evaluation.by_article
            if row.sentences == largest and row.coverage is not None
            if first <= numbers[row.article] < first + _ARTICLES_A_PLOT
        )
        plots.append(
            plot_of(f"Coverage of each article, at s={largest}", "judged article", "coverage", bars, "bars")
        )
    return to_svg([plot for plot in plots if plot.series] or plots[:1])
