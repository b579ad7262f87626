"""Numbers as they are written in digits and in words."""

import re
import unicodedata
from functools import cache

# "1 200 000,5", or digits with any points and commas between them.
NUMERAL = r"(?:\d{1,3}(?:[ \xa0\u2009\u202f]\d{3}(?!\d))++(?:[.,]\d++)?|\d++(?:[.,]\d++)*+)"

_DECIMAL_POINT = frozenset({"en", "ja", "zh", "ko", "th", "hi", "he", "ar", "ms", "tl", "ta", "bn"})
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])(?:\d{2,3}\1)*\d{3}(?:(?!\1)[.,](\d+))?")

# Each value from 2 to 20, then the tens to 90. Forms of one value are joined by "/".
_CARDINALS = {
    "en": """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
        seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety""",
    "de": """zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn
        siebzehn achtzehn neunzehn zwanzig dreissig vierzig fünfzig sechzig siebzig achtzig neunzig""",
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
