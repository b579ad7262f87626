"""A web page's bytes as text."""

import re

from w3lib.encoding import html_to_unicode

from wikiglean.files.decoding import encoding_of, is_mostly_utf8
from wikiglean.web.documents import Document


def decoded(document: Document) -> str:
    """As a browser reads it, unless the bytes show that the declared encoding is false."""
    data = document.data
    if is_mostly_utf8(data):
        return data.decode("utf-8-sig", "replace")
    # w3lib panics where a page is cut just after "<meta".
    encoding, text = html_to_unicode(document.content_type, data + b" " * (data[-5:].lower() == b"<meta"))
    if encoding == "utf-8" and text.count("\ufffd") > 1:
        # Markup and scripts would drown the text in the statistics, and repeat the false declaration.
        telling = b"\n".join(piece for piece in re.split(rb"[<>\n]", data) if not piece.isascii())
        return data.decode(encoding_of(telling, document.url), "replace")
    return text
