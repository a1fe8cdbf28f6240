"""The sandbox's filter of system calls, as bubblewrap's --seccomp takes it."""

import errno
import tempfile
from functools import cache
from pathlib import Path

from cipherbed_agent.files import write_atomically
from cipherbed_agent.paths import cache_dir

_STARTING = ("clone", "clone3", "fork", "vfork")
_UNCOUNTED_MEMORY = ("shmget", "msgget", "memfd_create", "io_uring_setup")
"""These hold memory that no resource limit counts."""


def filter_file(alone: bool) -> Path:
    """With `alone`, a program can start no process and no thread. Raises `OSError`."""
    code = _program(alone)
    path = cache_dir("sandbox") / ("alone.bpf" if alone else "many.bpf")
    if not path.exists() or path.read_bytes() != code:
        write_atomically(path, code)
    return path


@cache
def _program(alone: bool) -> bytes:
    try:
        import pyseccomp  # It loads the system's library, which only users' own code needs.
    except RuntimeError as error:
        raise OSError("libseccomp is missing (on Debian or Ubuntu: apt install libseccomp2)") from error

    refuse = pyseccomp.ERRNO(errno.ENOSYS)
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.set_attr(pyseccomp.Attr.ACT_BADARCH, refuse)  # Such as 32-bit calls from a 64-bit program.
    for call in (*_UNCOUNTED_MEMORY, *(_STARTING if alone else ())):
        rules.add_rule(refuse, call)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
