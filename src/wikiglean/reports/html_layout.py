"""Puts each topic and conflict beside the section of the article where it belongs."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from markupsafe import Markup

from wikiglean.model.documents import Section
from wikiglean.model.findings import Complement, Conflict, Passage, Topic
from wikiglean.reports.html_filters import wrapped

# In an article longer than this (in characters), sections with nothing beside them start folded.
SHORT_ARTICLE = 4000


@dataclass(kw_only=True)
class Spread:
    """A section on one side and what was found for it on the other."""

    heading: str
    section: Section | None = None  # None for one that the article lacks
    paragraphs: list[Markup] = field(default_factory=list)
    facts: list[Markup] = field(default_factory=list)
    facts_disputed: bool = False
    topics: list[tuple[str, Topic]] = field(default_factory=list)  # with their anchors
    conflicts: list[Conflict] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Layout:
    spreads: list[Spread]
    topics: list[tuple[str, Topic]]  # where the article is thinnest first
    anchors: dict[Passage, str]  # of the passages that findings point to
    short: bool
    direction: str  # "ltr" or "rtl"


def lay_out(result: Complement, prefix: str) -> Layout:
    """`prefix` keeps the anchors of several results on one page apart."""
    spreads = [Spread(heading=section.heading, section=section) for section in result.article.sections]
    by_heading = {spread.heading: spread for spread in reversed(spreads)}

    def spread_for(heading: str) -> Spread:
        if heading not in by_heading:
            by_heading[heading] = Spread(heading=heading)
            spreads.append(by_heading[heading])
        return by_heading[heading]

    anchors = _link_passages(result, spreads, prefix)
    for conflict in result.conflicts:
        spread_for(conflict.closest.section).conflicts.append(conflict)
    topics = [(f"{prefix}-topic-{number}", topic) for number, topic in enumerate(result.topics, 1)]
    for anchor, topic in topics:
        heading = topic.section if topic.section is not None else topic.proposed_heading or "Other findings"
        spread_for(heading).topics.append((anchor, topic))
    return Layout(
        spreads=spreads,
        topics=sorted(topics, key=lambda pair: pair[1].article_share - pair[1].web_share),
        anchors=anchors,
        short=sum(len(section.text) for section in result.article.sections) <= SHORT_ARTICLE,
        direction=_direction(" ".join(section.text for section in result.article.sections[:2])[:500]),
    )


def _direction(text: str) -> str:
    classes = Counter(map(unicodedata.bidirectional, text))
    return "rtl" if classes["R"] + classes["AL"] > classes["L"] else "ltr"


def _link_passages(result: Complement, spreads: list[Spread], prefix: str) -> dict[Passage, str]:
    """Fill in the sections' text, with an anchor on each passage that a finding points to."""
    in_dispute = {conflict.closest for conflict in result.conflicts}
    wanted: dict[str, list[Passage]] = defaultdict(list)
    pointed_to = [c.closest for c in result.conflicts] + [s.closest for s in result.suggestions if s.closest]
    for passage in dict.fromkeys(pointed_to):
        wanted[passage.section].append(passage)
    anchors: dict[Passage, str] = {}

    def linked(text: str, heading: str) -> Markup:
        spans: list[tuple[int, int, Markup]] = []
        for passage in wanted[heading]:
            start = text.find(passage.text)
            end = start + len(passage.text)
            if start >= 0 and passage not in anchors and all(end <= s or e <= start for s, e, _ in spans):
                anchors[passage] = f"{prefix}-passage-{len(anchors) + 1}"
                kind = "passage in-dispute" if passage in in_dispute else "passage"
                around = Markup('<span id="{}" class="{}">{{}}</span>').format(anchors[passage], kind)
                spans.append((start, end, around))
        return wrapped(text, spans)

    for spread in spreads:
        if section := spread.section:
            lines = filter(str.strip, section.text.split("\n"))
            spread.paragraphs = [linked(line, section.heading) for line in lines]
            spread.facts = [linked(fact, section.heading) for fact in section.facts]
            spread.facts_disputed = any(passage.text in section.facts for passage in in_dispute)
    return anchors
