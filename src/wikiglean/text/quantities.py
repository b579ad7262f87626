"""The numbers and dates that a sentence states."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from wikiglean.text.dates import UNTIL, Date, find_dates
from wikiglean.text.numerals import UNSPACED_LANGUAGES, any_of, number_pattern, read_number
from wikiglean.text.units import Unit, units

COUNT = Unit("count", 1)
_ORDINAL = Unit("ordinal", 1, is_label=True)
_DECADE = Unit("decade", 1, is_label=True)
_CLOCK = Unit("clock", 1, is_label=True)  # minutes on a twelve-hour dial, as "p.m." is often left out
_FRACTIONS = {"¼": 0.25, "½": 0.5, "¾": 0.75, "1/4": 0.25, "1/2": 0.5, "3/4": 0.75}
_LONGEST_NUMBER = 80  # characters; past this it is a code

_HEDGES = {
    "about": """about around approximately approx. roughly some nearly almost circa c. ca. estimated ~ ≈
        close_to etwa rund ungefähr knapp fast gut environ près_de presque quelque vers unos unas cerca_de
        alrededor_de aproximadamente casi около примерно приблизительно почти порядка 約 およそ 约""",
    "over": """over more_than at_least above exceeding exceeded exceeds exceed in_excess_of upwards_of
        greater_than > über mehr_als mindestens plus_de au_moins más_de al_menos более свыше больше
        не_менее""",
    "under": """under less_than fewer_than up_to below at_most within no_more_than as_many_as as_much_as <
        unter weniger_als bis_zu höchstens moins_de jusqu'à jusqu’à menos_de hasta менее меньше до не_более""",
}
_HEDGE_OF = {word.replace("_", " "): hedge for hedge, found in _HEDGES.items() for word in found.split()}
_HEDGE_BEFORE = re.compile(rf"(?<![a-zа-я])({any_of(_HEDGE_OF)})\s?(?:an?\s|us)?$")
_HEDGE_AFTER = re.compile(r"(?P<over>\+|-plus|\sor\smore|.?(?:以上|を超|余))|(?P<under>.?(?:以下|未満|以内))")
# Full-width forms, and "İ": the one letter whose lower case is longer, which would shift every later place.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {ord("İ"): ord("i")}
_UNTIL = re.compile(UNTIL)
_FULL_WIDTH = re.compile("[\uff01-\uff5eİ]")
_DIGIT = re.compile(r"[\d〇一二三四五六七八九十元]")
# Read before the text is lowered, and then blanked. What matches no group is passed over.
_LABEL = re.compile(
    r"(?=[\[hA-Z\d])(?:\[[\d,– -]{1,12}\]|https?://\S+|(?:UTC|GMT)[+−-][\d:]+|\d+:\d\d:\d\d"
    r"|(?<![\w.,])(?:(?P<hour>[012]?\d)(?::(?P<minute>[0-5]\d)(?!\d)|(?=\s?[ap]\.?m\b))(?:\s?[ap]\.?m\b)?"
    r"|(?P<code>[A-Z]{1,3})-?(?P<coded>\d{1,3})(?![.,]\d|[A-Za-z\d])"
    r"|(?=[IVX])(?:(?<=iglo )|(?=\w+\s(?:siècle|век)))(?P<century>X{0,2}(?:IX|IV|V?I{0,3}))e?\b))"
)
_ROMAN = [tens + ones for tens in ("", "X", "XX") for ones in ("", *"I II III IV V VI VII VIII IX".split())]
_ORDINAL_WORDS = {
    "en": """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
        fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
}


@dataclass(frozen=True)
class Amount:
    start: int
    end: int
    number: float  # as written, in `unit`
    place: float  # the value of its last written digit
    unit: Unit
    hedge: str = ""  # "about", "over" or "under"

    @property
    def value(self) -> float:
        return self.number * self.unit.factor + self.unit.offset


Quantity = Amount | Date


def find_quantities(text: str, language: str) -> list[Quantity]:
    """In order, and without overlaps. Footnote marks and addresses are passed over."""
    found: list[Quantity] = []

    def blank(match: re.Match[str]) -> str:
        found.extend(_labelled(match))
        return " " * len(match[0])

    lowered = _LABEL.sub(blank, text.translate(_PLAIN) if _FULL_WIDTH.search(text) else text).lower()
    amounts = _with_shared_units(list(_amounts(lowered, language)), lowered)
    if _DIGIT.search(lowered):
        measures = {amount.start for amount in amounts if _is_measure(amount, lowered)}
        found += (d for d in find_dates(lowered, language) if not (_is_year(d) and d.start in measures))
    taken = {at for quantity in found for at in range(quantity.start, quantity.end)}
    found += (amount for amount in amounts if taken.isdisjoint(range(amount.start, amount.end)))
    return sorted(found, key=lambda quantity: quantity.start)


def joined_as_range(text: str, first: Quantity, second: Quantity) -> bool:
    return bool(_UNTIL.fullmatch(text, first.end, second.start))


def _labelled(match: re.Match[str]) -> Iterator[Amount]:
    if match["hour"]:
        yield Amount(*match.span(), int(match["hour"]) % 12 * 60 + int(match["minute"] or 0), 1, _CLOCK)
    elif match["code"]:
        yield Amount(*match.span(), int(match["coded"]), 1, Unit(match["code"], 1, is_label=True))
    elif match["century"]:
        yield Amount(*match.span(), _ROMAN.index(match["century"]), 1, _ORDINAL)


def _is_year(date: Date) -> bool:
    return date.readings[0][1] is None


def _is_measure(amount: Amount, lowered: str) -> bool:
    """ "1500 metres" is no year, but "1500 года" is."""
    is_years = amount.unit.dimension == "time" and lowered.endswith(("год", "года"), 0, amount.end)
    return amount.unit != COUNT and not is_years


def _amounts(lowered: str, language: str) -> Iterator[Amount]:
    known, ordinals = units(language), _ORDINAL_WORDS.get(language, "").split()
    for match in _pattern(language).finditer(lowered):
        start, end = match.span()
        if match["ordinal_word"]:
            yield Amount(start, end, ordinals.index(match["ordinal_word"]) + 1, 1, _ORDINAL)
            continue
        if len(match["number"]) > _LONGEST_NUMBER:
            continue
        try:
            number, place = read_number(match["number"], language)
        except ValueError:  # a version or a section, such as 1.2.3
            continue
        unit = known.get(match["currency"] or match["unit"], COUNT)
        if match["fraction"]:
            number, place = number + _FRACTIONS.get(match["fraction"].strip(), 0), 0.25
        if match["last_ordinal"]:
            number, unit = number + ordinals.index(match["last_ordinal"]) + 1, _ORDINAL
        elif match["currency"] and match["unit"] == "m":
            number, place = number * 1e6, place * 1e6
        elif match["ordinal"] or match["decade"]:
            unit = _ORDINAL if match["ordinal"] else _DECADE
        elif match["inches"]:
            number, place, unit = number + int(match["inches"]) / 12, 1 / 12, known["ft"]
        elif unit == COUNT and not match["number"][0].isdecimal() and (number == 1 or end - start == 1):
            continue  # "one of", "un", and the 一 of 一般
        sign = -1 if match["minus"] else 1
        yield Amount(start, end, sign * number, place, unit, _hedge(lowered, start, end))


def _hedge(lowered: str, start: int, end: int) -> str:
    if after := _HEDGE_AFTER.match(lowered, end):
        return after.lastgroup or ""
    before = _HEDGE_BEFORE.search(lowered, max(start - 18, 0), start)
    return _HEDGE_OF[before[1]] if before else ""


def _with_shared_units(amounts: list[Amount], lowered: str) -> list[Amount]:
    """In "10 to 15 metres" and "2 to 3 million", the first number takes after the second."""
    for at, (first, second) in enumerate(pairwise(amounts.copy())):
        is_year = (
            first.end - first.start == 4 and 1000 <= first.number < 2100 and first.number > second.number
        )
        if first.unit == COUNT and not is_year and joined_as_range(lowered, first, second):
            scale = 1000 ** math.ceil(math.log10(max(second.place, 1)) / 3)
            scale = scale if first.number * scale < second.number else 1
            amounts[at] = replace(
                first, number=first.number * scale, place=first.place * scale, unit=second.unit
            )
            amounts[at + 1] = replace(second, hedge=first.hedge)
    return amounts


@cache
def _pattern(language: str) -> re.Pattern[str]:
    unspaced = language in UNSPACED_LANGUAGES
    start, end = (r"(?<![a-z\d])", "(?![a-z])") if unspaced else (r"(?:(?<!\w)|(?=[$£€¥]))", r"(?!\w)")
    ordinal_word = any_of(_ORDINAL_WORDS.get(language, "").split())
    return re.compile(
        rf"{start}(?=[\w$£€¥−-])(?:(?P<ordinal_word>{ordinal_word})\b"
        r"|(?P<minus>(?<![^\s(])[-−](?=\d))?(?:(?P<currency>[$£€¥])\s?)?"
        rf"(?P<number>(?>{number_pattern(language)}))(?P<fraction>\s?[¼½¾]|\s[13]/[24]\b)?"
        rf"(?:(?<=ty)-(?P<last_ordinal>{ordinal_word})\b|(?P<ordinal>st|nd|rd|th|er|e|ème|º|ª|-?[йя]|-го|-м)\b|(?<=0)(?P<decade>['’]?s\b|年代|-х)"
        r"|\s(?:ft|feet|foot)\s(?P<inches>1[01]|\d)(?![.,]\d)(?:\s(?:inches|inch|in))?\b"
        rf"|(?:(?:(?<=mio|mrd|тыс|млн)\.)?[\s-]?(?P<unit>{any_of(units(language))}))?{end}))"
    )
