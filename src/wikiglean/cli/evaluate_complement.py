"""wikiglean evaluate complement"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from wikiglean.cli.options import (
    SEED,
    KeyOption,
    OutputOption,
    PlotOption,
    ScoresFormatOption,
    SheetFolderOption,
)
from wikiglean.cli.output import progress_display, scores_format, warn, write
from wikiglean.errors import UsageError


def evaluate_complement(
    files: Annotated[
        list[Path],
        Argument(
            metavar="FILE...",
            help="With --out: batch files, or folders from `complement --save`. With --key: one sheet a judge.",
        ),
    ],
    out: SheetFolderOption = None,
    key: KeyOption = None,
    method: Annotated[
        list[str] | None, Option(metavar="NAME", help="Repeatable. [default: glean, lda, hdp and tfidf]")
    ] = None,
    topics: Annotated[
        list[int] | None,
        Option(min=1, metavar="K", help="Topics for lda; repeatable. [default: 10, 15, 20 and 25]"),
    ] = None,
    sentences: Annotated[
        int | None, Option(min=1, metavar="S", help="Most sentences a topic. [default: 5]")
    ] = None,
    max_pages: Annotated[
        int | None, Option(min=1, metavar="N", help="Most pages an article. [default: 10]")
    ] = None,
    seed: Annotated[int | None, SEED] = None,
    plot: PlotOption = None,
    form: ScoresFormatOption = None,
    output: OutputOption = None,
) -> None:
    """Write a method-blind sheet for people to judge, or score their sheets as the paper does.

    Example: wikiglean evaluate complement cases.jsonl --out study

    Later: wikiglean evaluate complement first.csv second.csv --key study/key.json --plot scores.svg
    """
    from wikiglean.api import complement_evaluation, complement_figures

    chosen: dict[str, Any] = {
        "methods": method and [name.lower() for name in method],
        "topics": topics,
        "sentences": sentences,
        "max_pages": max_pages,
        "seed": seed,
    }
    chosen = {name: value for name, value in chosen.items() if value is not None}
    if out and not (key or plot or form or output):
        with progress_display() as progress:
            sheets = complement_evaluation.write_complement_sheets(files, out, progress=progress, **chosen)
        for note in sheets.notes:
            warn(note)
        return warn(
            f"Articles: {sheets.articles}. Sentences to judge: {sheets.sentences}.\n"
            f"Give each judge a copy of {sheets.for_judges}, and keep {sheets.key} to yourself."
        )
    if not key or out or chosen:
        raise UsageError(
            "To write a sheet, give --out DIR (with --method, --topics, --sentences, --max-pages or --seed). "
            "To score sheets, give --key FILE (with --plot, --format or --output)."
        )
    form = scores_format(form, output, plot)
    evaluation = complement_evaluation.evaluate_complement(files, key)
    for note in evaluation.notes:
        warn(note)
    if plot:
        write([complement_figures.plot_complement_evaluation(evaluation)], plot)
    return write([complement_figures.complement_scores_text(evaluation, form)], output)
