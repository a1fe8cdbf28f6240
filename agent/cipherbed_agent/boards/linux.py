"""Real ARM Linux boards, reached by SSH or by their serial console, and timed by their own clock."""

import contextlib
import os
import re
import time
from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path

from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import Board, BoardConfig, LabFault
from cipherbed_agent.consoles import Console, ConsoleClosed, ProgramEnded
from cipherbed_agent.consoles.process import ProcessConsole
from cipherbed_agent.consoles.serial import SerialConsole, check_port
from cipherbed_agent.consoles.shell import SILENCE_SECONDS, Shell
from cipherbed_agent.contract import Basis, Image
from cipherbed_agent.link import Cancelled

_SETTINGS = ("device", "folder", "runner", "clock_hz")
_TOOLS = ("dd", "cat", "chmod", "md5sum", "rm")
_UPLOAD_TRIES = 3
_SSH_DEVICE = re.compile(r"ssh://([\w.][\w.-]*@)?(\w[\w.-]*|\[[0-9a-fA-F:]+\])(:\d{1,5})?/?", re.ASCII)
_SSH_OPTIONS = (
    *("BatchMode=yes", "StrictHostKeyChecking=accept-new", "ConnectTimeout=15"),
    *("ServerAliveInterval=15", "ForwardAgent=no", "ForwardX11=no", "ClearAllForwardings=yes"),
    # All that Dropbear 0.50 speaks. They go last in ssh's lists, so a newer server never gets them.
    *("KexAlgorithms=+diffie-hellman-group1-sha1", "Ciphers=+aes128-cbc"),
    *("HostKeyAlgorithms=+ssh-rsa", "PubkeyAcceptedKeyTypes=+ssh-rsa"),
)


def open_linux(board_type: BoardType, config: BoardConfig) -> Board:
    device = config.device or ""
    if "://" not in device:
        config.refuse_all_but(
            [*_SETTINGS, "baud", "user", "password"], f"a {config.type} on a serial console"
        )
        return ConsoleBoard(board_type, config)
    if not _SSH_DEVICE.fullmatch(device):
        raise ValueError(f"a {config.type}'s device is a serial port or ssh://USER@HOST:PORT, not {device!r}")
    config.refuse_all_but([*_SETTINGS, "ssh_key", "ssh_options"], f"a {config.type} reached by SSH")
    return SshBoard(board_type, config)


class LinuxBoard(Board):
    basis = Basis.MEASURED
    real_time = True
    boot_seconds = 180.0
    # A call is repeated to be timed, and a board has cache misses that its cycle limit knows nothing of.
    slowdown = 20.0
    _tools: tuple[str, ...] = _TOOLS

    def __init__(self, board_type: BoardType, config: BoardConfig) -> None:
        self.type = board_type
        self._config = config
        self._image_file = f"{config.folder.rstrip('/')}/cb-image"
        self._shell: Shell | None = None
        self._model = board_type.cpu
        self.check()

    @abstractmethod
    def _connect(self) -> Shell:
        """Raises `ConsoleClosed`."""

    def processor(self) -> tuple[str, int | None]:
        """Other ARM boards run the same images, and must not pass for this type's own processor."""
        runner = self._config.runner
        model = f"{self._model}, with {runner}"[:200] if runner else self._model
        return model, self._config.clock_hz

    def check(self) -> None:
        with self._session() as shell:
            tools = " ".join(self._tools)
            if missing := shell.run(f"for t in {tools}; do type $t >/dev/null 2>&1 || echo $t; done")[1]:
                raise LabFault(f"{self._config.device} lacks the commands {', '.join(missing.split())}")
            cpuinfo = shell.run("while read l; do case $l in [mP]*|Ha*) echo $l;; esac; done </proc/cpuinfo")
            self._model = cpu_model(cpuinfo[1]) or shell.run("uname -m")[1][:120] or self._model
        self.unload()

    def load(self, image: Image) -> Console:
        path = self._image_file
        with self._session() as shell:
            # A connection that was cut without a word has left its program running.
            stale = "case `cat /proc/$p/cmdline` in *cb-image*) kill -9 $p;; esac"
            shell.run(f"(p=`cat {path}.pid` && {stale}) 2>/dev/null")
            status, said = shell.run(f"(rm -f {path} && : >{path} && chmod 700 {path}) 2>&1")
            if status:
                raise LabFault(f"{path} cannot be written on {self._config.device}: {said}")
            if not any(shell.upload(image.data, path) for _ in range(_UPLOAD_TRIES)):
                raise LabFault(
                    f"the image did not reach {path} intact in {_UPLOAD_TRIES} tries; is its disk full?"
                )
            return shell.start(f"{self._config.runner} {path}", f"{path}.pid")

    def restart(self) -> None:
        """A silence is the image's doing only if the board itself still answers."""
        self.check()

    def unload(self) -> None:
        if self._shell:
            self._shell.line.close()
        self._shell = None

    def log(self) -> str:
        return ""

    @contextlib.contextmanager
    def _session(self) -> Iterator[Shell]:
        """It stays open unless something goes wrong."""
        self.unload()
        try:
            yield self._connect()
        except BaseException as error:
            self.unload()
            if isinstance(error, ProgramEnded):
                raise LabFault(self._explain_ending()) from error
            if isinstance(error, ConsoleClosed | OSError):
                raise LabFault(f"{self._config.device}: {error}") from error
            raise

    def _explain_ending(self) -> str:
        return f"{self._config.device} closed the connection"


