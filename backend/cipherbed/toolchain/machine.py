"""Tell a fault of the build machine from a fault of the code.

A user's code can make a compiler print any text. So a message only says which check to make here, and the
check decides.
"""

import mmap
import os
import re
import signal
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cipherbed.errors import MachineFault

DISK_MESSAGE = re.compile(
    r"No space left on device|quota exceeded|Read-only file system|Input/output error"
    r"|File too large|File size limit"
)
MEMORY_MESSAGE = re.compile(r"out of memory|[Mm]emory exhausted|Cannot allocate memory|bad_alloc")
RESOURCE_MESSAGE = re.compile(r"Too many open files|Resource temporarily unavailable|Text file busy")

TEST_PROGRAM = "#include <stdint.h>\n#include <string.h>\nint main(void) { return 0; }\n"
"""Every working toolchain builds this, as C and as C++."""

_OUTSIDE_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGKILL, signal.SIGTERM, signal.SIGXCPU)
# GCC's collect2 writes after the linker has ended, so nothing that the linker prints can come last.
_LINKER_SIGNAL = re.compile(
    r"^collect2: [a-z ]*error: ld terminated with signal (\d+) .*\n(compilation terminated\.\n)?\Z",
    re.MULTILINE,
)


@contextmanager
def machine_faults() -> Iterator[None]:
    """Raise `MachineFault` when the system refuses a file, a process or memory."""
    try:
        yield
    except OSError as error:
        # Users see this message, so it leaves out the builder's paths.
        raise MachineFault(f"the build machine failed: {error.strerror or type(error).__name__}") from error
    except MemoryError as error:
        raise MachineFault("the build machine is out of memory") from error


def check_disk(folder: Path, size: int) -> None:
    """Raises `OSError` unless a file of this size can be written."""
    with tempfile.TemporaryFile(dir=folder) as file:
        file.write(os.urandom(size))  # Zeros would take no room on a disk that compresses.
        file.flush()
        os.fsync(file.fileno())


def check_memory(size: int) -> None:
    """Raises `OSError` unless the system grants this much memory. None of it is touched."""
    mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE).close()


def reporting_signals(gcc_command: Sequence[str]) -> list[str]:
    """The same command, with 128 + N as its exit status if signal N ends one of GCC's subprocesses."""
    return [*gcc_command, "-pass-exit-codes", "-wrapper", '/bin/sh,-c,"$@"; exit $?,sh']


def was_killed(status: int, output: str, linking: bool) -> bool:
    """Whether a signal from outside ended the compiler. Its own crashes do not count: code can cause them."""
    linker = _LINKER_SIGNAL.search(output) if linking else None
    return (int(linker[1]) if linker else status - 128) in _OUTSIDE_SIGNALS
