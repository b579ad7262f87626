"""Runs queries on the chosen service."""

from collections.abc import Sequence
from dataclasses import dataclass

from wikiglean.errors import InputError, ServiceError, UsageError
from wikiglean.net.cache import DAY, Cache
from wikiglean.net.client import Client, Retries
from wikiglean.settings import Settings
from wikiglean.web.search import brave, ddgs, openalex, searxng, tavily
from wikiglean.web.search.service import Hit, Search

NO_SEARCH = "none"
SERVICES: dict[str, Search] = {
    "tavily": tavily.search,
    "brave": brave.search,
    "searxng": searxng.search,
    "openalex": openalex.search,
    "ddgs": ddgs.search,
}
_NOT_STORED = ("brave",)  # its terms allow that only on a special plan


@dataclass(frozen=True)
class Searched:
    hits: dict[str, list[Hit]]  # by query, for those that were answered
    failure: str | None = None


def check_service(name: str) -> None:
    if name != NO_SEARCH and name not in SERVICES:
        raise UsageError(
            f"There is no search service {name!r}. Use one of: {', '.join(SERVICES)}, {NO_SEARCH}."
        )


def search_client(settings: Settings, tries: int = 3) -> Client:
    """It never sits out a spent allowance, which can last hours."""
    return Client(
        retries=Retries(tries=tries, longest_wait=10), stall_seconds=15, local_hosts=settings.local_hosts
    )


def run_queries(name: str, queries: Sequence[str], limit: int, language: str, settings: Settings) -> Searched:
    """One at a time, as free plans ask, and none after the first failure."""
    hits: dict[str, list[Hit]] = {}
    where = (settings.search_url, settings.tavily_url, settings.openalex_url)
    with search_client(settings) as client, Cache(settings.cache_dir) as cache:
        for query in queries:
            key = f"search {name} {where} {limit} {language} {query}"
            try:
                found = cache.get(key, list[Hit])
                if found is None:
                    found = SERVICES[name](query, limit, language, client, settings)
                    if found and name not in _NOT_STORED:
                        cache.put(key, found, DAY)
            except (ServiceError, InputError) as error:
                return Searched(hits, str(error))
            hits[query] = found
    return Searched(hits)
