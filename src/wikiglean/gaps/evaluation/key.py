"""The key to a judging sheet: which method gave which sentences. Judges must not see it."""

import hashlib
from dataclasses import dataclass
from typing import Annotated

import msgspec

MOST_SENTENCES = 50


@dataclass(frozen=True, kw_only=True)
class Run:
    method: str
    topics: int | None = None  # K, for the method that takes one
    clusters: tuple[tuple[str, ...], ...]  # for each topic, its items from the best down


@dataclass(frozen=True, kw_only=True)
class KeyedArticle:
    name: str
    runs: tuple[Run, ...]

    @property
    def items(self) -> list[str]:
        return list(dict.fromkeys(item for run in self.runs for cluster in run.clusters for item in cluster))


@dataclass(frozen=True, kw_only=True)
class Key:
    format: str = "wikiglean-complement-key"
    version: int = 1
    sentences: Annotated[int, msgspec.Meta(ge=1, le=MOST_SENTENCES)]  # the largest s
    articles: tuple[KeyedArticle, ...]


def item_of(article: str, sentence: str) -> str:
    """A row's id. It tells nothing of method or rank, and no spreadsheet takes it for a number."""
    text = f"{article}\n{' '.join(sentence.split())}"
    return "s" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]
