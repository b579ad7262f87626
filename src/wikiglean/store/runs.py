"""The latest finished run of each list and article, and every suggestion that an article ever had."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from sqlite3 import Connection
from typing import Generic, TypeVar

import msgspec

from wikiglean.errors import StorageError
from wikiglean.model.discovery import Discovery
from wikiglean.model.findings import Complement
from wikiglean.store.database import Moment, now
from wikiglean.store.subjects import Subject

Result = TypeVar("Result")


@dataclass(frozen=True)
class Run(Generic[Result]):
    finished: Moment
    previous: Moment | None  # when the run before it finished
    result: Result


def load(database: Connection, subject: Subject, kind: type[Result]) -> Run[Result] | None:
    query = "SELECT finished, previous, result FROM runs WHERE subject = ?"
    row = database.execute(query, (subject.id,)).fetchone()
    try:
        return Run(row[0], row[1], msgspec.json.decode(row[2], type=kind)) if row else None
    except msgspec.DecodeError as error:
        raise StorageError(
            f"The stored run of {subject.name!r} is damaged ({error}). Run it again."
        ) from None


def finished(database: Connection, subject: Subject) -> str | None:
    row = database.execute("SELECT finished FROM runs WHERE subject = ?", (subject.id,)).fetchone()
    return row[0] if row else None


def seen(database: Connection, article: Subject) -> set[str]:
    return {row[0] for row in database.execute("SELECT id FROM suggestions WHERE subject = ?", (article.id,))}


def add_seen(database: Connection, article: Subject, ids: Iterable[str]) -> None:
    rows = ((article.id, each) for each in ids)
    database.executemany("INSERT OR IGNORE INTO suggestions VALUES (?, ?, 'gone', 0)", rows)


def add_discovery(database: Connection, subject: Subject, result: Discovery) -> None:
    put(database, subject, Run(now(), finished(database, subject), result))


def add_complement(database: Connection, article: Subject, result: Complement) -> Run[Complement]:
    """Store the result, with `seen_before` set on what earlier runs gave too."""
    known = seen(database, article)
    topics = tuple(
        replace(topic, sentences=tuple(replace(s, seen_before=s.id in known) for s in topic.sentences))
        for topic in result.topics
    )
    run = Run(now(), finished(database, article), replace(result, topics=topics))
    put(database, article, run)
    return run


def put(database: Connection, subject: Subject, run: Run[Discovery] | Run[Complement]) -> None:
    database.execute(
        "INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?)",
        (subject.id, run.finished, run.previous, msgspec.json.encode(run.result)),
    )
    if isinstance(run.result, Complement):
        # A worklist counts these rows, so that it need not open hundreds of results.
        states = [
            (s.id, "new" if run.previous and not s.seen_before else "known", s.well_sourced)
            for s in run.result.suggestions
        ] + [(conflict.id, "conflict", False) for conflict in run.result.conflicts]
        database.execute("UPDATE suggestions SET state = 'gone' WHERE subject = ?", (subject.id,))
        rows = ((subject.id, *state) for state in states)
        database.executemany("INSERT OR REPLACE INTO suggestions VALUES (?, ?, ?, ?)", rows)
