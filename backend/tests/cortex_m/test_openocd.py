"""The driver of real boards, with the real OpenOCD, against the emulated twins."""

import contextlib
import random
import subprocess

import pytest

from cipherbed.bench.selftest import assess, self_test
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig, LabFault
from cipherbed_agent.boards.driver import driver_of
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.families.cortex_m.emulator import start_twin
from cipherbed_agent.families.cortex_m.wiring import openocd_for
from cipherbed_agent.lab.backup import read_backup
from cipherbed_agent.lab.doctor import examine_board
from cipherbed_agent.lab.ports import Port
from cipherbed_agent.lab.system import udev_rules
from cipherbed_agent.play import play

ZERO = board_types()["zero"]


@pytest.fixture
def zero():
    with contextlib.closing(start_twin(ZERO)) as twin:
        yield twin


def wired(twin, slug="zero"):
    return BoardConfig(type=slug, device=twin.device, data_device=twin.data_device)


@pytest.mark.parametrize("slug", ["zero", "nucleo-l4r5"])
def test_figures_through_openocd_are_those_loaded_directly_also_after_a_fault(slug, assemble):
    built = assemble(slug, {"fault": "udf #0"})
    steps = [built.call("delay", 10**5), built.call("push", 100, 1, mode="painted", paint=0x55)]
    with open_board(BoardConfig(type=slug)) as board:
        crashed, flashed = built.play(board, [built.call("fault")]), built.play(board, steps)
        assert board.basis == "modelled"
    assert (crashed.fault.outcome, crashed.flashes, flashed.flashes) == ("crashed", 1, 0)
    assert "gdb port disabled" in flashed.log
    assert "Listening on port" not in flashed.log
    with open_board(BoardConfig(type=slug, direct=True)) as board:
        assert (flashed.fault, flashed.steps) == (None, built.play(board, steps).steps)


def test_an_application_is_saved_before_a_run_and_restored(zero, state_folder):
    application, flasher = (
        random.Random(0).randbytes(1_000),
        openocd_for(ZERO, "buspirate", Port(zero.device)),
    )
    flasher.write({"flash": application})
    with open_board(wired(zero)) as board:
        assert assess(ZERO, play(board, *self_test(ZERO)), False).problem is None
    (path,) = (state_folder / "backups").iterdir()
    assert read_backup(path).flash == application
    with open_board(wired(zero)) as board:
        board.may_erase = True
        board.restore(read_backup(path))
    assert flasher.read(["flash"]) == {"flash": application}
    assert zero.process.channel.faults() == []  # It would tell of any attempt on the bootloader.


def test_an_image_outside_the_applications_flash_is_refused(zero):
    flasher = openocd_for(ZERO, "buspirate", Port(zero.device))
    bootloader, user_row = b":0100000000FF\n", b":0200000400807A\n:0140000000BF\n"
    for records, address in ((bootloader, "0x0"), (user_row, "0x804000")):
        with pytest.raises(LabFault, match=f"data at {address}, outside"):
            flasher.flash(records + b":00000001FF\n")
    assert flasher.log.text == ""


def test_doctor_and_detect_know_the_chip(zero):
    assert [(one.level, one.text) for one in examine_board(wired(zero))] == [
        ("ok", "an ATSAMD21G18A answers OpenOCD (buspirate)")
    ]
    (wrong,) = examine_board(wired(zero, "nucleo-l4r5"))
    assert (wrong.level, "is not an STM32L4R5ZI" in wrong.text) == ("problem", True)
    found = driver_of(ZERO.family).detect(
        [board_types()["nucleo-l4r5"], ZERO], [Port(zero.device), Port(zero.data_device)]
    )
    assert BoardConfig(**found.settings) == wired(zero).model_copy(update={"programmer": "buspirate"})


def test_a_probe_is_chosen_only_by_its_own_serial_port(zero):
    (problem,) = examine_board(BoardConfig(type="zero", device=zero.data_device))
    assert "is not the serial port of the EDBG" in problem.text
    port = Port("/dev/ttyACM0", "03eb:2157", "1-1", "A [exit] $B")
    assert r"adapter serial A\ \[exit\]\ \$B" in openocd_for(ZERO, "edbg", port).command([], "")
    assert 'ATTRS{idVendor}=="03eb", ATTRS{idProduct}=="2157", GROUP' in udev_rules()


@pytest.mark.parametrize(("slug", "usb_id"), [("zero", "03eb:2157"), ("nucleo-l4r5", "0483:374b")])
def test_openocd_takes_the_commands_for_the_boards_own_probe(slug, usb_id):
    board = board_types()[slug]
    flasher = openocd_for(
        board, driver_of(board.family).programmers(board)[0], Port("port", usb_id, "1-1", "0")
    )
    command = flasher.command([], "")
    done = subprocess.run(
        [*command[: command.index("init")], "shutdown"], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
