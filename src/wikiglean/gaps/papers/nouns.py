"""Step 1 (section 4.1): the "specific words" by which a page is told to be about the subject."""

import re
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from wikiglean.model.documents import Article
from wikiglean.text.sentences import sentences
from wikiglean.text.terms import Word, words

NOUNS_NEEDED = 2
_LONGEST_PARAGRAPH = 5000  # characters that are read of it


def nouns(sentence: str, title: str, language: str) -> list[Word]:
    """The sentence's nouns, or outside English its content words.

    As in the paper's Table 2, the subject's own name is none of them: every search result has that.
    """
    name = re.sub(r" \([^()]*\)$", "", title)
    own = [found.span() for found in re.finditer(re.escape(name), sentence, re.I)]
    found = words(sentence, language)
    if language == "en":
        found = [word for word in found if word.term and _is_english_noun(word.text)]
    return [
        word
        for word in found
        if word.term
        and not word.text[0].isdecimal()
        and not any(start <= word.start and word.end <= end for start, end in own)
    ]


def _is_english_noun(word: str) -> bool:
    """By its likeliest tag. An unknown word is a name or a term, unless it is a syllable or ends as a verb."""
    if tag := _lexicon().get(word):
        return tag.startswith("NN")
    return not (word.islower() and (len(word) < 3 or word.endswith(("ed", "ing", "ly"))))


@cache
def _lexicon() -> dict[str, str]:
    """Brill's lexicon, which is TextBlob's pattern tagger. Importing TextBlob would load all of NLTK."""
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    text = path.read_text(encoding="utf-8")
    return dict(re.findall(r"^(\w+) (\S+)", text, re.M))


def specific_words(article: Article, language: str) -> tuple[dict[str, str], str | None]:
    """Each word's term with its spelling, and a note if the first sentence alone had too few."""
    lines = (line for section in article.sections for line in section.text.split("\n"))
    paragraph = next(filter(str.strip, lines), "")[:_LONGEST_PARAGRAPH]
    first = sentences(paragraph, language, (article.title, *article.other_names))[:1]

    found = {word.term: word.text for text in first for word in nouns(text, article.title, language)}
    if len(found) >= NOUNS_NEEDED:
        return found, None
    found = {word.term: word.text for word in nouns(paragraph, article.title, language)}
    if len(found) >= NOUNS_NEEDED:
        return found, "The first sentence has too few nouns, so pages were filtered by the first paragraph's."
    found |= {word.term: word.text for word in words(article.title, language) if word.term}
    return found, "The first paragraph has too few nouns, so pages were filtered by the title's words too."
