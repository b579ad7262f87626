import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikiglean.net.sites import cleaned, host_of, identity_of, site_of

ARCHIVED = "https://web.archive.org/web/20120611024252/http://www.example.org/a/"


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://news.bbc.co.uk/a", "bbc.co.uk"),
        ("https://one.github.io/", "one.github.io"),
        ("https://BÜCHER.example.de./", "example.de"),
        (ARCHIVED, "example.org"),
        ("http://127.0.0.2:80/", "127.0.0.2"),
        ("page.html", "page.html"),
    ],
)
def test_sites(url, site):
    assert site_of(url) == site


def test_spellings_of_one_address_are_one_page():
    same = ["https://example.org/a", "HTTP://WWW.Example.org:80/%61/?utm_source=x#top", ARCHIVED]
    others = ["https://example.org/A", "https://example.org/a?page=2", "https://example.org:8080/a"]
    assert len(set(map(identity_of, same))) == 1
    assert len(set(map(identity_of, same + others))) == 4


def test_cleaning_keeps_only_what_names_the_page():
    assert cleaned("https://me:pw@example.org/a?id=1&utm_medium=x&fbclid=2#b") == "https://example.org/a?id=1"


@given(st.lists(st.sampled_from(["http://", ARCHIVED[:43], *"[]@:/?#%.&é℀\0 a1", "utm_a="])).map("".join))
def test_any_text_can_be_taken_for_an_address(text):
    assert identity_of(cleaned(text)) == identity_of(text) or host_of(text) == "web.archive.org"
    assert isinstance(site_of(text), str)
