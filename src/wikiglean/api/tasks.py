"""Does what the workbench is asked for, through the public calls, and stores the results."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from wikiglean.api.articles import load_article
from wikiglean.api.complementing import complement
from wikiglean.api.decisions import wiki_of
from wikiglean.api.discovering import discover, read_members
from wikiglean.api.preferences import settings_for
from wikiglean.api.requests import Place, Request
from wikiglean.api.review import stored_article
from wikiglean.api.worklist import attempt, store_answers
from wikiglean.errors import NoPagesError, UnknownTitleError
from wikiglean.gaps.methods import DEFAULT_METHOD
from wikiglean.model.discovery import Discovery
from wikiglean.model.documents import Article
from wikiglean.model.findings import Complement
from wikiglean.net.sites import is_address
from wikiglean.progress import Progress
from wikiglean.store import runs, sources, subjects, worklists
from wikiglean.store.database import reading, writing
from wikiglean.store.sources import OwnSource
from wikiglean.store.subjects import Subject
from wikiglean.wiki.contact import require_contact
from wikiglean.wiki.lists.members import MemberList
from wikiglean.wiki.titles import parse_title

CANDIDATES = 500


def perform(request: Request, scratch: Path, progress: Progress) -> Iterator[Place]:
    task = {"discover": _discover, "complement": _complement, "worklist": _worklist}[request.goal]
    request = _on_wiki(request, request.wiki or wiki_of(request.settings, request.text))
    return (Place(request.goal, subject.id) for subject in task(request, scratch, progress))


def _on_wiki(request: Request, wiki: str | None) -> Request:
    return replace(request, settings=settings_for(wiki, request.settings))


def _discover(request: Request, scratch: Path, progress: Progress) -> Iterator[Subject]:
    if not request.settings.index:
        require_contact(request.settings)
    members, source = _members(request, scratch, progress)
    settings = settings_for(members.wiki, request.settings)
    result = discover(
        members,
        method=request.method or "glean",
        top=CANDIDATES,
        details=request.describe or None,
        settings=settings,
        progress=progress,
    )
    with writing(settings) as database:
        subject = subjects.remember_list(database, wiki_of(settings), members.name, members.titles, source)
        runs.add_discovery(database, subject, _described(result, request))
    yield subject


def _complement(request: Request, scratch: Path, progress: Progress) -> Iterator[Subject]:
    article = _article(request, progress, request.subject.name if request.subject else request.text)
    wiki = wiki_of(request.settings)
    try:
        result = _findings(request, scratch, progress, article)
    except NoPagesError as error:
        if stored_article(wiki, article.title, request.settings):
            raise  # the earlier results stay
        # Its page is where sources are added and pages put back, so the article needs one all the same.
        first_sentence = re.split(r"(?<=\.)\s", str(error))[0]  # the rest is advice for the command line
        result = Complement(
            id=article.title,
            title=article.title,
            method=request.method or DEFAULT_METHOD,
            pages_used=0,
            article=article,
            skipped=error.skipped,
            notes=(first_sentence,),
        )
    with writing(request.settings) as database:
        subject = subjects.remember_article(database, wiki, article.title, article.title)
        sources.add(database, subject, request.files)  # only now, or a bad file would fail every later run
        runs.add_complement(database, subject, result)
    yield subject


def _worklist(request: Request, scratch: Path, progress: Progress) -> Iterator[Subject]:
    if not request.sample:
        require_contact(request.settings)
    members, source = _members(request, scratch, progress)
    request = replace(_on_wiki(request, members.wiki), files=())  # a file was the list, not a source
    settings, sample = request.settings, request.sample
    with writing(settings) as database:
        subject = subjects.remember_list(database, wiki_of(settings), members.name, members.titles, source)
        titles = worklists.begin(database, subject, list(sample.articles) if sample else members.titles)
    yield subject

    def answer(title: str) -> Complement:
        return _findings(request, scratch, progress, _article(request, progress, title))

    for _ in store_answers(subject, titles, map(partial(attempt, answer), titles), settings, progress):
        pass


def _members(request: Request, scratch: Path, progress: Progress) -> tuple[MemberList, str | None]:
    """The list, and the title or address to read it from next time."""
    settings, subject = request.settings, request.subject
    if subject and subject.source is None:
        with reading(settings) as database:
            return MemberList(name=subject.name, titles=tuple(subjects.members(database, subject))), None
    if request.files:
        return read_members(_as_file(request.files[0], scratch), settings), None
    if "\n" in request.text:
        return read_members(
            _as_file(OwnSource(f"{request.name}.txt", request.text.encode()), scratch), settings
        ), None
    text = (subject and subject.source) or request.text
    if sample := request.sample:
        if text and parse_title(text).casefold() != sample.list.stem.casefold():
            raise UnknownTitleError(f"The demo is offline, and its one list is “{sample.list.stem}”.")
        return read_members(sample.list, settings), None
    return read_members(text or None, settings, local_files=False, progress=progress), text


def _article(request: Request, progress: Progress, text: str) -> Article:
    if sample := request.sample:
        for title, (saved, _) in sample.articles.items():
            if title.casefold() == parse_title(text).casefold():
                return load_article(saved, settings=request.settings)
        raise UnknownTitleError(
            f"The demo is offline, and has no copy of “{text}”. Try one of: {'; '.join(sample.articles)}."
        )
    return load_article(text, local_files=False, settings=request.settings, progress=progress)


def _findings(request: Request, scratch: Path, progress: Progress, article: Article) -> Complement:
    settings, sample = request.settings, request.sample
    with reading(settings) as database:
        subject = subjects.find_article(database, wiki_of(settings), article.title)
        own = dict.fromkeys([*(sources.load(database, subject) if subject else ()), *request.files])
    pages: list[str | Path] = [_as_file(source, scratch) for source in own if source.content is not None]
    if sample:
        pages.append(sample.articles[article.title][1])
    else:
        pages += [source.name for source in own if source.content is None and is_address(source.name)]
    search = None if sample else settings.search
    return complement(
        article, pages=pages, search=search, method=request.method, settings=settings, progress=progress
    )


def _described(result: Discovery, request: Request) -> Discovery:
    """The sample has no wiki to describe its candidates."""
    known = request.sample.descriptions if request.sample else {}
    candidates = (
        replace(c, description=known[c.title][0], size=known[c.title][1]) if c.title in known else c
        for c in result.candidates
    )
    return replace(result, candidates=tuple(candidates))


def _as_file(upload: OwnSource, scratch: Path) -> Path:
    """The readers go by a file's name, which is kept as far as every system allows it."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", upload.name).encode()[-200:].decode(errors="ignore")
    path = Path(mkdtemp(dir=scratch), name.strip(". ") or "file")
    path.write_bytes(upload.content or b"")
    return path
