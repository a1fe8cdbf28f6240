"""Run a command inside bubblewrap: no network, no files but those named, and caps on what it may use."""

import os
import select
import shutil
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from cipherbed_agent.family import families
from cipherbed_agent.processes import descendants, kill_process_tree, with_parent_death_signal
from cipherbed_agent.seccomp import filter_file

_PATH = "/usr/bin:/bin"
_SYSTEM = (
    *(f"{root}/{name}" for root in ("/usr", "") for name in ("bin", "lib", "lib32", "lib64", "libexec")),
    *("/usr/include", "/etc/alternatives", "/etc/ld.so.cache"),
)
_POLL_SECONDS = 0.05


class NoSandbox(Exception):
    """The message says why it doesn't work here."""


@dataclass(frozen=True)
class Limits:
    seconds: int = 60
    """By the wall clock, for the command and all that it starts."""
    memory_bytes: int = 512 << 20
    """Address space, for each process."""
    processes: int = 16
    """Threads count too. Root passes any such limit but 1, so only `run`, which counts, holds root to it."""
    file_bytes: int = 16 << 20
    """For each file written, and for the private /tmp as a whole."""
    output_bytes: int = 1 << 16
    """Kept by `run`. Whoever reads the pipes of `wrap`'s command must bound what they keep."""


@dataclass(frozen=True)
class Finished:
    status: int
    """128 and more for a signal, as in a shell."""
    output: bytes
    """Standard output and standard error, together."""
    exceeded: str | None = None
    """Which cap ended it, in words that can follow its name. Out of memory, a program fails by itself."""


@dataclass(frozen=True)
class Sandbox:
    """Files and folders keep their absolute paths inside. The system's programs and libraries can be read."""

    read: Sequence[Path] = ()
    write: Sequence[Path] = ()
    folder: Path = Path("/tmp")
    environment: Mapping[str, str] = field(default_factory=dict)
    limits: Limits = Limits()

    def wrap(self, command: Sequence[str | Path]) -> list[str]:
        """A command line that ends when the thread that starts it does. Raises `NoSandbox`."""
        if reason := problem():
            raise NoSandbox(reason)
        return _command_line(self, command)

    def run(self, command: Sequence[str | Path]) -> Finished:
        """Raises `NoSandbox`."""
        return _watch(self.wrap(command), self.limits)


def problem() -> str | None:
    """Why the sandbox doesn't work on this computer, if it doesn't. Only success is remembered."""
    reason = _problem(os.environ.get("PATH", os.defpath))
    if reason:
        _problem.cache_clear()
    return reason


def _command_line(sandbox: Sandbox, command: Sequence[str | Path]) -> list[str]:
    limits = sandbox.limits
    words = ["/bin/sh", "-c", 'exec "$@" 9<"$0"', str(filter_file(alone=limits.processes == 1))]
    words += ["bwrap", "--seccomp", "9", "--unshare-all", "--unshare-user", "--disable-userns"]
    words += ["--uid", "65534", "--gid", "65534", "--cap-drop", "ALL", "--hostname", "sandbox"]
    words += ["--die-with-parent", "--new-session", "--clearenv"]
    for name, value in {"PATH": _PATH, "LC_ALL": "C", **sandbox.environment}.items():
        words += ["--setenv", name, value]
    sysroots = filter(None, (family.compiler.sysroot for family in families().values()))
    for path in map(Path, (*_SYSTEM, *sysroots)):
        if path.is_symlink():
            words += ["--symlink", str(path.readlink()), str(path)]
        elif path.exists():
            words += ["--ro-bind", str(path), str(path)]
    words += ["--dev-bind", "/dev/null", "/dev/null", "--size", str(limits.file_bytes), "--tmpfs", "/tmp"]
    binds = {path.absolute(): "--ro-bind" for path in sandbox.read}
    binds |= {path.absolute(): "--bind" for path in sandbox.write}
    for path in sorted(binds):  # A folder before what lies in it, which it would hide.
        words += [binds[path], str(path), str(path)]
    words += ["--remount-ro", "/", "--chdir", str(sandbox.folder.absolute()), "--"]
    # One more process: bubblewrap's own init.
    words += ["prlimit", f"--as={limits.memory_bytes}", f"--nproc={limits.processes + 1}"]
    words += [f"--fsize={limits.file_bytes}", "--nofile=256", "--core=0", "--", *map(str, command)]
    # Outside, where the command cannot stop the clock.
    timer = ["timeout", "--foreground", "--signal=KILL", str(limits.seconds)]
    return with_parent_death_signal([*timer, *words])


@cache
def _problem(search_path: str) -> str | None:
    if not shutil.which("bwrap", path=search_path):
        return "bubblewrap is not installed (on Debian or Ubuntu: apt install bubblewrap)"
    sandbox = Sandbox(limits=Limits(seconds=20))
    try:
        tried = _watch(_command_line(sandbox, ["true"]), sandbox.limits)
    except OSError as error:
        return f"bubblewrap could not be started: {error}"
    if tried.status == 0:
        return None
    said = " ".join(tried.output.decode(errors="replace").split()) or f"status {tried.status}"
    if "Unknown option" in said:
        return f"bubblewrap is older than 0.8 ({said})"
    if any(word in said for word in ("namespace", "uid map", "not permitted", "Permission denied")):
        return (
            f"this system does not let bubblewrap make user namespaces ({said}). On Ubuntu 24.04 and later, "
            "run `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`, on the host if this is a "
            "container. Elsewhere, check the container's profile and the setting user.max_user_namespaces"
        )
    return f"bubblewrap does not work here ({said})"


def _watch(command: Sequence[str], limits: Limits) -> Finished:
    began, output, exceeded = time.monotonic(), b"", None
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        assert process.stdout
        poll = select.poll()
        poll.register(process.stdout, select.POLLIN)
        try:
            while not exceeded:
                if poll.poll(_POLL_SECONDS * 1000):
                    if not (data := os.read(process.stdout.fileno(), 1 << 16)):
                        process.wait()
                        break
                    output += data
                if len(output) > limits.output_bytes:
                    exceeded = f"printed more than {limits.output_bytes:,} bytes"
                elif len(descendants(process.pid)) > limits.processes + 2:
                    exceeded = f"started more than {limits.processes} processes"
        finally:
            kill_process_tree(process)
    status = process.returncode if process.returncode >= 0 else 128 - process.returncode
    if status and time.monotonic() - began >= limits.seconds:
        exceeded = exceeded or f"did not finish within {limits.seconds} s"
    if status == 128 + signal.SIGXFSZ:
        exceeded = f"wrote a file of more than {limits.file_bytes:,} bytes"
    return Finished(status, output[: limits.output_bytes], exceeded)
