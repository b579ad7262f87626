"""Bytes to text, for the files that people save."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wikiglean.errors import InputError, LimitError

LARGEST_FILE = 64 * 2**20
# One old encoding a script: a few accented titles cannot tell the Latin code pages apart.
_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 cp932 gb18030 big5 cp949".split()
)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns the ways in which reading `path` fails into messages."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}. Check the path.") from None
    except UnicodeError:
        raise InputError(
            f"{path} began in one text encoding and has bytes of another, or is cut short. Save it again as UTF-8."
        ) from None


def read_bytes(path: Path, limit: int = LARGEST_FILE) -> bytes:
    with reading(path), path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise LimitError(f"{path} is larger than {limit // 2**20} MB. Split it, or give a smaller file.")
    return data


def is_mostly_utf8(data: bytes) -> bool:
    """No other encoding passes for UTF-8 by chance, so a stray byte is a fault and not a sign of one."""
    text = data.decode("utf-8", "replace")
    faults = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) > 2 * faults


def encoding_of(data: bytes, name: str) -> str:
    """The codec for `data`, which may be just a file's beginning."""
    if is_mostly_utf8(data):
        return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"

    import chardet

    encoding = chardet.detect(
        data,
        max_bytes=max(len(data), 1),
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
    )["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not a text file. Save it as UTF-8 text or CSV.")
    return "utf-8" if encoding == "ascii" else encoding  # an ASCII beginning says nothing of the rest


def read_text(path: Path, limit: int = LARGEST_FILE) -> str:
    """The file's text without a byte-order mark, with "\\n" for every line end."""
    data = read_bytes(path, limit)
    with reading(path):
        return data.decode(encoding_of(data, str(path))).replace("\r\n", "\n").replace("\r", "\n")
