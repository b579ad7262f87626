"""Files and addresses that the user gave as sources for an article, kept for its later runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection

from wikiglean.store.subjects import Subject


@dataclass(frozen=True)
class OwnSource:
    name: str  # a file's name, or an address
    content: bytes | None = None  # None for an address


def add(database: Connection, article: Subject, given: Iterable[OwnSource]) -> None:
    """A different file under a name that is taken gets a number, so that neither is lost."""
    query = "SELECT content IS ? FROM sources WHERE subject = ? AND name = ?"
    for source in given:
        name, number = source.name, 1
        while (same := database.execute(query, (source.content, article.id, name)).fetchone()) == (0,):
            number += 1
            name = f"({number}) {source.name}"
        if same is None:
            database.execute("INSERT INTO sources VALUES (?, ?, ?)", (article.id, name, source.content))


def remove(database: Connection, article: Subject, name: str) -> None:
    database.execute("DELETE FROM sources WHERE subject = ? AND name = ?", (article.id, name))


def names(database: Connection, article: Subject) -> list[str]:
    return [row[0] for row in database.execute("SELECT name FROM sources WHERE subject = ?", (article.id,))]


def load(database: Connection, article: Subject) -> list[OwnSource]:
    rows = database.execute("SELECT name, content FROM sources WHERE subject = ?", (article.id,))
    return [OwnSource(*row) for row in rows]
