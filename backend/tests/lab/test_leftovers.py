"""What is left running, or lying about, when the agent is broken off or its disk is full."""

import contextlib
import os
import resource
import select
import signal
import subprocess
import sys
import time
from unittest import mock

import pytest

from cipherbed.bench.selftest import self_test
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.consoles.process import ProcessConsole
from cipherbed_agent.contract import Plan
from cipherbed_agent.families.avr.emulator import AvrTwin
from cipherbed_agent.lab.backup import back_up
from cipherbed_agent.lab.file import BadLab, write_private
from cipherbed_agent.lab.ports import holders
from cipherbed_agent.play import play
from cipherbed_agent.processes import descendants
from cipherbed_agent.sandbox import Sandbox

FLASHER = """
import sys
from cipherbed_agent.board_types import board_types
from cipherbed_agent.families.avr.wiring import avrdude_for, find_programmer
micaz = board_types()["micaz"]
avrdude_for(micaz, find_programmer(micaz, "mib510")[1], sys.argv[1]).reset()
"""


def test_avrdude_ends_with_an_agent_that_is_killed():
    micaz = board_types()["micaz"]
    with contextlib.closing(AvrTwin(micaz, "mib510")) as mote:
        mote.process.send_signal(signal.SIGSTOP)  # avrdude would wait for most of a minute.
        with subprocess.Popen([sys.executable, "-c", FLASHER, mote.device]) as agent:
            while not holders(mote.device):
                assert agent.poll() is None
            avrdude = os.pidfd_open(*descendants(agent.pid))
            agent.kill()
        ended = select.select([avrdude], [], [], 5)[0]
        with contextlib.suppress(ProcessLookupError):
            signal.pidfd_send_signal(avrdude, signal.SIGKILL)
        os.close(avrdude)
    assert ended


def test_a_sandbox_that_is_closed_as_it_starts_leaves_no_process():
    command = Sandbox().wrap(["sleep", "10"])
    for milliseconds in range(0, 30, 2):
        console = ProcessConsole(command, sandboxed=True)
        with os.fdopen(os.dup(console.process.stdout.fileno()), "rb") as output:
            time.sleep(milliseconds / 1000)
            console.close()
            # Its output ends only when every process that could write there has.
            assert select.select([output], [], [], 5)[0], milliseconds


@contextlib.contextmanager
def full_disk():
    """No file of this process, or of its children, can grow past 16 KB."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 14, before[1]))
    try:
        # Python would keep the first 16 KB of a new module's bytecode.
        with mock.patch("sys.dont_write_bytecode", True):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_lab_file_that_cannot_be_written_leaves_the_old_one_and_no_copy_of_the_token(tmp_path):
    (path := tmp_path / "lab.toml").write_text("old")
    with pytest.raises(BadLab, match="cannot be written: File too large"), full_disk():
        write_private(path, "token" * 10_000)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"lab.toml": "old"}


def test_half_a_backup_is_not_left_to_pass_for_one(tmp_path):
    micaz = board_types()["micaz"]
    with contextlib.closing(AvrTwin(micaz, "mib510")) as mote:
        # Within the limit as avrdude saves it, and not in base64.
        mote.flasher.write({"flash": b"\xff\xcf" * 6000})
        with pytest.raises(BadLab, match="cannot be written: File too large"), full_disk():
            back_up(BoardConfig(type="micaz", device=mote.device), tmp_path / "mote.json")
    assert not list(tmp_path.iterdir())


def test_an_image_that_cannot_be_saved_is_a_lab_fault():
    with open_board(BoardConfig(type="host")) as board:
        image, plan = self_test(board.type)
        with full_disk():
            fault = play(board, image.model_copy(update={"data": bytes(1 << 15)}), plan).fault
    assert (fault.outcome, "File too large" in fault.reason) == ("lab-fault", True)


def test_a_board_is_flashed_though_the_cache_cannot_be_written(tmp_path, monkeypatch):
    with open_board(BoardConfig(type="micaz")) as board:
        image, _ = self_test(board.type)
        (tmp_path / "file").touch()
        monkeypatch.setenv("CIPHERBED_CACHE", str(tmp_path / "file"))
        observed = play(board, image, Plan(steps=[]))
    assert (observed.fault, observed.flashes) == (None, 1)
