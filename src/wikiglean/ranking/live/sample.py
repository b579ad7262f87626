"""What has been read of a wiki's history, and the requests that add to it.

Each reply is recorded as it comes, so reading can stop after any request and carry on in a later run.
Editors are known by their ids alone.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

import msgspec

from wikiglean.net.cache import DAY
from wikiglean.wiki.client import Wiki, batches
from wikiglean.wiki.editors import is_logged_out, is_named_as_bot
from wikiglean.wiki.namespaces import MAIN
from wikiglean.wiki.replies import Json

KEPT_SECONDS = 7 * DAY


class Edit(msgspec.Struct, array_like=True, gc=False):
    editor: int
    page_id: int
    time: int
    bytes: int
    minor: bool
    reverted: bool


class Contributors(msgspec.Struct):
    editors: set[int] = msgspec.field(default_factory=set)
    complete: bool = False
    onward: Json | None = None


class Sample(msgspec.Struct):
    began: float = msgspec.field(default_factory=time.time)
    page_ids: dict[str, int | None] = {}  # of the article that each listed title leads to
    titles: dict[int, str] = {}
    is_article: dict[int, bool] = {}
    contributors: dict[int, Contributors] = {}
    edit_counts: dict[int, int] = {}
    edits: list[Edit] = []
    editors_read: set[int] = msgspec.field(default_factory=set)  # those whose edits are all there
    editors_begun: list[int] = []
    onward: Json | None = None  # where the edits of `editors_begun` go on

    def look_up_titles(self, wiki: Wiki, titles: Sequence[str]) -> None:
        for batch in batches([title for title in titles if title not in self.page_ids]):
            pages = wiki.pages(batch)
            self.page_ids |= dict.fromkeys(batch)
            for title, page in pages.items():
                if page["ns"] == MAIN:
                    self.page_ids[title] = page["pageid"]
                    self.titles[page["pageid"]] = page["title"]
                    self.is_article[page["pageid"]] = True

    def check_pages(self, wiki: Wiki, page_ids: Iterable[int]) -> None:
        """An editor's history does not say which of its pages are redirects."""
        for batch in batches([page for page in page_ids if page not in self.is_article]):
            pages = wiki.query(pageids=batch, prop="info")["pages"]
            self.is_article |= dict.fromkeys(batch, False)
            self.is_article |= {page["pageid"]: page.get("ns") == MAIN and not page.get("redirect") for page in pages}

    def editor_count(self, page: int) -> int:
        """At least this many."""
        return len(self.contributors[page].editors) if page in self.contributors else 0

    def is_counted(self, page: int) -> bool:
        return page in self.contributors and self.contributors[page].complete

    def read_contributors(self, wiki: Wiki, page_ids: Iterable[int], enough: float, size: int) -> None:
        """Read each page's editors, `size` pages at a time, but stop once a page has more than `enough`."""
        wanted = [page for page in page_ids if not self.is_counted(page) and self.editor_count(page) <= enough]
        begun = [[page] for page in wanted if page in self.contributors]
        for batch in (*batches([page for page in wanted if page not in self.contributors], size), *begun):
            # The wiki goes through the pages in the order of their ids.
            waiting = sorted(batch)
            while waiting:
                waiting = self._read_some_contributors(wiki, waiting)
                if waiting and self.editor_count(waiting[0]) > enough:
                    del waiting[0]

    def _read_some_contributors(self, wiki: Wiki, waiting: list[int]) -> list[int]:
        """One request; gives the pages that are still waiting."""
        first = self.contributors.get(waiting[0])
        part, onward = wiki.part(
            first and first.onward, pageids=waiting, prop="contributors", pcexcludegroup="bot", pclimit="max"
        )
        named = {page["pageid"]: page["contributors"] for page in part.get("pages", ()) if "contributors" in page}
        last = max(named, default=waiting[0]) if onward else waiting[-1]
        for page in waiting[: waiting.index(last) + 1]:
            known = self.contributors.setdefault(page, Contributors())
            known.editors.update(user["userid"] for user in named.get(page, ()) if _is_person(user["name"]))
            known.onward = onward if page == last else None
            known.complete = known.onward is None
        return waiting[waiting.index(last) :] if onward else []

    def look_up_editors(self, wiki: Wiki, editors: Iterable[int]) -> None:
        for batch in batches([editor for editor in editors if editor not in self.edit_counts]):
            users = wiki.query(list="users", ususerids=batch, usprop="editcount").get("users", ())
            self.edit_counts |= dict.fromkeys(batch, 0) | {user["userid"]: user.get("editcount", 0) for user in users}

    def read_histories(self, wiki: Wiki, editors: Sequence[int] = ()) -> None:
        """Read all the article edits of at most 50 editors, after those of any that were begun."""
        self._finish_histories(wiki)
        if wiki.requests_left:
            self.editors_begun = list(editors)
            self._finish_histories(wiki)

    def _finish_histories(self, wiki: Wiki) -> None:
        while self.editors_begun:
            part, onward = wiki.part(
                self.onward,
                list="usercontribs",
                ucuserids=self.editors_begun,
                ucnamespace=MAIN,
                ucprop="ids|title|timestamp|sizediff|flags|tags",
                uclimit="max",
            )
            rows = [row for row in part.get("usercontribs", ()) if not row.get("userhidden")]
            self.titles |= {row["pageid"]: row["title"] for row in rows}
            self.edits += [_edit(row) for row in rows]
            self.onward = onward
            if not onward:
                self.editors_read.update(self.editors_begun)
                self.editors_begun = []


@contextmanager
def stored_sample(wiki: Wiki, list_name: str) -> Iterator[Sample]:
    """What earlier runs on this list read. It is stored again however the block ends."""
    key = f"sample 1 {wiki.name} {list_name}"
    sample = wiki.cache.get(key, Sample) or Sample()
    try:
        yield sample
    finally:
        wiki.cache.put(key, sample, sample.began + KEPT_SECONDS - time.time())


def _is_person(name: str) -> bool:
    """Retired bots have left the bot group, so their names must tell."""
    return not (is_logged_out(name) or is_named_as_bot(name))


def _edit(row: Json) -> Edit:
    return Edit(
        editor=row["userid"],
        page_id=row["pageid"],
        time=int(datetime.fromisoformat(row["timestamp"]).timestamp()),
        bytes=row.get("sizediff", 0),
        minor=bool(row.get("minor")),
        reverted="mw-reverted" in row.get("tags", ()),
    )
