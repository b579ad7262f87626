"""What an index was built from, and what was kept and left out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

FORMAT_VERSION = 1

Editors = Literal["humans", "all"]

# Each kind of row that is left out. A row counts under the first kind that fits it.
LEFT_OUT = {
    "not_edits": "page and user events",
    "untitled": "rows without a title",
    "deleted": "edits to deleted pages",
    "other_namespaces": "edits outside the main namespace",
    "undated": "edits without a time, which --until needs",
    "after_until": "edits made too late for --until",
    "hidden_editors": "edits by hidden or unnamed editors",
    "ip_editors": "edits by IP editors",
    "temporary_accounts": "edits by temporary accounts",
    "bots": "edits by bots",
    "redirects": "edits to redirects",
}


@dataclass(frozen=True, kw_only=True)
class IndexInfo:
    format_version: int = FORMAT_VERSION
    wiki: str | None = None  # such as "enwiki", where the source says
    dump_date: str | None = None
    articles: int
    editors: int
    pairs: int
    edits: int
    redirects: int = 0  # other titles under which an article is found
    left_out: Mapping[str, int] = field(default_factory=dict)  # by the kinds in LEFT_OUT
    editors_kept: Editors = "humans"
    include_redirects: bool = False
    until: str | None = None  # edits at this moment or later are left out
    bots_told_by: Literal["groups", "name"] | None = None
    holds: tuple[str, ...] = ()  # of "times", "bytes", "minor" and "reverted"
    notes: tuple[str, ...] = ()
