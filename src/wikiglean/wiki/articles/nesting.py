"""A quick look at wikitext before parsing: the parser reads all the rest again for each unclosed bracket."""

import re
from collections import Counter

from wikiglean.errors import LimitError

MOST_OPEN = 100

_TOKEN = re.compile(
    r"<(?P<opaque>math|nowiki|pre|syntaxhighlight|source|chem|score)\b[^<>/]*+>.*?</(?P=opaque)\s*>"
    r"|<(?:br|hr|wbr|li|dt|dd|th|td|tr)\b|<\w++[^<>]*/>"  # these need no end
    r"|(?P<opens>\{\{|\[\[|^[ :]*+\{\||<[a-z]\w*+|\[(?=https?://(?![^\]\n]{0,2000}+\])))"
    r"|(?P<closes>\}\}|\]\]|^ *+\|\}(?!\})|</\w++)",
    re.I | re.M | re.S,
)
_OPENER = {"}}": "{{", "]]": "[[", "|}": "{|"}


def refuse_deep_nesting(text: str, title: str) -> None:
    still_open: Counter[str] = Counter()
    depth = 0
    for token in _TOKEN.finditer(text):
        if opener := token["opens"]:
            still_open[opener.lstrip(" :").lower()] += 1
            if (depth := depth + 1) > MOST_OPEN:
                line = text.count("\n", 0, token.start()) + 1
                raise LimitError(
                    f"{title!r} has more than {MOST_OPEN} templates, links, tables or tags open at line {line}. "
                    "Close them, or save the article as HTML."
                )
        elif closer := token["closes"]:
            opener = _OPENER.get(closer.lstrip()) or closer.replace("/", "").lower()
            if still_open[opener]:
                still_open[opener] -= 1
                depth -= 1
