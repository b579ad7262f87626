"""The one SQLite file that holds a user's decisions and finished runs.

Each use is one short transaction on its own connection, so a kill leaves the file as it was before
or after, and any number of threads and processes can share it.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import msgspec

from wikiglean.errors import StorageError
from wikiglean.settings import Settings

FORMAT_VERSION = 1
LONGEST_WAIT = 30  # seconds, for another process's transaction
_APPLICATION_ID = 0x57474C4E  # "WGLN"

# Times are compared as text, so an import may bring no other spelling.
Moment = Annotated[str, msgspec.Meta(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}\+00:00$")]

_SCHEMA = f"""
CREATE TABLE subjects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL, wiki TEXT NOT NULL, name TEXT NOT NULL, source TEXT, members TEXT NOT NULL);
CREATE INDEX subjects_by_name ON subjects (kind, wiki, name);
CREATE TABLE decisions (
    subject INTEGER NOT NULL REFERENCES subjects,
    item TEXT NOT NULL, decision TEXT NOT NULL, decided TEXT NOT NULL, evidence BLOB NOT NULL,
    PRIMARY KEY (subject, item));
CREATE INDEX decisions_in_order ON decisions (subject, decision, decided, item);
CREATE TABLE runs (
    subject INTEGER PRIMARY KEY REFERENCES subjects,
    finished TEXT NOT NULL, previous TEXT, result BLOB NOT NULL);
CREATE TABLE suggestions (
    subject INTEGER NOT NULL REFERENCES subjects,
    id TEXT NOT NULL, state TEXT NOT NULL, well_sourced INTEGER NOT NULL,
    PRIMARY KEY (subject, id)) WITHOUT ROWID;
CREATE TABLE worklists (
    list INTEGER NOT NULL REFERENCES subjects,
    title TEXT NOT NULL, tried TEXT, article INTEGER REFERENCES subjects, error TEXT,
    PRIMARY KEY (list, title));
CREATE TABLE sources (
    subject INTEGER NOT NULL REFERENCES subjects,
    name TEXT NOT NULL, content BLOB,
    PRIMARY KEY (subject, name));
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION}
"""


def database_path(settings: Settings) -> Path:
    return Path(settings.data_dir).expanduser() / "decisions.sqlite"


def now() -> Moment:
    return datetime.now(UTC).isoformat(timespec="microseconds")


@contextmanager
def reading(settings: Settings) -> Iterator[sqlite3.Connection]:
    """One consistent view of the store. Where there is no file yet, it is empty and none is made."""
    path = database_path(settings)
    with _explained(path):
        if path.exists():
            with closing(_connect(path)) as database:
                database.execute("BEGIN")
                if _has_tables(database, path):
                    yield database
                    return
        with closing(_connect(":memory:")) as empty:
            create_tables(empty)
            yield empty


@contextmanager
def writing(settings: Settings) -> Iterator[sqlite3.Connection]:
    """One transaction: all of the block's changes are stored, or none."""
    path = database_path(settings)
    with _explained(path):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
        with closing(_connect(path)) as database:
            database.execute("BEGIN IMMEDIATE")
            if not _has_tables(database, path):
                create_tables(database)
            yield database
            database.execute("COMMIT")


def _connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=LONGEST_WAIT, isolation_level=None)


def create_tables(database: sqlite3.Connection) -> None:
    # executescript() would commit first, and a kill could then leave half of the tables.
    for statement in _SCHEMA.split(";"):
        database.execute(statement)


def _has_tables(database: sqlite3.Connection, path: Path) -> bool:
    if database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0] == 0:
        return False
    if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise StorageError(f"{path} belongs to another program. Move it away, or set another data_dir.")
    version = database.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise StorageError(
            f"{path} was written by a newer wikiglean (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade wikiglean. The file was left as it is."
        )
    return True


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        raise StorageError(
            f"Cannot use {path}: {error}. Check that the folder can be written and has free space, "
            "then try again."
        ) from error
    except sqlite3.DatabaseError as error:
        raise StorageError(
            f"{path} is damaged: {error}. Move it away, and bring back an export with "
            "`wikiglean decisions import FILE`."
        ) from error
