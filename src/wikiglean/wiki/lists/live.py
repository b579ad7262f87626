"""Which kind of list a title means on a live wiki."""

import re
from dataclasses import replace

from wikiglean.errors import UnknownTitleError
from wikiglean.wiki.client import Wiki
from wikiglean.wiki.lists.groups import category_members, project_members
from wikiglean.wiki.lists.members import MemberList
from wikiglean.wiki.lists.pages import page_members
from wikiglean.wiki.lists.unusual import no_unusual_list, unusual_list
from wikiglean.wiki.namespaces import CATEGORY, MAIN, PROJECT

# With a slash, it is one of the project's own pages, such as its list of open tasks.
_PROJECT = re.compile(r"WikiProject[ :]+([^/]+)", re.IGNORECASE)


def live_members(wiki: Wiki, title: str | None) -> MemberList:
    """Without a title, the wiki's own list of unusual articles."""
    return replace(_members(wiki, title), wiki=wiki.name)


def _members(wiki: Wiki, title: str | None) -> MemberList:
    if title is None:
        try:
            return page_members(wiki, unusual_list(wiki.site))
        except UnknownTitleError:
            raise no_unusual_list(wiki.site) from None
    namespace, rest = wiki.namespaces.split(title)
    if namespace == CATEGORY:
        return category_members(wiki, title)
    if namespace in (MAIN, PROJECT) and (project := _PROJECT.fullmatch(rest)):
        return project_members(wiki, project[1])
    return page_members(wiki, title)
