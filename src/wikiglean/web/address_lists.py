"""Lists of addresses as people save them: lines, spreadsheets, bookmarks and shortcuts."""

import csv
import html
import re
from dataclasses import dataclass
from itertools import takewhile

from wikiglean.files.tables import find_layout, table_rows
from wikiglean.net.sites import is_address

LIST_SUFFIXES = (".csv", ".tsv", ".urls", ".url", ".webloc")
_COLUMNS = {"address": ("url", "urls", "address", "addresses", "link", "links", "href", "uri")}
_BULLET = re.compile(r"^(?:[-*•]+|\d+[.)]) +")
_START = re.compile(r"(?:https?://|www\.\w|[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}/)", re.I)
_WRAPPED = re.compile(r"\[[^\]]*\]\((http\S+)\)|<(http[^\s>]+)>|\[(http[^\s\]]+)(?: [^\]]*)?\]|URL=(http\S+)")
_IN_MARKUP = re.compile(r'(?:<A HREF="|<string>)(https?://[^"<]+)', re.I)
# A line without an address is prose if it is longer than a label, or ends like a sentence.
_LONGEST_LABEL = 150
_SENTENCE = re.compile(r"^(?:\S+ +){9,}\S+[.!?]$")


@dataclass(frozen=True)
class AddressList:
    addresses: tuple[str, ...]
    other_lines: tuple[int, ...] = ()  # below the first address, yet without one


def is_bookmarks(beginning: bytes) -> bool:
    return b"NETSCAPE-Bookmark-file" in beginning[:200].replace(b"\0", b"")


def typed_address(text: str) -> str | None:
    """The address that `text` is, with or without its "https://"."""
    if not _START.match(text):
        return None
    url = text if text.lower().startswith(("http://", "https://")) else f"https://{text}"
    return url if is_address(url) else None


def address_list(text: str, name: str) -> AddressList | None:
    """None where the file is a page of text instead."""
    if text.lstrip().startswith(("<!DOCTYPE NETSCAPE", "<?xml")):
        return AddressList(tuple(map(html.unescape, _IN_MARKUP.findall(text))))
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip(' \t,;"')]
    lines = [(n, line) for n, line in lines if not line.startswith("#")]
    layout = find_layout(text, _COLUMNS, ["address"])
    named_so = name.lower().endswith(LIST_SUFFIXES)
    if layout and len(layout.header) > 1 and (layout.separator == "\t" or named_so):
        found = {row.line: _in_cell(row.cells["address"]) for row in table_rows(text, layout, _COLUMNS, name)}
    else:
        has_columns = name.lower().endswith(".csv") and not layout
        found = {n: _in_line(line, has_columns) for n, line in lines}
    addresses = {n: urls for n, urls in found.items() if urls}
    first = next(iter(addresses), 0)
    others = tuple(n for n in found if n > first and n not in addresses)
    prose = any(
        n not in addresses and (len(line) > _LONGEST_LABEL or _SENTENCE.search(line)) for n, line in lines
    )
    if not named_so and (len(addresses) <= len(others) or len(addresses) * 4 < len(found) or prose):
        return None
    return AddressList(tuple(url for urls in addresses.values() for url in urls), others)


def _in_line(line: str, has_columns: bool) -> list[str]:
    """An address may hold commas and semicolons, so those separate only where something else says so."""
    line = line[: csv.field_size_limit()].strip(",;")
    if "\t" not in line and (has_columns or line.startswith('"')):
        separator = ";" if line.count(";") > line.count(",") or re.search(r";\S* ", line) else ","
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = re.split(r"\t|[,;:|] +|[,;](?=https?://)", line)
    return [url for cell in cells for url in _in_cell(cell)]


def _in_cell(cell: str) -> list[str]:
    """The addresses that the cell begins with."""
    cell = _BULLET.sub("", cell.strip(' "'))
    if wrapped := _WRAPPED.match(cell):
        cell = wrapped[wrapped.lastindex or 0]
    return [url for url in takewhile(bool, map(typed_address, cell.split())) if url]
