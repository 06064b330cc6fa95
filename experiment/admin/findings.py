"""The dashboard's running statistics, worked out aside whenever other listeners count."""

from collections.abc import Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Lock

from earmap_core.study import Study
from experiment.admin.helper import Helper


@dataclass(frozen=True)
class Findings:
    """Plain values only, since the server loads no numerical library."""

    listeners: int = 0
    method: str = ""
    reliability: float | None = None
    interval: tuple[float, float] | None = None
    map_agreement: float | None = None
    more_listeners: int | None = None
    advice: str = ""
    flags: dict[str, str] = field(default_factory=dict)
    """The reasons, by pseudonym."""


class RunningFindings:
    """Never waits: gives the last result while the next is being worked out."""

    def __init__(self, helper: Helper, study: Study, *, simulated: bool) -> None:
        self._helper, self._study, self._simulated = helper, study, simulated
        self._lock = Lock()
        self._asked: Hashable = None
        self._pending: Future[Findings] | None = None
        self._latest = Findings()

    def about(self, counted: Hashable) -> tuple[Findings, bool]:
        """The findings, and whether they are up to date. `counted` stands for who counts now."""
        with self._lock:
            if not counted:
                return Findings(), True
            if self._pending and self._pending.done():
                error = self._pending.exception()
                failed = Findings(advice=f"These figures could not be worked out: {error}")
                self._latest, self._pending = failed if error else self._pending.result(), None
            if self._pending is None and counted != self._asked:
                self._asked = counted
                self._pending = self._helper.start("findings", self._study, self._simulated)
            return self._latest, self._pending is None
