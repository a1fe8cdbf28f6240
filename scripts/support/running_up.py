"""A testbed of a script's own, from `cipherbed up`."""

import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

CIPHERBED = Path(sys.executable).with_name("cipherbed")

_START_SECONDS = 300


@contextmanager
def running_up(
    data: Path, *options: str, program: Path = CIPHERBED, environment: Mapping[str, str] | None = None
) -> Iterator[tuple[int, dict[str, str]]]:
    """Gives its process id, and CIPHERBED_URL and CIPHERBED_TOKEN. It runs in the folder above `data`."""
    env_file, deadline = data / "env", time.monotonic() + _START_SECONDS
    command = [str(program), "up", "--port", "0", "--data", data.name, *options]
    with subprocess.Popen(command, cwd=data.parent, env=environment, stdout=subprocess.DEVNULL) as up:
        try:
            while not env_file.exists():
                if up.poll() is not None:
                    sys.exit(f"cipherbed up ended with status {up.returncode}")
                if time.monotonic() > deadline:
                    sys.exit(f"cipherbed up was not ready after {_START_SECONDS} s")
                time.sleep(0.05)
            yield up.pid, dict(line.split("=", 1) for line in env_file.read_text().splitlines())
        finally:
            up.terminate()
