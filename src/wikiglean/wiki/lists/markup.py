"""The entries of a list page's wikitext. It is read line by line, so that a typo spoils one line at most."""

import re
from collections.abc import Iterator

from wikiglean.wiki.lists.entries import CLOSING_HEADING, Link, subjects
from wikiglean.wiki.namespaces import Namespaces
from wikiglean.wiki.titles import parse_title

_HIDDEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref(?:\s[^<>]*)?(?<!/)>[^<]*(?:<(?!/?ref)[^<]*)*</ref>", re.DOTALL | re.IGNORECASE
)
_TOKEN = re.compile(r"'{3,}|</?b>|\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]*))?\]\]")
_PICTURE = re.compile(
    r"\[\[[^\[\]|:\n]+:[^\[\]|\n]+\.(?:jpe?g|png|svg|gif|webp|tiff?)\s*[|\]]", re.IGNORECASE
)


def entries_in_wikitext(text: str, namespaces: Namespaces) -> list[Link]:
    entries: list[Link] = []
    closed_at = 0  # the level of the closing section that is being passed over
    in_table = row_is_open = False
    for line in map(str.strip, _HIDDEN.sub("", text).split("\n")):
        if level := len(line) - len(line.lstrip("=")):
            if not closed_at or level <= closed_at:
                closed_at = level if CLOSING_HEADING.fullmatch(line.strip("= ")) else 0
        elif closed_at:
            continue
        elif line.startswith(("{|", "|-", "|}")):
            in_table = row_is_open = not line.startswith("|}")
        elif line.startswith(("*", "#")) and (row_is_open or not in_table):
            entries += subjects(links_in(line), namespaces)
        elif (
            row_is_open and not line.startswith("|+") and (line[:1] != "!" or "row" in line.partition("|")[0])
        ):
            links = next(filter(None, (list(links_in(cell)) for cell in line.split("||"))), [])
            entries += subjects(links, namespaces)
            row_is_open = not links
    return entries


def links_in(line: str) -> Iterator[Link]:
    """The line's links, apart from pictures and their captions."""
    bold = False
    for token in _TOKEN.finditer(_without_pictures(line)):
        if token[1] is None:
            bold = not bold
        elif title := parse_title(token[1]):
            yield Link(title, bold or "'''" in (token[2] or ""))


def _without_pictures(line: str) -> str:
    kept, position = [], 0
    brackets = re.compile(r"\[\[|\]\]|$")
    while picture := _PICTURE.search(line, position):
        kept.append(line[position : picture.start()])
        depth = 0
        for bracket in brackets.finditer(line, picture.start()):
            depth += 1 if bracket[0] == "[[" else -1
            position = bracket.end()
            if not depth:
                break
    return "".join(kept) + line[position:]
