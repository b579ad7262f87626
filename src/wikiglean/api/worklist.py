"""complement for every article of a list: stored, and sorted by how much good material is waiting."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from wikiglean.api.articles import load_article
from wikiglean.api.complementing import complement
from wikiglean.api.decisions import wiki_of
from wikiglean.api.discovering import read_members
from wikiglean.api.preferences import settings_for
from wikiglean.errors import InputError, NoPagesError, ServiceError
from wikiglean.model.findings import Complement, FailedCase
from wikiglean.parallel import executor, ordered_map
from wikiglean.progress import Progress, silent
from wikiglean.reports.phrases import counted
from wikiglean.settings import Settings, load_settings
from wikiglean.store import runs, subjects, worklists
from wikiglean.store.database import now, writing
from wikiglean.store.runs import Run
from wikiglean.store.subjects import Subject
from wikiglean.wiki.contact import require_contact

STEP = "Working through the list"

Answer = Complement | FailedCase


def complement_list(
    list: str | Path,
    *,
    cluster: str | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
    **options: Any,
) -> tuple[Answer, ...]:
    """`complement` with these `options` for each member, most well-sourced suggestions first.

    Each answer is stored as it comes, so the workbench shows it and the next run can tell what is new
    (`Suggestion.seen_before`). An article that fails gives a `FailedCase`, and the rest go on.
    """
    settings = settings or load_settings()
    require_contact(settings)
    members = read_members(list, settings)
    settings = settings_for(members.wiki, settings)
    source = str(list) if members.wiki else None
    with writing(settings) as database:
        subject = subjects.remember_list(database, wiki_of(settings), members.name, members.titles, source)
        titles = worklists.begin(database, subject, members.titles)
    work = partial(attempt, partial(_complement, options, settings, silent if cluster else progress))
    with ExitStack() as stack:
        # On one machine the articles take turns: the wiki's rate limit is the bound, not the cores.
        answers = (
            ordered_map(stack.enter_context(executor(cluster)), work, titles)
            if cluster
            else map(work, titles)
        )
        stored = tuple(store_answers(subject, titles, answers, settings, progress))
    return tuple(sorted(stored, key=_most_material_first))


def attempt(answer: Callable[[str], Complement], title: str) -> Answer:
    """What concerns one article fails that article alone. The rest, such as a full disk, stops the run."""
    try:
        return answer(title)
    except (InputError, NoPagesError, ServiceError) as error:
        return FailedCase(id=title, error=str(error))


def store_answers(
    subject: Subject, titles: list[str], answers: Iterable[Answer], settings: Settings, progress: Progress
) -> Iterator[Answer]:
    progress(STEP, 0, len(titles))
    for done, (title, answer) in enumerate(zip(titles, answers, strict=True), 1):
        with writing(settings) as database:
            if isinstance(answer, FailedCase):
                entry = worklists.Entry(title, now(), error=answer.error)
            else:
                article = subjects.remember_article(database, subject.wiki, answer.title, answer.title)
                answer = _with_standing(runs.add_complement(database, article, answer))
                entry = worklists.Entry(title, now(), article.id)
            worklists.merge(database, subject, [entry])
        progress(STEP, done, len(titles))
        yield answer


def _complement(options: dict[str, Any], settings: Settings, progress: Progress, title: str) -> Complement:
    article = load_article(title, local_files=False, settings=settings, progress=progress)
    return complement(article, settings=settings, progress=progress, **options)


def _with_standing(run: Run[Complement]) -> Complement:
    waiting = run.result.suggestions
    note = (
        f"{counted(len(waiting), 'suggestion')} waiting, {sum(s.well_sourced for s in waiting)} well sourced"
    )
    if run.previous:
        note += f"; {sum(not s.seen_before for s in waiting)} new since the run of {run.previous[:10]}"
    return replace(run.result, notes=(f"{note}.", *run.result.notes))


def _most_material_first(answer: Answer) -> tuple[int, int, int, bool, str]:
    if isinstance(answer, FailedCase):
        return 0, 0, 0, True, str(answer.id)
    waiting = answer.suggestions
    return -sum(s.well_sourced for s in waiting), -len(waiting), -len(answer.conflicts), False, answer.title
