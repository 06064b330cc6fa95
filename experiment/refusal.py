"""A request from a listener's page that is turned down."""

from earmap_core.errors import EarmapError


class Refusal(EarmapError):
    """`status` is the HTTP status; `reason` is a fixed word that the page acts on."""

    def __init__(self, status: int, reason: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.reason = reason
