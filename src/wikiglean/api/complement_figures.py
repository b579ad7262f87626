"""The result of `evaluate complement` as text, and as the paper's plots."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Literal

from wikiglean.files.tables import csv_text
from wikiglean.gaps.evaluation.scores import MEASURES, ArticleScore, ComplementEvaluation, MethodScore
from wikiglean.model.estimates import Estimate
from wikiglean.reports.plots import Plot, Point, Series, to_svg
from wikiglean.reports.printable import printable
from wikiglean.reports.records import json_text

_ARTICLES_A_PLOT = 10


def _run_name(score: MethodScore | ArticleScore) -> str:
    return score.method if score.topics is None else f"{score.method}, K={score.topics}"


def scores_text(evaluation: ComplementEvaluation, form: str) -> str:
    """As table, csv or jsonl, a row for each method, K and s. As json, everything."""
    if form == "json":
        return json_text(asdict(evaluation), indent=2) + "\n"
    if form == "table":
        return printable("\n".join(_table(evaluation))) + "\n"
    rows = [_flat(score) for score in evaluation.scores]
    if form == "csv":
        return csv_text([list(rows[0]), *(list(row.values()) for row in rows)])
    return "".join(json_text(row) + "\n" for row in rows)


def _flat(score: MethodScore) -> dict[str, object]:
    row = {name: value for name, value in vars(score).items() if name not in MEASURES}
    for measure in MEASURES:
        found = getattr(score, measure)
        for suffix, part in (("", "mean"), ("_low", "low"), ("_high", "high")):
            row[measure + suffix] = found and getattr(found, part)
    return row


def _table(evaluation: ComplementEvaluation) -> Iterator[str]:
    def shown(found: Estimate | None) -> str:
        if found is None:
            return "-"
        return f"{found.mean:.2f}" + ("" if found.low is None else f" ({found.low:.2f}-{found.high:.2f})")

    rows = [("method", "s", "suggestions", *MEASURES)]
    for score in evaluation.scores:
        measures = (shown(getattr(score, measure)) for measure in MEASURES)
        rows.append((_run_name(score), str(score.sentences), f"{score.suggestions:.1f}", *measures))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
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
        plots.append(_plot(f"{measure.title()} over s", "sentences a topic (s)", measure, over_s))
        plots.append(_plot(f"{measure.title()} over K, at s={largest}", "topics (K)", measure, over_k))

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
            _plot(f"Coverage of each article, at s={largest}", "judged article", "coverage", bars, "bars")
        )
    return to_svg([plot for plot in plots if plot.series] or plots[:1])


def _plot(
    title: str,
    x_label: str,
    y_label: str,
    points: Iterable[tuple[str, Point]],
    kind: Literal["lines", "bars"] = "lines",
) -> Plot:
    by_name: dict[str, list[Point]] = defaultdict(list)
    for name, point in points:
        by_name[name].append(point)
    series = [Series(name, its_points) for name, its_points in by_name.items()]
    return Plot(title=title, x_label=x_label, y_label=y_label, kind=kind, series=series)
