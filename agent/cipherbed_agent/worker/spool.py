"""A finished run's report, kept on disk until the server has it, so that it outlives the worker."""

import contextlib
import hashlib
import logging

from pydantic import ValidationError

from cipherbed_agent.contract import Model, Report
from cipherbed_agent.files import write_atomically
from cipherbed_agent.paths import state_dir

_log = logging.getLogger(__name__)


class PendingReport(Model):
    run: int
    report: Report


class Spool:
    """It holds one report at most, since a board claims nothing while it has one to send."""

    def __init__(self, url: str, token: str, unit: str) -> None:
        # Another server's runs have the same numbers, and may have had the same address.
        owner = hashlib.sha256(f"{url} {token}".encode()).hexdigest()[:16]
        self._path = state_dir() / "spool" / f"{unit}-{owner}.json"

    def keep(self, unsent: PendingReport) -> None:
        """A full disk is no reason not to send it."""
        try:
            write_atomically(self._path, unsent.model_dump_json().encode())
        except OSError as error:
            _log.warning("the report could not be kept on disk: %s", error, extra={"run": unsent.run})

    def left_over(self) -> PendingReport | None:
        try:
            return PendingReport.model_validate_json(self._path.read_bytes())
        except (OSError, ValidationError):
            return None

    def clear(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()
