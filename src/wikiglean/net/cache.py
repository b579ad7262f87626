"""The one disk cache. Several processes may share it, and losing it costs only time."""

import hashlib
import sqlite3
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import diskcache
import msgspec

LARGEST_CACHE = 2**30
HOUR = 3600
DAY = 24 * HOUR
_FORMAT = "v1"
_FAULTS = (OSError, sqlite3.Error, diskcache.Timeout, zlib.error, msgspec.DecodeError)
T = TypeVar("T")


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> bytes:
        """Never unpickle, and never open another file, whatever a row asks for."""
        return value if isinstance(value, bytes) else b""


class Cache:
    """Holds whatever msgspec can encode. A cache that is full, damaged or read-only just misses."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser() / _FORMAT
        self._store: diskcache.Cache | None = None
        with suppress(*_FAULTS):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            # With every value inside SQLite, a write is all or nothing.
            self._store = diskcache.Cache(
                self.folder, timeout=5, disk=_BytesOnly, size_limit=LARGEST_CACHE, disk_min_file_size=2**30
            )

    def get(self, key: str, kind: type[T]) -> T | None:
        with suppress(*_FAULTS):
            if self._store is not None and (packed := self._store.get(_digest(key))):
                return msgspec.msgpack.decode(zlib.decompress(packed), type=kind)
        return None

    def put(self, key: str, value: object, seconds: float) -> None:
        with suppress(*_FAULTS):
            if self._store is not None:
                self._store.set(_digest(key), zlib.compress(msgspec.msgpack.encode(value), 1), expire=seconds)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._store is not None:
            self._store.close()


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()
