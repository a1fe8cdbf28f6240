"""A board's application is saved before a run overwrites it, with the real avrdude."""

import contextlib
import random
import re
import shlex
import subprocess

import pytest

from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.families.avr.emulator import AvrTwin
from scripts.support.avr_probes import probe


class Plugged:
    def __init__(self, stack, slug, programmer):
        self.type = board_types()[slug]
        twin = stack.enter_context(contextlib.closing(AvrTwin(self.type, programmer)))
        self.device, self.flasher = twin.device, twin.flasher

    def install(self, seed):
        application = b"\xff\xcf" + random.Random(seed).randbytes(3000) + b"\0\0"
        self.flasher.write({"flash": application})
        return application

    def flash(self):
        return self.flasher.read(["flash"])["flash"]

    def open(self, **settings):
        return open_board(BoardConfig(type=self.type.slug, device=self.device, **settings))


@pytest.fixture
def plug():
    with contextlib.ExitStack() as stack:
        yield lambda *wiring: Plugged(stack, *wiring)


def test_bench_saves_the_application_and_prints_a_command_that_restores_it(plug, cli):
    uno = plug("uno", "optiboot")
    application = uno.install(1)
    done = cli("bench", "xtea", "--impl", "portable", "--board", "uno", "--device", uno.device)
    assert (done.returncode, uno.flash().startswith(application)) == (0, False)
    command = re.search(r"To restore them: cipherbed (.*)", done.stderr)[1]
    assert cli(*shlex.split(command)).returncode == 0
    assert uno.flash().startswith(application)


def test_each_application_is_saved_once_and_our_own_images_never(plug, state_folder):
    uno, images = plug("uno", "optiboot"), [probe("uno"), probe("uno", "push", "skips")]

    def backups_after_runs(board):
        assert [built.play(board, []).fault for built in images] == [None, None]
        return len(list(state_folder.glob("backups/*")))

    with uno.open() as board:
        uno.install(1)
        assert backups_after_runs(board) == 1
        uno.install(2)  # While the agent runs.
        assert backups_after_runs(board) == 2
    with uno.open() as board:
        assert backups_after_runs(board) == 2


def test_nothing_is_written_while_the_backup_cannot_be_saved(plug, state_folder):
    uno = plug("uno", "optiboot")
    application = uno.install(1)
    state_folder.touch()
    with uno.open() as board:
        observed = probe("uno").play(board, [])
    assert (observed.fault.outcome, observed.flashes) == ("lab-fault", 0)
    assert "could not be saved" in observed.fault.reason
    assert "may_erase = true" in observed.fault.reason
    assert uno.flash().startswith(application)
    with uno.open(may_erase=True) as board:
        assert probe("uno").self_timed(board, [100]) == [100]


def test_a_chip_that_is_locked_against_reading_is_not_erased(plug):
    mote = plug("micaz", "mib510")
    application = mote.install(1)
    lock = f"avrdude -c mib510 -p m128 -P {mote.device} -U lock:w:0xfc:m"
    subprocess.run(lock.split(), check=True, capture_output=True)
    with mote.open() as board:
        assert "locked against reading" in probe("micaz").play(board, []).fault.reason
    assert mote.flash() == application
