import socket
import subprocess
import time
import zlib
from pathlib import Path

import pytest

from cipherbed.bench.selftest import assess, self_test
from cipherbed.toolchain.selftest import link_entries
from cipherbed_agent import sandbox
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.contract import Call, Plan, Write
from cipherbed_agent.play import play
from cipherbed_agent.processes import descendants
from cipherbed_agent.sandbox import Limits, NoSandbox, Sandbox

CURIOUS = r"""
#include <arpa/inet.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include "harness.h"
extern char cb_buffer_data[];
void cb_entry_open(void) { cb_status = open(cb_buffer_data, O_RDONLY) >= 0; }
void cb_entry_connect(void) {
    struct sockaddr_in to = {AF_INET, htons(cb_current.argument[0]), {htonl(INADDR_LOOPBACK)}, {0}};
    cb_status = connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to) == 0;
}
void cb_entry_fork(void) { int child = fork(); if (!child) _exit(0); cb_status = child > 0; }
void cb_entry_allocate(void) { void *volatile block = malloc(1 << 30); cb_status = block != 0; }
void cb_entry_environment(void) { cb_status = getenv("CIPHERBED_SECRET") != 0; }
void cb_entry_crash(void) { *(volatile char *)(uintptr_t)cb_current.argument[1] = 0; }
"""


def shell(script, **settings):
    return Sandbox(**settings).run(["sh", "-c", script])


def uploaded(image):
    return image.model_copy(update={"uploaded": True})


def test_only_the_named_files_are_there_and_only_some_can_be_written(tmp_path):
    for name in ("read", "write", "hidden"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "file").write_text(name)
    script = "for f in read write hidden; do cat ../$f/file; echo changed >../$f/file; done 2>/dev/null; ls /"
    done = shell(script, read=[tmp_path / "read"], write=[tmp_path / "write"], folder=tmp_path / "write")
    assert done.output.startswith(b"readwrite")
    assert not {b"hidden", b"home", b"root", b"proc", b"var"} & set(done.output[9:].split())
    contents = [(tmp_path / name / "file").read_text() for name in ("read", "write", "hidden")]
    assert contents == ["read", "changed\n", "hidden"]


@pytest.mark.parametrize(
    ("script", "limits", "words"),
    [
        ("sleep 100", Limits(seconds=1), "did not finish within 1 s"),
        ("yes", Limits(output_bytes=1000), "printed more than 1,000 bytes"),
        ("exec yes >out", Limits(file_bytes=8192), "wrote a file of more than 8,192 bytes"),
    ],
)
def test_a_cap_ends_the_command_and_is_named(tmp_path, script, limits, words):
    done = shell(script, limits=limits, write=[tmp_path], folder=tmp_path)
    assert (done.exceeded, done.status != 0) == (words, True)
    assert len(done.output) <= limits.output_bytes


def test_processes_are_capped_for_root_too():
    done = shell("for n in `seq 30`; do sleep 100 & done; wait", limits=Limits(processes=8))
    assert done.exceeded == "started more than 8 processes" or b"fork" in done.output


@pytest.mark.parametrize("compiler", ["gcc", "avr-gcc", "arm-linux-gnueabi-gcc"])
def test_compilers_work_inside(tmp_path, compiler):
    (tmp_path / "a.c").write_text("#include <stdint.h>\nuint8_t one(void) { return 1; }\n")
    done = Sandbox(write=[tmp_path], folder=tmp_path).run([compiler, "-ffreestanding", "-c", "a.c"])
    assert (done.status, done.output, (tmp_path / "a.o").exists()) == (0, b"", True)


