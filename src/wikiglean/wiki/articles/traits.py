"""What an article's categories, templates and links say about it."""

import re
from collections.abc import Collection, Iterable

from wikiglean.model.documents import DateStyle

_LIVING = re.compile(
    r"(possibly )?living people|blp .*|birth[ -]date and age|bda|personas vivas|persone viventi|pessoas vivas"
    r"|levande personer|ныне живущие|存命人物|在世人物|살아있는 사람|أشخاص أحياء",
    re.I,
)
# Wikis with no category for the living have one for each year of birth and of death.
_BORN_LATELY = re.compile(
    r"(geboren|naissance en( \w+)?|nacidos en|urodzeni w) (19[1-9]\d|20\d\d)|(19[1-9]\d|20\d\d) births", re.I
)
_DEAD = re.compile(
    r"(gestorben|décès|fallecidos|zmarli)\b.*|.* deaths|death[ -]date.*|year of death .*", re.I
)
_MEDICAL = re.compile(
    r"\b(diseases|disorders|syndromes|drugs|vaccines|antibiotics|symptoms|medical (condition|treatments"
    r"|procedures|intervention|resources|tests)|medicine articles|infobox (drug|disease)|drugbox(es)?"
    r"|krankheitsbild|arzneistoff|gesundheitshinweis|maladie|médicament|enfermedades|fármacos|заболевания"
    r"|лекарственные)\b|疾患|医薬品",
    re.I,
)
_NOT_MEDICAL = re.compile(r"\b(deaths?|people|about|plant|fungal|crop|rice|fiction|mort|умершие)\b", re.I)
# Only the boxes on a disease or drug link to these classifications.
_MEDICAL_CODES = re.compile(r"icd\.who\.int|who\.int/classifications/icd|whocc\.no/atc|atcddd\.fhi\.no")
_ASKED_DATE_STYLE = re.compile(r"(?:use )?(dmy|mdy)(?: dates\b.*)?", re.I)
_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_DAY_FIRST = re.compile(rf"\d {_MONTH} \d{{4}}")
_MONTH_FIRST = re.compile(rf"{_MONTH} \d\d?, \d{{4}}")


def is_living_person(labels: Collection[str]) -> bool:
    """`labels` are names of categories and templates, without their namespace."""
    if any(map(_DEAD.fullmatch, labels)):
        return False
    return any(_LIVING.fullmatch(label) or _BORN_LATELY.fullmatch(label) for label in labels)


def is_medical(labels: Iterable[str], addresses: Iterable[str]) -> bool:
    labelled = any(_MEDICAL.search(label) and not _NOT_MEDICAL.search(label) for label in labels)
    return labelled or any(map(_MEDICAL_CODES.search, addresses))


def date_style(labels: Iterable[str], text: str) -> DateStyle:
    """The style that the article asks for, or else the one that most of its dates have."""
    for label in labels:
        if asked := _ASKED_DATE_STYLE.fullmatch(label):
            return "dmy" if asked[1].lower() == "dmy" else "mdy"
    day_first, month_first = len(_DAY_FIRST.findall(text)), len(_MONTH_FIRST.findall(text))
    return "iso" if day_first == month_first else "dmy" if day_first > month_first else "mdy"
