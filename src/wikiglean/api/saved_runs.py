"""The inputs of one `complement`, kept so that it can be run again offline."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from wikiglean.api.sources import Gathered
from wikiglean.errors import InputError, LimitError, StorageError
from wikiglean.files.atomic import replacing
from wikiglean.files.decoding import read_bytes
from wikiglean.gaps.method import MethodOptions
from wikiglean.model.documents import Article

FORMAT = "wikiglean-run"
VERSION = 1
FILE_NAME = "wikiglean-run.json"
LARGEST_RUN = 512 * 2**20


@dataclass(frozen=True, kw_only=True)
class SavedRun:
    article: Article
    gathered: Gathered
    method: str
    options: MethodOptions


class _Stamp(msgspec.Struct):
    format: str
    version: int


def save_run(folder: Path, run: SavedRun) -> None:
    """Takes the place of an earlier run in `folder`, and touches nothing else there."""
    text = msgspec.json.encode({"format": FORMAT, "version": VERSION, **vars(run)}, order="deterministic")
    text = msgspec.json.format(text, indent=1)
    if len(text) > LARGEST_RUN:
        raise LimitError(f"The run is larger than {LARGEST_RUN // 2**20} MB. Save it with fewer pages.")
    with replacing(folder / FILE_NAME) as file:
        file.write(text)


def load_run(folder: Path) -> SavedRun:
    path = folder if folder.is_file() else folder / FILE_NAME
    if not path.is_file():
        raise InputError(f"{folder} holds no saved run. Give a folder that --save wrote.")
    text = read_bytes(path, LARGEST_RUN).removeprefix(b"\xef\xbb\xbf")
    try:
        stamp = msgspec.json.decode(text, type=_Stamp)
        if stamp.format != FORMAT:
            raise ValueError("it is another kind of file")
        if stamp.version > VERSION:
            raise StorageError(f"{path} was saved by a newer wikiglean (format {stamp.version}). Upgrade it.")
        return msgspec.json.decode(text, type=SavedRun)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise StorageError(f"{path} is not a whole saved run ({error}). Save the run again.") from None
