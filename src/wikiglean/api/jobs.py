"""Background work for the workbench.

Each lane does one job at a time in a process of its own, which stays for the next job. So heavy work
never holds the server's interpreter, a long worklist never delays one article, and cancelling is
immediate: the process is killed, which the store and the cache are made to survive.
"""

import multiprocessing
import secrets
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Generic, Literal, TypeVar

from wikiglean.errors import ContactNeededError, LimitError, WikigleanError
from wikiglean.parallel import follow_parent
from wikiglean.progress import Progress

MOST_UNFINISHED = 50
_FINISHED_KEPT = 100
_SECONDS_BETWEEN_REPORTS = 0.1

Outcome = TypeVar("Outcome")
# It gets a scratch folder, and yields where its results are, as early as there are any. It must pickle.
Work = Callable[[Path, Progress], Iterable[Outcome]]


@dataclass(kw_only=True, eq=False)
class Job(Generic[Outcome]):
    lane: str
    title: str
    work: Work[Outcome]
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    state: Literal["waiting", "running", "done", "failed", "cancelled"] = "waiting"
    # Replaced, never changed, so that other threads can read it. Done and total, by step.
    steps: dict[str, tuple[float | None, float | None]] = field(default_factory=dict)
    step: str = ""  # the one last heard of
    outcome: Outcome | None = None
    error: WikigleanError | None = None

    @property
    def unfinished(self) -> bool:
        return self.state in ("waiting", "running")


class Jobs(Generic[Outcome]):
    def __init__(self) -> None:
        self._jobs: dict[str, Job[Outcome]] = {}
        self._lanes: dict[str, _Lane] = {}
        self._lock = threading.Lock()

    def start(self, lane: str, title: str, work: Work[Outcome]) -> Job[Outcome]:
        with self._lock:
            finished = [job for job in self._jobs.values() if not job.unfinished]
            if len(self._jobs) - len(finished) >= MOST_UNFINISHED:
                raise LimitError(
                    f"{MOST_UNFINISHED} jobs are waiting already. Let some finish, or cancel them."
                )
            for old in finished[:-_FINISHED_KEPT]:
                del self._jobs[old.id]
            job = Job(lane=lane, title=title, work=work)
            self._jobs[job.id] = job
            if lane not in self._lanes:
                self._lanes[lane] = _Lane()
            self._lanes[lane].add(job)
            return job

    def get(self, job_id: str) -> Job[Outcome] | None:
        return self._jobs.get(job_id)

    def all(self) -> list[Job[Outcome]]:
        with self._lock:
            return list(self._jobs.values())

    def cancel(self, job: Job[Outcome]) -> None:
        self._lanes[job.lane].cancel(job)

    def close(self) -> None:
        for job in reversed(self.all()):
            self.cancel(job)
        for lane in self._lanes.values():
            lane.close()


class _Lane:
    def __init__(self) -> None:
        self._queue = ThreadPoolExecutor(1)
        self._lock = threading.Lock()  # between a job's changes of state and its cancelling
        self._worker: tuple[BaseProcess, Connection] | None = None

    def add(self, job: Job[Outcome]) -> None:
        self._queue.submit(self._run, job)

    def cancel(self, job: Job[Outcome]) -> None:
        with self._lock:
            if job.unfinished:
                if job.state == "running":
                    self._end_worker()
                job.state = "cancelled"

    def close(self) -> None:
        self._queue.shutdown()
        self._end_worker()

    def _run(self, job: Job[Outcome]) -> None:
        error: WikigleanError | None
        try:
            with TemporaryDirectory(prefix="wikiglean-job-", ignore_cleanup_errors=True) as scratch:
                with self._lock:
                    if job.state == "cancelled":
                        return
                    job.state = "running"
                    pipe = self._pipe_to_worker()
                pipe.send((job.work, Path(scratch)))
                error = _follow(job, pipe)
        except (EOFError, OSError):
            error = WikigleanError("The work stopped, perhaps for lack of memory or disk space. Try again.")
        except Exception as fault:
            error = _unexpected(fault)
        with self._lock:
            if job.unfinished:
                job.error = error
                job.state = "failed" if error else "done"

    def _pipe_to_worker(self) -> Connection:
        if self._worker is None or not self._worker[0].is_alive():
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,))
            process.start()
            theirs.close()
            self._worker = process, ours
        return self._worker[1]

    def _end_worker(self) -> None:
        if self._worker:
            self._worker[0].kill()
            self._worker[0].join()
            self._worker = None


def _follow(job: Job[Outcome], pipe: Connection) -> WikigleanError | None:
    while True:
        match pipe.recv():
            case "step", step, done, total:
                job.steps, job.step = job.steps | {step: (done, total)}, step
            case "outcome", outcome:
                job.outcome = outcome
            case "end", error:
                return error if isinstance(error, WikigleanError) else None


def _serve(pipe: Connection) -> None:
    """The worker process."""
    follow_parent()
    lock = threading.Lock()  # pages are fetched, and report progress, in threads
    last_step, last_time = "", 0.0

    def send(*message: object) -> None:
        with lock:
            pipe.send(message)

    def progress(step: str, done: float | None = None, total: float | None = None) -> None:
        nonlocal last_step, last_time
        if step != last_step or done == total or time.monotonic() - last_time > _SECONDS_BETWEEN_REPORTS:
            last_step, last_time = step, time.monotonic()
            send("step", step, done, total)

    with suppress(EOFError, OSError):  # the server has gone
        while True:
            work, scratch = pipe.recv()
            last_step = ""
            try:
                for outcome in work(scratch, progress):
                    send("outcome", outcome)
            except WikigleanError as error:
                # Subclasses with arguments of their own would not unpickle.
                kind = ContactNeededError if isinstance(error, ContactNeededError) else WikigleanError
                send("end", kind(str(error)))
            except Exception as fault:
                send("end", _unexpected(fault))
            else:
                send("end", None)


def _unexpected(fault: Exception) -> WikigleanError:
    return WikigleanError(f"This is a fault in wikiglean; please report it. {type(fault).__name__}: {fault}")