class SshBoard(LinuxBoard):
    _ssh: ProcessConsole | None = None

    def _connect(self) -> Shell:
        config = self._config
        # The first value given for an option holds, so the lab's own come first.
        options = [word for option in (*config.ssh_options, *_SSH_OPTIONS) for word in ("-o", option)]
        if config.ssh_key:
            key = Path(config.ssh_key).expanduser()
            if not os.access(key, os.R_OK):
                raise ConsoleClosed(f"the key {key} cannot be read")
            options += ["-o", "IdentitiesOnly=yes", "-i", str(key)]
        try:
            self._ssh = ProcessConsole(["ssh", "-T", *options, "--", (config.device or "").rstrip("/"), "sh"])
        except FileNotFoundError as error:
            raise ConsoleClosed("ssh is not installed; its Debian package is openssh-client") from error
        self._shell = Shell(self._ssh, terminal=False, cancelled=lambda: self.cancelled())
        return self._shell

    def log(self) -> str:
        return self._ssh.log() if self._ssh else ""

    def _explain_ending(self) -> str:
        said = self.log().strip().splitlines()
        return f"ssh to {self._config.device} failed: {said[-1] if said else 'it gave no reason'}"


class ConsoleBoard(LinuxBoard):
    _tools = (*_TOOLS, "stty", "wc")
    _free_at = 0.0
    _running = False

    def load(self, image: Image) -> Console:
        try:
            return super().load(image)
        finally:
            self._running = True

    def unload(self) -> None:
        """The board ends the image by itself, after a silence."""
        super().unload()
        if self._running:
            self._running, self._free_at = False, time.monotonic() + SILENCE_SECONDS + 0.3

    def _connect(self) -> Shell:
        config, device = self._config, self._config.device or ""
        while time.monotonic() < self._free_at:
            if self.cancelled():
                raise Cancelled
            time.sleep(0.05)
        check_port(device)
        line = SerialConsole(device, config.baud, drain=True)
        self._shell = Shell(line, terminal=True, cancelled=lambda: self.cancelled())
        self._shell.log_in(config.user, config.password)
        return self._shell


def cpu_model(cpuinfo: str) -> str | None:
    """Old ARM kernels call it Processor."""
    for line in cpuinfo.splitlines():
        name, _, value = line.partition(":")
        if name.strip() in ("model name", "Processor") and value.strip():
            return " ".join(value.split())[:120]
    return None
