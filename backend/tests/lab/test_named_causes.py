"""Failures of real boards that no twin shows, with a stand-in that answers as avrdude would."""

import os
import pty

import pytest

from cipherbed.bench.selftest import self_test
from cipherbed_agent import play
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.lab.system import udev_rules


@pytest.fixture
def failure(tmp_path, monkeypatch):
    """Gives the reason for a run's fault, on a port where nothing answers."""
    ends = pty.openpty()
    monkeypatch.setattr(play, "_GREETING_SECONDS", 0.3)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    def failure(board_type, said, status=1, data=None):
        (tmp_path / "avrdude").write_text(f"#!/bin/sh\necho '{said}'; exit {status}\n")
        (tmp_path / "avrdude").chmod(0o755)
        image, plan = self_test(board_types()[board_type])
        image = image.model_copy(update={"data": data or image.data})
        with open_board(BoardConfig(type=board_type, device=os.ttyname(ends[1]), may_erase=True)) as board:
            board.note_flashed(b"")
            return play.play(board, image, plan).fault.reason

    yield failure
    for end in ends:
        os.close(end)


def test_the_mib510s_switch_is_named_for_no_sync_and_for_silence(failure):
    assert "SW2 to ON for the first flashing" in failure("micaz", "stk500_getsync() error: not in sync")
    assert "SW2 must be OFF" in failure("micaz", "1000 bytes of flash verified", status=0)
    assert "SW2" not in failure("uno", "stk500_getsync() error: not in sync")


def test_three_exclamation_marks_are_named_if_the_writing_hangs(failure):
    across_records = b":020000000021DD\n:020002002121BA\n:00000001FF\n"
    hang = "Writing 4 bytes to flash\nError: timeout"
    assert "holds `!!!`" in failure("mega", hang, data=across_records)
    assert "!!!" not in failure("mega", hang, data=b":020002002121BA\n:00000001FF\n")
    assert "!!!" not in failure("mega", "Error: timeout", data=across_records)


def test_the_signature_is_read_from_avrdude_8(failure):
    said = "Device signature = 1E 94 06 (ATmega168, ATmega168A)\n"
    said += "Error: expected signature for ATmega328P is 1E 95 0F"
    assert "not an ATmega328P: its signature is 1E 94 06 (ATmega168, ATmega168A)" in failure("uno", said)


def test_udev_rules_cover_usb_programmers_and_adapters_that_are_plugged_in():
    rules = udev_rules()
    assert '"usb|hidraw", ATTRS{idVendor}=="16c0", ATTRS{idProduct}=="05dc", GROUP="dialout"' in rules
    assert 'ACTION=="add|change", SUBSYSTEM=="usb-serial"' in rules
