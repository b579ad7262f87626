"""Titles in the tables and JSON that PetScan, PagePile, Quarry, spreadsheets and wikiglean itself write."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from wikiglean.errors import InputError
from wikiglean.files.tables import Layout, column_positions, find_layout, table_rows
from wikiglean.model.discovery import SkippedTitle
from wikiglean.wiki.lists.members import NOT_AN_ARTICLE, MemberList, member_list
from wikiglean.wiki.titles import parse_title

_TITLE = (
    "title",
    "page_title",
    "article_title",
    "article",
    "page",
    "page_name",
    "titles",
    "articles",
    "pages",
)
_COLUMNS = {
    "title": (*_TITLE, "member", "members", "name", "url", "link", "address"),
    "namespace": ("namespace", "page_namespace", "ns"),
    # These are not read; they tell a header from a title such as "Page, Arizona".
    "id": ("page_id", "id"),
    "number": ("number", "rank", "no"),
    "touched": ("touched",),
    "other": ("score", "list", "length", "size", "notes", "note", "description", "comment", "reason"),
}
_MAIN_NAMESPACE = ("", "0", "0.0", "main", "(main)", "article", "(article)")
_MOST_LINES_ABOVE = 3


def table_layout(text: str, *, is_spreadsheet: bool) -> Layout | None:
    """The header, where the text has one. In a plain list, "Page" and "Name" are articles like any other."""
    layout = find_layout(text, _COLUMNS, ["title"])
    if layout is None or len(layout.positions) > 1:
        return layout
    above = [line for line in text.split("\n", layout.header_line)[:-1] if line.strip(" \t,;")]
    named = [cell for cell in layout.header if cell]
    if is_spreadsheet:
        return layout if len(above) <= _MOST_LINES_ABOVE else None
    is_header = layout.separator == "\t" if len(named) > 1 else named[0].lower() in ("title", "page_title")
    return layout if is_header and not above else None


def members_in_table(name: str, text: str, layout: Layout, source: str) -> MemberList:
    header = text.split("\n", layout.header_line + 1)[layout.header_line]
    if {"id", "touched"} <= layout.positions.keys():
        text = _petscan_as_csv(text, header)
    elif len(layout.header) == 1:
        text = _quoted_lines(text)
    return _members(name, (row.cells for row in table_rows(text, layout, _COLUMNS, source)))


def _petscan_as_csv(text: str, header: str) -> str:
    """PetScan writes a quote as \\" in CSV, and quotes nothing in TSV. A spreadsheet may have resaved it."""
    if "\t" not in header:
        return re.sub(r'\\"(?!"[^,;\n]|"")|\\"(?="[,;\n])', '""', text) if '"' in header else text
    if '"' in header:
        return text
    return re.sub(r'(?<=\t)"[^\t\n]*', lambda cell: _as_cell(cell[0], needs='",;'), text)


def _quoted_lines(text: str) -> str:
    """In a table of one column, a comma is part of the title whether or not it was quoted."""
    return "\n".join(_as_cell(line.strip()) for line in text.split("\n"))


def _as_cell(text: str, needs: str | None = None) -> str:
    if is_quoted(text) and (needs is None or any(mark in text[1:-1] for mark in needs)):
        return text
    return '"' + text.replace('"', '""') + '"'


def is_quoted(text: str) -> bool:
    """Whether the text has the form of one quoted cell."""
    return len(text) > 1 and text[0] == text[-1] == '"' and '"' not in text[1:-1].replace('""', "")


def looks_like_json(text: str) -> bool:
    return bool(re.match(r'\s*(?:\{\s*["}]|\[\s*[{"\]])', text))


def members_in_json(name: str, text: str, source: str) -> MemberList:
    """One JSON value, or several as in JSON Lines."""
    decoder, space, values = json.JSONDecoder(), re.compile(r"\s*"), []
    text, position = text.strip(), 0
    try:
        while position < len(text):
            value, position = decoder.raw_decode(text, position)
            values.append(value)
            position += len(space.match(text, position)[0])  # type: ignore[index]
        return _members(name, _rows(values))
    except RecursionError:
        raise InputError(
            f"{source} is nested too deeply to be a list. Give one title on each line."
        ) from None
    except (ValueError, TypeError) as error:
        raise InputError(f"{source} is not JSON with titles: {error}. Give one title on each line.") from None


def _rows(value: Any) -> Iterator[Mapping[str, Any]]:
    match value:
        case str() | int():
            yield {"title": value}
        case list():
            for item in value:
                yield from _rows(item)
        case {"headers": list(header), "rows": list(rows)}:  # Quarry
            yield from _rows([dict(zip(header, row, strict=False)) for row in rows])
        case {"candidates": list(inner)} | {"pages": list(inner)} | {"*": list(inner)} | {"a": dict(inner)}:
            yield from _rows(inner)
        case {"titles": list(inner)} | {"members": list(inner)}:
            yield from _rows(inner)
        case dict() if "title" in (positions := column_positions(list(value), _COLUMNS)):
            cells = list(value.values())
            yield {column: cells[position] for column, position in positions.items()}
        case {"error": error}:
            raise ValueError(f"it holds the error {str(error)[:200]!r}")
        case _:
            raise ValueError("an entry has no title")


def _members(name: str, rows: Iterable[Mapping[str, Any]]) -> MemberList:
    titles, skipped = [], []
    for row in rows:
        title = parse_title("" if row["title"] is None else str(row["title"]))
        if str(row.get("namespace") or "").lower() in _MAIN_NAMESPACE:
            titles.append(title)
        else:
            skipped.append(SkippedTitle(title=title, reason=NOT_AN_ARTICLE))
    return member_list(name, titles, skipped)
