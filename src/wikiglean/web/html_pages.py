"""The main text of an HTML page."""

import re
from dataclasses import replace
from itertools import groupby

import trafilatura
from lxml.html import HtmlElement

from wikiglean.model.documents import Page
from wikiglean.net.sites import cleaned, is_address
from wikiglean.web.documents import Document
from wikiglean.web.encodings import decoded
from wikiglean.web.html_metadata import described, stated_address
from wikiglean.web.html_tree import drop_furniture, keep_sentences_whole, parsed

_SHORTEST_STORY = 200
# A notice speaks of cookies, and of the site or its reader. A page about biscuits or browsers does not.
_COOKIES = re.compile(r"cookie|куки|クッキー|ciasteczk|informasjonskaps", re.I)
_NOTICE = re.compile(
    r"\bwe(?: and our partners| also| may)? use (?:\w+[ -]){0,3}cookies|\b(?:this|our) (?:web ?)?site uses"
    r"|\b(?:accept|reject|allow) (?:all )?cookies|use of cookies|cookie (?:policy|settings|preferences)"
    r"|your (?:consent|privacy)|cookie-einstellungen"
    r"|(?:wir|webs(?:ei|i)te|seite) (?:verwende[nt]|nutz(?:en|t)|setz(?:en|t)) cookies"
    r"|utilis(?:ons|e) des cookies"
    r"|(?:utiliza(?:mos)?|usamos|usa|utilizz(?:a|iamo)|gebruik(?:en|t))(?: i)? cookie"
    r"|используе[мт] (?:файлы )?(?:cookie|куки)|(?:cookie|クッキー)を使用|使用 ?cookie",
    re.I,
)
_WALL = re.compile(
    r"enable javascript|javascript is (?:disabled|required)|verify(?:ing)? (?:that )?you are (?:a )?human"
    r"|checking your browser",
    re.I,
)


def html_page(document: Document) -> Page:
    markup = decoded(document)
    tree = parsed(markup)
    url = document.url if is_address(document.url) else stated_address(markup, tree) or document.url
    page = described(tree, url)
    drop_furniture(tree)
    keep_sentences_whole(tree)
    text = _main_text(tree)
    if len(text) < _SHORTEST_STORY and (asides := list(tree.iter("aside"))):
        for aside in asides:
            aside.tag = "article"
        text = max(text, _main_text(tree), key=len)
    return replace(page, text=text)


def mhtml_page(document: Document) -> Page:
    """A browser's "single file" copy."""
    import email.policy

    message = email.message_from_bytes(document.data, policy=email.policy.default)
    part = next(part for part in message.walk() if part.get_content_type() == "text/html")
    source, data = str(part.get("Content-Location", "")), part.get_payload(decode=True)
    assert isinstance(data, bytes)
    url = cleaned(source) if is_address(source) else document.url
    return html_page(Document(url=url, data=data, content_type=str(part["Content-Type"])))


def _main_text(tree: HtmlElement) -> str:
    text = trafilatura.extract(tree, fast=True, include_comments=False) or ""
    lines = [" ".join(line.split()).removeprefix("- ") for line in text.split("\n")]
    # Nested containers can give a line twice running, which would pass for support.
    return "\n".join(line for line, _ in groupby(lines) if line.strip("|- ") and not _is_notice(line))


def _is_notice(line: str) -> bool:
    return bool(_COOKIES.search(line) and _NOTICE.search(line)) or (
        len(line) < 200 and bool(_WALL.search(line))
    )
