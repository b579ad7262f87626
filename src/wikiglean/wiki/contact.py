"""Wikimedia allows a client 10 requests a minute, or 200 if it says how to reach its user."""

import re

from wikiglean.errors import ContactNeededError, UsageError
from wikiglean.settings import Settings
from wikiglean.wiki.sites import locate_wiki
from wikiglean.wiki.titles import quote_title

REQUESTS_WITHOUT_CONTACT = 10  # a minute
LONGEST_CONTACT = 200

_EMAIL_OR_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+\.\w+|https?://\S+\.\S+")


def is_anonymous(settings: Settings) -> bool:
    """Whether the wiki is Wikimedia's, and will hold this user to the lowest rate."""
    return locate_wiki(settings.wiki).is_wikimedia and not (settings.contact or settings.oauth_token)


def require_contact(settings: Settings) -> None:
    """Call before long work."""
    if is_anonymous(settings):
        raise ContactNeededError(
            f"This takes more than the {REQUESTS_WITHOUT_CONTACT} requests a minute that Wikimedia allows "
            "without a way to reach you. Give your email address or user page with --contact "
            "(or WIKIGLEAN_CONTACT); it is sent only to the wiki."
        )


def contact_to_send(settings: Settings) -> str | None:
    """The contact in a form that Wikimedia recognises: "User:Name" becomes that page's address."""
    contact, site = (settings.contact or "").strip(), locate_wiki(settings.wiki)
    if contact.lower().startswith("user:"):
        return site.page_pattern.replace("$1", quote_title(contact))
    recognised = _EMAIL_OR_ADDRESS.search(contact[:LONGEST_CONTACT]) or not site.is_wikimedia
    if contact and (len(contact) > LONGEST_CONTACT or not recognised):
        raise UsageError("The contact must be your email address, your web page, or User:YourName.")
    return contact or None
