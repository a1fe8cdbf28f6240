"""Our end of the inspector's script and of its reports. firmware/inspector is the other end."""

import struct
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, TypeAdapter, ValidationError

from cipherbed_agent import sandbox
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.boards.base import LabFault
from cipherbed_agent.boards.driver import driver_of
from cipherbed_agent.contract import Model
from cipherbed_agent.paths import cache_dir

RECEIVED_TAG = 0x80
"""Among the bits that mark secrets, the one that marks none: see taint.h."""

_KILLED = 128 + 9
_STEP = struct.Struct("<5I")
_WRITE, _FILL, _COPY, _READ, _MARK, _REGION, _CALL, _BUDGET = range(8)
# libunicorn reserves a gigabyte of address space for translated code.
_LIMITS = sandbox.Limits(seconds=1_800, memory_bytes=2 << 30, processes=1, file_bytes=64 << 20)


class Region(IntEnum):
    """inspector.h explains them."""

    ARENA = 0
    STATIC = 1
    OUTPUT = 2
    OWN_CODE = 3
    INTERFACE = 4
    DECLASSIFY = 5


def write(address: int, data: bytes) -> bytes:
    return _STEP.pack(_WRITE, address, len(data), 0, 0) + data


def fill(address: int, length: int, byte: int) -> bytes:
    return _STEP.pack(_FILL, address, length, byte, 0)


def copy(address: int, length: int, origin: int) -> bytes:
    return _STEP.pack(_COPY, address, length, origin, 0)


def read(address: int, length: int) -> bytes:
    return _STEP.pack(_READ, address, length, 0, 0)


def mark(address: int, length: int, secrets: int) -> bytes:
    return _STEP.pack(_MARK, address, length, secrets, 0)


def region(kind: Region, start: int, length: int) -> bytes:
    return _STEP.pack(_REGION, start, length, kind, 0)


def call(entry: int, cycle_limit: int, watched: bool, tracked: bool) -> bytes:
    return _STEP.pack(_CALL, entry, watched | tracked << 1, cycle_limit % 2**32, cycle_limit >> 32)


def budget(cycles: int) -> bytes:
    """For all later calls together."""
    return _STEP.pack(_BUDGET, 0, 0, cycles % 2**32, cycles >> 32)


class Dependency(NamedTuple):
    """An instruction that secrets steered during one call."""

    type: Literal["branch", "equal-branch", "address", "duration"]
    pc: int
    own_pc: int
    """The last instruction that has a source line: `pc` itself, or a call of the C library."""
    secrets: int
    trace: int
    """A hash of what it did each time."""


class CallReport(Model):
    report: Literal["call"]
    convention: bool = Field(default=False, description="Whether the calling convention was checked")
    stack_bytes: int | None = Field(default=None, description="To the deepest stack pointer")
    deepest: tuple[int, int] = Field(default=(0, 0), description="The `pc` and `own_pc` that reached it")
    masked_cycles: int = Field(default=0, description="The longest that interrupts were off")
    dependencies: list[Dependency] | None = None


class ReadReport(Model):
    report: Literal["read"]
    data: str = Field(pattern="^([0-9a-f]{2})*$")


class Stop(Model):
    """Why a script ended early."""

    report: Literal["stop"] = "stop"
    type: Literal["write", "convention", "timer", "overflow", "crash", "timeout", "budget"]
    pc: int = 0
    own_pc: int = 0
    address: int = Field(
        default=0, description="Of a write. For an overflow, the size of the inspector's stack"
    )
    text: str


class _End(Model):
    report: Literal["end"]


_REPORT: TypeAdapter[CallReport | ReadReport | Stop | _End] = TypeAdapter(
    Annotated[CallReport | ReadReport | Stop | _End, Field(discriminator="report")],
    config={"defer_build": True},
)


@dataclass(frozen=True)
class Reports:
    steps: list[CallReport | ReadReport]
    stop: Stop | None


def run_inspector(board_type: BoardType, image: bytes, start: int, script: bytes, sandboxed: bool) -> Reports:
    """`start` is the address at which the image has started up. Raises `LabFault`."""
    try:
        # In the cache, since /tmp may be mounted noexec.
        with tempfile.TemporaryDirectory(dir=cache_dir("running")) as name:
            paths = [Path(name, file) for file in ("image", "script", "reports")]
            for path, data in zip(paths, (image, script, b""), strict=True):
                path.write_bytes(data)
            paths[0].chmod(0o700)
            command = driver_of(board_type.family).inspector_command(board_type, paths[0], start)
            done = _run([*command, *paths[1:]], paths[2], sandboxed)
            return _read(paths[2].read_bytes(), done, in_process=board_type.family.native)
    except (OSError, sandbox.NoSandbox) as error:
        raise LabFault(f"the inspector could not be started: {error}") from error


def _run(command: Sequence[str | Path], reports: Path, sandboxed: bool) -> sandbox.Finished:
    if sandboxed:
        files = [word for word in command if isinstance(word, Path)]
        command = sandbox.Sandbox(read=files, write=[reports], limits=_LIMITS).wrap(command)
    # A user's code may print without end on the host, so only the start of the errors is kept.
    with tempfile.TemporaryFile() as errors:
        status = subprocess.call(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors)
        errors.seek(0)
        return sandbox.Finished(status if status >= 0 else 128 - status, errors.read(500))


def _read(text: bytes, done: sandbox.Finished, in_process: bool) -> Reports:
    """If the code runs `in_process`, it can end the inspector by itself."""
    steps: list[CallReport | ReadReport] = []
    for line in text.splitlines():
        try:
            report = _REPORT.validate_json(line)
        except ValidationError:  # The report of a call that did not end.
            continue
        if isinstance(report, Stop | _End):
            return Reports(steps, report if isinstance(report, Stop) else None)
        steps.append(report)
    said = " ".join(done.output.decode(errors="replace").split())
    if done.status == _KILLED or not (in_process or text):
        raise LabFault(f"the inspector ended with status {done.status}: {said}".removesuffix(": "))
    return Reports(steps, Stop(type="crash", text=f"the program ended with status {done.status}"))
