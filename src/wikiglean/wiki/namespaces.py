"""Which prefixes are namespaces. A colon alone says nothing: "Mad Max: Fury Road" is an article."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from wikiglean.wiki.titles import clean_title

MAIN, PROJECT, CATEGORY = 0, 4, 14

# These work on every wiki, or on every Wikipedia, whatever its language.
_SUBJECTS = {
    "user": 2,
    "project": PROJECT,
    "wikipedia": PROJECT,
    "file": 6,
    "image": 6,
    "mediawiki": 8,
    "template": 10,
    "help": 12,
    "category": CATEGORY,
    "portal": 100,
    "draft": 118,
    "module": 828,
}
_TALK = {f"{name} talk": number + 1 for name, number in _SUBJECTS.items()}
# German, French, Spanish, Russian and Japanese
_IN_OTHER_LANGUAGES = {
    1: "diskussion|discussion|discusión|обсуждение|ノート",
    2: "benutzer|benutzerin|utilisateur|utilisatrice|usuario|usuaria|участник|участница|利用者",
    3: "benutzer diskussion|discussion utilisateur|usuario discusión|обсуждение участника|利用者‐会話",
    PROJECT: "wikipédia|википедия",
    6: "datei|fichier|archivo|файл|ファイル",
    10: "vorlage|modèle|plantilla|шаблон",
    CATEGORY: "kategorie|catégorie|categoría|категория",
}


@dataclass(frozen=True)
class Namespaces:
    numbers: Mapping[str, int]  # by lower-case prefix
    with_subpages: frozenset[int] = frozenset()

    @classmethod
    def from_siteinfo(cls, siteinfo: Mapping[str, Any]) -> Self:
        spaces = list(siteinfo["namespaces"].values())
        numbers = {
            space[key].lower(): space["id"]
            for space in (*spaces, *siteinfo.get("namespacealiases", ()))
            for key in ("name", "canonical", "alias")
            if space.get(key)
        }
        return cls(numbers, frozenset(space["id"] for space in spaces if space.get("subpages")))

    def split(self, title: str) -> tuple[int, str]:
        """The title's namespace, and the rest of it."""
        prefix, colon, rest = title.partition(":")
        number = self.numbers.get(clean_title(prefix).lower()) if colon else None
        return (MAIN, title) if number is None else (number, rest.strip())

    def is_article(self, title: str) -> bool:
        return self.split(title)[0] == MAIN


# For files, where no wiki can be asked.
USUAL_NAMESPACES = Namespaces(
    {"media": -2, "special": -1, "talk": 1, "wp": PROJECT}
    | _SUBJECTS
    | _TALK
    | {name: number for number, names in _IN_OTHER_LANGUAGES.items() for name in names.split("|")}
)
