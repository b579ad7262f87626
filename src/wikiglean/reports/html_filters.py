"""How the HTML templates spell numbers, addresses and marked words."""

import re
from collections.abc import Callable, Iterable

from markupsafe import Markup, escape

from wikiglean.model.findings import Span
from wikiglean.net.sites import host_of
from wikiglean.reports.phrases import counted


def site(url: str) -> str:
    return host_of(url).removeprefix("www.") or url


def short_address(url: str) -> str:
    bare = re.sub(r"^https?://(www\.)?", "", url)
    return bare if len(bare) <= 60 else f"{bare[:58]}…"


def kilobytes(size: int) -> str:
    return f"{size / 1000:,.{0 if size >= 9950 else 1}f} kB"


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def wrapped(text: str, spans: Iterable[tuple[int, int, Markup]]) -> Markup:
    """Escaped `text` with each span put into its markup's `{}`. Where spans overlap, the first wins."""
    pieces, position = [], 0
    for start, end, around in sorted(spans):
        if position <= start < end:
            pieces += [escape(text[position:start]), around.format(text[start:end])]
            position = end
    return Markup().join([*pieces, escape(text[position:])])


def marked(text: str, spans: Iterable[Span]) -> Markup:
    """Marks the spans; neighbouring words share one mark, so that a new phrase reads as one."""
    phrases: list[Span] = []
    for start, end in sorted(spans):
        if phrases and not text[phrases[-1][1] : start].strip(" -"):
            phrases[-1] = (phrases[-1][0], max(end, phrases[-1][1]))
        else:
            phrases.append((start, end))
    return wrapped(text, ((start, end, Markup("<mark>{}</mark>")) for start, end in phrases))


def disputed(text: str, values: Iterable[str]) -> Markup:
    """Marks the first place where each value stands on its own, not inside a longer number."""
    places = (re.search(rf"(?<!\d){re.escape(value)}(?!\d)", text) for value in values)
    return wrapped(text, ((*at.span(), Markup('<mark class="disputed">{}</mark>')) for at in places if at))


FILTERS: dict[str, Callable[..., object]] = {
    "site": site,
    "short_address": short_address,
    "counted": counted,
    "kilobytes": kilobytes,
    "percent": percent,
    "marked": marked,
    "disputed": disputed,
}
