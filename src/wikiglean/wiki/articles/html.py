"""An article as a wiki renders it: from Parsoid or the legacy parser, or as a browser saves it."""

from collections.abc import Iterable
from urllib.parse import unquote

from lxml import etree
from lxml.etree import _Element as Element

from wikiglean.errors import LimitError
from wikiglean.model.documents import Article
from wikiglean.wiki.articles.assembly import assemble, disambiguation_error, redirect_error, refuse_if_longer
from wikiglean.wiki.articles.content import Content, addresses_in
from wikiglean.wiki.articles.page_details import details_of

LONGEST_HTML = 32_000_000  # characters
DEEPEST_NESTING = 150  # elements; the cladograms of real articles reach about 100
_TOO_DEEP = etree.XPath(f"boolean({'/*' * (DEEPEST_NESTING + 1)})")
_BODIES = (".//div[@id='mw-content-text']", ".//main", "body")


def article_from_html(
    html: str,
    *,
    title: str | None = None,
    url: str | None = None,
    revision: int | None = None,
    language: str | None = None,
    other_names: Iterable[str] = (),
    categories: Iterable[str] = (),
    fallback_title: str = "Untitled",
) -> Article:
    """The article in `html`. What the caller gives wins over what the page says about itself.

    `categories` (without their namespace, and hidden ones too) tell whether the subject is a living
    person or medical, and the date style.
    """
    refuse_if_longer(html, LONGEST_HTML, title or fallback_title)
    root = parse(html, title or fallback_title)
    body = _body_of(root)
    details = details_of(root, body)
    title = title or details.title or fallback_title
    _refuse_signpost(root, title)
    content = Content(body)
    shows_age = "ForceAgeToShow" in html  # the class of "(age 52)" in an English infobox
    return assemble(
        title,
        content.parts,
        names=(*content.bold_names, *other_names),
        addresses=content.addresses,
        labels=(
            *categories,
            *details.categories,
            *(["Living people"] if shows_age and _is_born(body) else []),
        ),
        medical_links=addresses_in(body),
        language=language or details.language,
        url=url or details.url,
        revision=revision or details.revision,
    )


def parse(html: str, title: str) -> Element:
    # Without huge_tree, libxml2 silently drops whatever follows a very long text or attribute.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root: Element | None = etree.fromstring(html.encode(errors="replace"), parser)
    if root is None:
        return etree.Element("html")
    if _TOO_DEEP(root):
        raise LimitError(
            f"{title!r} nests its markup more than {DEEPEST_NESTING} deep. Save it as plain text."
        )
    return root


def _body_of(root: Element) -> Element:
    for path in _BODIES:
        if (found := root.find(path)) is not None:
            return found
    return root


def _is_born(body: Element) -> bool:
    """Whether the first infobox gives a birth date; lists of officers show ages too."""
    boxes = (table for table in body.iter("table") if "infobox" in table.get("class", ""))
    return any(box.find(".//span[@class='bday']") is not None for box in boxes)


def _refuse_signpost(root: Element, title: str) -> None:
    for path in (".//link[@rel='mw:PageProp/redirect']", ".//div[@class='redirectMsg']//a"):
        if (link := root.find(path)) is not None:
            target = link.text or unquote(link.get("href", "")).removeprefix("./").replace("_", " ")
            raise redirect_error(title, target)
    for path in (".//meta[@property='mw:PageProp/disambiguation']", ".//div[@id='disambigbox']"):
        if root.find(path) is not None:
            raise disambiguation_error(title)
