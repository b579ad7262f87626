"""Files that are either wholly written or left as they were."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from wikiglean.errors import StorageError


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block ends without an error."""
    try:
        is_pipe_or_device = path.exists() and not path.is_file()
        with path.open("wb") if is_pipe_or_device else _through_draft(path.resolve(), private) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise StorageError(
            f"Cannot write {path}: {error.strerror or error}. Free some space or choose another place."
        ) from error


@contextmanager
def _through_draft(target: Path, private: bool) -> Iterator[BinaryIO]:
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            if target.exists() and not private:
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
