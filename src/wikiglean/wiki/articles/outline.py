"""An article's sections while they are being read, whatever the format."""

import re
from dataclasses import dataclass, field

from wikiglean.model.documents import Section

_BACK_MATTER = re.compile(
    r"references?( and notes| and sources)?|notes and (references|sources)|footnotes|citations|works cited"
    r"|(general|cited|general and cited) (references|sources)|see also|further reading|external links?"
    r"|einzelnachweise.*|belege|weblinks|siehe auch|notes et références|références|voir aussi|liens externes"
    r"|articles connexes|referencias|véase también|enlaces externos|примечания|см\. также|ссылки|脚注|出典"
    r"|参考文献|関連項目|外部リンク"
    r"|參考文獻|参考资料|參考資料|[参參另][见見]|延伸[阅閱][读讀]"
    r"|外部链接|外部連結|voci correlate"
    r"|collegamenti esterni|altri progetti|referências|ver também|ligações externas|zie ook|externe links?"
    r"|przypisy|zobacz też|linki zewnętrzne|مراجع|انظر أيض..?|وصلات خارجية",
    re.I,
)
# A river has sources and a perfume has notes: these headings are back matter only without a paragraph.
_OFTEN_BACK_MATTER = re.compile(
    r"notes?|sources?|explanatory notes|literatur|quellen|anmerkungen|annexes|notas|литература|注釈", re.I
)
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
# What a dropped pronunciation or footnote leaves behind: "Name ( ; born 1950) , a poet ( )".
_LEFTOVERS = re.compile(r"(?<=\()[ ;,]+| \([ ;,]{0,9}\)| (?=[,)]|\.(?: |$))")


def tidy(text: str) -> str:
    return _LEFTOVERS.sub("", " ".join(text.translate(_INVISIBLE).split()))


@dataclass
class Part:
    heading: str = ""
    level: int = 1
    lines: list[str] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    has_paragraph: bool = False
    lists_sources: bool = False


def sections_of(parts: list[Part]) -> tuple[Section, ...]:
    """The parts as sections, without back matter: references, "See also" and external links."""
    kept: list[Part] = []
    dropping_below = None
    for part in parts:
        if dropping_below is not None and part.level > dropping_below:
            continue
        dropping_below = part.level if _BACK_MATTER.fullmatch(part.heading) else None
        if dropping_below is None:
            kept.append(part)

    sections: list[Section] = []
    for part in reversed(kept):
        has_subsections = bool(sections) and sections[-1].level > part.level
        # Empty at the article's end, it is a list of references that a template would have filled.
        is_last_and_empty = bool(part.heading) and not (sections or part.lines or part.facts)
        if has_subsections or not (is_last_and_empty or _only_sources(part)):
            facts = tuple(dict.fromkeys(part.facts))
            sections.append(
                Section(heading=part.heading, level=part.level, text="\n".join(part.lines), facts=facts)
            )
    return tuple(reversed(sections))


def _only_sources(part: Part) -> bool:
    if not part.heading or part.has_paragraph:
        return False
    return bool(_OFTEN_BACK_MATTER.fullmatch(part.heading)) or (
        part.lists_sources and not (part.lines or part.facts)
    )
