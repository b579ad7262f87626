"""Dates within a sentence, however they are spelled."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from wikiglean.text.numerals import UNSPACED_LANGUAGES, any_of, read_number

_MONTHS = {
    "en": """january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sept/sep
        october/oct november/nov december/dec""",
    "de": """januar/jänner/jan februar/feb märz april/apr mai juni juli august/aug september/sept/sep
        oktober/okt november/nov dezember/dez""",
    "fr": """janvier/janv février/févr mars avril/avr mai juin juillet/juil août septembre/sept octobre/oct
        novembre/nov décembre/déc""",
    "es": """enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre noviembre
        diciembre""",
    "ru": """января/январь/январе февраля/февраль/феврале марта/март/марте апреля/апрель/апреле мая/май/мае
        июня/июнь/июне июля/июль/июле августа/август/августе сентября/сентябрь/сентябре
        октября/октябрь/октябре ноября/ноябрь/ноябре декабря/декабрь/декабре""",
}
_YEARS_BEFORE_ERA = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_BEFORE_CHRIST = r"\s?(?:bce?\b|b\.c\.|v\.\s?chr|av\.\s?j|a\.\s?c\.|(?:года?у?\s|г\.\s?)?до\sн)"
_DASH = r"\s?[-–—/]\s?"
# What joins the two ends of a range.
UNTIL = r"(?:\s?[-–—~〜～]\s?|から|\s(?:to|and|or|until|through|bis|und|à|au|et|a|al|y|hasta|до|по|и)\s(?:zum\s)?)"


@dataclass(frozen=True)
class Date:
    """`readings` are (year, month, day), with None for what is left out. 3/4/2020 has two."""

    start: int
    end: int
    readings: tuple[tuple[int | None, int | None, int | None], ...]


def find_dates(lowered: str, language: str) -> Iterator[Date]:
    """Dates in lower-case text, in order. A number such as 1500 counts, though it may be an amount."""
    for match in _pattern(language).finditer(lowered):
        parts = {name.rstrip("_"): text for name, text in match.groupdict().items() if text}
        year = _year(parts, language)
        month, day = (_value(parts.get(name), language) for name in ("month", "day"))
        start, end = match.span()
        if "either" in parts:
            one, other = int(parts["either"]), int(parts["other"])
            orders = [(other, one)] if parts["between"] == "." else [(other, one), (one, other)]
            yield Date(start, end, tuple((year, *order) for order in orders))
        elif "lastday" in parts or "lastyear" in parts:
            name = next(n for n, text in match.groupdict().items() if text and n.startswith("last"))
            middle = match.start(name)
            first_end = max(stop for _, stop in match.regs[1:] if stop <= middle)
            yield Date(start, first_end, ((year, month, day),))
            if "lastday" in parts:
                yield Date(middle, end, ((year, month, int(parts["lastday"])),))
            elif year is not None:
                yield Date(middle, end, ((year + (int(parts["lastyear"]) - year) % 100, None, None),))
        else:
            yield Date(start, end, ((year, month, day),))


def _year(parts: dict[str, str], language: str) -> int | None:
    year = _value(parts.get("year"), language)
    if year is None:
        return None
    return -year if "bc" in parts else year + _YEARS_BEFORE_ERA.get(parts.get("era", ""), 0)


def _value(text: str | None, language: str) -> int | None:
    if text is None:
        return None
    if text in _month_numbers(language):
        return _month_numbers(language)[text]
    return 1 if text == "元" else int(text if text.isdecimal() else read_number(text, language)[0])


@cache
def _month_numbers(language: str) -> dict[str, int]:
    months = enumerate(_MONTHS.get(language, "").split(), 1)
    return {name: number for number, names in months for name in names.split("/")}


@cache
def _pattern(language: str) -> re.Pattern[str]:
    day = r"(?:3[01]|[12]\d|0?[1-9])(?!\d|[.,:]\d)"
    ordinal = r"(?:st|nd|rd|th|er|\.?º|\.|-го)?"
    month = rf"(?P<month>{any_of(_month_numbers(language))})\b(?:\.(?=\s\d))?"
    in_year = r",?\s(?:of\s|del?\s)?(?P<year>\d{3,4})(?!\d|,\d{3})"
    spellings = [
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
        r"(?P<either>\d\d?)(?P<between>[-/.])\s?(?P<other>\d\d?)[-/.]\s?(?P<year>\d{4})(?!\d)",
    ]
    if language in UNSPACED_LANGUAGES:
        number = "[\\d〇一二三四五六七八九十]"
        month_and_day = rf"(?P<month>{number}{{1,2}})月(?:(?P<day>{number}{{1,3}})日)?"
        spellings += [
            rf"(?:(?P<bc>紀元前|公元前)|(?P<era>{any_of(_YEARS_BEFORE_ERA)})|(?={number}{{3}}))"
            rf"(?P<year>{number}{{1,4}}|元)年(?![間代前])(?:\([^()]{{2,8}}年\))?(?:{month_and_day})?",
            month_and_day,
        ]
        return _either(spellings, r"(?<![\d.,])")
    spellings += [
        rf"(?P<day>{day}){ordinal}(?:{UNTIL}(?P<lastday>{day}){ordinal})?\s(?:of\s|de\s)?{month}(?:{in_year})?",
        rf"{month}\s(?:the\s)?(?P<day>{day})(?:st|nd|rd|th)?(?:{UNTIL}(?P<lastday>{day})(?:th)?)?(?:{in_year})?",
        rf"{month}{in_year}",
        rf"(?P<year>\d{{1,4}}|\d\d?,\d{{3}})(?P<bc>{_BEFORE_CHRIST})",
        rf"(?P<year>\d{{1,4}})(?=(?P<bc>{UNTIL}\d{{1,4}}{_BEFORE_CHRIST}))",
        r"(?:ad\s|(?=\d+\s?(?:ad|ce)\b))(?P<year>\d{1,4})(?:\s?(?:ad|ce))?\b" if language == "en" else "(?!)",
        rf"(?P<year>1\d{{3}}|20\d\d)(?:{_DASH}(?P<lastyear>\d\d))?(?![.,]\d|\w|['’]s)",
    ]
    return _either(spellings, r"(?<![\w$£€])(?<!\d[.,])(?=\w)")


def _either(spellings: list[str], start: str) -> re.Pattern[str]:
    """A pattern cannot use a group's name twice, so each spelling's names get more underscores."""
    named = (re.sub(r"(?<=\(\?P<)(\w+)", rf"\g<1>{'_' * n}", text) for n, text in enumerate(spellings))
    return re.compile(f"{start}(?:{'|'.join(named)})")
