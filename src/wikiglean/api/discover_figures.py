"""The results of `evaluate discover` as text, and as plots."""

from collections.abc import Iterator

from wikiglean.api.discover_evaluation import DiscoverEvaluation, JudgedDiscovery
from wikiglean.model.estimates import Estimate
from wikiglean.ranking.evaluation.experiments import MEASURES
from wikiglean.reports.plots import Point, plot_of, to_svg
from wikiglean.reports.scores import aligned, estimate_text, scores_text


def discover_scores_text(evaluation: DiscoverEvaluation | JudgedDiscovery, form: str) -> str:
    if isinstance(evaluation, JudgedDiscovery):
        return scores_text(evaluation, evaluation.scores, ["precision"], _judged_table(evaluation), form)
    return scores_text(evaluation, evaluation.scores, MEASURES, _table(evaluation), form)


def plot_discover_evaluation(evaluation: DiscoverEvaluation | JudgedDiscovery) -> str:
    """An SVG image: precision and recall over k in each setting, or the share that judges accepted."""

    def point(x: float | str, found: Estimate) -> Point:
        return Point(x, found.mean, found.low, found.high)

    if isinstance(evaluation, JudgedDiscovery):
        bars = (("belongs", point(score.method, score.precision)) for score in evaluation.scores)
        return to_svg([plot_of(f"Judged to belong, of the top {evaluation.top}", "", "share", bars, "bars")])
    plots = []
    for setting in dict.fromkeys(score.setting for score in evaluation.scores):
        for measure in ("precision", "recall"):
            lines = (
                (score.method, point(score.k, getattr(score, measure)))
                for score in evaluation.scores
                if score.setting == setting
            )
            plots.append(plot_of(f"{measure.title()}: {setting}", "k", measure, lines))
    return to_svg(plots)


def _table(evaluation: DiscoverEvaluation) -> Iterator[str]:
    rows: list[tuple[str, ...]] = [("setting", "method", "k", "precision", "recall", "average precision")]
    for score in evaluation.scores:
        measures = (estimate_text(getattr(score, measure), 3) for measure in MEASURES)
        rows.append((score.setting, score.method, str(score.k), *measures))
    yield from aligned(rows)
    yield f"\nMembers of {evaluation.list}: {evaluation.given:,} given, {evaluation.withheld:,} to find."
    yield f"Editor limit: {evaluation.max_editors or 'none'}."
    if evaluation.pool:
        yield f"Pool: {evaluation.pool:,} articles. Splits: {evaluation.repeats}; intervals are 95%, over them."


def _judged_table(evaluation: JudgedDiscovery) -> Iterator[str]:
    rows = [
        (score.method, str(score.candidates), f"{score.belonging:.1f}", estimate_text(score.precision))
        for score in evaluation.scores
    ]
    yield from aligned([("method", "candidates", "belong", f"precision@{evaluation.top}"), *rows])
    yield f"\nJudges: {evaluation.judges}. Intervals are 95%, over judges."
