"""What a site's owner may expect of us: robots.txt is obeyed, and few requests come at once."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock, Semaphore
from urllib.parse import urlsplit

from protego import Protego

from wikiglean.net.client import Client
from wikiglean.net.failures import FetchError
from wikiglean.net.pacing import Pace
from wikiglean.net.sites import host_of

AT_ONCE_PER_HOST = 2
LARGEST_ROBOTS_FILE = 2**19  # the rest is not read; RFC 9309 asks for 500 KiB
_AGENT = "wikiglean"


@dataclass(frozen=True)
class _Rules:
    robots: Protego
    pace: Pace


class Politeness:
    """For one run, which ends at the clock reading `deadline`."""

    def __init__(self, client: Client, seconds_each: float, deadline: float) -> None:
        self._client, self._seconds_each, self._deadline = client, seconds_each, deadline
        self._lock = Lock()
        self._hosts = defaultdict[str, tuple[Lock, Semaphore]](lambda: (Lock(), Semaphore(AT_ONCE_PER_HOST)))
        self._rules: dict[tuple[str, bool], _Rules | FetchError] = {}

    @contextmanager
    def turn(self, url: str, chosen: bool) -> Iterator[None]:
        """Waits until `url` may be requested, or raises why it may not."""
        parts = urlsplit(url)
        origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        with self._lock:
            asking, places = self._hosts[host_of(url)]
        with asking:
            if (origin, chosen) not in self._rules:
                self._rules[origin, chosen] = self._read_rules(origin, chosen)
        if isinstance(rules := self._rules[origin, chosen], FetchError):
            raise FetchError(str(rules), rules.reason)
        if not rules.robots.can_fetch(url, _AGENT):
            raise FetchError(
                "The site's robots.txt does not allow it. Save it from a browser instead.", "refused"
            )
        with places:
            wait = rules.pace.take_turn()
            if time.monotonic() + wait >= self._deadline:
                raise FetchError("The site allows too few requests to reach it in time.", "timed_out")
            time.sleep(wait)
            yield

    def _read_rules(self, origin: str, chosen: bool) -> _Rules | FetchError:
        """As RFC 9309 says: a missing file allows everything, and an unreachable one nothing."""
        try:
            with self._client.stream(
                f"{origin}/robots.txt", chosen=chosen, seconds=self._seconds_each
            ) as reply:
                pieces = reply.iter_bytes(LARGEST_ROBOTS_FILE)
                text = next(pieces, b"").decode("utf-8-sig", "replace") if reply.is_success else ""
        except FetchError as error:
            return error
        if (status := reply.status_code) == 429 or status >= 500:
            return FetchError(f"The site's robots.txt could not be read (HTTP {status}).", "refused")
        robots = Protego.parse(text)
        return _Rules(robots, Pace(1, max(0.0, robots.crawl_delay(_AGENT) or 0.0)))
