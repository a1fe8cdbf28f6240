"""The driver of real boards, with the real avrdude, against the emulated twins."""

import contextlib
import signal
import time
from pathlib import Path

import pytest

from cipherbed.bench.selftest import assess, self_test
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig, LabFault
from cipherbed_agent.boards.driver import driver_of
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.consoles import ConsoleClosed
from cipherbed_agent.consoles.serial import SerialConsole, is_pseudo_terminal
from cipherbed_agent.contract import Plan
from cipherbed_agent.families.avr.boards import AvrBoard
from cipherbed_agent.families.avr.manifest import avr_of
from cipherbed_agent.lab.ports import holders
from cipherbed_agent.link import Command, Link, LinkError, Silence
from cipherbed_agent.play import play
from scripts.support.avr_probes import probe

WIRINGS = [
    (slug, name)
    for slug, board in board_types().items()
    if board.family.flasher == "avrdude"
    for name in driver_of(board.family).programmers(board)
]


def twin(slug, programmer):
    board_type = board_types()[slug]
    return contextlib.closing(driver_of(board_type.family).start_twin(board_type, programmer))


def cpu_seconds_in_a_pause(emulated):
    def used():
        return int(Path(f"/proc/{emulated.process.process.pid}/schedstat").read_text().split()[0]) / 1e9

    before = used()
    time.sleep(0.5)
    return used() - before


@pytest.mark.parametrize(("slug", "programmer"), WIRINGS)
def test_figures_through_avrdude_are_those_loaded_directly(slug, programmer):
    built = probe(slug, "push", "skips")
    steps = [built.lasting(cycles) for cycles in (0, 1, 65_536, 10**6)]
    steps += [built.call("push", 100, mode="painted", paint=0x55), built.call("skips", 0)]
    with open_board(BoardConfig(type=slug, programmer=programmer)) as board:
        flashed = built.play(board, steps)
        assert board.basis == "simulated"
    with open_board(BoardConfig(type=slug, direct=True)) as board:
        assert (flashed.fault, flashed.steps) == (None, built.play(board, steps).steps)
    assert [step.cycles for step in flashed.steps[:4]] == [0, 1, 65_536, 10**6]
    assert "bytes of flash verified" in flashed.log


def test_a_pseudo_terminal_is_never_taken_for_hardware(tmp_path):
    with twin("micaz", "mib520") as emulated:
        disguise = tmp_path / "ttyUSB0"
        disguise.symlink_to(emulated.device)
        with open_board(
            BoardConfig(type="micaz", device=str(disguise), data_device=emulated.data_device)
        ) as board:
            assert board.basis == "simulated"
            assert probe("micaz").self_timed(board, [100]) == [100]
    assert not is_pseudo_terminal("/dev/null")


def test_a_nanos_old_bootloader_is_found_and_remembered():
    with (
        twin("nano", "old-bootloader") as emulated,
        open_board(BoardConfig(type="nano", device=emulated.device)) as board,
    ):
        assert probe("nano").self_timed(board, [100]) == [100]
        assert board.log().index("-b 115200") < board.log().index("-b 57600")
        board.load(probe("nano").image)
        assert "-b 57600" in board.log().splitlines()[0]


def test_a_board_that_does_not_answer_is_explained(monkeypatch):
    monkeypatch.setattr("cipherbed_agent.families.avr.boards._FLASH_TRIES", 1)
    with (
        twin("nano", "optiboot") as emulated,
        open_board(BoardConfig(type="nano", device=emulated.device, programmer="old-bootloader")) as board,
        pytest.raises(LabFault, match=r"did not answer avrdude as old-bootloader at 57600 baud.*optiboot"),
    ):
        board.load(probe("nano").image)


def test_the_wrong_chip_is_named():
    uno = board_types()["uno"]
    other = uno.model_copy(update={"settings": uno.settings | {"part": "m168"}})
    with (
        twin("uno", "optiboot") as emulated,
        AvrBoard(other, avr_of(uno).programmers, emulated.device, emulated.device) as board,
        pytest.raises(LabFault, match="is not an ATmega168: its signature is 0x1e950f"),
    ):
        board.load(probe("uno").image)


def test_a_twin_hears_nothing_at_the_wrong_speed_and_its_end_closes_the_console():
    with open_board(BoardConfig(type="micaz", programmer="mib520")) as board:
        probe("micaz").self_timed(board, [0])
        with (
            contextlib.closing(SerialConsole(board.twin.data_device, 38_400)) as console,
            pytest.raises(LinkError),
        ):
            Link(console).greet(0.5)
        with contextlib.closing(SerialConsole(board.twin.data_device, 57_600)) as console:
            assert Link(console).greet(10).build_id == probe("micaz").image.build_id
            assert cpu_seconds_in_a_pause(board.twin) < 0.02
            board.twin.process.process.stdin.close()
            assert board.twin.process.process.wait(10) == 0
            with pytest.raises(ConsoleClosed, match="is gone"):
                console.read(1)
        assert probe("micaz").self_timed(board, [100]) == [100]


