"""`cipherbed emulate` in one terminal and `cipherbed bench --device` in another."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.cli.emulate import command
from cipherbed.errors import InputError
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board

CIPHERBED = [sys.executable, "-c", "from cipherbed.cli.main import main; main()"]


def bench(*arguments):
    words = [*CIPHERBED, "bench", "aes-128", "--impl", "portable", "--board", "micaz", "--json", *arguments]
    done = subprocess.run(words, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    (run,) = json.loads(done.stdout)["runs"]
    return run


def test_bench_uses_an_emulators_ports_as_it_would_a_boards():
    with subprocess.Popen(
        [*CIPHERBED, "emulate", "micaz", "--programmer", "mib520"],
        stdout=subprocess.PIPE,
        text=True,
        # A suite run in the background inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as emulate:
        try:
            ports = {flag: emulate.stdout.readline().strip() for flag in ("--device", "--data-device")}
            run = bench(*(word for pair in ports.items() for word in pair))
            children = Path(f"/proc/{emulate.pid}/task/{emulate.pid}/children").read_text().split()
        finally:
            emulate.send_signal(signal.SIGINT)
    assert emulate.returncode == 0
    assert [Path(f"/proc/{child}").exists() for child in children] == [False]
    assert (run["outcome"], run["basis"]) == ("passed", "simulated")
    assert run["measurements"] == bench()["measurements"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["host"], "micaz"), (["unos"], "Did you mean uno"), (["micaz", "x"], "mib510, mib520")],
)
def test_bad_usage_lists_the_choices(arguments, words):
    with pytest.raises(InputError, match=words):
        command(*arguments)


def test_an_emulators_port_is_simulated_even_if_nothing_ran_on_it():
    with (
        open_board(BoardConfig(type="uno")) as board,
        LocalBoards(["uno"], Wiring(board.twin.device)) as local_boards,
    ):
        assert local_boards.basis("uno") == "simulated"
