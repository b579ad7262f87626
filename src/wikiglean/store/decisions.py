"""What the user decided about a list's candidates, and about an article's suggestions and pages."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Literal

import msgspec

from wikiglean.model.discovery import Candidate
from wikiglean.model.findings import Conflict, Suggestion
from wikiglean.store.database import Moment, now
from wikiglean.store.subjects import Subject

# What is undone stays as "undecided", so that importing an older export does not bring it back.
Verdict = Literal["accepted", "rejected", "used", "dismissed", "put_back", "undecided"]

_SELECT = "SELECT item, decision, decided, evidence FROM decisions WHERE subject = ?"


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What a decision was about, kept because later runs leave it out."""

    candidate: Candidate | None = None
    suggestion: Suggestion | None = None
    conflict: Conflict | None = None


@dataclass(frozen=True)
class Decision:
    item: str  # a title, a suggestion's id or a page's address
    decision: Verdict
    decided: Moment = field(default_factory=now)
    evidence: Evidence = Evidence()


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
        ((subject.id, d.item, d.decision, d.decided, msgspec.json.encode(d.evidence)) for d in decisions),
    ).rowcount


def verdicts(database: Connection, subject: Subject) -> dict[str, Verdict]:
    query = "SELECT item, decision FROM decisions WHERE subject = ? AND decision != 'undecided'"
    return dict(database.execute(query, (subject.id,)))


def counts(database: Connection, subject: Subject) -> Counter[Verdict]:
    query = "SELECT decision, count(*) FROM decisions WHERE subject = ? GROUP BY decision"
    return Counter(dict(database.execute(query, (subject.id,))))


def latest(
    database: Connection, subject: Subject, wanted: Sequence[Verdict], *, limit: int = -1, skip: int = 0
) -> list[Decision]:
    """Decisions with their evidence, newest first."""
    rows = database.execute(
        f"""{_SELECT} AND decision IN ({", ".join("?" * len(wanted))})
        ORDER BY decided DESC, item DESC LIMIT ? OFFSET ?""",
        (subject.id, *wanted, limit, skip),
    )
    return [_decision(*row) for row in rows]


def find(database: Connection, subject: Subject, item: str) -> Decision | None:
    row = database.execute(f"{_SELECT} AND item = ?", (subject.id, item)).fetchone()
    return _decision(*row) if row else None


def _decision(item: str, verdict: Verdict, decided: str, evidence: bytes) -> Decision:
    return Decision(item, verdict, decided, msgspec.json.decode(evidence, type=Evidence))
