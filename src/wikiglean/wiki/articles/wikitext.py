"""An article as its editors type it. Templates are not expanded, but their parameters count as facts."""

import re

import mwparserfromhell

from wikiglean.model.documents import Article
from wikiglean.wiki.articles.assembly import assemble, disambiguation_error, redirect_error, refuse_if_longer
from wikiglean.wiki.articles.content import Content
from wikiglean.wiki.articles.html import parse
from wikiglean.wiki.articles.markup import Renderer
from wikiglean.wiki.articles.nesting import safe_to_parse

LONGEST_WIKITEXT = 4_000_000  # characters; MediaWiki itself stores 2 MB at most

_COMMENT = re.compile(r"\n[ \t]*<!--(?:(?!-->).)*+-->[ \t]*(?=\n)|<!--(?:(?!-->).)*+(?:-->)?", re.S)
_REDIRECT = re.compile(r"\s*#\w+\s*:?\s*\[\[([^\[\]|#]+)")
_DISPLAY_TITLE = re.compile(r"\{\{DISPLAYTITLE:([^{}|<]{1,300})[|}]")
_DISAMBIGUATION = re.compile(
    r"(\w+ )*disambiguation|disambig|dab|hndis|geodis"
    r"|begriffsklärung|homonymie|desambiguación|неоднозначность|aimai"
)


def article_from_wikitext(text: str, *, title: str) -> Article:
    refuse_if_longer(text, LONGEST_WIKITEXT, title)
    text = _COMMENT.sub("", text)
    if redirect := _REDIRECT.match(text):
        raise redirect_error(title, redirect[1].replace("_", " ").strip())
    if shown := _DISPLAY_TITLE.search(text):
        title = shown[1].replace("''", "").strip() or title

    renderer = Renderer()
    # With style tags, one unclosed '' would swallow the sections up to the next.
    html = renderer.blocks(mwparserfromhell.parse(safe_to_parse(text, title), skip_style_tags=True))
    if any(map(_DISAMBIGUATION.fullmatch, renderer.labels)):
        raise disambiguation_error(title)
    content = Content(parse(html, title))
    return assemble(
        title,
        content.parts,
        names=content.bold_names,
        addresses=(*renderer.addresses, *content.addresses),
        labels=renderer.labels,
    )
