"""One executor for parallel work, so that a Dask cluster runs the same code as local processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from wikiglean.errors import WikigleanError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def cores() -> int:
    return os.cpu_count() or 1


@contextmanager
def executor(cluster: str | None = None) -> Iterator[Executor]:
    pool = ProcessPoolExecutor(cores(), multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool
    except BrokenExecutor:
        raise WikigleanError(
            "A worker process died, perhaps for lack of memory. Run the command again."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def ordered_map(
    pool: Executor, work: Callable[[Job], Outcome], jobs: Iterable[Job], *, ahead: int | None = None
) -> Iterator[Outcome]:
    """Like `pool.map`, but it reads only a few jobs ahead, so that a long batch streams."""
    waiting: deque[Future[Outcome]] = deque()
    for job in jobs:
        waiting.append(pool.submit(work, job))
        while waiting and (waiting[0].done() or len(waiting) > (ahead or 4 * cores())):
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        if parent is not None:
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
