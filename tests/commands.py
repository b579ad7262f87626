"""Running the command as a user would."""

import subprocess
import sys

COMMAND = (sys.executable, "-m", "wikiglean")


def wikiglean(*arguments, status=0, **options):
    """The finished process, which must have ended with `status` and shown no traceback."""
    line = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, encoding="utf-8", timeout=300, check=False, **options)
    assert "Traceback" not in done.stderr and "a fault in wikiglean" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done
