"""Asking for the user's contact when Wikimedia needs one."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import typer

from wikiglean.cli.output import warn
from wikiglean.errors import ContactNeededError, UsageError

if TYPE_CHECKING:
    from wikiglean.settings import Settings

T = TypeVar("T")


def with_contact(work: Callable[["Settings"], T], settings: "Settings") -> T:
    """Do `work`. If it needs a contact and somebody is at the terminal, ask for one and remember it."""
    try:
        return work(settings)
    except ContactNeededError:
        if not (sys.stdin and sys.stdin.isatty()):
            raise

    from wikiglean.settings import save_settings, settings_path
    from wikiglean.wiki.contact import contact_to_send

    warn("For more than a few requests, Wikimedia asks how it can reach you. Only the wiki is told.")
    while True:
        settings = replace(
            settings, contact=typer.prompt("Your email address, or User:YourName", err=True).strip()
        )
        try:
            if contact_to_send(settings):
                break
        except UsageError as error:
            warn(str(error))
    save_settings(contact=settings.contact)
    warn(f"Remembered in {settings_path()}.")
    return work(settings)
