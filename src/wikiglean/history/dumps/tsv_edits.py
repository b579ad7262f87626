"""The edits in a mediawiki_history TSV file."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from wikiglean.errors import InputError
from wikiglean.history.dumps import tsv_scan as scan
from wikiglean.history.dumps.fields import check_utf8, strings_ending_at
from wikiglean.history.edits import Edits, Marks, distinct_pages
from wikiglean.history.grouping import Numbers
from wikiglean.history.index import UNKNOWN_TIME
from wikiglean.history.page_titles import spaced
from wikiglean.history.unpacking import whole_lines

EDITS_AT_ONCE = 2**19

_FAULTS = {
    scan.OTHER_WIDTH: "has another number of columns than the first, so the file is cut short or corrupt",
    scan.OTHER_WIKI: "is of another wiki than the first, and wikis cannot be mixed",
    scan.BAD_VALUE: "has a bad number or time, so the file is corrupt",
}


def read_history_tsv(chunks: Iterable[bytes], path: Path) -> Iterator[Edits]:
    held: list[tuple[Numbers, Any, Any]] = []
    width = lines_before = held_edits = other_events = room = 0
    for block in whole_lines(chunks, path):
        if not width:
            first_line = block.lstrip().partition(b"\n")[0]
            width = _width(first_line, path)
            wiki = np.frombuffer(first_line.partition(b"\t")[0] + b"\t", np.uint8)
            places = scan.positions(width)
        data = np.frombuffer(block if block.endswith(b"\n") else block + b"\n", np.uint8)
        if len(data) > room:
            room = 2 * len(data)
            starts = np.empty(room, np.int64)
            edits = np.empty((room // width + 1, scan.TITLE_END + 1), np.int64)
            names, titles = np.empty((2, room), np.uint8)
        stop, lines, others, count = scan.scan(data, wiki, width, places, starts, edits, names, titles)
        lines_before += lines
        if stop != scan.DONE:
            raise InputError(f"{path}: line {lines_before:,} {_FAULTS[stop]}. Download it again.")
        found = edits[:count].T.copy()
        held.append(
            (
                found[: scan.NAME_END],
                strings_ending_at(found[scan.NAME_END], names),
                strings_ending_at(found[scan.TITLE_END], titles),
            )
        )
        held_edits, other_events = held_edits + count, other_events + others
        if held_edits >= EDITS_AT_ONCE:
            yield _edits(held, other_events, width, path)
            held, held_edits, other_events = [], 0, 0
    if held:
        yield _edits(held, other_events, width, path)


def _width(line: bytes, path: Path) -> int:
    if (width := line.count(b"\t") + 1) not in scan.WIDTHS:
        raise InputError(
            f"{path} has {width} columns, and the known layouts of mediawiki_history have "
            f"{', '.join(map(str, scan.WIDTHS))}. If the file is whole, upgrade wikiglean."
        )
    return width


def _edits(held: list[tuple[Numbers, Any, Any]], other_events: int, width: int, path: Path) -> Edits:
    numbers, names, titles = zip(*held, strict=True)
    column, editors = np.concatenate(numbers, axis=1), pa.concat_arrays(names)
    bits = column[scan.MARKS].astype(np.uint8)

    def marked(bit: int) -> Marks:
        return np.not_equal(bits & bit, 0)

    pages, page = distinct_pages(
        pa.concat_arrays(titles), column[scan.PAGE_ID], marked(scan.MAIN_NAMESPACE), marked(scan.REDIRECT)
    )
    check_utf8(path, editors, pages.titles)
    return Edits(
        pages=replace(pages, titles=spaced(pages.titles)),
        page=page,
        editors=editors,
        editor_keys=column[scan.USER_ID],
        user_ids=column[scan.USER_ID],
        anonymous=marked(scan.ANONYMOUS),
        temporary=marked(scan.TEMPORARY) if width > scan.WIDTHS[0] else None,
        bots=marked(scan.BOT),
        deleted=marked(scan.DELETED),
        times=column[scan.TIME].clip(0, UNKNOWN_TIME).astype(np.uint32),
        bytes=column[scan.BYTES],
        minor=marked(scan.MINOR),
        reverted=marked(scan.REVERTED),
        reverted_at=column[scan.REVERTED_AT],
        not_edits=other_events,
    )
