"""The compiled scan of mediawiki_history TSV: one event a line, with no header and no quoting."""

import numpy as np
from numpy.typing import NDArray

from wikiglean.history.dumps.fields import BAD, Bytes, compiled, copy, moment, whole_number

# Columns were inserted in the middle over the years, so a file's layout goes by its number of fields.
WIDTHS = (70, 74, 76, 78)
_POSITIONS = {
    "event_entity": (1, 1, 1, 2),
    "event_type": (2, 2, 2, 3),
    "event_timestamp": (3, 3, 3, 4),
    "event_user_id": (5, 5, 5, 6),
    "event_user_text_historical": (6, 6, 7, 8),
    "event_user_text": (7, 7, 8, 9),
    "event_user_is_bot_by_historical": (12, 12, 13, 14),
    "event_user_is_bot_by": (13, 13, 14, 15),
    "event_user_is_temporary": (-1, 18, 19, 20),
    "page_id": (23, 25, 26, 28),
    "page_title": (25, 27, 28, 30),
    "page_namespace": (28, 30, 31, 33),
    "page_is_redirect": (30, 32, 33, 35),
    "page_is_deleted": (31, 33, 34, 36),
    "revision_minor_edit": (54, 58, 60, 62),
    "revision_deleted_parts": (55, 59, 61, 63),
    "revision_text_bytes_diff": (58, 62, 64, 66),
    "revision_is_deleted_by_page_deletion": (62, 66, 68, 70),
    "revision_is_identity_reverted": (64, 68, 70, 72),
    "revision_seconds_to_identity_revert": (66, 70, 72, 74),
}
(
    _ENTITY, _TYPE, _TIME, _USER_ID, _NAME_THEN, _NAME, _BOT_THEN, _BOT, _TEMPORARY, _PAGE_ID, _TITLE,
    _NAMESPACE, _REDIRECT, _PAGE_DELETED, _MINOR, _HIDDEN_PARTS, _BYTES, _DELETED, _REVERTED, _REVERT_DELAY,
) = range(len(_POSITIONS))  # fmt: skip

# Why a scan stops.
DONE, OTHER_WIDTH, OTHER_WIKI, BAD_VALUE = range(4)
# What it gives for each edit.
USER_ID, PAGE_ID, TIME, BYTES, REVERTED_AT, MARKS, NAME_END, TITLE_END = range(8)
# The bits of MARKS.
MAIN_NAMESPACE, REDIRECT, DELETED, ANONYMOUS, TEMPORARY, BOT, MINOR, REVERTED = (2**bit for bit in range(8))

_TAB, _LF, _TRUE = b"\t\nt"
_REVISION, _CREATE, _GROUP, _USER, _IMPORTED = map(tuple, (b"revision", b"create", b"group", b"user", b">"))
_TRUTHS = (
    (_TEMPORARY, TEMPORARY),
    (_REDIRECT, REDIRECT),
    (_PAGE_DELETED, DELETED),
    (_DELETED, DELETED),
    (_MINOR, MINOR),
    (_REVERTED, REVERTED),
)
Table = NDArray[np.int64]


def positions(width: int) -> Table:
    """Where each of the fields that are read is; -1 for one that this layout lacks."""
    return np.array([places[WIDTHS.index(width)] for places in _POSITIONS.values()], np.int64)


@compiled
def _holds(data: Bytes, start: int, end: int, word: tuple[int, ...]) -> bool:
    for at in range(start, end - len(word) + 1):
        same = 0
        while same < len(word) and data[at + same] == word[same]:
            same += 1
        if same == len(word):
            return True
    return False


@compiled
def scan(
    data: Bytes,
    wiki: Bytes,
    width: int,
    places: Table,
    starts: Table,
    edits: Table,
    names: Bytes,
    titles: Bytes,
) -> tuple[int, int, int, int]:
    """Why the scan stopped, and how many lines, other events and edits came before. `data` ends with LF."""

    def start(field: int) -> int:
        return starts[places[field]]  # type: ignore[no-any-return]

    def end(field: int) -> int:
        return starts[places[field] + 1] - 1  # type: ignore[no-any-return]

    def number(field: int) -> int:
        return whole_number(data, start(field), end(field))

    at = lines = others = count = name_bytes = title_bytes = 0
    while at < len(data):
        starts[0], fields = at, 1
        while data[np.uint64(at)] != _LF:
            is_tab = data[np.uint64(at)] == _TAB
            at += 1
            starts[np.uint64(fields)] = at  # kept only after a tab; a branch here would be unpredictable
            fields += is_tab
        at += 1
        lines += 1
        if fields != width:
            if at - starts[0] <= len("\r\n"):
                continue
            return OTHER_WIDTH, lines, others, count
        for offset in range(len(wiki)):
            if data[starts[0] + offset] != wiki[offset]:
                return OTHER_WIKI, lines, others, count
        is_revision = _holds(data, start(_ENTITY), end(_ENTITY), _REVISION)
        if not (is_revision and _holds(data, start(_TYPE), end(_TYPE), _CREATE)):
            others += 1
            continue

        user, page, namespace, change = number(_USER_ID), number(_PAGE_ID), number(_NAMESPACE), number(_BYTES)
        time, delay = moment(data, start(_TIME), end(_TIME)), number(_REVERT_DELAY)
        if min(user, page, namespace, change, time, delay) == BAD:
            return BAD_VALUE, lines, others, count
        marks = MAIN_NAMESPACE if namespace == 0 and start(_NAMESPACE) < end(_NAMESPACE) else 0
        for field, bit in _TRUTHS:
            if places[field] >= 0 and data[start(field)] == _TRUE:
                marks |= bit
        # The other sign of a bot, its name, also fits a person called Talbot.
        if _holds(data, start(_BOT), end(_BOT), _GROUP) or _holds(
            data, start(_BOT_THEN), end(_BOT_THEN), _GROUP
        ):
            marks |= BOT
        name = _NAME if start(_NAME) < end(_NAME) else _NAME_THEN
        if _holds(data, start(_HIDDEN_PARTS), end(_HIDDEN_PARTS), _USER):
            user = 0
        else:
            name_bytes = copy(data, start(name), end(name), names, name_bytes)
        if user <= 0 and not _holds(data, start(name), end(name), _IMPORTED):
            marks |= ANONYMOUS
        title_bytes = copy(data, start(_TITLE), end(_TITLE), titles, title_bytes)
        for column, value in enumerate(
            (user, page, time, change, time + delay, marks, name_bytes, title_bytes)
        ):
            edits[count, column] = value
        count += 1
    return DONE, lines, others, count
