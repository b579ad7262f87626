"""A list from a live page and its subpages."""

import re
from dataclasses import replace

from wikiglean.errors import LimitError, UnknownTitleError
from wikiglean.model.discovery import SkippedTitle
from wikiglean.wiki.client import Wiki
from wikiglean.wiki.lists.entries import Link, members_among
from wikiglean.wiki.lists.members import MemberList
from wikiglean.wiki.lists.rendered import entries_in_html
from wikiglean.wiki.replies import Json

MOST_SUBPAGES = 100  # that are read one by one; any number may be shown by the page itself

_REMOVED = re.compile(
    r"/(?:removed|rejected|former|entfernt|abgelehnt|retir[éa]|refus|rechazad|rimoss|除去|除外|исключ)[^/]*$",
    re.I,
)
_HOUSEKEEPING = re.compile(
    r"/(?:archiv|archiw|архив|sandbox|draft|doc\b|header|footer|intro\b|template|editnotice|to ?do\b|"
    r"nominations|proposals|candidates|vorschläge|propositions|participants|members\b|過去ログ|選考)",
    re.IGNORECASE,
)


def page_members(wiki: Wiki, title: str) -> MemberList:
    page = wiki.pages([title], prop="templates", tllimit="max").get(title)
    if page is None:
        raise UnknownTitleError(
            f"{wiki.name} has no page {title!r}, and there is no such file. Check its spelling and --wiki."
        )
    title = page["title"]
    subpages = _subpages(wiki, page)
    removed = [subpage for subpage in subpages if _REMOVED.search(subpage, len(title))]
    shown = {template["title"] for template in page.get("templates", ())}.intersection(subpages)
    own = _entries(wiki, title)
    # A page that is put together from subpages has chosen among them.
    is_whole = bool(own) and any(not _HOUSEKEEPING.search(subpage, len(title)) for subpage in shown)
    others = [subpage for subpage in subpages if subpage not in shown and subpage not in removed]
    read = [] if is_whole else [each for each in others if not _HOUSEKEEPING.search(each, len(title))]
    if len(read) + len(removed) > MOST_SUBPAGES:
        raise LimitError(f"{title} has more than {MOST_SUBPAGES} subpages. Name one of them, or a category.")
    for done, subpage in enumerate(read, 1):
        own += _entries(wiki, subpage)
        wiki.progress("Reading the list's subpages", done, len(read))
    count = len(shown) + len(read)
    source = f"{title} and {count} subpage{'s' * (count > 1)}" if count else title
    members = members_among(title, own, wiki.namespaces, source)
    unread = [
        SkippedTitle(title=each, reason="a subpage outside the list") for each in others if each not in read
    ]
    taken_off = dict.fromkeys(entry.title for subpage in removed for entry in _entries(wiki, subpage))
    listed = set(members.titles)
    return replace(
        members,
        removed=tuple(each for each in taken_off if each not in listed),
        skipped=(*members.skipped, *unread),
    )


def _subpages(wiki: Wiki, page: Json) -> list[str]:
    if page["ns"] not in wiki.namespaces.with_subpages:
        return []
    prefix = wiki.namespaces.split(page["title"])[1] + "/"
    found, _ = wiki.part(
        list="allpages", apnamespace=page["ns"], apprefix=prefix, apfilterredir="nonredirects", aplimit="max"
    )
    return [subpage["title"] for subpage in found.get("allpages", ())]


def _entries(wiki: Wiki, title: str) -> list[Link]:
    return entries_in_html(wiki.html(title), title, wiki.namespaces)
