"""Which links of a list page are its members.

An entry is a table row or a bullet. Its subject is its bold link, or else its first; the links in its
description are ordinary articles. Where most entries are bold, only the bold ones count.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from wikiglean.model.discovery import SkippedTitle
from wikiglean.wiki.lists.members import NOT_AN_ARTICLE, MemberList, member_list
from wikiglean.wiki.namespaces import Namespaces

# Sections that point away from the list, on the larger Wikipedias.
CLOSING_HEADING = re.compile(
    "see also|references|notes|external links|further reading|siehe auch|weblinks|einzelnachweise|literatur|"
    "voir aussi|articles connexes|liens externes|notes et références|véase también|referencias|"
    "enlaces externos|voci correlate|collegamenti esterni|ver também|referências|zie ook|zobacz też|przypisy|"
    r"se även|см\. также|примечания|ссылки|див\. також|関連項目|脚注|外部リンク|参见|參見|같이 보기",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Link:
    title: str
    bold: bool = False
    exists: bool = True


def subjects(links: Iterable[Link], namespaces: Namespaces) -> list[Link]:
    """What one bullet or first cell is about."""
    links = list(links)
    articles = [link for link in links if namespaces.is_article(link.title)]
    return [link for link in links if link.bold] or articles[:1] or links[:1]


def members_among(name: str, entries: Iterable[Link], namespaces: Namespaces, source: str) -> MemberList:
    entries = list(entries)
    articles = [entry for entry in entries if namespaces.is_article(entry.title)]
    only_bold = 2 * sum(entry.bold for entry in articles) > len(articles)
    titles = dict.fromkeys(
        entry.title for entry in articles if entry.exists and (entry.bold or not only_bold)
    )

    def skipped() -> Iterator[SkippedTitle]:
        for entry in entries:
            if entry.title in titles:
                continue
            if not namespaces.is_article(entry.title):
                yield SkippedTitle(title=entry.title, reason=NOT_AN_ARTICLE)
            else:
                yield SkippedTitle(title=entry.title, reason="not in bold" if entry.exists else "a red link")

    rule = "the bold entries" if only_bold else "the subject of each row or bullet"
    return member_list(name, titles, skipped(), [f"Read {len(titles):,} members from {source}: {rule}."])
