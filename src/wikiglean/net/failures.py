"""Why an address could not be read."""

from wikiglean.errors import ServiceError
from wikiglean.model.documents import SkipReason


class FetchError(ServiceError):
    """`reason` classes the failure; `passing` says that another try may work."""

    def __init__(self, message: str, reason: SkipReason = "unreadable", passing: bool = False) -> None:
        super().__init__(message)
        self.reason: SkipReason = reason
        self.passing = passing
