"""Waiting: between requests, and when a service asks for it."""

import time
from collections import deque
from threading import Lock

from wikiglean.progress import Progress, silent


def pause(seconds: float, why: str, progress: Progress = silent) -> None:
    """Sleep. A wait of over a second is shown, and so can be cancelled."""
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        if seconds > 1:
            progress(why, seconds - left, seconds)
        time.sleep(min(left, 0.25))
    if seconds > 1:
        progress(why, seconds, seconds)


class Pace:
    """At most `requests` in any stretch of `seconds`, across threads."""

    def __init__(self, requests: int, seconds: float) -> None:
        self._turns = deque([float("-inf")] * requests, maxlen=requests)
        self._seconds = seconds
        self._lock = Lock()

    def take_turn(self) -> float:
        """Book the next request, and return the seconds to wait before making it."""
        with self._lock:
            now = time.monotonic()
            self._turns.append(max(now, self._turns[0] + self._seconds))
            return self._turns[-1] - now
