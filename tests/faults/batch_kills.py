"""python -m tests.faults.batch_kills [KILLS]: kill `complement --batch` at random moments."""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.cases import sample_case
from tests.commands import COMMAND


def kill_batches(folder, kills, cases=100, seed=0):
    """How often the output was the old file, and how often the whole new one. Anything else fails."""
    batch, output = folder / "cases.jsonl", folder / "answers.jsonl"
    batch.write_text("".join(json.dumps(sample_case() | {"id": n}) + "\n" for n in range(cases)), "utf-8")
    line = [*COMMAND, "complement", "--batch", batch, "--output", output]
    began = time.monotonic()
    subprocess.run(line, check=True)
    whole_run = time.monotonic() - began
    allowed = {b"old": "old", output.read_bytes(): "new"}
    chance, outcomes = random.Random(seed), Counter()
    for _ in range(kills):
        output.write_bytes(b"old")
        with subprocess.Popen(line, stderr=subprocess.PIPE) as process:
            time.sleep(chance.uniform(0, whole_run))
            process.kill()
            _, errors = process.communicate(timeout=120)  # the pipe closes only when every worker has ended
        assert b"Traceback" not in errors, errors.decode()
        outcomes[allowed[output.read_bytes()]] += 1
    return outcomes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(dict(kill_batches(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 30)))
