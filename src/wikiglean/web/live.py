"""Pages from the network: given addresses, references and search results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from wikiglean.model.documents import Article, Rating
from wikiglean.net.guard import is_local_name
from wikiglean.net.sites import host_of
from wikiglean.progress import Progress
from wikiglean.settings import Settings
from wikiglean.text.languages import base_language, language_of
from wikiglean.web.candidates import mixed
from wikiglean.web.documents import Outcome
from wikiglean.web.fetching import fetch
from wikiglean.web.search.queries import queries_for, title_query
from wikiglean.web.search.searching import NO_SEARCH, Searched, Searching, check_service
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
    searching = None
    if service and service != NO_SEARCH:
        searching = _begin_search(article, service, wanted, title_only, settings)
    cited = elsewhere = notes = tuple[str, ...]()
    if service and not (title_only and searching and any(searching.result(progress).hits.values())):
        cited = article.references
        elsewhere, notes = other_edition_references(article, settings, progress)

    def lists_for(urls: Iterable[str]) -> tuple[dict[str, Rating], list[str]] | None:
        """Wikipedia's lists say nothing of this machine's own pages."""
        is_wikimedia = locate_wiki(settings.wiki).is_wikimedia
        is_rated = any(not (is_wikimedia and is_local_name(host_of(url))) for url in urls)
        return load_ratings(settings, progress) if is_rated else None

    lists = lists_for([*addresses, *cited, *elsewhere])  # while the search runs
    searched = searching.result(progress) if searching else Searched({})
    if lists := lists or lists_for(hit.url for hits in searched.hits.values() for hit in hits):
        policy, notes = replace(policy, ratings=lists[0]), (*notes, *lists[1])
    candidates = mixed(addresses, searched.hits.values(), cited, elsewhere, policy, as_ranked=title_only)
    outcomes = fetch(candidates, wanted, policy, settings, progress)
    if untried := len(candidates) - len(outcomes):
        notes += (f"{untried:,} more of the addresses found were not used. A higher --max-pages reads more.",)
    return Live(list(outcomes.values()), notes, policy, tuple(searched.hits), searched.failure)


def _begin_search(
    article: Article, service: str, wanted: int, title_only: bool, settings: Settings
) -> Searching:
    lead = "\n".join(section.text for section in article.sections[:3])
    language = base_language(article.language or language_of(lead))
    queries = [title_query(article)] if title_only else queries_for(article, language)
    return Searching(service, queries, max(RESULTS_PER_QUERY, -(-wanted // len(queries))), language, settings)
