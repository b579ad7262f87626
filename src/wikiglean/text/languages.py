"""Which language a text is in.

The six main languages are told by their script and commonest words. Only prose in another language
reaches `py3langid`, whose model takes over half a second to load.
"""

import re
from collections import Counter

from wikiglean.text.stop_words import stop_words

_PLACES = 6  # in a long text, from which the sample is taken
_SAMPLE = 400  # characters from each
_FEWEST_LETTERS = 40  # for the model: it guesses on less
_WORDS = re.compile(r"[^\W\d_]+")
_KANA = re.compile("[ぁ-ヿ]")
_HAN = re.compile("[\u3400-\u9fff]")
_OTHER_CYRILLIC = re.compile("[іїєґўјљњћђџѓќѕәғқңөұүһҳҷӣӯ]")

# Frequent in their own language, and rare in its neighbours.
_MARKERS = {
    "en": "the and with that from which this were his their its has been are by it they she you",
    "de": "und ist von mit das sich nicht auch wurde wurden eine einer einen für auf dem im zum zur wird aus",
    "fr": "et est une dans pour avec sur aux sont été qui cette au elle était ont fut du",
    "es": "y los las fue fueron sus pero más también muy según había desde hasta cuando",
    "ru": "что это был была были было его году года из также который которые как является",
}
_LANGUAGE_OF_MARKER = {word: language for language, found in _MARKERS.items() for word in found.split()}
_SCRIPTS = dict.fromkeys(("en", "de", "fr", "es"), "[a-z]") | {"ru": "[а-я]", "ja": "[ぁ-ヿ\u3400-\u9fff]"}
_WIKI_CODES = {"simple": "en", "nb": "no", "nn": "no", "yue": "zh", "wuu": "zh"}


def language_of(text: str, default: str = "en") -> str:
    """A code such as "de", or `default` where the text is too short to tell, or is no prose."""
    sample = _sample(text)
    return _evident_language(sample) or _modelled_language(sample, default) or default


def is_foreign(sentence: str, language: str) -> bool:
    """Whether one sentence is plainly not in `language`. It may be too short to say which it is in."""
    lowered = sentence.lower()
    if _lacks_script(lowered, language):
        return True
    found = _WORDS.findall(lowered)
    own = [word for word in found if word in stop_words(language)]
    for other in _MARKERS.keys() - {language} if language in _MARKERS else ():
        only_theirs = sum(word in stop_words(other) and word not in own for word in found)
        if only_theirs >= 2 + 2 * sum(word not in stop_words(other) for word in own):
            return True
    # The model confuses neighbouring languages on one sentence, so any sign of its own is believed.
    if own or language in ("ru", "ja"):
        return False
    told = _evident_language(lowered) or (language in _MARKERS and _modelled_language(lowered, language))
    return bool(told) and told != language


def base_language(code: str) -> str:
    """The language of a code or wiki: "en-GB" and "simple" are "en"."""
    base = re.split("[-_]", code.strip().lower())[0]
    return _WIKI_CODES.get(base, base)


def _sample(text: str) -> str:
    """Away from the ends, where a page has its menus."""
    if len(text) <= (_PLACES + 1) * _SAMPLE:
        return text.lower()
    middles = (len(text) * place // (_PLACES + 1) for place in range(1, _PLACES + 1))
    return " ".join(text[at - _SAMPLE // 2 : at + _SAMPLE // 2] for at in middles).lower()


def _evident_language(sample: str) -> str | None:
    found = _WORDS.findall(sample)
    letters = sum(map(len, found))
    kana, han = len(_KANA.findall(sample)), len(_HAN.findall(sample))
    if kana + han > 0.3 * letters:
        return "ja" if kana > 0.05 * han else "zh"
    votes = Counter(filter(None, map(_LANGUAGE_OF_MARKER.get, found)))
    if not votes:
        return None
    language, count = votes.most_common(1)[0]
    if language == "ru" and len(_OTHER_CYRILLIC.findall(sample)) > 0.005 * letters:
        return None
    distinct = sum(_LANGUAGE_OF_MARKER.get(word) == language for word in set(found))
    enough = count >= 0.03 * len(found) and distinct >= min(4, 2 + len(found) // 40)
    return language if enough and count > 0.7 * votes.total() else None


def _modelled_language(sample: str, expected: str) -> str | None:
    too_short = sum(map(str.isalpha, sample)) < _FEWEST_LETTERS // (1 if sample.isascii() else 4)
    if too_short or not _may_be_other_prose(sample, expected):
        return None
    import py3langid

    # Its three-letter codes are dialects that it confuses with their language, and "zxx" for no language.
    codes = (base_language(code) for code, _ in py3langid.rank(sample))
    code = next(code for code in codes if len(code) == 2 or code == "zxx")
    return None if code == "zxx" else code


def _may_be_other_prose(sample: str, expected: str) -> bool:
    """Menus, tables and markup are in no language, and not worth loading the model for."""
    found = _WORDS.findall(sample)
    if _lacks_script(sample, expected) or sum(map(str.isascii, found)) < 0.95 * len(found):
        return True
    import stopwordsiso

    counts = Counter(word for word in found if len(word) > 1 and word not in stop_words(expected))
    for other in stopwordsiso.langs() - {expected}:
        # The published English list is full of abbreviations, which markup would match.
        grammar = counts.keys() & (stop_words(other) if other == "en" else stopwordsiso.stopwords(other))
        if 8 * len(grammar) >= min(len(found), 100) and 8 * sum(map(counts.__getitem__, grammar)) >= len(
            found
        ):
            return True
    return False


def _lacks_script(lowered: str, language: str) -> bool:
    script = _SCRIPTS.get(language)
    return script is not None and len(re.findall(script, lowered)) < 0.1 * sum(map(str.isalpha, lowered))
