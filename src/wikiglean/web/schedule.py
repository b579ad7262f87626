"""Which page to try next, so that pages that fail or lag make room for others."""

from collections import Counter, deque
from collections.abc import Sequence

from wikiglean.net.sites import host_of
from wikiglean.web.candidates import Candidate

TRIES_PER_PAGE_WANTED = 3


class Schedule:
    """Every chosen candidate, and the others in their order until `wanted` of them are read."""

    def __init__(self, candidates: Sequence[Candidate], wanted: int) -> None:
        self.given = deque(_hosts_in_turn([each for each in candidates if each.chosen]))
        self._found = deque(each for each in candidates if not each.chosen)
        self.total = len(self.given) + min(wanted, len(self._found))
        self.missing = wanted  # found pages that are still to be read
        self._room, self._spare = wanted, wanted * (TRIES_PER_PAGE_WANTED - 1)
        self._replaced: set[Candidate] = set()

    @property
    def waiting(self) -> int:
        return len(self.given) + min(self._room, len(self._found), self.missing)

    def take(self) -> Candidate:
        self._room -= not self.given
        return (self.given or self._found).popleft()

    def pass_over(self, candidate: Candidate) -> None:
        """It was left out without a request, so it cost no try."""
        self._room += not candidate.chosen

    def replace(self, candidate: Candidate) -> None:
        """Let one more be tried, because this one failed or is slow."""
        if self._spare and not candidate.chosen and candidate not in self._replaced:
            self._replaced.add(candidate)
            self._room, self._spare = self._room + 1, self._spare - 1


def _hosts_in_turn(candidates: Sequence[Candidate]) -> list[Candidate]:
    """So that the many pages of one slow host do not fill every place."""
    seen = Counter[str]()

    def round_of(candidate: Candidate) -> int:
        seen[host := host_of(candidate.urls[0])] += 1
        return seen[host]

    return sorted(candidates, key=round_of)
