"""Any failure as a message, since no front end shows a traceback."""

import traceback
from pathlib import Path

from wikiglean.errors import WikigleanError


def explained(error: Exception) -> str:
    match error:
        case WikigleanError():
            return str(error)
        case OSError():
            return f"A file could not be used: {error}. Check the permissions and free space, then try again."
        case MemoryError():
            return "There is too little memory. Close other programs, or give a smaller input."
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    place = ", ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"This is a fault in wikiglean; please report it. {type(error).__name__}: {error} ({place})"
