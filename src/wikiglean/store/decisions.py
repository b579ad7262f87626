"""What the user decided about a list's candidates, and about an article's suggestions and pages."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Literal

import msgspec

from wikiglean.store.database import now
from wikiglean.store.subjects import Subject

Verdict = Literal["accepted", "rejected", "used", "dismissed", "put_back"]


@dataclass(frozen=True)
class Decision:
    item: str  # a title, a suggestion's id or a page's address
    decision: Verdict
    decided: str = field(default_factory=now)
    # The candidate or suggestion as JSON, since later runs leave out what has been decided.
    evidence: msgspec.Raw = field(default_factory=lambda: msgspec.Raw(b"null"))


def record(database: Connection, subject: Subject, decisions: Iterable[Decision]) -> int:
    """Store the decisions, and say how many."""
    return _store(database, subject, decisions, "")


def merge(database: Connection, subject: Subject, decisions: Iterable[Decision]) -> int:
    """Like `record`, but an item that was decided later here keeps that decision."""
    return _store(database, subject, decisions, "WHERE excluded.decided > decided")


def _store(database: Connection, subject: Subject, decisions: Iterable[Decision], condition: str) -> int:
    return database.executemany(
        f"""INSERT INTO decisions VALUES (?, ?, ?, ?, ?) ON CONFLICT (subject, item) DO UPDATE
        SET decision = excluded.decision, decided = excluded.decided, evidence = excluded.evidence
        {condition}""",
        ((subject.id, d.item, d.decision, d.decided, bytes(d.evidence)) for d in decisions),
    ).rowcount


def withdraw(database: Connection, subject: Subject, item: str) -> None:
    database.execute("DELETE FROM decisions WHERE subject = ? AND item = ?", (subject.id, item))


def verdicts(database: Connection, subject: Subject) -> dict[str, Verdict]:
    return dict(database.execute("SELECT item, decision FROM decisions WHERE subject = ?", (subject.id,)))


def latest(
    database: Connection, subject: Subject, verdict: Verdict, *, limit: int = -1, skip: int = 0
) -> list[Decision]:
    """Decisions of one kind with their evidence, newest first."""
    rows = database.execute(
        """SELECT item, decided, evidence FROM decisions WHERE subject = ? AND decision = ?
        ORDER BY decided DESC, item DESC LIMIT ? OFFSET ?""",
        (subject.id, verdict, limit, skip),
    )
    return [Decision(item, verdict, decided, msgspec.Raw(evidence)) for item, decided, evidence in rows]


def find(database: Connection, subject: Subject, item: str) -> Decision | None:
    row = database.execute(
        "SELECT decision, decided, evidence FROM decisions WHERE subject = ? AND item = ?", (subject.id, item)
    ).fetchone()
    return Decision(item, row[0], row[1], msgspec.Raw(row[2])) if row else None
