"""The sandbox's filter of system calls, as bubblewrap's --seccomp takes it."""

import errno
import struct
from pathlib import Path

from cipherbed_agent.files import write_atomically
from cipherbed_agent.paths import cache_dir

# By AUDIT_ARCH (x86-64, AArch64, RISC-V, ARM): the calls that start a process or a thread, and then shmget,
# msgget, memfd_create and io_uring_setup, which hold memory that no resource limit counts.
_CALLS = {
    0xC000003E: ((56, 57, 58, 435), (29, 68, 319, 425)),
    0xC00000B7: ((220, 435), (194, 186, 279, 425)),
    0xC00000F3: ((220, 435), (194, 186, 279, 425)),
    0x40000028: ((2, 120, 190, 435), (307, 303, 385, 425)),
}

# Classic BPF. An instruction is its code, how many to skip if a test holds and if it fails, and a value.
_LOAD, _EQUALS, _AT_LEAST, _ANSWER = 0x20, 0x15, 0x35, 0x06
_LOAD_NUMBER, _LOAD_ARCHITECTURE = (_LOAD, 0, 0, 0), (_LOAD, 0, 0, 4)
_ALLOW, _REFUSE = (_ANSWER, 0, 0, 0x7FFF0000), (_ANSWER, 0, 0, 0x50000 | errno.ENOSYS)
_FIRST_X32_CALL = 0x40000000


def filter_file(alone: bool) -> Path:
    """With `alone`, a program can start no process and no thread."""
    code = _program(alone)
    path = cache_dir("sandbox") / ("alone.bpf" if alone else "many.bpf")
    if not path.exists() or path.read_bytes() != code:
        write_atomically(path, code)
    return path


def _program(alone: bool) -> bytes:
    """Calls of an unknown architecture, x32's among them, are refused."""
    program = [_LOAD_ARCHITECTURE]
    for architecture, (starting, hoarding) in _CALLS.items():
        body = [_LOAD_NUMBER, (_AT_LEAST, 0, 1, _FIRST_X32_CALL), _REFUSE]
        for number in (*hoarding, *(starting if alone else ())):
            body += [(_EQUALS, 0, 1, number), _REFUSE]
        program += [(_EQUALS, 0, len(body) + 1, architecture), *body, _ALLOW]
    return b"".join(struct.pack("=HBBI", *instruction) for instruction in [*program, _REFUSE])
