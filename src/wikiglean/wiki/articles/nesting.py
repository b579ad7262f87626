"""A quick look at wikitext before parsing: the parser reads all the rest again for each unclosed bracket."""

import re

from mwparserfromhell.definitions import URI_SCHEMES

from wikiglean.errors import LimitError

MOST_OPEN = 100

_SCHEMES = (f"{name}://" if slashes else f"{name}:" for name, slashes in URI_SCHEMES.items())
_ADDRESS = f"(?://|(?:{'|'.join(_SCHEMES)}))"
# The parser tries "[[http://" as both kinds of link, so each one that is open doubles its time.
_DOUBLY_BRACKETED = re.compile(rf"\[(?=\[{_ADDRESS})", re.I)
_TOKEN = re.compile(
    r"<(?P<opaque>math|nowiki|pre|syntaxhighlight|source|chem|score)\b[^<>/]*+>.*?</(?P=opaque)\s*>"
    r"|<(?:br|hr|wbr|li|dt|dd|th|td|tr)\b(?=[^<>]*+>)|<\w++(?=[^<>]*+(?<=/)>)"  # these need no end
    r"|(?P<opens>\{\{|\[\[|^[ :]*+\{\||<\w++(?=[\s>])|^=++(?![^=\n]*+=)"
    rf"|\[(?={_ADDRESS}(?![^\]\n]{{0,2000}}+\])))"
    r"|(?P<closes>\}\}|\]\]|^ *+\|\}(?!\})|</\w++(?=\s*+>))",
    re.I | re.M | re.S,
)
_OPENER = {"}}": "{{", "]]": "[[", "|}": "{|"}


def safe_to_parse(text: str, title: str) -> str:
    text = _DOUBLY_BRACKETED.sub("&#91;", text.replace("\0", ""))  # the parser takes NUL for the end
    still_open: list[str] = []
    for token in _TOKEN.finditer(text):
        if opener := token["opens"]:
            still_open.append(opener.lstrip(" :").lower())
            if len(still_open) > MOST_OPEN:
                line = text.count("\n", 0, token.start()) + 1
                raise LimitError(
                    f"{title!r} has more than {MOST_OPEN} brackets, tags or headings open at line {line}. "
                    "Close them, or save the article as HTML."
                )
        # As for the parser, a closing bracket is plain text unless it ends the innermost open one.
        elif closer := token["closes"]:
            its_opener = _OPENER.get(closer.lstrip(), closer.replace("/", "").lower())
            if still_open[-1:] == [its_opener]:
                still_open.pop()
    return text
