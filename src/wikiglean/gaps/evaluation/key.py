"""The key to a judging sheet: which method gave which sentences. Judges must not see it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from wikiglean.errors import InputError, StorageError
from wikiglean.files.decoding import read_text

FORMAT = "wikiglean-complement-key"
VERSION = 1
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
    format: str = FORMAT
    version: int = VERSION
    sentences: Annotated[int, msgspec.Meta(ge=1, le=MOST_SENTENCES)]  # the largest s
    articles: tuple[KeyedArticle, ...]


class _Stamp(msgspec.Struct):
    format: str
    version: int


def item_of(article: str, sentence: str) -> str:
    """A row's id. It tells nothing of method or rank, and no spreadsheet takes it for a number."""
    text = f"{article}\n{' '.join(sentence.split())}"
    return "s" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def key_bytes(key: Key) -> bytes:
    return msgspec.json.format(msgspec.json.encode(key), indent=1)


def read_key(path: Path) -> Key:
    text = read_text(path)
    try:
        stamp = msgspec.json.decode(text, type=_Stamp)
        if stamp.format != FORMAT:
            raise ValueError("it is another kind of file")
        if stamp.version > VERSION:
            raise StorageError(
                f"{path} was written by a newer wikiglean (format {stamp.version}). Upgrade it."
            )
        return msgspec.json.decode(text, type=Key)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not a key ({error}). Give the key.json written with the sheet."
        ) from None
