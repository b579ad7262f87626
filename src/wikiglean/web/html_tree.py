"""A page's markup as a tree that holds what a reader sees, and little else."""

import re
from typing import Any

from lxml import etree
from lxml.html import HtmlElement

# Without huge_tree, 256 tags that were never closed would end the page.
_PARSER = etree.HTMLParser(
    encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=True
)
# lxml.html's own parser calls Python to choose a class for every element that is touched.
_PARSER.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
_PREFORMATTED = re.compile(rb"(<pre\b.*?(?:</pre>|\Z))", re.I | re.S)
_END = re.compile(rb"</(?:html|body)>", re.I)  # browsers read on after it
_AS_SPACES = bytes.maketrans(b"\r\n", b"  ")
_NEVER_TEXT = ("style", "svg", "link", "meta", "select", "iframe", "source", "input", "img", "del", "s")
_UNSEEN = etree.XPath(
    "//p//span[@hidden or contains(@class, 'sr-only') or contains(@class, 'screen-reader')"
    " or contains(@class, 'visually-hidden')]"
)
_CONSENT_BOX = re.compile(
    r"(cookie|consent|gdpr)s?[-_]?(banner|bar|notice|consent|law|popup|modal|dialog|message)"
    r"|onetrust|cookiebot|didomi|usercentrics|qc-cmp"
)
_FOOTNOTE_MARK = re.compile(r"\[[^\]]{1,20}\]|[\d,–\s()*†‡-]+")
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")


def parsed(markup: str) -> HtmlElement:
    """A line break in the markup is a space, as trafilatura would end a paragraph there."""
    data = _END.sub(b"", markup.encode(errors="replace").replace(b"\0", b""))
    parts = _PREFORMATTED.split(data)
    parts[::2] = [part.translate(_AS_SPACES) for part in parts[::2]]
    tree: HtmlElement | None = etree.fromstring(b"".join([*parts, b"<p>"]), _PARSER)
    return parsed("") if tree is None else tree  # all of it was one open comment


def drop_furniture(tree: HtmlElement) -> None:
    """Where a page has little text, trafilatura falls back on all of it, with menus and notices."""
    etree.strip_elements(tree, *_NEVER_TEXT, with_tail=False)
    for script in tree.iter("script"):
        if script.get("type") != "application/ld+json":  # which may hold the story
            script.text = None
    remarks: Any = _UNSEEN(tree)
    for remark in remarks:
        remark.clear(keep_tail=True)
    for box in list(tree.iter("div", "section", "aside", "dialog", "nav", "footer")):
        if box.tag in ("nav", "footer") or _CONSENT_BOX.search(f"{box.get('id')} {box.get('class')}".lower()):
            # One that was never closed, or that wraps the page while a notice shows, holds the story itself.
            holds_story = next(box.iter("h1", "article", "main"), None) is not None
            if not holds_story:
                box.clear(keep_tail=True)


def keep_sentences_whole(tree: HtmlElement) -> None:
    """trafilatura drops a date or formula from the middle of a sentence, and reads 10⁶ as 106."""
    for element in list(tree.iter("time", "math", "button")):
        in_paragraph = next(element.iterancestors("p"), None) is not None
        if (element.tail or "").strip() and (in_paragraph or _text_before(element).strip()):
            etree.strip_elements(element, "annotation", with_tail=False)
            _write(element, element.text_content())
    for raised in list(tree.iter("sup")):
        text = raised.text_content().strip()
        is_linked = raised.find("a") is not None or next(raised.iterancestors("a"), None) is not None
        if not is_linked and _text_before(raised)[-1:].isalnum() and re.fullmatch(r"[-−–+]?[0-9]+", text):
            _write(raised, text.translate(_RAISED))
        elif _FOOTNOTE_MARK.fullmatch(text) and (is_linked or not (raised.tail or "")[:1].strip(" .,;:)")):
            _write(raised, "")


def _text_before(element: HtmlElement) -> str:
    previous = element.getprevious()
    if previous is not None:
        return str(previous.tail or previous.text or "")
    return "" if (parent := element.getparent()) is None else str(parent.text or "")


def _write(element: HtmlElement, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "span", text
