"""Pages from the network: given addresses, references and search results."""

from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace

from wikiglean.model.documents import Article
from wikiglean.net.guard import is_local_name
from wikiglean.net.sites import host_of
from wikiglean.progress import Progress
from wikiglean.settings import Settings
from wikiglean.text.languages import base_language, language_of
from wikiglean.web.background import in_background
from wikiglean.web.candidates import mixed
from wikiglean.web.documents import Outcome
from wikiglean.web.fetching import Fetcher
from wikiglean.web.search.queries import queries_for, title_query
from wikiglean.web.search.searching import NO_SEARCH, Searched, check_service, run_queries
from wikiglean.wiki.live_articles import other_edition_references
from wikiglean.wiki.ratings import SourcePolicy
from wikiglean.wiki.ratings_lists import load_ratings
from wikiglean.wiki.sites import locate_wiki

RESULTS_PER_QUERY = 20


@dataclass(frozen=True)
class Live:
    outcomes: list[Outcome]
    notes: tuple[str, ...]
    policy: SourcePolicy  # with the wiki's ratings
    queries: tuple[str, ...]
    search_failure: str | None


def read_live(
    article: Article,
    addresses: Sequence[str],
    service: str | None,
    wanted: int,
    title_only: bool,
    policy: SourcePolicy,
    settings: Settings,
    progress: Progress,
) -> Live:
    """Without a `service`, only `addresses` are read."""
    check_service(service or NO_SEARCH)
    searches = service not in (None, NO_SEARCH)
    searching = in_background(_search, article, service, wanted, title_only, settings) if searches else None
    cited = elsewhere = notes = tuple[str, ...]()
    if service and not (title_only and _awaited(searching, progress).hits):
        cited = article.references
        elsewhere, notes = other_edition_references(article, settings, progress)
    searched = _awaited(searching, progress)

    urls = [*addresses, *cited, *elsewhere, *(hit.url for hits in searched.hits.values() for hit in hits)]
    # Wikipedia's lists say nothing of this machine's own pages.
    if any(not (is_local_name(host_of(url)) and locate_wiki(settings.wiki).is_wikimedia) for url in urls):
        ratings, said = load_ratings(settings, progress)
        policy, notes = replace(policy, ratings=ratings), (*notes, *said)
    candidates = mixed(addresses, searched.hits.values(), cited, elsewhere, policy, as_ranked=title_only)
    outcomes = Fetcher(policy, settings, progress).fetch(candidates, wanted)
    if untried := len(candidates) - len(outcomes):
        notes += (
            f"{untried:,} more of the addresses found were not tried. A higher --max-pages reads more.",
        )
    return Live(list(outcomes.values()), notes, policy, tuple(searched.hits), searched.failure)


def _awaited(searching: Future[Searched] | None, progress: Progress) -> Searched:
    if searching is None:
        return Searched({})
    while not wait([searching], 0.25).done:
        progress("Searching", 0, 1)
    progress("Searching", 1, 1)
    return searching.result()


def _search(article: Article, service: str, wanted: int, title_only: bool, settings: Settings) -> Searched:
    lead = "\n".join(section.text for section in article.sections[:3])
    language = base_language(article.language or language_of(lead))
    queries = [title_query(article)] if title_only else queries_for(article, language)
    return run_queries(
        service, queries, max(RESULTS_PER_QUERY, -(-wanted // len(queries))), language, settings
    )
