"""A web page's bytes as text."""

import re

from w3lib.encoding import html_to_unicode

from wikiglean.files.decoding import encoding_of
from wikiglean.web.documents import Document


def decoded(document: Document) -> str:
    """As a browser reads it, unless the bytes show that the declared encoding is false."""
    data = document.data
    if data[-5:].lower() == b"<meta":  # a page cut just here makes w3lib panic
        data = data[:-5]
    as_utf8 = data.decode("utf-8-sig", "replace")
    faults = as_utf8.count("\ufffd")
    sound = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - faults
    if sound > faults:  # no other encoding passes for UTF-8 by chance
        return as_utf8
    encoding, text = html_to_unicode(document.content_type, data)
    if encoding == "utf-8" and faults > 1:
        # Markup and scripts would drown the text in the statistics, and repeat the false declaration.
        telling = b"\n".join(piece for piece in re.split(rb"[<>\n]", data) if not piece.isascii())
        return data.decode(encoding_of(telling, document.url), "replace")
    return text
