from .errors import WikigleanError as WikigleanError
