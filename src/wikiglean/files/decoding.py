"""Bytes to text, for the files that people save."""

from pathlib import Path

from wikiglean.errors import InputError, LimitError

LARGEST_FILE = 64 * 2**20


def read_bytes(path: Path, limit: int = LARGEST_FILE) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > limit:
        raise LimitError(f"{path} is larger than {limit // 2**20} MB. Split it, or give a smaller file.")
    return data


def encoding_of(data: bytes, name: str) -> str:
    """The codec for `data`, which may be just a file's beginning."""
    import chardet

    encoding = chardet.detect(data)["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not a text file. Save it as UTF-8 text or CSV.")
    return encoding


def read_text(path: Path, limit: int = LARGEST_FILE) -> str:
    """The file's text without a byte-order mark, with "\\n" for every line end."""
    data = read_bytes(path, limit)
    return data.decode(encoding_of(data, str(path)), "replace").replace("\r\n", "\n").replace("\r", "\n")
