"""Boards that are one child process per image."""

import tempfile
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

from cipherbed_agent import sandbox
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import Board, LabFault
from cipherbed_agent.consoles.process import ProcessConsole
from cipherbed_agent.contract import Image
from cipherbed_agent.paths import cache_dir

UPLOAD_SECONDS = 3600
"""The longest that a user's own code may hold a board, whatever it does to the link."""


class ProcessBoard(Board):
    limits = sandbox.Limits(seconds=UPLOAD_SECONDS, processes=1, file_bytes=1 << 20)

    def __init__(self, board_type: BoardType, unsandboxed: bool = False) -> None:
        self._unsandboxed = unsandboxed
        self.type = board_type
        self.basis = board_type.default_basis
        self.console: ProcessConsole | None = None
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    @abstractmethod
    def command(self, image: Path) -> Sequence[str | Path]:
        """What runs the image in this file. The sandbox lets it read the words that are paths."""

    def upload_refusal(self) -> str | None:
        if self.uploads is False:
            return "this board's lab has set uploads = false"
        reason = None if self._unsandboxed else sandbox.problem()
        return reason and f"uploads run only in a sandbox, and {reason}"

    def load(self, image: Image) -> ProcessConsole:
        self.unload()
        self.console = None
        try:
            command, confined = self.command(self._save(image)), image.uploaded and not self._unsandboxed
            if confined:
                files = [word for word in command if isinstance(word, Path)]
                command = sandbox.Sandbox(read=files, limits=self.limits).wrap(command)
            self.console = self.start(command, confined)
        except (OSError, sandbox.NoSandbox) as error:
            raise LabFault(f"the image could not be started: {error}") from error
        return self.console

    def unload(self) -> None:
        if self.console:
            self.console.close()
        if self._folder:
            self._folder.cleanup()

    def log(self) -> str:
        return self.console.log() if self.console else ""

    def start(self, command: Sequence[str | Path], sandboxed: bool) -> ProcessConsole:
        return ProcessConsole(command, sandboxed)

    def _save(self, image: Image) -> Path:
        """Until `unload`. In the cache, since /tmp may be mounted noexec."""
        self._folder = tempfile.TemporaryDirectory(dir=cache_dir("running"))
        path = Path(self._folder.name) / "image"
        path.write_bytes(image.data)
        path.chmod(0o700)
        return path
