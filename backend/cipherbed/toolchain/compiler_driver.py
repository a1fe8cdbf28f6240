"""Run the compiler for one build, and keep its log."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cipherbed.catalog.kind import KINDS
from cipherbed.errors import MachineFault, SetupError
from cipherbed.sources.implementation import Trust
from cipherbed.toolchain import machine
from cipherbed.toolchain.cache import read_cached, write_cached
from cipherbed.toolchain.digests import digest_sources, digest_words
from cipherbed.toolchain.targets import Target
from cipherbed_agent.paths import DATA, FIRMWARE
from cipherbed_agent.sandbox import Finished, Limits, NoSandbox, Sandbox

_SECONDS = 120
_TEST_PROGRAM_SECONDS = 5
"""About a hundred times what it takes on an idle machine."""
_MAX_LOG = 64 * 1024
_MAX_REASON = 500
_MAX_TOOL_OUTPUT = 128 << 20
_LINE_TABLES = ("-gdwarf-4", "-g1")
"""They change no instruction, so they are not among the flags of a result."""
_COMPLAINT = re.compile(r"\b(error|Error)\b|undefined reference|multiple definition|overflowed|not within")

SOURCE_LIMITS = Limits(seconds=30, memory_bytes=768 << 20, file_bytes=8 << 20, output_bytes=1 << 20)
"""For each call of the compiler. The whole of such a build has the time that one call has otherwise."""


class BuildFailed(Exception):
    """The message is the compiler's first complaint."""


class OverLimit(BuildFailed):
    """The compiler was stopped."""


class NoCxxCompiler(BuildFailed):
    """A fault of the machine, but only if the image needs that file."""