def test_an_upload_on_the_host_reaches_nothing_that_the_library_could(tmp_path, monkeypatch):
    monkeypatch.setenv("CIPHERBED_SECRET", "1")
    (source := tmp_path / "curious.c").write_text(CURIOUS)
    entries = ["open", "connect", "fork", "allocate", "environment", "crash"]
    image, _ = link_entries(board_types()["host"], entries, [source])
    with socket.create_server(("127.0.0.1", 0)) as listener, open_board(BoardConfig(type="host")) as board:
        calls = [Call(entry=n, arguments=[listener.getsockname()[1]], cycle_limit=10**10) for n in range(6)]
        plan = Plan(steps=[Write(buffer=0, data=__file__.encode()[:127]), *calls])
        outside, inside = play(board, image, plan), play(board, uploaded(image), plan)
    assert [step.status for step in outside.steps] == [1] * 5
    assert [step.status for step in inside.steps] == [0] * 5
    assert inside.fault == outside.fault
    assert inside.fault.outcome == "crashed"


@pytest.mark.parametrize("slug", ["uno", "pxa255"])
def test_an_emulator_gives_the_same_figures_inside(slug):
    image, plan = self_test(board_types()[slug])
    with open_board(BoardConfig(type=slug)) as board:
        inside = play(board, uploaded(image), plan)
    with open_board(BoardConfig(type=slug, direct=True)) as board:
        assert inside.steps == play(board, image, plan).steps
    assert (assess(board.type, inside, False).problem, inside.flashes) == (None, 0)


@pytest.mark.parametrize("slug", ["uno", "pxa255", "host"])
def test_an_uploads_program_can_start_no_process_even_for_root(slug):
    with open_board(BoardConfig(type=slug, direct=True)) as board:
        command = Sandbox(limits=board.limits).wrap(["sh", "-c", "echo first; (echo second); :"])
    assert subprocess.run(command, capture_output=True, timeout=60).stdout == b"first\n"


def test_an_upload_that_hangs_an_emulator_is_reset_and_ended():
    image, _ = self_test(board_types()["uno"])
    endless = Plan(steps=[Call(entry=image.entries.index("delay"), arguments=[0, 200], cycle_limit=1)])
    with open_board(BoardConfig(type="uno", direct=True)) as board:
        family = set()

        def look():
            family.update(descendants(board.console.process.pid))

        assert play(board, uploaded(image), endless, cancelled=look).fault.outcome == "timed-out"
    assert len(family) == 3
    end = time.monotonic() + 20
    while any(map(running, family)):
        assert time.monotonic() < end


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def test_without_a_sandbox_uploads_are_refused_unless_the_user_does_without(tmp_path, monkeypatch):
    image, plan = self_test(board_types()["host"])
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NoSandbox, match="apt install bubblewrap"):
        Sandbox().run(["true"])

    def fault(**settings):
        with open_board(BoardConfig(type="host", **settings)) as board:
            return play(board, uploaded(image), plan).fault

    assert "only in a sandbox, and bubblewrap is not installed" in fault().reason
    assert "uploads = false" in fault(uploads=False, unsandboxed=True).reason
    assert fault(unsandboxed=True) is None


def test_a_system_that_forbids_namespaces_is_explained(tmp_path, monkeypatch):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: No permissions to create new namespace'; exit 1")
    (tmp_path / "bwrap").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert "does not let bubblewrap make user namespaces" in sandbox.problem()
    assert "kernel.apparmor_restrict_unprivileged_userns=0" in sandbox.problem()


def test_an_upload_cannot_hold_a_board_by_talking(tmp_path, monkeypatch):
    monkeypatch.setattr("cipherbed_agent.link._SPARE_SECONDS", 0.2)
    monkeypatch.setattr("cipherbed_agent.link._TRIES", 1)
    started = bytes([2, 1, 0, 0])  # "The second request has begun."
    frame = ",".join(map(str, b"\xc6" + started + zlib.crc32(started).to_bytes(4, "little")))
    (source := tmp_path / "chatter.c").write_text(
        f"#include <unistd.h>\nconst unsigned char frame[] = {{{frame}}};\n"
        "void cb_entry_chatter(void) { while (write(1, frame, sizeof frame) > 0) usleep(20000); }\n"
    )
    image, _ = link_entries(board_types()["host"], ["chatter"], [source])
    with open_board(BoardConfig(type="host")) as board:
        observed = play(board, uploaded(image), Plan(steps=[Call(entry=0, cycle_limit=1)]))
    assert "keeps sending" in observed.fault.reason
