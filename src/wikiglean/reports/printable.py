"""Outside text must not steer a terminal."""

import re

# Control characters but the line break and tab, overrides of writing direction, and lone surrogates.
_STEERING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _STEERING.sub("\ufffd", text)
