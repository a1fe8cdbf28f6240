"""detect, doctor, backup and restore, with the real avrdude against emulated boards."""

import contextlib
import random
import shlex
import shutil
import subprocess
import sys

import pytest

from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.families.avr.emulator import AvrTwin
from cipherbed_agent.lab import system
from cipherbed_agent.lab.backup import back_up, restore
from cipherbed_agent.lab.detect import detect, draft
from cipherbed_agent.lab.doctor import examine_board
from cipherbed_agent.lab.file import BadLab, parse_lab
from cipherbed_agent.lab.ports import Port
from scripts.support.avr_probes import probe


@pytest.fixture
def twin():
    with contextlib.ExitStack() as stack:

        def start(slug, programmer):
            board = board_types()[slug]
            return stack.enter_context(contextlib.closing(AvrTwin(board, programmer)))

        yield start


def problems(**config):
    return [remark.text for remark in examine_board(BoardConfig(**config)) if remark.level == "problem"]


def test_detect_drafts_a_file_that_reads_back(twin, tmp_path):
    uno, old, mega, mote = (
        twin(*wiring)
        for wiring in (
            ("uno", "optiboot"),
            ("nano", "old-bootloader"),
            ("mega", "wiring"),
            ("micaz", "mib520"),
        )
    )
    ports = [Port(uno.device, "1a86:7523"), Port(old.device, "0403:6001"), Port(mega.device, "2341:0042")]
    ports += [Port(device, "0403:6010", "1-2") for device in (mote.device, mote.data_device)]
    text = draft(detect([*ports, Port(str(tmp_path / "modem"), "dead:beef")], asked_for=False))
    boards = parse_lab(f"format = 1\n{text}", tmp_path / "lab.toml").boards
    assert {unit: (b.device, b.data_device, b.programmer) for unit, b in boards.items()} == {
        "uno-1": (uno.device, None, "optiboot"),
        "nano-1": (old.device, None, "old-bootloader"),
        "mega-1": (mega.device, None, "wiring"),
        "micaz-1": (mote.device, mote.data_device, "mib520"),
    }
    assert "It may also be: nano." in text
    assert "(dead:beef) is not a known adapter" in text


def test_doctor_explains_a_wrong_fuse_and_its_command_mends_it(twin):
    mote = twin("micaz", "mib510")
    config = {"type": "micaz", "device": mote.device}
    spoil = f"avrdude -c mib510 -p m128 -P {mote.device} -U efuse:w:0xfd:m"
    subprocess.run(spoil.split(), check=True, capture_output=True)
    with open_board(BoardConfig(**config)) as board:
        probe("micaz").self_timed(board, [0])
    (problem,) = problems(**config)
    assert "efuse is 0xfd: the chip is in ATmega103 compatibility mode" in problem
    subprocess.run(shlex.split(problem.partition("run: ")[2]), check=True, capture_output=True)
    assert problems(**config) == []


def test_doctor_names_the_program_that_holds_a_port(twin):
    device = twin("micaz", "mib510").device
    holding = f"import os; os.open({device!r}, os.O_RDWR | os.O_NOCTTY); print(flush=True); input()"
    command = [sys.executable, "-c", holding]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        (problem,) = problems(type="micaz", device=device)
        holder.kill()
    assert f"(process {holder.pid})" in problem


def test_a_motes_application_survives_a_job_by_backup_and_restore(twin, tmp_path):
    mote = twin("micaz", "mib510")
    config, path = BoardConfig(type="micaz", device=mote.device), tmp_path / "mote.json"
    # It begins with a jump to itself, and reaches past 64 KB.
    held = {"flash": b"\xff\xcf" + random.Random(1).randbytes(70_000) + b"\0\0"}
    held["eeprom"] = random.Random(2).randbytes(40) + b"\xff" * 4055 + b"\1"
    mote.flasher.write(held)

    back_up(config, path)
    with open_board(config) as board:
        probe("micaz").self_timed(board, [0])
    assert mote.flasher.read(["eeprom"])["eeprom"] == b"\xff" * 4096
    with pytest.raises(BadLab, match="may be the only copy"):
        back_up(config, path)
    restore(config, path)
    assert mote.flasher.read(["flash", "eeprom"]) == held

    with pytest.raises(BadLab, match="is from the CPU atmega128"):
        restore(BoardConfig(type="uno", device=mote.device), path)
    path.write_text(path.read_text().replace('"flash": "/', '"flash": "A'))
    with pytest.raises(BadLab, match="is damaged"):
        restore(config, path)


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "cipherbed-agent.service"
    unit.write_text(system.systemd_unit([sys.executable, "--file", "/a b/100%.toml"], "lab"))
    checked = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (checked.returncode, unit.name in checked.stderr) == (0, False)
