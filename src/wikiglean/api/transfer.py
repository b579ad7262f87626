"""Decisions and finished runs, to and from one JSON file."""

from pathlib import Path

import msgspec

from wikiglean.files.decoding import read_text
from wikiglean.settings import Settings, load_settings
from wikiglean.store import exchange
from wikiglean.store.database import reading, writing
from wikiglean.store.exchange import Imported

LARGEST_EXPORT = 2**30


def export_decisions(*, settings: Settings | None = None) -> str:
    """Everything that is stored, as JSON. It holds no settings, keys or contact."""
    with reading(settings or load_settings()) as database:
        document = exchange.dump(database)
    return msgspec.json.encode(document).decode() + "\n"


def import_decisions(file: str | Path, *, settings: Settings | None = None) -> Imported:
    """Merge an export, wholly or not at all. Where both have a decision or a run, the later one stays."""
    document = exchange.parse(read_text(Path(file), LARGEST_EXPORT), Path(file).name)
    with writing(settings or load_settings()) as database:
        return exchange.merge(database, document)
