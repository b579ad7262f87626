"""Answers that people type into judging sheets."""

from wikiglean.errors import InputError

# With what spreadsheets make of a tick box or of 1 and 0, in the main languages.
_YES = frozenset("yes y 1 1.0 1,0 1.00 true t ✓ ✔ ja j wahr oui vrai sí si verdadero да истина はい".split())
_NO = frozenset("no n 0 0.0 0,0 0.00 false f nein falsch non faux falso нет ложь いいえ".split())


def yes_or_no(cell: str, place: str) -> bool | None:
    """None for an empty cell. `place` names the file, line and column for the message."""
    answer = cell.strip().rstrip(".!").casefold()
    if answer in _YES or answer in _NO:
        return answer in _YES
    if cell.strip():
        raise InputError(f"{place}: {cell[:40]!r} is neither yes nor no. Write one of those.")
    return None