class CompilerDriver:
    def __init__(
        self,
        target: Target,
        folder: Path,
        chosen: Target | None = None,
        trust: Trust = "library",
    ) -> None:
        """`chosen` compiles the implementation, if that is not left to `target`."""
        self.target = target
        self.folder = folder
        self._chosen = chosen or target
        self._user_code = trust != "library"
        self._sandboxed = trust == "sandboxed"
        self._deadline = time.monotonic() + _SECONDS
        self._log: list[str] = []
        self._objects = 0

    @property
    def log(self) -> str:
        """A failure is at the end."""
        return "\n".join(self._log)[-_MAX_LOG:]

    def remark(self, line: str) -> None:
        self._log.append(line)

    def compile(
        self,
        source: Path,
        flags: Sequence[str],
        include_folders: Sequence[Path],
        implementation: bool = False,
    ) -> Path:
        target, output = self._target_for(source, implementation), self._next_object(source)
        flags = [*_LINE_TABLES, *flags] if implementation else flags
        self._run(
            target, self._compile_arguments(target, source, flags, include_folders, output), source.name
        )
        return output

    def compile_shared(
        self,
        source: Path,
        flags: Sequence[str],
        include_folders: Sequence[Path],
        implementation: bool = False,
    ) -> Path:
        """For what is the same in many images: the harness, the platform, a library."""
        target = self._target_for(source, implementation)
        content = digest_sources([source], [*include_folders, *target.system_includes])
        # Line tables hold the file's path.
        lines = (source, *_LINE_TABLES) if implementation else ()
        key = digest_words([content, target.compiler.identity, *target.flags, *flags, *lines])
        # A checksum comes first, so that a file which a crash has damaged is made again.
        stored = read_cached("objects", key[:32])
        checksum, data = stored[:32], stored[32:]
        if hashlib.sha256(data).digest() == checksum:
            output = self._next_object(source)
            self._note(target, self._compile_arguments(target, source, flags, include_folders, output))
            output.write_bytes(data)
        else:
            output = self.compile(source, flags, include_folders, implementation)
            data = output.read_bytes()
            write_cached("objects", key[:32], hashlib.sha256(data).digest() + data)
        return output

    def borrow(self, archive: Path) -> Path:
        (self.folder / archive.name).symlink_to(archive)
        return self.folder / archive.name

    def link(self, name: str, inputs: Sequence[Path | str], flags: Sequence[str]) -> Path:
        names = [item.name if isinstance(item, Path) else item for item in inputs]
        self._run(self.target, [*self.target.flags, *flags, "-Wl,--gc-sections", *names, "-o", name], name)
        return self.folder / name

    def image_data(self, linked: Path) -> bytes:
        """In the format that its family's boards are given."""
        if not self.target.family.compiler.objcopy:
            return linked.read_bytes()
        self.run_tool([*self.target.family.compiler.objcopy, linked.name, "image.out"])
        return (self.folder / "image.out").read_bytes()

    def run_tool(self, command: Sequence[str]) -> str:
        """One of the binutils. Returns what it printed."""
        program, *arguments = command
        if not (path := shutil.which(program)):
            raise SetupError(f"{program} is not installed. `cipherbed doctor` names its package.")
        self._log.append("$ " + shlex.join(command))
        done = self._execute([path, *arguments], replace(SOURCE_LIMITS, output_bytes=_MAX_TOOL_OUTPUT))
        if not done.status and not done.exceeded:
            return done.output.decode(errors="replace")
        machine.check_disk(self.folder, SOURCE_LIMITS.file_bytes)
        problem = (
            f"{program} {done.exceeded}" if done.exceeded else _first_complaint(program, self._text(done))
        )
        killed = not done.exceeded and machine.was_killed(done.status, "", linking=False)
        raise BuildFailed(problem) if self._user_code and not killed else MachineFault(problem)

    def _target_for(self, source: Path, implementation: bool) -> Target:
        return self._chosen if implementation and source.suffix.lower() not in (".s", ".sx") else self.target

    def _next_object(self, source: Path) -> Path:
        self._objects += 1
        return self.folder / f"{self._objects}-{source.stem[:100]}.o"

    def _compile_arguments(
        self,
        target: Target,
        source: Path,
        flags: Sequence[str],
        include_folders: Sequence[Path],
        output: Path,
    ) -> list[str]:
        includes = [f"-I{folder}" for folder in include_folders]
        includes += [f"-isystem{folder}" for folder in target.system_includes]
        return [*target.flags, *flags, *includes, "-c", str(source), "-o", output.name]

    def _note(self, target: Target, arguments: Sequence[str]) -> None:
        words = (Path(target.program).name, *arguments)
        self._log.append("$ " + shlex.join(self._shorten(word) for word in words))

    def _run(self, target: Target, arguments: Sequence[str], subject: str) -> None:
        """Raises `BuildFailed` only if the machine is shown to work; else `MachineFault` or `OSError`."""
        self._note(target, arguments)
        if self._sandboxed and time.monotonic() > self._deadline:
            self._check_toolchain(target, arguments)
            raise OverLimit(f"{subject}: the build had taken more than {_SECONDS} s")
        program, command = Path(target.program).name, [target.compiler.path, *arguments]
        done = self._execute(command)
        if done.status and not done.exceeded:
            # Try again, since a brief fault of the machine may be over before it can be checked.
            self._check_machine(target, arguments, done)
            is_gcc = "clang" not in target.compiler.version
            done = self._execute(machine.reporting_signals(command) if is_gcc else command)
        text = self._text(done)
        self._log += text[: _MAX_LOG // 4].splitlines()
        if not done.status and not done.exceeded:
            return
        if not done.exceeded and machine.was_killed(done.status, text, linking="-c" not in arguments):
            raise MachineFault(f"{program} was killed on the build machine, which may be out of memory")
        self._check_machine(target, arguments, done)
        exceeded = done.exceeded
        if self._sandboxed and machine.MEMORY_MESSAGE.search(text):
            exceeded = f"needed more than {SOURCE_LIMITS.memory_bytes >> 20} MB of memory"
        if self._sandboxed and "File size limit exceeded" in text:
            exceeded = f"wrote a file of more than {SOURCE_LIMITS.file_bytes:,} bytes"
        if exceeded:
            raise OverLimit(f"{subject}: {program} {exceeded}")
        raise BuildFailed(_first_complaint(program, text))

    def _check_machine(self, target: Target, arguments: Sequence[str], failed: Finished) -> None:
        """Raises if the machine is the cause of this failure."""
        program, text = Path(target.program).name, self._text(failed)
        if not self._user_code:
            # The library's code is within every limit, and prints nothing of its own.
            if failed.exceeded:
                raise MachineFault(f"on the build machine, {program} {failed.exceeded}")
            for message in (machine.DISK_MESSAGE, machine.MEMORY_MESSAGE, machine.RESOURCE_MESSAGE):
                if found := message.search(text):
                    raise MachineFault(f"the build machine failed: {found[0]} ({program})")
        if machine.DISK_MESSAGE.search(text):
            machine.check_disk(self.folder, SOURCE_LIMITS.file_bytes)
        if machine.MEMORY_MESSAGE.search(text):
            machine.check_memory(min(SOURCE_LIMITS.memory_bytes, 1 << 30))
        self._check_toolchain(target, arguments)

    def _check_toolchain(self, target: Target, arguments: Sequence[str]) -> None:
        """Build a program that is known to be right, with the tools that `arguments` use."""
        program = Path(target.program).name
        (self.folder / "test-program.c").write_text(machine.TEST_PROGRAM, encoding="utf-8")
        command = [target.compiler.path, *target.flags, *(f"-isystem{f}" for f in target.system_includes)]
        files = ["test-program.c", "-o", "test-program.out"]
        # The ARM boards have no C library, and so no start-up code but ours.
        link = ["-nostdlib", "-Wl,-e,main", "-lgcc"] if "-nostdlib" in arguments else []
        stage = ["-c"] if "-c" in arguments else link
        began = time.monotonic()
        done = self._execute([*command, *stage, *files])
        if done.status or done.exceeded:
            problem = done.exceeded or _first_complaint(program, self._text(done))
            raise MachineFault(f"{program} does not work on the build machine: {problem}")
        if time.monotonic() - began > _TEST_PROGRAM_SECONDS:
            raise MachineFault("the build machine is overloaded")
        if "-xc++" in arguments and (done := self._execute([*command, "-c", "-xc++", *files])).status:
            problem = _first_complaint(program, self._text(done))
            raise NoCxxCompiler(f"{program} cannot compile C++ on the build machine: {problem}")

    def _execute(self, command: Sequence[str], limits: Limits | None = None) -> Finished:
        return (self._confined if self._sandboxed else self._free)(command, limits or SOURCE_LIMITS)

    def _free(self, command: Sequence[str], limits: Limits) -> Finished:
        try:
            done = subprocess.run(
                command,
                cwd=self.folder,
                env={"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C", "TMPDIR": str(self.folder)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return Finished(1, b"", f"did not finish within {_SECONDS} s")
        status = done.returncode if done.returncode >= 0 else 128 - done.returncode
        return Finished(status, done.stdout[: limits.output_bytes])

    def _confined(self, command: Sequence[str], limits: Limits) -> Finished:
        sandbox = Sandbox(
            read=[FIRMWARE, KINDS, *_installation(Path(command[0]))],
            write=[self.folder],
            folder=self.folder,
            limits=limits,
        )
        try:
            return sandbox.run(command)
        except NoSandbox as reason:
            raise MachineFault(f"Sources are built only in a sandbox, and {reason}.") from None

    def _text(self, done: Finished) -> str:
        return self._shorten(done.output.decode(errors="replace").replace("\0", ""))

    def _shorten(self, text: str) -> str:
        """Logs are shown to users, who have no use for the builder's own paths."""
        text = text.replace(f"{self.folder}/", "").replace(f"{KINDS.parent}/", "").replace(f"{DATA}/", "")
        return re.sub(r"(?m)(^| from | )(\./)?source/(?=[^\n:]+:\d)", r"\1", text)


def _first_complaint(program: str, output: str) -> str:
    lines = output.splitlines()
    complaints = [line for line in lines if _COMPLAINT.search(line)] or lines
    return complaints[0][:_MAX_REASON] if complaints else f"{program} failed with no message"


def _installation(program: Path) -> list[Path]:
    """What a compiler outside /usr needs of its own folder. The rest of it may be somebody's home."""
    prefix = program.resolve().parents[1]
    if program.parent in (Path("/usr/bin"), Path("/bin")) and prefix.is_relative_to("/usr"):
        return []
    parts = ("bin", "lib", "lib64", "libexec", "include", "avr", "*-linux-*")
    return [program, *(folder for part in parts for folder in prefix.glob(part) if not folder.is_symlink())]
