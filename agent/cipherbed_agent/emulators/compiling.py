"""Compile a program that an emulated board needs, once per content."""

import hashlib
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from cipherbed_agent.boards.base import LabFault
from cipherbed_agent.paths import FIRMWARE, cache_dir

HOST_FLAGS = ("-std=gnu11", "-O2", "-Wall", "-Wextra", "-Werror")

_SHARED = Path(__file__).parent
INSPECTOR = FIRMWARE / "inspector"


def source_files(folder: Path, own: Sequence[str], shared: Sequence[str] = ()) -> list[Path]:
    """C files by their stems: a family's `own` in that folder, and the `shared` ones in this."""
    return [*(folder / f"{part}.c" for part in own), *(_SHARED / f"{part}.c" for part in shared)]


def compile_emulator(name: str, sources: Sequence[Path], library: str, needs: str) -> Path:
    """A program of these C files and probe.c. It is compiled anew if a header beside them changes, too."""
    files = [*sources, _SHARED / "probe.c"]
    headers = sorted({header for file in files for header in file.parent.glob("*.h")})
    command = ["gcc", *HOST_FLAGS, f"-I{_SHARED}", f"-I{INSPECTOR}", *map(str, files), f"-l{library}"]
    return compile_once(name, command, [*files, *headers], needs)


def compile_inspector(name: str, sources: Sequence[Path], library: str, needs: str) -> Path:
    """The same, with the parts that every family's inspector has."""
    shared = [_SHARED / "watch.c", _SHARED / "taint.c", INSPECTOR / "inspector.c"]
    return compile_emulator(name, [*sources, *shared], library, needs)


def compile_once(name: str, command: Sequence[str], inputs: Sequence[Path], needs: str) -> Path:
    """Run `command -o OUTPUT`, unless the cache has its output for these inputs.

    `needs` names the packages to install, for the message when it fails.
    """
    try:
        key = hashlib.sha256("\0".join(command).encode())
        for path in inputs:
            key.update(path.read_bytes())
        target = cache_dir("emulators") / f"{name}-{key.hexdigest()[:16]}"
        if target.exists():
            return target
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            output = Path(folder) / name
            subprocess.run([*command, "-o", output], check=True, capture_output=True, text=True)
            output.replace(target)
    except subprocess.CalledProcessError as error:
        raise LabFault(f"{name} could not be compiled; it needs {needs}:\n{error.stderr.strip()}") from error
    except OSError as error:
        raise LabFault(f"{name} could not be compiled; it needs {needs}: {error}") from error
    return target
