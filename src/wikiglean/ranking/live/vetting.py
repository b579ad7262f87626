"""Candidates as a live wiki sees them: described, and without those that no list would take."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from wikiglean.model.discovery import Candidate, SkippedTitle
from wikiglean.ranking.rank import Ranking
from wikiglean.wiki.client import BATCH, Wiki
from wikiglean.wiki.summaries import Summary, summaries


class Vetting:
    """Remembers what the wiki said, so each title is asked for once."""

    def __init__(self, wiki: Wiki, *, members: Collection[str], hidden: Collection[str]) -> None:
        self._wiki, self._members, self._hidden = wiki, frozenset(members), frozenset(hidden)
        self._known: dict[str, Summary | None] = {}

    def best(self, ranked: Callable[[int], Ranking], top: int) -> tuple[Ranking, list[SkippedTitle]]:
        """The first `top` that pass, from a ranking of any asked length, and those passed over."""
        depth = top + BATCH
        while True:
            ranking = ranked(depth)
            kept, skipped = self._passing(ranking.candidates, top)
            if len(kept) == top or len(ranking.candidates) < depth:
                return replace(ranking, candidates=tuple(kept)), skipped
            depth *= 2

    def _passing(
        self, candidates: Sequence[Candidate], top: int
    ) -> tuple[list[Candidate], list[SkippedTitle]]:
        kept: dict[str, Candidate] = {}
        skipped = []
        for place, candidate in enumerate(candidates):
            if len(kept) == top:
                break
            if candidate.title not in self._known:
                titles = [each.title for each in candidates[place : place + min(BATCH, top - len(kept) + 10)]]
                self._known |= dict.fromkeys(titles) | summaries(self._wiki, titles)
            summary = self._known[candidate.title]
            if summary is None or not summary.is_article:
                skipped.append(SkippedTitle(title=candidate.title, reason="no longer an article"))
            elif objection := self._objection(summary, kept):
                skipped.append(SkippedTitle(title=candidate.title, reason=objection))
            else:
                kept[summary.title] = _described(candidate, summary, len(kept) + 1)
        return list(kept.values()), skipped

    def _objection(self, summary: Summary, kept: Collection[str]) -> str | None:
        names = (summary.title, *summary.redirects)
        if summary.is_disambiguation:
            return "a disambiguation page"
        if not self._members.isdisjoint(names):
            return "a member under another name"
        if not self._hidden.isdisjoint(names):
            return "hidden under another name"
        return "a candidate under another name" if summary.title in kept else None


def _described(candidate: Candidate, summary: Summary, rank: int) -> Candidate:
    return replace(
        candidate,
        rank=rank,
        title=summary.title,
        page_id=summary.page_id,
        url=summary.url,
        description=summary.description,
        size=summary.size,
        living_person=summary.living_person,
    )
