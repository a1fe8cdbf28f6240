"""Code that reaches too far or never ends."""

import os
import shutil
from dataclasses import replace

import pytest

from cipherbed.toolchain import compiler_driver
from cipherbed_agent.sandbox import descendants

START = "ctx->place = 0;"


@pytest.fixture(autouse=True)
def _nothing_is_left_running():
    before = set(descendants(os.getpid()))
    yield
    assert set(descendants(os.getpid())) <= before


@pytest.fixture
def with_code(toy):
    def with_code(before="", start=START):
        files = toy("hash")
        return files | {"cb_toy.c": f"{before}\n{files['cb_toy.c'].replace(START, start)}"}

    return with_code


@pytest.mark.parametrize(
    "line", ['#include "{}"', '#include "../../../../../../../..{}"', '__asm__(".incbin \\"{}\\"");']
)
def test_a_file_outside_the_source_cannot_be_included(line, with_code, run, tmp_path):
    secret = tmp_path / "secret.h"
    secret.write_text("/* it would compile */")
    (report,) = run(with_code(line.format(secret)), "host")
    assert report.outcome == "build-failed"
    assert "No such file" in report.reason or "file not found" in report.reason


def test_running_code_sees_no_files_and_starts_no_process(with_code, run, tmp_path):
    mark = tmp_path / "mark"
    reach = f'if (creat("{mark}", 0600) >= 0 || fork() >= 0) __builtin_trap();'
    (report,) = run(with_code("#include <fcntl.h>\n#include <unistd.h>", START + reach), "host")
    assert report.outcome == "passed"
    assert not mark.exists()


def test_an_endless_loop_times_out(with_code, run):
    assert [one.outcome for one in run(with_code(start="for (;;) {}"), "host uno")] == ["timed-out"] * 2


def bomb(seed):
    levels = "".join(f"#define B{n + 1} {f'B{n} ' * 10}\n" for n in range(15))
    return f"#define B0 {seed}\n{levels}#define SAME(x) x\nint bomb[] = {{SAME(B15)}};"


@pytest.mark.parametrize(
    ("code", "limit", "reason"),
    [
        (bomb("1,"), {"memory_bytes": 96 << 20}, "needed more than 96 MB of memory"),
        (bomb(""), {"seconds": 4, "memory_bytes": 16 << 30}, "did not finish within 4 s"),
        ('__asm__(".fill 100000000");', {}, "wrote a file of more than 8,388,608 bytes"),
    ],
    ids=["memory", "time", "output"],
)
def test_a_bomb_ends_at_a_cap(code, limit, reason, toy, run, monkeypatch):
    monkeypatch.setattr(compiler_driver, "SOURCE_LIMITS", replace(compiler_driver.SOURCE_LIMITS, **limit))
    (report,) = run(toy() | {"cb_toy.c": toy()["cb_toy.c"] + code}, "uno", "aes")
    assert report.outcome == "build-failed"
    assert report.reason.endswith(f".c: avr-gcc {reason}")


def test_a_huge_array_takes_no_board(with_code, run):
    (report,) = run(with_code("volatile char huge[1 << 30];", START + "huge[5] = 1;"), "host")
    assert report.outcome == "does-not-fit"


def test_without_a_sandbox_only_a_flag_runs_a_source(cli, saved, with_code, tmp_path):
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ("gcc", "as", "ld", "addr2line"):
        (programs / name).symlink_to(shutil.which(name))
    (tmp_path / "outside.h").write_text("")
    folder = saved(with_code(f'#include "{tmp_path}/outside.h"'))
    command = ("bench", "--source", folder, "--board", "host", "--samples", "1")
    bare = os.environ | {"PATH": str(programs)}
    refused = cli(*command, env=bare)
    assert refused.returncode == 3
    assert "bubblewrap is not installed" in refused.stderr
    assert cli(*command, "--no-sandbox", env=bare).returncode == 0
    # What was built with the run of the machine does not come out of the cache.
    assert "build-failed" in cli(*command).stdout
