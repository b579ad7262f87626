"""What holds for every subcommand."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from typer.core import TyperCommand

from wikiglean.cli.output import chosen_format
from wikiglean.errors import UsageError

_WRITTEN = ("output", "plot")
_STORED = re.compile(r"(key|manifest|wikiglean-run)\.json|.*\.bin")  # what a folder is given for


class Command(TyperCommand):
    """Refuses, before any work, to write a result over one of the command's own inputs."""

    def invoke(self, ctx: Any) -> Any:
        if output := ctx.params.get("output"):
            chosen_format(None, Path(output))
        for option in _WRITTEN:
            if target := ctx.params.get(option):
                others = [value for name, value in ctx.params.items() if name != option]
                _refuse_target(option, Path(target), others)
        return super().invoke(ctx)


def _refuse_target(option: str, target: Path, others: list[object]) -> None:
    if target.is_dir():
        raise UsageError(f"--{option} {target} is a folder. Give the name of a file.")
    for value in others:
        for given in value if isinstance(value, list | tuple) else [value]:
            with suppress(OSError, ValueError):  # most arguments name no file
                if isinstance(given, str | Path) and target.is_file() and _is_part_of(target, Path(given)):
                    raise UsageError(f"--{option} would overwrite the input {target}. Choose another name.")


def _is_part_of(target: Path, given: Path) -> bool:
    return target.samefile(given) or (bool(_STORED.fullmatch(target.name)) and target.parent.samefile(given))
