"""What a rendered page says about itself outside its text, in Parsoid's head or the skin's scripts."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urljoin

from lxml.etree import _Element as Element

_SITE_NAME = re.compile(r" [-–—|] [^-–—|]*(?:[wv]i[kcq]|biqui|вики|вікі|维基|維基)[^-–—|]*$", re.I)


@dataclass(frozen=True, kw_only=True)
class PageDetails:
    title: str | None
    url: str | None
    revision: int | None
    language: str | None
    categories: tuple[str, ...]


def without_site_name(title: str) -> str:
    """Browsers name a tab, and so a saved file, "Dog - Wikipedia"."""
    return _SITE_NAME.sub("", title[:300])


def details_of(root: Element, body: Element) -> PageDetails:
    scripts = "\n".join(script.text or "" for script in root.iter("script"))
    links: dict[str, list[str]] = {}
    for link in root.iter("link"):
        links.setdefault(link.get("rel", ""), []).append(link.get("href", ""))

    address = (links.get("canonical") or links.get("dc:isVersionOf") or [""])[0]
    revision = _variable(scripts, "wgRevisionId", int) or _parsoid_revision(root)
    language = _variable(scripts, "wgPageContentLanguage", str) or _marked_language(root, body)
    categories = [
        *(name for name in _variable(scripts, "wgCategories", list) or () if isinstance(name, str)),
        *(_without_namespace(target) for target in links.get("mw:PageProp/Category", ())),
        *(str(link.text) for link in root.iterfind(".//div[@id='catlinks']//li/a")),
    ]
    return PageDetails(
        title=_variable(scripts, "wgTitle", str) or _shown_title(root),
        url=urljoin("https:", address) if re.match(r"(https?:)?//[\w.:-]+/", address) else None,
        revision=revision,
        language=language.partition("-")[0].lower() if language else None,
        categories=tuple(categories),
    )


def _variable(scripts: str, name: str, kind: type) -> Any:
    """One of the page's `mw.config` values. The whole object is JavaScript, but each of these is JSON."""
    if found := re.search(rf'"{name}":\s*', scripts):
        with suppress(ValueError, RecursionError):
            value = json.JSONDecoder().raw_decode(scripts, found.end())[0]
            return value if isinstance(value, kind) else None
    return None


def _parsoid_revision(root: Element) -> int | None:
    found = re.search(r"/revision/(\d{1,18})$", root.get("about", ""))
    return int(found[1]) if found else None


def _marked_language(root: Element, body: Element) -> str | None:
    wrappers = (div for div in body.iterchildren("div") if "mw-parser-output" in div.get("class", ""))
    return next(filter(None, (element.get("lang") for element in (*wrappers, body, root))), None)


def _without_namespace(target: str) -> str:
    return unquote(target.partition("#")[0]).partition(":")[2]


def _shown_title(root: Element) -> str | None:
    for path in (".//h1[@id='firstHeading']", "head/title", ".//h1"):
        element = root.find(path)
        if element is not None and (words := "".join(map(str, element.itertext())).replace("_", " ").split()):
            return without_site_name(" ".join(words))
    return None
