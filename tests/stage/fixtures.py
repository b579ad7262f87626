"""Fixtures for a real MediaWiki. Each test process has one of its own, on a free port."""

import os

import pytest

from tests.stage import content, mediawiki
from tests.stage.wikimedia import Wikimedia


@pytest.fixture(scope="session")
def new_wiki(tmp_path_factory):
    """Makes an empty wiki."""
    if not mediawiki.is_installed():
        stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        stop(f"MediaWiki is not installed ({mediawiki.HOW_TO_INSTALL})")
    return lambda: mediawiki.MediaWiki(tmp_path_factory.mktemp("mediawiki"))


@pytest.fixture(scope="session")
def stage_wiki(new_wiki):
    """A running wiki that holds `tests.stage.content`."""
    wiki = new_wiki()
    content.fill(wiki)
    with wiki.serving():
        yield wiki


@pytest.fixture
def wikimedia(monkeypatch):
    """With this, "en" and Wikimedia's other wikis are played locally."""
    return Wikimedia(monkeypatch)
