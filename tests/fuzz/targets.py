"""Every `TARGETS` in this folder: name -> (a function of bytes, seed inputs)."""

from contextlib import suppress
from importlib import import_module
from pathlib import Path

from wikiglean.errors import WikigleanError


def areas():
    files = sorted(Path(__file__).parent.glob("*.py"))
    return [file.stem for file in files if not file.stem.startswith(("_", "test_", "targets"))]


def targets_of(area):
    return import_module(f"tests.fuzz.{area}").TARGETS


def attempt(target, data):
    """A refusal is a right answer; any other exception is a finding."""
    with suppress(WikigleanError):
        target(data)
