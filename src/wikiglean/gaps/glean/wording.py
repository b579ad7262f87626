"""Which sentences are statements worth quoting, judged by their form and wording alone."""

import re
from typing import NamedTuple

from wikiglean.gaps.glean.cues import UNSPACED, cues_of
from wikiglean.gaps.glean.prose import ends_as_sentence
from wikiglean.model.documents import Article

LONGEST_STATEMENT = 60  # words
_SHORTEST_STATEMENT = 5
_CHARACTERS_PER_WORD = 2.2  # in scripts without spaces
_OPENING_WORDS = 5

_MARKUP = re.compile(
    r"[|{}<>\\#©®™•·►▶→»«]{1}(?<![»«])|\]\(|!\[|https?:|www\.|@\w|&\w+;|\.\.\.|…|\t|\ufffd|=="
)
_GLUED = re.compile(r"[a-z]{2}[.!?][A-Z][a-z]|[a-z]{3}\d{4}|\d{4}[A-Z][a-z]{2}|[a-z]{2}-\s+[a-z]{2}|\w{32}")
_FIRST_LETTER = re.compile(r"""["'“‘«„「『_*\s]{0,4}(\w)""")
_LAST_MARK = re.compile(r"[.。।։።](?<!\s[A-Z]\.)[^\w\[\]]{0,4}(?:\[\w{1,3}\])*$")
_QUOTED = re.compile(
    r'"[^"]*"|“[^“”]*”|„[^„“]*“|«[^«»]*»|»[^«»]*«|「[^「」]*」|『[^『』]*』|(?<!\w)‘[^‘]*’(?!\w)'
)
_QUOTE_MARK = re.compile('["“”„«»「」『』]')
# "World War I" and "the US" are not the writer speaking, nor is a title such as "Love Me Do".
_NAME_LIKE_PRONOUN = re.compile(r"(?<=[\w,] )(?:Me|My|We|Us|Our|You|Your)\b|\bUS\b|\bI(?:-\d|\.)")
_NUMBERED_NAME = re.compile(
    r"\b[A-Z]\w+ I\b(?!['’])(?<!But I)(?<!And I)(?<!When I)(?<!So I)(?<!As I)(?<!If I)"
)


class Wording(NamedTuple):
    words: float
    quoted: float  # share of the sentence within quotation marks
    fleeting: bool  # it speaks of "today" or "next week"
    points_back: bool  # it opens with a word such as "However" or "This"
    has_pronoun: bool  # a word such as "he" stands among its first


class WordingScreen:
    def __init__(self, article: Article, language: str, names: tuple[str, ...]) -> None:
        self._language = language
        self._names = sorted(names, key=len, reverse=True)
        self._anywhere = cues_of(language, "site", "personal", "opinion", "fleeting")
        self._opening = cues_of(language, "command", "pointer")
        self._pronouns = cues_of(language, "pronoun")
        # An article on biscuits or browsers needs the words that mark a notice elsewhere.
        lead = " ".join([article.title, *(section.text for section in article.sections[:1])])
        self._subject_words = {
            cue for cue in self._anywhere.anywhere(self._anywhere.pieces(lead)) if cue[1] == "site"
        }

    def read(self, text: str) -> Wording | None:
        """None for anything but a whole, plain statement of fact."""
        unspaced = self._language in UNSPACED
        words = len(text) / _CHARACTERS_PER_WORD if unspaced else len(text.split())
        if not _SHORTEST_STATEMENT <= words <= LONGEST_STATEMENT:
            return None
        plain = text
        for name in self._names:
            plain = plain.replace(name, "X")
        if not _is_whole(text, plain, unspaced) or (self._language != "de" and _is_headline(plain)):
            return None
        own_words = _QUOTED.sub("X", plain)
        if _QUOTE_MARK.search(own_words) or len(own_words) < 12:
            return None  # part of a longer quotation, or one that names no speaker
        pieces = self._anywhere.pieces(_without_names(own_words))
        kinds = {kind for _, kind in self._anywhere.anywhere(pieces) - self._subject_words}
        opening = self._opening.opening(pieces)
        if kinds - {"fleeting"} or "command" in opening:
            return None
        return Wording(
            words=words,
            quoted=(len(plain) - len(own_words)) / len(plain),
            fleeting="fleeting" in kinds,
            points_back="pointer" in opening,
            has_pronoun=bool(self._pronouns.anywhere(pieces[:_OPENING_WORDS])),
        )


def _is_whole(text: str, plain: str, unspaced: bool) -> bool:
    first = _FIRST_LETTER.match(plain)
    return (
        first is not None
        and not first[1].islower()
        and ends_as_sentence(text)
        and _LAST_MARK.search(text, max(0, len(text) - 24)) is not None
        and plain.count("(") == plain.count(")")
        and plain.count("[") == plain.count("]")
        and not _MARKUP.search(plain)
        and (unspaced or not _GLUED.search(plain))
    )


def _is_headline(text: str) -> bool:
    """Titles, credits, references and table rows have few words in lower case."""
    words = text.split()
    has_case = text.lower() != text.upper() and len(words) > 3
    return has_case and sum(map(str.islower, words)) < 0.3 * len(words)


def _without_names(text: str) -> str:
    if " I" in text:
        text = _NUMBERED_NAME.sub("X", text)
    return _NAME_LIKE_PRONOUN.sub("X", text)
