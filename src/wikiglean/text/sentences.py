"""Where sentences start and end.

`sentencex` supplies each language's abbreviations, but not the boundaries: it cuts inside names and
German ordinals, keeps quoted sentences together, and takes quadratic time on unclosed brackets.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import sentencex

from wikiglean.text.stop_words import stop_words

_CLOSERS = "\"'”’»“)\\]*_"
_FOOTNOTES = r"(?:\[[^\[\]\n]{1,20}\]){0,20}+"
_POSSIBLE_END = re.compile(
    "[.!?…।॥؟։።。！？｡\n\r\u2028\u2029]"  # one set first, so that the search runs at full speed
    r"(?:(?<=\s)\s*+"
    r"|(?<=[。！？｡])[。！？]*+(?![」』）)”])"
    rf"|(?<![.!?…].)[.!?…]*+(?:[{_CLOSERS}]|[ \xa0\u202f]»){{0,4}}+{_FOOTNOTES}(?=\s))"
)
_NEXT_WORD = re.compile(r"[\s\"'“‘«„»¿¡(\[*_—–-]{0,12}+(\w{0,20})(\.?)")
_LAST_WORD = re.compile(r"[\w.-]*")  # matched against the text reversed
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.-?)+[^\W\d]{1,2}|[^\W\d]")
_ORDINAL = re.compile(r"\d{1,3}|\d\d?\.\d\d?|[IVX]+")
_ORDINAL_POINT = frozenset("de cs da et fi hr hu is lv nb nn no pl sk sl sr tr".split())

# These stand before a name or an example, so they never end a sentence.
_NEVER_LAST = frozenset(
    "Mr Mrs Ms Dr Prof Mme Mlle MM Sr Sra Srta Dra vs v cf e.g i.e viz bzw vgl sog z.B им".split()
)
_ABBREVIATIONS = frozenset(
    """St Ste Mt Ft Pt Rev Fr Hon Gov Sen Rep Pres Lt Col Gen Maj Capt Sgt Cpl Pvt Adm Cmdr Brig Jr Bros
    Inc Ltd Co Corp Ave Blvd Dept Univ al approx ca etc Sept Mio Mrd Hl geb gest Chr Jh av apr env Sta Sto
    гг вв ул св тыс млн млрд ок см проф акад""".split()
)
_BEFORE_NUMBERS = frozenset("no nos nr núm vol pp fig figs op art ch sec est ed".split())


def split_sentences(text: str, language: str, protect: Iterable[str] = ()) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the space around it.

    A line break always ends a sentence. Nothing else does inside a name given in `protect`.
    """
    inside_names = _places_inside(text, protect)
    spans = []
    start = 0
    for end in _ends(text, language, inside_names):
        piece = text[start:end]
        if stripped := piece.strip():
            first = start + piece.index(stripped[0])
            spans.append((first, first + len(stripped)))
        start = end
    return spans


def sentences(text: str, language: str, protect: Iterable[str] = ()) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text, language, protect)]


def _ends(text: str, language: str, inside_names: dict[int, bool]) -> Iterator[int]:
    for match in _POSSIBLE_END.finditer(text):
        at, end = match.span()
        mark = text[at]
        if mark.isspace():
            yield end
        elif mark in "。！？｡":
            if at not in inside_names:
                yield end
        elif following := _NEXT_WORD.match(text, end):
            word, point = following.groups()
            if word[:1].islower() or inside_names.get(at):
                continue
            # After an abbreviation, only a word such as "The" or "He" shows that a sentence starts.
            opens = word.casefold() in stop_words(language) and not (point and len(word) == 1)
            if at in inside_names:
                if opens:
                    yield end
            elif mark != "." or _ends_at_point(text, at, word, opens, language):
                yield end
    yield len(text)


def _ends_at_point(text: str, at: int, following: str, opens: bool, language: str) -> bool:
    before = text[max(at - 16, 0) : at]
    last = before[len(before) - _LAST_WORD.match(before[::-1]).end() :]  # type: ignore[union-attr]
    if last in _NEVER_LAST:
        return False
    if last.lower() in _BEFORE_NUMBERS and following[:1].isdecimal():
        return False
    if _ORDINAL.fullmatch(last):
        numbers_an_item = at == len(last) or before[: -len(last)].endswith("\n")
        if numbers_an_item or language in _ORDINAL_POINT:
            return opens and not numbers_an_item
    return opens or not _is_abbreviation(last, language)


@lru_cache(maxsize=50_000)
def _is_abbreviation(word: str, language: str) -> bool:
    if word in _ABBREVIATIONS or _INITIALS.fullmatch(word):
        return True
    # The library's lists also hold plain words ("man", "art"), so in English only capitals count.
    if not word.isalpha() or len(word) > 5 or (language == "en" and word.islower()):
        return False
    return len(sentencex.segment(language, f"xx {word}. Xx xx")) == 1


def _places_inside(text: str, names: Iterable[str]) -> dict[int, bool]:
    """For each mark within a name, whether more of the name follows it."""
    places: dict[int, bool] = {}
    for name in names:
        if marks := _marks_in(name):
            start = text.find(name)
            while start >= 0:
                for mark in marks:
                    places[start + mark] = places.get(start + mark) or mark < len(name) - 1
                start = text.find(name, start + len(name))
    return places


@lru_cache(maxsize=4096)
def _marks_in(name: str) -> tuple[int, ...]:
    return tuple(at for at, character in enumerate(name) if character in ".!?…。！？")
