"""Results as text to read in a terminal."""

import io
import shutil
from collections.abc import Iterable, Iterator

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from wikiglean.model.discovery import Candidate, Discovery
from wikiglean.model.findings import Check, Complement, FailedCase, Passage, Source, Span, Suggestion
from wikiglean.reports import phrases
from wikiglean.reports.formats import Result
from wikiglean.reports.phrases import counted
from wikiglean.reports.printable import printable

WIDEST = 110
MOST_LINKS = 5
_VERDICT_STYLES = {
    "already_said": "bold",
    "partly_new": "bold yellow",
    "new": "bold green",
    "conflict": "bold red",
}


def terminal_text(result: Result, *, colour: bool) -> str:
    out = io.StringIO()
    width = min(shutil.get_terminal_size((WIDEST, 24)).columns, WIDEST)
    Console(file=out, width=width, force_terminal=colour).print(Group(*_parts(result)))
    return "".join(line.rstrip(" ") + "\n" for line in out.getvalue().split("\n"))


def _parts(result: Result) -> Iterable[RenderableType]:
    match result:
        case Discovery():
            return _discovery(result)
        case Complement():
            return _complement(result)
        case Check():
            return _check(result)
        case FailedCase():
            return [_plain(f"{result.id} failed: {result.error}", "red")]


def _discovery(result: Discovery) -> Iterator[RenderableType]:
    summary = f"{counted(len(result.candidates), 'candidate')} from {counted(result.members, 'member')}"
    yield _heading(result.list, f"{summary}, by {result.method}")
    if result.candidates:
        table = Table(
            Column("", justify="right", style="dim"),
            Column("Candidate", ratio=1, overflow="fold"),
            Column("Editors", justify="right"),
            Column("Score", justify="right"),
            box=None,
            expand=True,
            pad_edge=False,
            header_style="dim",
        )
        for each in result.candidates:
            table.add_row(str(each.rank), _candidate(each), f"{each.editors:,}", f"{each.score:.4g}")
        yield Padding(table, (1, 0, 0, 0))
    yield from _remarks(phrases.discovery_remarks(result))


def _candidate(candidate: Candidate) -> Text:
    about = [candidate.description, candidate.size is not None and f"{candidate.size:,} bytes"]
    first = _plain(candidate.title, "bold")
    first.append_text(_plain("".join(f" · {part}" for part in about if part), "not bold"))
    first.append(" · living person" if candidate.living_person else "", "yellow")
    return Text("\n").join(
        [first, *(_plain(line, "dim") for line in (candidate.reason, candidate.url) if line)]
    )


def _complement(result: Complement) -> Iterator[RenderableType]:
    summary = f"{counted(len(result.suggestions), 'suggestion')} from {counted(result.pages_used, 'page')}"
    yield _heading(result.title, f"{summary}, by {result.method}")
    yield (
        Text(phrases.EVIDENCE_NOTICE, "dim")
        if result.topics or result.conflicts
        else Text(phrases.why_empty(result))
    )
    if result.conflicts:
        yield Text("\nConflicts", "bold red")
    for conflict in result.conflicts:
        difference = _plain(f"The source has {phrases.differences(conflict)}.", "red")
        lines = [_quotation(conflict.text), difference, _closest(conflict.closest)]
        yield _item("!", [*lines, *map(_source, conflict.sources)])
    for topic in result.topics:
        yield Text()
        yield _heading(topic.label, phrases.about(topic), "bold cyan")
        yield from (_item(f"{each.rank}.", _suggestion(each)) for each in topic.sentences)
    if result.links:
        yield Text("\nPages that add most", "bold")
    for link in result.links[:MOST_LINKS]:
        yield _item("·", [_plain(f"{link.source.url} ({counted(link.new_sentences, 'new sentence')})")])
    if result.skipped:
        yield Text("\nPages left out", "bold")
    yield from (_item("·", [_plain(f"{page.url}: {page.detail}", "dim")]) for page in result.skipped)
    support = (
        f"The pages support {len(result.supported)} of the article's statements; --format html lists them."
    )
    yield from _remarks([support] * bool(result.supported) + list(result.notes))


def _suggestion(suggestion: Suggestion) -> Iterator[Text]:
    if suggestion.needs_before and suggestion.before:
        yield _plain(f"After: “{suggestion.before}”", "dim")
    quotation = _quotation(suggestion.text, suggestion.new_words)
    yield quotation.append(" (seen before)" if suggestion.seen_before else "", "dim")
    if suggestion.closest:
        yield _closest(suggestion.closest)
    yield from map(_source, suggestion.sources)


def _check(result: Check) -> Iterator[RenderableType]:
    about = f"novelty {result.novelty:.2f}" + (f", case {result.id}" if result.id != "" else "")
    yield _heading(phrases.VERDICTS[result.verdict], about, _VERDICT_STYLES[result.verdict])
    yield _quotation(result.statement, result.new_words)
    if result.disagreements:
        yield _plain(f"The statement has {phrases.differences(result)}.", "red")
    elif result.new_words:
        yield _plain("New: " + ", ".join(result.statement[start:end] for start, end in result.new_words))
    if result.closest:
        yield _closest(result.closest)


def _plain(text: str, style: str = "") -> Text:
    """Outside text on one line. It keeps its length, so that spans still fit."""
    return Text(
        printable(text.replace("\r", " ").replace("\n", " ").replace("\t", " ")), style, overflow="fold"
    )


def _heading(title: str, about: str, style: str = "bold") -> Text:
    return Text.assemble(_plain(title, style), "  ", _plain(f"({about})", "dim"))


def _quotation(text: str, new_words: Iterable[Span] = ()) -> Text:
    quoted = _plain(text)
    for start, end in new_words:
        quoted.stylize("green", start, end)
    return Text.assemble("“", quoted, "”", overflow="fold")


def _closest(passage: Passage) -> Text:
    return _plain(f"Closest, in {phrases.section_name(passage.section)}: {passage.text}", "dim")


def _source(source: Source) -> Text:
    remarks = ", ".join(phrases.source_remarks(source))
    return Text.assemble(
        _plain(source.url, "blue"), _plain(remarks and f" ({remarks})", "dim"), overflow="fold"
    )


def _item(marker: str, lines: Iterable[Text]) -> Table:
    item = Table.grid(
        Column(justify="right", width=4), Column(ratio=1, overflow="fold"), padding=(0, 1), expand=True
    )
    item.add_row(marker, Group(*lines))
    return item


def _remarks(remarks: list[str]) -> Iterator[Text]:
    if remarks:
        yield Text()
    yield from map(_plain, remarks)
