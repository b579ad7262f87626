"""JSON files that name their format and its version."""

from typing import TypeVar

import msgspec

from wikiglean.errors import InputError

Content = TypeVar("Content")


class _Stamp(msgspec.Struct):
    format: str
    version: int


def decode_versioned(
    text: str | bytes, kind: type[Content], *, format: str, newest: int, name: str, wanted: str, advice: str
) -> Content:
    """`name` is the file's. `wanted` and `advice` complete "It is not ..." and give the next step."""
    try:
        stamp = msgspec.json.decode(text, type=_Stamp)
        if stamp.format != format:
            raise ValueError("it is another kind of file")
        if stamp.version > newest:
            raise InputError(
                f"{name} comes from a newer wikiglean (format {stamp.version}; this one reads up to {newest}). "
                "Upgrade wikiglean."
            )
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(f"{name} is not {wanted} ({error}). {advice}") from None
