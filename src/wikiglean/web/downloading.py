"""One address to one page, or to the reason why not."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import Self

from wikiglean.model.documents import Page, SkippedPage, SkipReason
from wikiglean.net.client import Client, capped_body
from wikiglean.net.failures import FetchError
from wikiglean.net.sites import cleaned
from wikiglean.settings import Settings
from wikiglean.web.candidates import Candidate
from wikiglean.web.documents import LARGEST_PAGE, LARGEST_PDF, NOT_A_PAGE, Document, Outcome
from wikiglean.web.politeness import Politeness
from wikiglean.web.readers import read_document
from wikiglean.wiki.ratings import SourcePolicy

_REFUSALS = (401, 402, 403, 429, 451)


class Downloader:
    """For the threads of one run. A request, and taking out a page's text, each get a third of its time."""

    def __init__(self, policy: SourcePolicy, settings: Settings) -> None:
        self._policy = policy
        self._seconds_each = settings.fetch_seconds / 3
        self._deadline = time.monotonic() + settings.fetch_seconds
        self._client = Client(local_hosts=settings.local_hosts)
        self._politeness = Politeness(self._client, self._seconds_each, self._deadline)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._deadline = float("-inf")  # for threads that still wait for their turn
        self._client.close()

    @property
    def time_left(self) -> float:
        return self._deadline - time.monotonic()

    def read(self, candidate: Candidate) -> tuple[Outcome, bool]:
        """The outcome, and whether it is a page that its site lets us store."""
        failures = []
        for url in candidate.urls:
            try:
                document, may_store = self._download(url, candidate.chosen)
                outcome = read_document(document, self._seconds_each, self._deadline)
            except FetchError as error:
                outcome = SkippedPage(url=url, reason=error.reason, detail=str(error))
            if isinstance(outcome, Page):
                return outcome, may_store
            failures.append(replace(outcome, url=cleaned(url)))
        return failures[0], False

    def _download(self, url: str, chosen: bool) -> tuple[Document, bool]:
        @contextmanager
        def gate(step: str, still_chosen: bool) -> Iterator[None]:
            if not self._policy.keeps(url) and (refusal := self._policy.refusal(step)):
                raise FetchError(refusal.detail, refusal.reason)
            with self._politeness.turn(step, still_chosen):
                if self.time_left <= 0:
                    raise FetchError("The time for all pages ran out.", "timed_out")
                yield

        with self._client.stream(url, chosen=chosen, gate=gate, seconds=self._seconds_each) as response:
            if (status := response.status_code) != 200:
                reason: SkipReason = "refused" if status in _REFUSALS else "unreadable"
                raise FetchError(f"The site answered HTTP {status}.", reason)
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
