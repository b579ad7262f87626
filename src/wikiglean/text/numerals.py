"""Numbers as they are written in digits and in words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import groupby

# "1 200 000,5", or digits with any points and commas between them.
NUMERAL = r"(?:\d{1,3}(?:[ \xa0\u2009\u202f]\d{3}(?!\d))++(?:[.,]\d++)?|\d++(?:[.,]\d++)*+)"

_DECIMAL_POINT = frozenset({"en", "ja", "zh", "ko", "th", "hi", "he", "ar", "ms", "tl", "ta", "bn"})
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])(?:\d{2,3}\1)*\d{3}(?:(?!\1)[.,](\d+))?")

# Each value from 2 to 20, then the tens to 90. Forms of one value are joined by "/".
_CARDINALS = {
    "en": """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
        seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety""",
    "de": """zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn
        siebzehn achtzehn neunzehn zwanzig dreissig/dreißig vierzig fünfzig sechzig siebzig achtzig neunzig""",
    "fr": """deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize dix-sept
        dix-huit dix-neuf vingt/vingts trente quarante cinquante soixante septante huitante nonante""",
    "es": """dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis
        diecisiete dieciocho diecinueve veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa""",
    "ru": """два/две/двух/двумя/двое три/трёх/трех/тремя/трое четыре/четырёх/четырех/четырьмя/четверо
        пять/пяти/пятеро шесть/шести/шестеро семь/семеро/семи восемь/восьми девять/девяти десять/десяти
        одиннадцать/одиннадцати двенадцать/двенадцати тринадцать/тринадцати четырнадцать/четырнадцати
        пятнадцать/пятнадцати шестнадцать/шестнадцати семнадцать/семнадцати восемнадцать/восемнадцати
        девятнадцать/девятнадцати двадцать/двадцати тридцать/тридцати сорок/сорока пятьдесят/пятидесяти
        шестьдесят/шестидесяти семьдесят/семидесяти восемьдесят/восьмидесяти девяносто/девяноста""",
}

# Words that add to a number, and words that multiply it.
_ADDED = {
    "en": {1: "one"},
    "de": {1: "ein eins"},
    "es": {
        21: "veintiuno veintiún veintiuna", 22: "veintidós", 23: "veintitrés", 24: "veinticuatro",
        25: "veinticinco", 26: "veintiséis", 27: "veintisiete", 28: "veintiocho", 29: "veintinueve",
        1: "un uno una", 100: "cien ciento", 200: "doscientos doscientas", 300: "trescientos trescientas",
        400: "cuatrocientos cuatrocientas", 500: "quinientos quinientas", 600: "seiscientos seiscientas",
        700: "setecientos setecientas", 800: "ochocientos ochocientas", 900: "novecientos novecientas",
    },
    "fr": {1: "un une", 80: "quatre-vingt quatre-vingts"},
    "ru": {
        1: "один одна одно одного одной", 100: "сто ста", 200: "двести двухсот", 300: "триста трёхсот",
        400: "четыреста четырёхсот", 500: "пятьсот пятисот", 600: "шестьсот шестисот",
        700: "семьсот семисот", 800: "восемьсот восьмисот", 900: "девятьсот девятисот",
    },
}  # fmt: skip
_MULTIPLYING = {
    "en": {12: "dozen", 100: "hundred", 10**3: "thousand", 10**5: "lakh", 10**6: "million",
           10**7: "crore", 10**9: "billion bn", 10**12: "trillion"},
    "de": {12: "dutzend", 100: "hundert", 10**3: "tausend", 10**6: "million millionen mio",
           10**9: "milliarde milliarden mrd", 10**12: "billion billionen"},
    "fr": {100: "cent cents", 10**3: "mille", 10**6: "million millions", 10**9: "milliard milliards"},
    "es": {10**3: "mil", 10**6: "millón millones", 10**12: "billón billones"},
    "ru": {10**3: "тысяча тысячи тысяч тысячу тыс", 10**6: "миллион миллиона миллионов млн",
           10**9: "миллиард миллиарда миллиардов млрд", 10**12: "триллион триллиона триллионов трлн"},
}  # fmt: skip
_JOINERS = {"en": "and", "de": "und", "fr": "et", "es": "y"}
_HAN_DIGITS = "〇一二三四五六七八九"
_HAN_MULTIPLYING = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "億": 10**8, "亿": 10**8, "兆": 10**12}
UNSPACED_LANGUAGES = frozenset({"ja", "zh"})


@cache
def small_numbers(language: str) -> dict[str, int]:
    """Case-folded words for 2 to 20 and the tens. "One" is left out: it is mostly an article or pronoun."""
    values = [*range(2, 20), *range(20, 100, 10)]
    spellings = _CARDINALS.get(language, "").split()
    return {word: value for forms, value in zip(spellings, values, strict=False) for word in forms.split("/")}


def plain_numeral(numeral: str, language: str) -> str:
    """In ASCII digits, without grouping, and with a point before any decimals."""
    if not numeral.isascii():
        numeral = "".join(str(unicodedata.decimal(c, c)) for c in numeral)
    if " " in (numeral := " ".join(numeral.split())):
        return numeral.replace(" ", "").replace(",", ".")
    if numeral.isdecimal():
        return numeral.lstrip("0") or "0"
    if grouped := _GROUPED.fullmatch(numeral):
        separator, decimals = grouped.groups()
        # Only "1,200" and "1.200" depend on the language.
        groups_here = separator == ("," if language in _DECIMAL_POINT else ".")
        if decimals or groups_here or numeral.count(separator) > 1:
            numeral = numeral.replace(separator, "")
    return numeral.replace(",", ".")


def any_of(spellings: Iterable[str]) -> str:
    """A pattern for any of these, the longest first. With none, it never matches."""
    # `re` tries alternatives one by one, so grouping them by first letter is several times faster.
    groups = groupby(sorted(set(spellings), key=lambda s: (s[0], -len(s), s)), key=lambda s: s[0])
    branches = (
        f"{re.escape(first)}(?:{'|'.join(re.escape(s[1:]) for s in group)})" for first, group in groups
    )
    return f"(?:{'|'.join(branches) or '(?!)'})"


def number_pattern(language: str) -> str:
    """Matches "1,200", "3.5 million", "twenty-five", "zweihundert" or "3万5000" in lower-case text."""
    added, multiplying = _number_words(language)
    if language in UNSPACED_LANGUAGES:
        return rf"(?:{NUMERAL}|{any_of([*added, *'十百千'])})(?:{NUMERAL}|{any_of([*added, *multiplying])}){{0,15}}"
    scale, word = any_of(multiplying), any_of([*added, *multiplying])
    joiner = _JOINERS.get(language, "(?!)")
    # "And" joins "a hundred and five" and "treinta y dos", but not "two and three".
    joinable = [spelling for spelling, value in added.items() if value >= 20 and language != "en"]
    joined = rf"{any_of([*joinable, *multiplying])}[ -]{joiner}[ -]"
    leading = rf"{word}(?:{joiner})?| (?={scale})" if language == "de" else rf"{joined}|{word}[ -]"
    return rf"(?:{NUMERAL}(?:\s?{scale}\b){{0,2}}|\b(?=\w)(?:{leading}){{0,8}}{word}\b)"


def read_number(number: str, language: str) -> tuple[float, float]:
    """The value of a match of `number_pattern`, and the value of its last written place."""
    added, multiplying = _number_words(language)
    total = group = 0.0
    place = largest = 1.0
    digit_by_digit = False
    closing = 10**4 if language in UNSPACED_LANGUAGES else 1000  # from this up, a word ends a group
    for part in _number_parts(language).findall(number):
        if part in multiplying:
            scale = multiplying[part]
            place *= scale
            if scale < closing:
                times = group % (10 if language in UNSPACED_LANGUAGES else 100)
                group += (times or 1) * scale - times
            elif scale > largest:
                total, group, largest = ((total + group) or 1) * scale, 0, scale
            else:
                total, group = total + (group or 1) * scale, 0
        elif part in added:
            group = group * (10 if digit_by_digit else 1) + added[part]
            place = 1
        else:
            plain = plain_numeral(part, language)
            group += float(plain)
            place = 10.0 ** -len(plain.partition(".")[2])
        digit_by_digit = part in _HAN_DIGITS
    return total + group, place


@cache
def _number_words(language: str) -> tuple[dict[str, int], dict[str, int]]:
    if language in UNSPACED_LANGUAGES:
        return {digit: value for value, digit in enumerate(_HAN_DIGITS)}, _HAN_MULTIPLYING
    added, multiplying = (
        {word: value for value, forms in table.get(language, {}).items() for word in forms.split()}
        for table in (_ADDED, _MULTIPLYING)
    )
    return added | small_numbers(language), multiplying


@cache
def _number_parts(language: str) -> re.Pattern[str]:
    added, multiplying = _number_words(language)
    return re.compile(f"{NUMERAL}|{any_of([*added, *multiplying])}")
