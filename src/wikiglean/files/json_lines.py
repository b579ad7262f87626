"""JSON Lines, read one line at a time."""

import io
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from wikiglean.errors import LimitError
from wikiglean.files.decoding import LARGEST_FILE, encoding_of, reading

STANDARD_INPUT = Path("-")
_SAMPLE = 2**20


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Lines that are not blank. Undecodable bytes stay as surrogates, and so spoil their own line only."""
    source = sys.stdin.fileno() if path == STANDARD_INPUT else path
    with reading(path), open(source, "rb", _SAMPLE, closefd=path != STANDARD_INPUT) as file:
        assert isinstance(file, io.BufferedReader)
        text = io.TextIOWrapper(file, encoding_of(file.peek(), str(path)), "surrogateescape")
        for number, line in enumerate(iter(partial(text.readline, LARGEST_FILE + 1), ""), 1):
            if len(line) > LARGEST_FILE:
                raise LimitError(
                    f"{path}, line {number} is over {LARGEST_FILE // 2**20} MB. Put one case on each line."
                )
            if line.strip():
                yield number, line
