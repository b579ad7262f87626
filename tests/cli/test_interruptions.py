import json
import os
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.cases import ARTICLE_FILE
from tests.commands import COMMAND
from tests.faults.batch_kills import kill_batches

pytestmark = pytest.mark.skipif(os.name == "nt", reason="these use POSIX signals and devices")


@pytest.fixture
def running_batch(cases):
    line = [*COMMAND, "complement", "--batch", cases(1000), "--format", "jsonl"]
    with psutil.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as batch:
        assert json.loads(batch.stdout.readline())["id"] == 0
        yield batch


def test_ctrl_c_ends_a_batch_and_its_workers_quietly(running_batch):
    os.killpg(running_batch.pid, signal.SIGINT)
    _, errors = running_batch.communicate(timeout=120)  # the pipes close only when every worker has ended
    assert (running_batch.returncode, b"Traceback" in errors) == (130, False), errors


def test_a_closed_pipe_ends_a_batch_quietly(running_batch):
    running_batch.stdout.close()
    errors = running_batch.stderr.read()
    assert (running_batch.wait(120), b"Error" in errors) == (1, False), errors


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device that acts as a full disk")
def test_a_full_disk_is_named():
    with Path("/dev/full").open("wb") as full:
        line = [*COMMAND, "check", ARTICLE_FILE, "The tower is tall."]
        done = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode == 1
    assert done.stderr == "Error: Cannot write the output: No space left on device. Free some space.\n"


def test_a_killed_batch_leaves_the_old_output_or_the_whole_new_one(tmp_path):
    assert sum(kill_batches(tmp_path, kills=2, cases=20).values()) == 2
