"""What templates show, as nearly as can be told without the wiki that defines them."""

import re
from collections.abc import Callable
from typing import Literal

Role = Literal["unread", "footnote", "note", "citation", "box", "quotation", "inline"]

_ROLES: tuple[tuple[Role, re.Pattern[str]], ...] = (
    ("footnote", re.compile(r"sfn\w*|harv\w*|rp?|ref|ref label|note|webarchive|dead link|multiref2?")),
    ("note", re.compile(r"efn(-\w+)?|refn|notetag")),
    (
        "citation",
        re.compile(
            r"cit[ae] .*|citation|literatur|internetquelle"
            r"|ouvrage|lien web|article|книга|статья|wikicite"
        ),
    ),
    (
        "unread",
        re.compile(
            r"#.*|(defaultsort|sortierung|displaytitle):.*|anchor|flagicon|color box|ipa\w*(-.*)?|respell|audio"
            r"|pronunciation|short description|clarify|citation needed|cn|fact|when|who|which|by whom|sic"
            r"|(failed |full |better |verify |page )(verification|citation|source|needed).*|dubious|update.*"
            r"|main( article)?|see also|further|for|about|redirect.*|other uses.*|distinguish|hatnote"
            r"|.*navbox.*|sidebar.*|.*stub|portal.*|commons.*|authority control|normdaten|toc .*|bots|use .*"
        ),
    ),
    (
        "quotation",
        re.compile(r"(block|c|poem ?)?quote|quotation|zitat|columns-list|div col|plain ?list|flat ?list"),
    ),
    ("box", re.compile(r".*box.*|ficha .*|карточка.*|personendaten|gallery|multiple image")),
)
# Parameters that say how a template looks, and not what it says.
_PRESENTATION = re.compile(
    r"((pushpin|mapframe).*|(.*[ _-])?(image|img|bild|logo|alt|style|align|upright|signature|embed|display)"
    r"|link|abbr|lang|df|mf|reason|border|direction|icon"
    r"|(image|img|bild|logo|map|photo|flag|seal|total|bg|background|text|font|label|header|title)"
    r"[ _-]?(size|width|height|colou?r|class|position))\d*",
)
# A tower has a height and a player a position: there, only the value shows what is meant.
_LAYOUT_VALUE = re.compile(
    r".*=([\d.x]+ ?(px|r?em)|#[\da-f]{3,6}|auto)|(size|width|height)=[\d.]+%?|(position|float)=(left|right|center)"
)
_FILE_NAME = re.compile(r".*\.(jpe?g|png|svg|gif|webp|tiff?|og[gva]|webm|mp3|wav|flac|mid|pdf|djvu)", re.I)
_SIGNS = {
    "!": "|", "=": "=", "'": "'", "'s": "'s", "\\": " / ", "nbsp": " ", "sp": " ", "ndash": "–", "mdash": "—",
    "snd": " – ", "spnd": " – ", "spaced ndash": " – ", "·": " · ", "dot": " · ",
}  # fmt: skip
_UNITS = {"C": "°C", "F": "°F", "km2": "km²", "m2": "m²", "m3": "m³", "sqmi": "sq mi", "sqft": "sq ft"}
_RANGE_WORDS = frozenset({"to", "and", "or", "by", "x", "-", "–", "+/-", "to(-)", "and(-)"})
_NUMBER = re.compile(r"[-−+]?[\d.,/+]+")


def role_of(name: str) -> Role:
    return next((role for role, names in _ROLES if names.fullmatch(name)), "inline")


def is_file_name(text: str) -> bool:
    return bool(_FILE_NAME.fullmatch(text.strip()))


def states_fact(parameter: str, value: str) -> bool:
    parameter = parameter.lower()
    is_presentation = _PRESENTATION.fullmatch(parameter) or _LAYOUT_VALUE.fullmatch(f"{parameter}={value}")
    return bool(value) and not is_presentation and not is_file_name(value)


def shown_inline(name: str, values: list[str], named: dict[str, str]) -> str | None:
    """The text of a template that stands in a sentence, or None if it is not a known one."""
    if name in _SIGNS:
        return _SIGNS[name]
    for names, show in _INLINE:
        if names.fullmatch(name):
            return show(values, named)
    return None


def _measure(values: list[str], named: dict[str, str]) -> str:
    """The measure as typed, without the conversion: "5|ft|6|in|m" is "5 ft 6 in"."""
    words: list[str] = []
    for number, unit in zip(values[::2], values[1::2], strict=False):
        if not _NUMBER.fullmatch(number):
            break
        words += number, unit.removesuffix("(-)") if unit in _RANGE_WORDS else _UNITS.get(unit, unit)
    return " ".join(words or values)


def _date(values: list[str], named: dict[str, str]) -> str:
    if not values or not re.fullmatch(r"\d{3,4}", values[0]):
        return " ".join(values[:1])
    year, month, day = (values[0].lstrip("0"), *values[1:], "", "")[:3]
    if not re.fullmatch(r"0?[1-9]|1[0-2]", month):
        return year
    return f"{day.lstrip('0')} {_MONTHS[int(month) - 1]} {year}".strip()


def _coordinates(values: list[str], named: dict[str, str]) -> str:
    return " ".join(value for value in values if ":" not in value)


def _with_gloss(values: list[str], named: dict[str, str]) -> str:
    first, *others = [value for value in values if value] or [""]
    return f"{first} ({', '.join(others)})" if others else first


def _fraction(values: list[str], named: dict[str, str]) -> str:
    *whole, above, below = ("1", *values) if len(values) == 1 else values or ("", "")
    return " ".join((*whole, f"{above}/{below}"))


_MONTHS = "January February March April May June July August September October November December".split()
_INLINE: tuple[tuple[re.Pattern[str], Callable[[list[str], dict[str, str]], str]], ...] = (
    (re.compile(r"convert|cvt"), _measure),
    (re.compile(r"(birth|death|start|end|film)[ -](date|year).*|bda|dda|dts|date"), _date),
    (
        re.compile(r"as of"),
        lambda values, named: f"{'as' if 'lc' in named else 'As'} of {_date(values, named)}",
    ),
    (re.compile(r"coord"), _coordinates),
    (re.compile(r"nihongo\w*"), _with_gloss),
    (re.compile(r"s?frac"), _fraction),
    (re.compile(r"circa|c\."), lambda values, named: f"c. {' – '.join(values)}".strip()),
    (re.compile(r"langx?|transl\w*|script|colou?r|sort"), lambda values, named: "".join(values[1:][-1:])),
    (
        re.compile(r"ill|interlanguage.*|abbr|tooltip|flag"),
        lambda values, named: named.get("lt") or "".join(values[:1]),
    ),
    (re.compile(r"inflation.*"), lambda values, named: ""),
    (re.compile(r"hlist|ubl|ublist|unbulleted list"), lambda values, named: ", ".join(filter(None, values))),
)
