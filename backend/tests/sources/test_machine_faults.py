"""A fault of the machine is a lab fault, and a source cannot pose as one."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from cipherbed.bench import host_build
from cipherbed.toolchain import machine
from cipherbed_agent import sandbox
from cipherbed_agent.boards.process import ProcessBoard
from cipherbed_agent.contract import Fault, Observations

AES = {"key_bits": [128], "implementations": ["portable"], "samples": 1}
GATE = """
version = 1
[job]
algorithms = ["aes"]
boards = ["uno"]
key_bits = [128]
implementations = ["portable"]
"""
FULL = 'echo "x.c:1:1: fatal error: error writing to x.s: No space left on device" >&2; exit 1'


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CIPHERBED_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def compiler(tmp_path, monkeypatch, cache):
    """Puts an avr-gcc first on the PATH, which runs some shell code and then the real one."""
    folder, real = tmp_path / "tools" / "bin", shutil.which("avr-gcc")
    folder.mkdir(parents=True)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")

    def script(name, text):
        (folder / name).write_text(f"#!/bin/sh\n{text}\n")
        (folder / name).chmod(0o755)

    def install(code="", assembler=None):
        prefix = ""
        if assembler:
            script("as", f'{assembler}\nexec {shutil.which("avr-as")} "$@"')
            prefix = f"-B{folder}"
        script(
            "avr-gcc",
            f'case "$1" in --version|-dumpmachine) ;; *) {code or ":"};; esac\nexec {real} {prefix} "$@"',
        )

    return install


@pytest.mark.parametrize(
    "code",
    [
        FULL,
        'echo "cc1: out of memory allocating 65536 bytes" >&2; exit 1',
        "kill -KILL $$",
        "echo \"avr-gcc: error trying to exec 'cc1': No such file or directory\" >&2; exit 1",
    ],
    ids=["disk", "memory", "killed", "missing"],
)
def test_a_broken_compiler_is_a_lab_fault_and_is_not_cached(code, compiler, cache, measure, run, toy):
    compiler(code)
    assert [one.outcome for one in measure("aes", "uno", **AES) + run(toy(), "uno")] == ["lab-fault"] * 2
    assert not any('"board_type":"uno"' in file.read_text() for file in cache.glob("builds/*"))


def test_a_subprocess_that_is_killed_on_one_file_only(compiler, run, toy):
    compiler(assembler='case "$*" in *cb_toy.o*) kill -KILL $$;; esac')
    (report,) = run(toy(), "uno")
    assert (report.outcome, "was killed" in report.reason) == ("lab-fault", True)


def test_a_brief_fault_does_not_drop_a_file(compiler, run, toy):
    compiler(f'case "$*" in *cb_toy.c*) [ -e struck ] || {{ : >struck; {FULL}; }};; esac')
    assert [one.outcome for one in run(toy(), "uno")] == ["passed"]


def test_a_missing_cxx_compiler_counts_only_if_it_is_needed(compiler, run, toy):
    compiler('case "$*" in *-xc++*) echo "avr-gcc: error: cannot execute cc1plus" >&2; exit 1;; esac')
    files = toy()
    assert run(files | {"stray.cpp": "int stray() { return 1; }"}, "uno")[0].outcome == "passed"
    files["cb_toy.cpp"] = f'extern "C" {{\n{files.pop("cb_toy.c")}\n}}'
    assert run(files, "uno")[0].outcome == "lab-fault"


@pytest.mark.parametrize("board", ["host", "uno", "pxa255"])
@pytest.mark.parametrize("name", ["cb_toy.c", "cb_toy.cpp"])
def test_a_source_cannot_pose_as_a_machine_fault(board, name, run, toy):
    lines = [
        "No space left on device",
        "bwrap: Creating new namespace failed",
        "gcc: fatal error: Killed signal terminated program cc1",
        "collect2: fatal error: ld terminated with signal 9 [Killed]",
        "compilation terminated.",
    ]
    files = toy()
    printing = "".join(f'__asm__(".print \\"{line}\\"");\n' for line in lines)
    files[name] = f'{files.pop("cb_toy.c")}\n{printing}__asm__(".err");\n'
    (report,) = run(files, board)
    assert report.outcome == "build-failed"


def test_a_killed_linker_is_told_by_the_last_line():
    killed = "collect2: fatal error: ld terminated with signal 9 [Killed]\ncompilation terminated.\n"
    assert machine.was_killed(1, killed, linking=True)
    assert not machine.was_killed(1, killed + "collect2: error: ld returned 1 exit status\n", linking=True)
    assert not machine.was_killed(128 + signal.SIGSEGV, "", linking=False)


@pytest.mark.parametrize("kilobytes", [8, 32])
def test_the_gate_is_undecided_on_a_disk_that_is_really_full(kilobytes, tmp_path, cache):
    (tmp_path / "cipherbed-gate.toml").write_text(GATE)
    cache.mkdir()
    small_disk = ["bwrap", "--dev-bind", "/", "/", "--size", str(kilobytes << 10), "--tmpfs", cache]
    command = [*small_disk, Path(sys.executable).with_name("cipherbed"), "gate", "--local"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 3, done.stdout + done.stderr
    assert "No space left on device" in " ".join(done.stdout.split())


def test_an_unwritable_cache(measure, cache):
    cache.write_text("a file where the folder should be")
    (report,) = measure("aes", "uno", **AES)
    assert (report.outcome, report.reason) == ("lab-fault", "the build machine failed: Not a directory")


def test_a_damaged_cache_is_made_again(measure, cache):
    measure("aes", "host", **AES)
    for file in (*cache.glob("objects/*"), *cache.glob("builds/*")):
        file.write_bytes(file.read_bytes()[:100])
    assert measure("aes", "host", **AES)[0].outcome == "passed"


def test_a_sandbox_that_breaks_and_is_repaired(run, toy, tmp_path, monkeypatch, cache):
    bwrap = tmp_path / "bwrap"
    working = f'#!/bin/sh\nexec {shutil.which("bwrap")} "$@"\n'
    broken = "#!/bin/sh\necho 'bwrap: Creating new namespace failed' >&2; exit 1\n"
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    bwrap.touch(0o755)
    bwrap.write_text(broken)
    assert sandbox.problem()
    bwrap.write_text(working)
    assert sandbox.problem() is None
    bwrap.write_text(broken)
    assert run(toy(), "uno")[0].outcome == "lab-fault"


def test_a_host_that_cannot_run_the_reference_does_not_weaken_the_check(run, toy, monkeypatch):
    fault = Observations(fault=Fault(outcome="lab-fault", reason="the image could not be started"))
    monkeypatch.setattr(host_build, "play", lambda *_: fault)
    assert (
        run(toy() | {"other.h": "/* a source that no other test has run */"}, "uno")[0].outcome == "lab-fault"
    )


def test_a_killed_emulator_is_no_crash(measure, monkeypatch):
    load = ProcessBoard.load

    def load_and_kill_later(board, image):
        console = load(board, image)
        write, writes = console.write, iter(range(10**6))
        if image.board_type == "uno":
            console.write = lambda data: (
                console.send_signal(signal.SIGKILL) if next(writes) == 5 else write(data)
            )
        return console

    monkeypatch.setattr(ProcessBoard, "load", load_and_kill_later)
    (report,) = measure("aes", "uno", **AES)
    assert (report.outcome, "was killed" in report.reason) == ("lab-fault", True)
