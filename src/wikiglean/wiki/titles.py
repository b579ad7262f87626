"""The one place that understands page titles: their spellings, and their addresses."""

import html
import re
import unicodedata
from urllib.parse import parse_qs, quote, unquote, urlsplit

LONGEST_TITLE = 255  # bytes of UTF-8, without a namespace prefix

# Both patterns are MediaWiki's own rules, written so that RE2 (PyArrow, DuckDB) reads them too.
SPACES = "[ _\t\r\n\xa0\u1680\u180e\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+"
INVISIBLE_MARKS = "[\ufeff\u200e\u200f\u202a-\u202e]"

_SPACES = re.compile(SPACES)
_INVISIBLE_MARKS = re.compile(INVISIBLE_MARKS)
_FORBIDDEN = re.compile(
    r"[\x00-\x1f\x7f#<>\[\]|{}\ufffd\ud800-\udfff]|~~~|%[0-9A-Fa-f]{2}|&\w+;|(?:^|/)\.\.?(?:/|$)"
)
_ENTITY = re.compile(r"&#?\w+;")
_ADDRESS = re.compile(r"(?:https?://|(?://)?(?:[\w-]+\.)+wikipedia\.org/)\S", re.IGNORECASE)
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_GEORGIAN = re.compile("[\u10d0-\u10ff]")


def clean_title(title: str) -> str:
    """The title with single spaces for underscores. Its letter case is kept."""
    return _SPACES.sub(" ", _INVISIBLE_MARKS.sub("", unicodedata.normalize("NFC", title))).strip(" ")


def capitalize_first(title: str) -> str:
    """As wikis with the "first-letter" setting do it, which leave ß and Georgian alone."""
    capital = title[:1].upper()
    return title if len(capital) != 1 or _GEORGIAN.match(title) else capital + title[1:]


def spellings(title: str) -> tuple[str, ...]:
    """What to look up, in this order, where the wiki's case setting is unknown."""
    straight = title.translate(_STRAIGHT_QUOTES)  # word processors curl them
    return tuple(dict.fromkeys((title, capitalize_first(title), capitalize_first(straight))))


def parse_title(text: str) -> str:
    """The title meant by a typed title, a link's target or an address; "" if there is none."""
    text = text.strip()
    if is_address(text):
        return title_in_address(text) or ""
    if text.startswith("[[") and text.endswith("]]"):
        text = text[2:-2].partition("|")[0]
    # No title can hold a percent escape or an entity, so decoding them leaves "100% (song)" and "R&B" whole.
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), unquote(text))
    return clean_title(clean_title(text.partition("#")[0]).removeprefix(":"))


def is_valid_title(title: str) -> bool:
    return (
        title[:1] not in ("", ":")
        and not _FORBIDDEN.search(title)
        and len(title.partition(":")[2].encode() or title.encode()) <= LONGEST_TITLE
    )


def is_address(text: str) -> bool:
    return bool(_ADDRESS.match(text))


def title_in_address(address: str) -> str | None:
    """The title in ".../wiki/Title", ".../index.php/Title" or "...?title=Title"."""
    try:
        parts = urlsplit(with_scheme(address))
    except ValueError:
        return None
    if named := parse_qs(parts.query).get("title"):
        return clean_title(named[0]) or None
    found = re.search(r"/(?:wiki|index\.php)/(?:index\.php/)?(?!index\.php$)(.+)", parts.path)
    return clean_title(unquote(found[1])) or None if found else None


def with_scheme(address: str) -> str:
    return address if re.match("https?://", address, re.IGNORECASE) else f"https://{address.lstrip('/')}"


def quote_title(title: str, *, keep_slashes: bool = True) -> str:
    """The title as part of an address."""
    return quote(title.replace(" ", "_"), safe="@$!*(),:/" if keep_slashes else "")
