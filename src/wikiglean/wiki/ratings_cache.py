"""The source lists as last read, for runs that must not touch the network."""

from pathlib import Path

from wikiglean.model.documents import Rating
from wikiglean.settings import Settings
from wikiglean.wiki.sites import wiki_name


def cached_ratings(settings: Settings) -> dict[str, Rating] | None:
    if not Path(settings.cache_dir).expanduser().is_dir():
        return None
    from wikiglean.net.cache import Cache

    with Cache(settings.cache_dir) as cache:
        return cache.get(ratings_key(settings), dict[str, Rating])


def ratings_key(settings: Settings) -> str:
    return f"ratings {wiki_name(settings.wiki)}"