def test_a_hanging_twin_rests_once_unloaded():
    built = probe("uno", "hang")
    with open_board(BoardConfig(type="uno")) as board:
        console = board.load(built.image)
        link = Link(console)
        link.greet(10)
        with pytest.raises(Silence):
            link.call(Command.CALL_TIMED, built.image.entries.index("hang"), [], 0, 0.1)
        assert cpu_seconds_in_a_pause(board.twin) > 0.02
        board.unload()
        assert cpu_seconds_in_a_pause(board.twin) < 0.02


def test_an_image_is_not_flashed_again_while_the_board_can_prove_that_it_has_it():
    built, other = probe("micaz"), probe("micaz", "push", "skips")
    with open_board(BoardConfig(type="micaz")) as board:
        assert [built.play(board, []).flashes for _ in range(2)] == [1, 0]
        # Behind the driver's back, by an image that reports the same build.
        impostor = bytes.fromhex(other.image.build_id), bytes.fromhex(built.image.build_id)
        board.twin.flasher.flash(other.image.data)
        flash = board.twin.flasher.read(["flash"])["flash"]
        board.twin.flasher.write({"flash": flash.replace(*impostor)})
        observed = built.play(board, [built.lasting(100)])
    assert impostor[0] in flash
    assert (observed.flashes, observed.steps[0].cycles) == (1, 100)
    assert "fuse" not in observed.log


def test_any_of_avrdudes_programmers_can_be_named():
    with twin("uno", "optiboot") as emulated:
        config = BoardConfig(
            type="uno", device=emulated.device, programmer="arduino", programmer_baud=115_200
        )
        with open_board(config) as board:
            assert probe("uno").self_timed(board, [100]) == [100]
        isp = {"device": "usb:0007", "data_device": emulated.device, "programmer": "USBasp", "bit_clock": 8}
        with open_board(BoardConfig(type="uno", **isp)) as board:
            command = board.avrdude.command()
    assert " ".join(command) == "avrdude -q -c usbasp -p m328p -P usb:0007 -B 8"


def test_a_cancel_ends_avrdude():
    with twin("micaz", "mib510") as emulated:
        emulated.process.send_signal(signal.SIGSTOP)  # avrdude would wait for most of a minute.
        seen = []

        def once_avrdude_has_the_port():
            seen.extend(holders(emulated.device))
            return bool(seen)

        with open_board(BoardConfig(type="micaz", device=emulated.device)) as board:
            observed = play(board, probe("micaz").image, Plan(steps=[]), cancelled=once_avrdude_has_the_port)
        assert (observed.fault.outcome, holders(emulated.device)) == ("cancelled", [])
    assert observed.log.count("$ avrdude") == 1


def test_a_paced_twins_clock_is_compared_with_the_agents():
    micaz = board_types()["micaz"]
    with open_board(BoardConfig(type="micaz", pace=0.7)) as board:
        assessment = assess(micaz, play(board, *self_test(micaz, board.real_time)), board.real_time)
    assert assessment.clock_error == pytest.approx(-0.3, abs=0.1)
    assert "slow against the agent's" in assessment.problem


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"type": "nano", "programmer": "usbasp"}, "its programmers are optiboot, old-bootloader"),
        ({"type": "nano", "programmer": "usbasp", "direct": True}, "unknown programmer 'usbasp'"),
        ({"type": "micaz", "programmer": "MIB520", "device": "a"}, "mib520 has two ports"),
        ({"type": "uno", "device": "a", "data_device": "b"}, "optiboot has one port"),
        ({"type": "micaz", "data_device": "b"}, "needs a device"),
        ({"type": "uno", "device": "a", "direct": True}, "only an emulator"),
        ({"type": "uno", "device": "a", "programmer": "nonesuch"}, "those that `avrdude -c"),
        ({"type": "uno", "device": "usb", "programmer": "usbasp"}, "serial port as the data device"),
        ({"type": "uno", "trigger_pin": "PD1"}, "cannot be the trigger pin"),
        ({"type": "uno", "trigger_pin": "PA0"}, "port B, C, D"),
        ({"type": "uno", "device": "a", "pace": 1}, "pace cannot be set"),
        ({"type": "pxa255", "trigger_pin": "PB5"}, "trigger_pin cannot be set"),
    ],
)
def test_a_configuration_that_makes_no_sense_is_refused(config, words):
    with pytest.raises(ValueError, match=words):
        open_board(BoardConfig(**config))


def test_a_port_that_cannot_be_used_is_explained(tmp_path, monkeypatch):
    port = tmp_path / "ttyUSB0"
    with pytest.raises(LabFault, match="is the board plugged in"):
        open_board(BoardConfig(type="uno", device=str(port)))
    port.touch()
    with pytest.raises(LabFault, match="is not a serial port"):
        open_board(BoardConfig(type="uno", device=str(port)))
    with twin("uno", "optiboot") as emulated:
        monkeypatch.setattr("os.access", lambda path, mode: False)  # File modes don't stop root.
        with pytest.raises(LabFault, match=r"no permission.*dialout"):
            open_board(BoardConfig(type="uno", device=emulated.device))
