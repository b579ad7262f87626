from pathlib import Path

import pytest

from wikiglean.errors import InputError
from wikiglean.settings import load_settings, save_settings, settings_path


def test_arguments_win_over_variables_which_win_over_the_file(monkeypatch):
    save_settings(wiki="de", search="brave", index="here")
    monkeypatch.setenv("WIKIGLEAN_WIKI", "fr")
    monkeypatch.setenv("WIKIGLEAN_SEARCH", "openalex")
    monkeypatch.setenv("WIKIGLEAN_BLOCK", "a.example, b.example")
    settings = load_settings(wiki="ja", search=None)
    assert (settings.wiki, settings.search, settings.index) == ("ja", "openalex", "here")
    assert settings.block == ("a.example", "b.example")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_may_be_saved_by_any_editor_and_keeps_its_comments(encoding):
    settings_path().write_bytes('# mine\r\n\r\nWiki = "de"\r\nSearch-URL = "http://x"\r\n'.encode(encoding))
    save_settings(wiki="fr", contact="me@example.org")
    settings = load_settings()
    assert (settings.wiki, settings.search_url, settings.contact) == ("fr", "http://x", "me@example.org")
    assert "# mine" in settings_path().read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "message"), [("wiki = de", "not valid TOML"), ("wikki = 'de'", "'wikki'"), ("wiki = 3", "wiki")]
)
def test_a_wrong_file_is_named(text, message):
    settings_path().write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        load_settings()


def test_secrets_stay_out_of_the_repr():
    assert "hush" not in repr(load_settings(contact="hush", brave_key="hush", oauth_token="hush"))


def test_a_windows_path_in_double_quotes_is_not_misread(user_folders):
    (user_folders / "settings.toml").write_text(r'index = "C:\temp\new"', "utf-8")
    with pytest.raises(InputError, match="single quotes"):
        load_settings()


def test_an_empty_value_is_the_default_and_a_tilde_is_home(user_folders):
    (user_folders / "settings.toml").write_text("wiki = ''\nindex = '~/wiki-index'", "utf-8")
    settings = load_settings()
    assert (settings.wiki, Path(settings.index)) == ("en", Path.home() / "wiki-index")
