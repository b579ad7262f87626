import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikiglean.text.sentences import sentences, split_sentences
from wikiglean.text.terms import terms, words

LANGUAGES = st.sampled_from(["en", "de", "fr", "es", "ru", "ja", "zh", "he", "xx"])
PIECES = [
    *". ! ? \" “ ” ( ) [ ] , 。 「 」 … - ' Dr U.S 1 1,200 3.5 word Word Ü é ß я 灯台 の 🙂".split(),
    " ",
    "\n",
    "\r",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("It sank. We dug.", 2),
        ("Sault Ste. Marie is cold.", 1),
        ("Mr. Lawrence met Dr. Quill in St. Paul. They left.", 2),
        ("Quill et al. [2004] measured it. It was 3.5 m tall.", 2),
        ("It was lit in 1871.[1] It closed in 1964.[2]", 2),
        ("A heading\nThe first line.", 2),
    ],
)
def test_where_sentences_end(text, count):
    assert len(sentences(text, "en")) == count


def test_a_name_is_never_split():
    text = "Panic! At the Disco is a band. It toured."
    assert sentences(text, "en", ["Panic! At the Disco"]) == ["Panic! At the Disco is a band.", "It toured."]


@pytest.mark.parametrize("piece", ["... [123 456 789 ", "1.", "(", '"', ". ", "A. "])
def test_long_runs_of_digits_dots_and_brackets_end(piece):
    """A splitter that backtracks would run into the suite's time limit."""
    assert split_sentences(piece * 20_000, "en")


@given(TEXTS, LANGUAGES)
def test_sentences_are_slices_in_order_that_lose_no_word(text, language):
    spans = split_sentences(text, language)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert [c for start, end in spans for c in text[start:end] if c.isalnum()] == [
        c for c in text if c.isalnum()
    ]


@given(TEXTS, LANGUAGES)
def test_words_are_slices_with_the_same_terms(text, language):
    found = words(text, language)
    assert all(text[word.start : word.end] == word.text for word in found)
    assert [word.term for word in found if word.term] == terms(text, language)


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "The keepers counted 1,200 ships", "a keeper counts 1200 ship"),
        ("en", "seven cafés", "7 cafes"),
        ("de", "1.200 Schiffe", "1200 Schiff"),
        ("ru", "маяка на скале", "маяк скала"),
    ],
)
def test_spellings_that_give_the_same_terms(language, one, other):
    assert terms(one, language) == terms(other, language) != []
