"""What `./dev test` and `./dev lint` run: every step, on two cores, each with its time."""

import argparse
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORES = 2
SECONDS_PER_STEP = 20 * 60
CLANG_FORMAT = 14
"""Debian 12's. Other versions lay out some of the same code otherwise."""

CPPCHECK = (
    *("cppcheck", "--quiet", "--error-exitcode=1", "--inline-suppr", "--language=c", "--std=c11"),
    "--enable=warning,portability,performance",
    *("-Ifirmware/harness", "-Ifirmware/lib", "-Ifirmware/inspector"),
    # What a compiler or the builder would define.
    *("-D__BYTE_ORDER__=1234", "-D__ORDER_LITTLE_ENDIAN__=1234", "--force"),
    *("-DPROGMEM=", "-DCB_BASE_BLOCK_BYTES=16", "-DGMP_NUMB_BITS=CB_BN_LIMB_BITS"),
    "--suppress=normalCheckLevelMaxBranches",  # Newer versions say that they cut their search short.
)


@dataclass(frozen=True)
class Step:
    name: str
    command: tuple[str, ...]
    static: bool = True
    """It runs none of the product. Such a step's output is shown only if it fails."""


def c_files(pattern: str) -> list[str]:
    found = (path for folder in ("firmware", "agent", "backend") for path in (ROOT / folder).rglob(pattern))
    return sorted(str(path.relative_to(ROOT)) for path in found)


def npm(script: str) -> tuple[str, ...]:
    return ("npm", "--prefix", "frontend", "run", "--silent", script)


def has_our_clang_format() -> bool:
    said = subprocess.run(["clang-format", "--version"], capture_output=True, text=True, check=True).stdout
    return f"version {CLANG_FORMAT}." in said


def all_steps() -> list[Step]:
    """The slowest first, so that the cores finish together."""
    return [
        # More workers than cores, since many tests wait for a bootloader or a lease.
        Step("pytest", ("pytest", "-q", "-n", str(2 * CORES), "--dist", "worksteal"), static=False),
        Step("playwright", npm("e2e"), static=False),
        Step("wheel", (sys.executable, "-m", "scripts.checks.check_wheel"), static=False),
        Step("mypy", ("mypy",)),
        Step("eslint", npm("lint")),
        Step("tsc", npm("typecheck")),
        Step("vitest", npm("test"), static=False),
        Step("cppcheck", (*CPPCHECK, *c_files("*.c"))),
        Step("api-client", npm("check-client")),
        Step("import-linter", ("lint-imports",)),
        Step("names", (sys.executable, "-m", "scripts.checks.check_names")),
        Step("clang-format", ("clang-format", "--dry-run", "--Werror", *c_files("*.[ch]"))),
        Step("ruff", ("ruff", "check", ".")),
        Step("ruff-format", ("ruff", "format", "--check", ".")),
    ]


def run(step: Step) -> tuple[bool, float]:
    start = time.monotonic()
    # `timeout` asks first, so that a step can stop the servers that it started.
    done = subprocess.run(
        ["timeout", "--foreground", "--verbose", "--kill-after=30", str(SECONDS_PER_STEP), *step.command],
        cwd=ROOT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    passed, seconds = done.returncode == 0, time.monotonic() - start
    output = "" if passed and step.static else done.stdout or ""
    print(f"{output}{verdict(step, passed, seconds)}\n", end="", flush=True)
    return passed, seconds


def verdict(step: Step, passed: bool, seconds: float) -> str:
    return f"{'ok' if passed else 'FAILED':<6} {step.name:<14}{seconds:6.1f} s"


def chosen_steps() -> list[Step]:
    steps = all_steps()
    names = [step.name for step in steps]
    parser = argparse.ArgumentParser(prog="./dev test", description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"any of {', '.join(names)}")
    parser.add_argument("--static", action="store_true", help="only the steps that run none of the product")
    parser.add_argument("--list", action="store_true", help="name the steps and stop")
    arguments = parser.parse_args()
    if arguments.list:
        print(*names, sep="\n")
        sys.exit()
    if arguments.static:
        steps = [step for step in steps if step.static]
    if unknown := set(arguments.steps) - {step.name for step in steps}:
        parser.error(f"no step {', '.join(sorted(unknown))}; there are {', '.join(s.name for s in steps)}")
    if not arguments.steps and not has_our_clang_format():
        print(f"Left out: clang-format, which is not version {CLANG_FORMAT} here.")
        steps = [step for step in steps if step.name != "clang-format"]
    return [step for step in steps if step.name in arguments.steps or not arguments.steps]


def main() -> int:
    steps, start = chosen_steps(), time.monotonic()
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with ThreadPoolExecutor(CORES) as pool:
        results = dict(zip(steps, pool.map(run, steps), strict=True))

    failed = [step.name for step, (passed, _) in results.items() if not passed]
    print("", *(verdict(step, *result) for step, result in results.items()), sep="\n")
    ending = f"FAILED: {', '.join(failed)}" if failed else "All steps passed"
    print(f"{ending} ({time.monotonic() - start:.0f} s in all)")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
