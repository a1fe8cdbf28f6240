"""The programs and libraries that Cipherbed uses, by their Debian names. `./dev` installs the same."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from ctypes.util import find_library
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from cipherbed_agent.family import Package, families

Probe = Callable[[], bool]

NO_SERVER_EXTRA = "The server is not installed: `cipherbed up` needs the extra [server]."


@dataclass(frozen=True)
class Need:
    package: str
    purpose: str
    present: Probe
    for_server: bool = False


def has_server_extra() -> bool:
    """Without importing the server, which takes seconds."""
    return find_spec("fastapi") is not None


def _program(*names: str) -> Probe:
    return lambda: any(map(shutil.which, names))


def _header(compiler: str, name: str, condition: str) -> Probe:
    def compiles() -> bool:
        text = f"#include <{name}>\n#if !({condition})\n#error\n#endif\n"
        command = [compiler, "-E", "-x", "c", "-"]
        return not subprocess.run(command, input=text, text=True, capture_output=True, check=False).returncode

    return lambda: bool(shutil.which(compiler)) and compiles()


def _files(*patterns: str) -> Probe:
    return lambda: any(any(Path("/usr").glob(pattern)) for pattern in patterns)


def _postgres() -> bool:
    return _program("initdb")() or _files("lib/postgresql/*/bin/initdb", "pgsql-*/bin/initdb")()


def _probe(package: Package) -> Probe:
    if package.files:
        return _files(package.files)
    assert package.program
    return (
        _header(package.program, package.header, package.condition)
        if package.header
        else _program(package.program)
    )


def _family_needs() -> Iterator[Need]:
    """Several families may need one package."""
    packages = [one for family in families().values() for one in family.packages]
    for name, package in {one.name: one for one in packages}.items():
        yield Need(name, " and ".join(one.purpose for one in packages if one.name == name), _probe(package))


NEEDS = (
    *_family_needs(),
    Need("bubblewrap", "the sandbox for users' own code", _program("bwrap")),
    Need("libseccomp2", "the sandbox for users' own code", lambda: bool(find_library("seccomp"))),
    Need("postgresql", "`cipherbed up`", _postgres, for_server=True),
    Need("redis-server", "`cipherbed up`", _program("redis-server", "valkey-server"), for_server=True),
)
