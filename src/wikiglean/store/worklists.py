"""Worklists: the articles of a list, with how much material is waiting for each."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from operator import attrgetter
from sqlite3 import Connection
from typing import Literal

from wikiglean.store.database import Moment
from wikiglean.store.subjects import Subject

Order = Literal["well_sourced", "waiting", "new", "conflicts"]


@dataclass(frozen=True)
class Entry:
    title: str
    tried: Moment | None = None
    article: int | None = None
    error: str | None = None


@dataclass(frozen=True)
class Standing(Entry):
    """An entry with counts of what has been neither used nor dismissed."""

    waiting: int = 0
    well_sourced: int = 0
    new: int = 0  # since the article's run before the last
    conflicts: int = 0


def begin(database: Connection, subject: Subject, titles: Sequence[str]) -> list[str]:
    """Make `titles` the worklist. Returns them longest untried first, so a stopped run loses no work."""
    known = {entry.title: entry for entry in entries(database, subject)}
    wanted = [known.get(title) or Entry(title) for title in dict.fromkeys(titles)]
    database.execute("DELETE FROM worklists WHERE list = ?", (subject.id,))
    merge(database, subject, wanted)
    return [entry.title for entry in sorted(wanted, key=lambda entry: entry.tried or "")]


def merge(database: Connection, subject: Subject, rows: Iterable[Entry]) -> None:
    """The later try wins. A failed try keeps the link to what an earlier one found."""
    database.executemany(
        """INSERT INTO worklists VALUES (?, ?, ?, ?, ?) ON CONFLICT (list, title) DO UPDATE
        SET tried = excluded.tried, article = coalesce(excluded.article, article), error = excluded.error
        WHERE excluded.tried >= coalesce(tried, '')""",
        ((subject.id, *astuple(entry)) for entry in rows),
    )


def entries(database: Connection, subject: Subject) -> list[Entry]:
    query = "SELECT title, tried, article, error FROM worklists WHERE list = ?"
    return [Entry(*row) for row in database.execute(query, (subject.id,))]


def standings(database: Connection, subject: Subject, first: Order = "well_sourced") -> list[Standing]:
    """By the `first` count, then by well-sourced material; failed and untried articles last."""
    rows = database.execute(
        """SELECT title, tried, article, error,
            count(*) FILTER (WHERE state != 'conflict') AS waiting,
            count(*) FILTER (WHERE well_sourced) AS good,
            count(*) FILTER (WHERE state = 'new'),
            count(*) FILTER (WHERE state = 'conflict') AS conflicts
        FROM worklists LEFT JOIN suggestions s ON s.subject = article AND state != 'gone' AND NOT EXISTS (
            SELECT 1 FROM decisions d WHERE d.subject = article AND item = s.id AND decision != 'undecided')
        WHERE list = ? GROUP BY title
        ORDER BY good DESC, waiting DESC, conflicts DESC, tried IS NULL, error IS NOT NULL, title""",
        (subject.id,),
    )
    return sorted((Standing(*row) for row in rows), key=attrgetter(first), reverse=True)
