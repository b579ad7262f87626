"""Lists that the wiki itself keeps: category trees and WikiProjects."""

from wikiglean.errors import UnknownTitleError
from wikiglean.model.discovery import SkippedTitle
from wikiglean.net.cache import HOUR
from wikiglean.wiki.client import Wiki
from wikiglean.wiki.lists.members import NOT_AN_ARTICLE, MemberList, member_list, refuse_if_large
from wikiglean.wiki.namespaces import CATEGORY, MAIN

# Far down a tree the subject drifts: a few steps lead from any category to most of the wiki.
CATEGORY_DEPTH = 3
MOST_CATEGORIES = 200
_TALK = 1


def category_members(wiki: Wiki, title: str) -> MemberList:
    """The articles in a category and those below it, nearest first. A talk page stands for its article."""
    root = wiki.pages([title], max_age=0).get(title)
    # A category can have members without having a page.
    name = root["title"] if root else title
    depths, titles, skipped = {name: 0}, dict[str, None](), []
    waiting, read = [name], 0
    for category in waiting:
        if depths[category] > CATEGORY_DEPTH or read == MOST_CATEGORIES:
            why = (
                "too far down the tree"
                if depths[category] > CATEGORY_DEPTH
                else "past the limit of categories"
            )
            skipped.append(SkippedTitle(title=category, reason=why))
            continue
        read += 1
        for part in wiki.parts(
            list="categorymembers", cmtitle=category, cmtype="page|subcat", cmlimit="max", max_age=HOUR
        ):
            for page in part.get("categorymembers", ()):
                if page["ns"] in (MAIN, _TALK):
                    titles[page["title"].partition(":")[2] if page["ns"] else page["title"]] = None
                elif page["ns"] != CATEGORY:
                    skipped.append(SkippedTitle(title=page["title"], reason=NOT_AN_ARTICLE))
                elif page["title"] not in depths:
                    depths[page["title"]] = depths[category] + 1
                    waiting.append(page["title"])
            refuse_if_large(name, len(titles) + len(skipped))
        wiki.progress("Reading categories", read, min(len(waiting), MOST_CATEGORIES))
    if not (root or titles or skipped or read > 1):
        raise UnknownTitleError(f"{wiki.name} has no category {title!r}. Check its spelling and --wiki.")
    below = f" and {read - 1:,} below it" if read > 1 else ""
    return member_list(name, titles, skipped, [f"Read {len(titles):,} members from {name}{below}."])


def project_members(wiki: Wiki, project: str) -> MemberList:
    """The articles that a WikiProject has assessed or, on wikis that record no assessments, tagged."""
    name, titles = f"WikiProject {project}", dict[str, None]()
    for part in wiki.parts(list="projectpages", wppprojects=project, wpplimit="max", max_age=HOUR):
        for pages in (part.get("projects") or {}).values():
            titles |= dict.fromkeys(page["title"] for page in pages if page["ns"] == MAIN)
        refuse_if_large(name, len(titles))
        wiki.progress(f"Reading {name}", len(titles))
    if titles:
        return member_list(
            name, titles, notes=[f"Read {len(titles):,} members from the assessments of {name}."]
        )
    banner = f"Template:{name}"
    if template := wiki.pages([banner]).get(banner):
        for part in wiki.parts(
            list="embeddedin", eititle=template["title"], einamespace=_TALK, eilimit="max", max_age=HOUR
        ):
            titles |= dict.fromkeys(page["title"].partition(":")[2] for page in part.get("embeddedin", ()))
            refuse_if_large(name, len(titles))
    if not titles:
        raise UnknownTitleError(
            f"{wiki.name} has no articles assessed or tagged by {name!r}. Check its spelling and "
            "letter case, or give the project's Category: instead."
        )
    return member_list(name, titles, notes=[f"Read {len(titles):,} members from talk pages with {banner}."])
