"""Which addresses to try, and in what order, so that no origin or site crowds out the others."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import TypeVar

from wikiglean.model.documents import Page
from wikiglean.net.sites import cleaned, host_of, identity_of, is_address, original_of, site_of
from wikiglean.web.search.service import Hit
from wikiglean.wiki.ratings import SourcePolicy

PAGES_PER_SITE = 4  # further pages of a site wait behind all others
T = TypeVar("T")


@dataclass(frozen=True)
class Candidate:
    urls: tuple[str, ...]  # of one page, tried in turn: an original and its archived copy
    chosen: bool = False  # the user gave it, so it may be local, and is read however many others are
    cited: bool = False
    page: Page | None = None  # where the search service gave the text


def mixed(
    given: Sequence[str],
    results: Iterable[Sequence[Hit]],
    cited: Sequence[str],
    cited_elsewhere: Sequence[str],
    policy: SourcePolicy,
    *,
    as_ranked: bool = False,
) -> list[Candidate]:
    """The given addresses; then of every four, two from search, one cited here and one in another edition."""
    cited_pages = set(map(identity_of, cited))
    chosen = {
        identity: Candidate((url,), chosen=True, cited=identity in cited_pages)
        for identity, url in _first_spellings(given).items()
    }
    hits = [hit for hit in _in_turn(*results) if is_address(hit.url)]
    pages = {hit.url: hit.page for hit in hits}
    searched = list(_first_spellings(hit.url for hit in hits).values())
    own, others = (list(_first_spellings(urls).values()) for urls in (cited, cited_elsewhere))
    archived = _first_spellings(
        url for url in (*cited, *cited_elsewhere) if host_of(url) == "web.archive.org"
    )
    found = [
        Candidate(_ways_to(url, archived.get(identity)), cited=identity in cited_pages, page=pages.get(url))
        for identity, url in _first_spellings(_in_turn(searched[::2], own, searched[1::2], others)).items()
        if identity not in chosen
    ]
    per_site = Counter[str]()

    def lateness(candidate: Candidate) -> tuple[bool, int]:
        url = candidate.urls[0]
        per_site[site := site_of(url)] += 1
        crowds = per_site[site] > PAGES_PER_SITE and site != "doi.org"
        return not policy.keeps(url), 0 if as_ranked else crowds + (policy.rating(url) == "unreliable")

    return [*chosen.values(), *sorted(found, key=lateness)]


def _ways_to(url: str, archived: str | None) -> tuple[str, ...]:
    """Of archives, only the Wayback Machine is read: Wikipedia does not accept links to archive.today."""
    first = url if f".{host_of(url)}".endswith(".archive.org") else original_of(url)
    return tuple(dict.fromkeys(map(cleaned, filter(None, (first, archived)))))


def _first_spellings(urls: Iterable[str]) -> dict[str, str]:
    first: dict[str, str] = {}
    for url in filter(is_address, urls):
        first.setdefault(identity_of(url), url)
    return first


def _in_turn(*rows: Sequence[T]) -> list[T]:
    return [item for items in zip_longest(*rows) for item in items if item is not None]
