"""The lists and articles that decisions and runs belong to."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Literal

Kind = Literal["list", "article"]

_SELECT = "SELECT id, kind, wiki, name, source FROM subjects"


@dataclass(frozen=True)
class Subject:
    id: int
    kind: Kind
    wiki: str
    name: str
    source: str | None  # the title or address that it is read from; None where it was a file


@dataclass(frozen=True)
class Activity:
    id: int
    wiki: str
    name: str
    ran: str | None  # when its latest run finished
    worked_through: str | None  # when its worklist last moved


def by_activity(database: Connection, kind: Kind) -> list[Activity]:
    """Those with results, the latest first."""
    rows = database.execute(
        """SELECT id, wiki, name, finished, (SELECT max(tried) FROM worklists WHERE list = id) AS tried
        FROM subjects LEFT JOIN runs ON subject = id WHERE kind = ? AND coalesce(finished, tried) IS NOT NULL
        ORDER BY max(coalesce(finished, ''), coalesce(tried, '')) DESC""",
        (kind,),
    )
    return [Activity(*row) for row in rows]


def get(database: Connection, kind: Kind, number: int) -> Subject | None:
    row = database.execute(f"{_SELECT} WHERE kind = ? AND id = ?", (kind, number)).fetchone()
    return Subject(*row) if row else None


def everything(database: Connection) -> list[Subject]:
    return [Subject(*row) for row in database.execute(f"{_SELECT} ORDER BY id")]


def named(database: Connection, kind: Kind, wiki: str, name: str) -> list[Subject]:
    rows = database.execute(f"{_SELECT} WHERE kind = ? AND wiki = ? AND name = ?", (kind, wiki, _text(name)))
    return [Subject(*row) for row in rows]


def members(database: Connection, subject: Subject) -> list[str]:
    row = database.execute("SELECT members FROM subjects WHERE id = ?", (subject.id,)).fetchone()
    return list(json.loads(row[0]))


def find_article(database: Connection, wiki: str, title: str) -> Subject | None:
    return next(iter(named(database, "article", wiki, title)), None)


def find_list(database: Connection, wiki: str, name: str, titles: Collection[str]) -> Subject | None:
    """The stored list of this name that shares most members, if more than half of the shorter one's.

    A path would not do: files move, and a file dropped into a browser has none. Nor would the name
    alone, since many different files are called `list.txt`.
    """
    wanted = set(titles)
    best, most = None, 0
    for subject in named(database, "list", wiki, name):
        stored = set(members(database, subject))
        shared = len(stored & wanted)
        if shared > max(most, min(len(stored), len(wanted)) / 2):
            best, most = subject, shared
    return best


def remember_article(database: Connection, wiki: str, title: str, source: str | None = None) -> Subject:
    return _remember(database, find_article(database, wiki, title), "article", wiki, title, source, ())


def remember_list(
    database: Connection, wiki: str, name: str, titles: Collection[str], source: str | None = None
) -> Subject:
    return _remember(database, find_list(database, wiki, name, titles), "list", wiki, name, source, titles)


def forget(database: Connection, subject: Subject) -> None:
    """Remove it with its decisions, run and sources. A list's articles stay."""
    database.execute("PRAGMA secure_delete = ON")  # or a dropped file would linger in free pages
    for table in ("decisions", "runs", "suggestions", "sources"):
        database.execute(f"DELETE FROM {table} WHERE subject = ?", (subject.id,))
    database.execute("DELETE FROM worklists WHERE ? IN (list, article)", (subject.id,))
    database.execute("DELETE FROM subjects WHERE id = ?", (subject.id,))


def _remember(
    database: Connection,
    known: Subject | None,
    kind: Kind,
    wiki: str,
    name: str,
    source: str | None,
    titles: Collection[str],
) -> Subject:
    name = _text(name)
    row = database.execute(
        """INSERT INTO subjects VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id)
        DO UPDATE SET source = excluded.source, members = excluded.members""",
        (known and known.id, kind, wiki, name, source, json.dumps(list(titles), ensure_ascii=False)),
    )
    return Subject(known.id if known else row.lastrowid or 0, kind, wiki, name, source)


def _text(name: str) -> str:
    """A name may come from a file's, which need not be Unicode."""
    return name.encode(errors="replace").decode()
