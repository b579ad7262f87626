"""Which editor names are not one person's lasting account.

The patterns are to be searched for, and RE2 (PyArrow, DuckDB) reads them too.
"""

import re

# Early edits have the last part of the address masked, as in 192.0.2.xxx.
IP_ADDRESS = r"^(?:\d{1,3}\.\d{1,3}\.\d{1,3}\.(?:\d{1,3}|xxx)|[0-9A-Fa-f]{0,4}(?::[0-9A-Fa-f]{0,4}){2,7})$"
TEMPORARY_ACCOUNT = r"^~2\d{3}"
# The rule of Wikimedia's own history data, which also takes in a person called Talbot.
BOT_NAME = r"(?i)bot(?:[^a-z]|$)"
BOT_LIKE_SURNAME = r"(?:^|[^A-Za-z])[A-Z]?(?:[Tt]al|[Aa]b|[Cc]h?a|[Ss]a|[Tt]ur)bot(?:[^A-Za-z]|$)"

_LOGGED_OUT = re.compile(f"{IP_ADDRESS}|{TEMPORARY_ACCOUNT}", re.ASCII)


def is_logged_out(name: str) -> bool:
    """Whether the name is an IP address or a temporary account."""
    return bool(_LOGGED_OUT.match(name))


def is_named_as_bot(name: str) -> bool:
    return bool(re.search(BOT_NAME, name)) and not re.search(BOT_LIKE_SURNAME, name)
