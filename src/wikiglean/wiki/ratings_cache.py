"""The source lists as last read. They outlive their week, for runs that cannot read them anew."""

import time
from dataclasses import dataclass
from pathlib import Path

from wikiglean.model.documents import Rating
from wikiglean.net.cache import DAY, Cache
from wikiglean.settings import Settings
from wikiglean.wiki.sites import wiki_name


@dataclass(frozen=True)
class StoredRatings:
    ratings: dict[str, Rating]
    read_at: float

    @property
    def is_fresh(self) -> bool:
        return 0 <= time.time() - self.read_at < 7 * DAY


def stored_ratings(settings: Settings) -> StoredRatings | None:
    if not Path(settings.cache_dir).expanduser().is_dir():
        return None
    with Cache(settings.cache_dir) as cache:
        return cache.get(_key(settings), StoredRatings)


def store_ratings(ratings: dict[str, Rating], settings: Settings) -> None:
    with Cache(settings.cache_dir) as cache:
        cache.put(_key(settings), StoredRatings(ratings, time.time()), 365 * DAY)


def _key(settings: Settings) -> str:
    return f"ratings {wiki_name(settings.wiki)}"
