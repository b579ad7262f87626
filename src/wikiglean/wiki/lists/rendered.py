"""The entries of a list page's HTML, from either of MediaWiki's parsers or as a browser saved it."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from lxml.etree import _Element as Element

from wikiglean.wiki.articles.html import parse
from wikiglean.wiki.lists.entries import CLOSING_HEADING, Link, subjects
from wikiglean.wiki.namespaces import Namespaces
from wikiglean.wiki.titles import clean_title, title_in_address

_FURNITURE = re.compile(
    r"(?:^|\s)(?:navbox|vertical-navbox|sidebar|infobox|toc|hatnote|[a-z]?mbox|thumb|gallery|references|reflist|"
    r"reference|mw-editsection|catlinks|printfooter|shortcutbox|flagicon|navbar|NavFrame|metadata)(?:\s|$)"
)
_NOT_CONTENT = frozenset({"figure", "nav", "style", "script", "head"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_NESTED = frozenset({"ul", "ol", "dl", "table"})
_OUTSIDE = frozenset(
    {"external", "extiw", "image", "mw-file-description", "mw-selflink", "mw-magiclink-isbn"}
)


def entries_in_html(html: str, name: str, namespaces: Namespaces) -> list[Link]:
    root = parse(html, name)
    content = root.find(".//*[@id='mw-content-text']")
    entries: list[Link] = []
    closed_at = ""  # the heading tag of the closing section that is being passed over
    for block in _blocks(root if content is None else content):
        if block.tag in _HEADINGS:
            if not closed_at or block.tag <= closed_at:
                closed_at = block.tag if CLOSING_HEADING.fullmatch(_heading_text(block)) else ""
        elif not closed_at:
            cells = [block] if block.tag == "li" else block.iterchildren("td", "th")
            links = next(filter(None, (list(_links(cell)) for cell in cells)), [])
            entries += subjects(links, namespaces)
    return entries


def _children(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag not in _NOT_CONTENT and not _FURNITURE.search(child.get("class", "")):
            yield child


def _blocks(element: Element) -> Iterator[Element]:
    """Headings, bullets, and rows other than those of column headers."""
    for child in _children(element):
        is_row = child.tag == "tr" and child.find("td") is not None
        if is_row or child.tag == "li" or child.tag in _HEADINGS:
            yield child
        # A row's later cells are its description, unless the table only sets whole lists side by side.
        if not (is_row and any(next(_links(cell), None) for cell in child)):
            yield from _blocks(child)


def _heading_text(heading: Element) -> str:
    shown = [heading.text or "", *("".join(map(str, child.itertext())) for child in _children(heading))]
    return "".join(shown).strip()


def _links(element: Element, bold: bool = False) -> Iterator[Link]:
    for child in _children(element):
        if child.tag == "a":
            classes = child.get("class", "").split()
            title = None if _OUTSIDE.intersection(classes) else _target(child)
            if title and child.find(".//img") is None:
                yield Link(title, bold or child.find(".//b") is not None, exists="new" not in classes)
        elif child.tag not in _NESTED:
            yield from _links(child, bold or child.tag in ("b", "strong"))


def _target(link: Element) -> str | None:
    href = link.get("href", "")
    if href.startswith("#") or re.search("mw:ExtLink|Interwiki", link.get("rel", "")):
        return None
    if href.startswith("./"):
        return clean_title(unquote(re.split("[?#]", href[2:])[0]))
    # Wikis whose addresses have another form still name the page in the tooltip.
    return title_in_address(f"//wiki{href}" if re.match("/[^/]", href) else href) or link.get("title")
