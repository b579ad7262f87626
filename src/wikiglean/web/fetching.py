"""Reads many addresses at once, within a total time."""

import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from wikiglean.model.documents import Page, SkippedPage, SkipReason
from wikiglean.net.cache import DAY, Cache
from wikiglean.net.client import Client, Retries, capped_body
from wikiglean.net.failures import FetchError
from wikiglean.net.sites import cleaned, host_of
from wikiglean.progress import Progress
from wikiglean.settings import Settings
from wikiglean.web.background import in_background
from wikiglean.web.documents import LARGEST_PAGE, LARGEST_PDF, NOT_A_PAGE, Document, Outcome
from wikiglean.web.politeness import Politeness
from wikiglean.web.readers import read_document, warm_up
from wikiglean.wiki.ratings import SourcePolicy

AT_ONCE = 64
TRIES_PER_PAGE_WANTED = 3
_REFUSALS = (401, 402, 403, 429, 451)


@dataclass(frozen=True)
class Candidate:
    urls: tuple[str, ...]  # of one page, tried in turn: an original and its archived copy
    chosen: bool = False  # the user gave it, so it may be local, and is read however many others are
    cited: bool = False
    page: Page | None = None  # where the search service gave the text


class Fetcher:
    """One run. A request, and taking out a page's text, each get a third of `settings.fetch_seconds`."""

    def __init__(self, policy: SourcePolicy, settings: Settings, progress: Progress) -> None:
        self._policy, self._settings, self._progress = policy, settings, progress
        self._seconds_each = settings.fetch_seconds / 3
        self._deadline = time.monotonic() + settings.fetch_seconds
        self._client = Client(local_hosts=settings.local_hosts, retries=Retries(tries=1))
        self._politeness = Politeness(self._client, self._seconds_each, self._deadline)

    def fetch(self, candidates: Sequence[Candidate], wanted: int) -> dict[Candidate, Outcome]:
        """Every chosen candidate, and others until `wanted` of them are read; in the order given.

        One that fails makes room for the next, but only in the first third of the time.
        """
        given = deque(_hosts_in_turn([each for each in candidates if each.chosen]))
        found = deque(each for each in candidates if not each.chosen)
        total = len(given) + min(wanted, len(found))
        room, spare = wanted, wanted * (TRIES_PER_PAGE_WANTED - 1)
        outcomes: dict[Candidate, Outcome] = {}
        running: dict[Future[tuple[Outcome, bool]], Candidate] = {}

        def settle(candidate: Candidate, outcome: Outcome) -> None:
            nonlocal room, spare
            if isinstance(outcome, Page):
                outcomes[candidate] = replace(outcome, already_cited=candidate.cited)
                return
            outcomes[candidate] = outcome
            if not candidate.chosen and spare and self._left() > 2 * self._seconds_each:
                room, spare = room + 1, spare - 1

        with self._client, Cache(self._settings.cache_dir) as cache:
            while self._left() > 0:
                while len(running) < AT_ONCE and (given or (found and room)):
                    candidate = (given or found).popleft()
                    if refusal := self._policy.refusal(cleaned(candidate.urls[0])):
                        outcomes[candidate] = refusal
                        continue
                    room -= not candidate.chosen
                    if known := candidate.page or cache.get(self._key(candidate), Page):
                        settle(candidate, known)
                    else:
                        running[in_background(self._read, candidate)] = candidate
                if not running:
                    break
                warm_up(len(running))
                to_do = len(running) + len(given) + min(room, len(found))
                self._progress("Reading web pages", total - to_do, total)
                for future in wait(running, min(self._left(), 0.25), FIRST_COMPLETED).done:
                    candidate, (outcome, may_store) = running.pop(future), future.result()
                    if may_store and isinstance(outcome, Page):
                        cache.put(self._key(candidate), outcome, DAY)
                    settle(candidate, outcome)
        self._progress("Reading web pages", total, total)
        late = f"The {self._settings.fetch_seconds:g} s for all pages ran out. Run again, or raise fetch_seconds."
        for candidate in (*running.values(), *given):
            outcomes[candidate] = SkippedPage(url=cleaned(candidate.urls[0]), reason="timed_out", detail=late)
        return {candidate: outcomes[candidate] for candidate in candidates if candidate in outcomes}

    def _left(self) -> float:
        return self._deadline - time.monotonic()

    def _key(self, candidate: Candidate) -> str:
        """A local page that was once allowed is not given to a run that may not reach it."""
        return f"page {candidate.chosen or self._settings.local_hosts} {candidate.urls[0]}"

    def _read(self, candidate: Candidate) -> tuple[Outcome, bool]:
        """The outcome, and whether the site lets us store it."""
        failures = []
        for url in candidate.urls:
            try:
                document, may_store = self._download(url, candidate)
                outcome = read_document(document, self._seconds_each, self._deadline)
            except FetchError as error:
                outcome = SkippedPage(url=url, reason=error.reason, detail=str(error))
            if isinstance(outcome, Page):
                return outcome, may_store
            failures.append(replace(outcome, url=cleaned(url)))
        return failures[0], False

    def _download(self, url: str, candidate: Candidate) -> tuple[Document, bool]:
        @contextmanager
        def gate(step: str, chosen: bool) -> Iterator[None]:
            if self._left() <= 0:
                raise FetchError("The time for all pages ran out.", "timed_out")
            if not self._policy.keeps(url) and (refusal := self._policy.refusal(step)):
                raise FetchError(refusal.detail, refusal.reason)
            with self._politeness.turn(step, chosen):
                yield

        with self._client.stream(
            url, chosen=candidate.chosen, gate=gate, seconds=self._seconds_each
        ) as response:
            if (status := response.status_code) != 200:
                reason: SkipReason = "refused" if status in _REFUSALS else "unreadable"
                raise FetchError(
                    f"The site answered HTTP {status} {response.reason_phrase}".strip() + ".", reason
                )
            content_type = response.headers.get("content-type", "").lower()
            if content_type.startswith(("image/", "audio/", "video/", "font/")):
                raise FetchError(NOT_A_PAGE)
            document = Document(
                url=cleaned(str(response.url)),
                data=capped_body(response, LARGEST_PAGE if content_type.startswith("text/") else LARGEST_PDF),
                content_type=content_type,
                accessed=datetime.now(UTC).date().isoformat(),
            )
            return document, "no-store" not in response.headers.get("cache-control", "").lower()


def _hosts_in_turn(candidates: Sequence[Candidate]) -> list[Candidate]:
    """So that the many pages of one slow host do not fill every place."""
    seen = Counter[str]()

    def round_of(candidate: Candidate) -> int:
        seen[host := host_of(candidate.urls[0])] += 1
        return seen[host]

    return sorted(candidates, key=round_of)
