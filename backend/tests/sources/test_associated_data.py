"""Associated data as a workload."""

import pytest

from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection
from cipherbed.errors import InputError

GATE_FILE = """version = 1
baseline.file = "baseline.json"

[job]
source = "src"
algorithms = "ascon-aead128"
boards = "uno"
samples = 1
bytes = 8
aad_bytes = [0, 20]
"""


def cycles_by_aad(run, operation):
    return {m.workload.get("aad_bytes"): m.cycles for m in run.measurements if m.operation == operation}


@pytest.mark.parametrize(
    ("algorithm", "operation"),
    [("aes-128-ccm", "decrypt"), ("ascon-aead128", "encrypt"), ("phelix-128", "packet")],
)
def test_it_is_timed_and_left_out_of_the_workload_where_it_is_0(measure, algorithm, operation):
    choices = {"implementations": ["portable"], "bytes": [16], "samples": 1}
    (run,) = measure(algorithm, "uno", aad_bytes=[0, 20, 300], **choices)
    (plain,) = measure(algorithm, "uno", **choices)
    cycles = cycles_by_aad(run, operation)
    assert cycles_by_aad(plain, operation)[None] == cycles[None] < cycles[20] < cycles[300]
    assert run.wire_bytes == {"tag": 16}


def test_one_call_takes_all_of_it(run, sample):
    short, long = run(sample("aead"), "uno", "ascon-aead128", bytes=[8], aad_bytes=[20, 300])
    assert (short.outcome, long.outcome) == ("passed", "passed")
    assert cycles_by_aad(long, "decrypt")[300] > 3 * cycles_by_aad(short, "decrypt")[20]


def test_a_delay_in_it_fails_a_gate(cli, sample, saved, tmp_path):
    files, gate_file = sample("aead"), tmp_path / "cipherbed-gate.toml"
    gate_file.write_text(GATE_FILE)
    saved(files, "src")
    assert cli("gate", gate_file, "--accept").returncode == 0

    (name,) = (name for name, text in files.items() if "int crypto_aead_encrypt" in text)
    call = "their_ascon_aead128_aad("
    delay = "for (volatile unsigned i = 100 * (unsigned)adlen; i; i--); "
    saved(files | {name: files[name].replace(call, delay + call, 1)}, "src")
    done = cli("gate", gate_file, "--json")
    grown = {check["task"] for check in done.json["checks"] if check["value"] > check["baseline"] + 1000}
    assert done.returncode == 1
    assert [("aad_bytes=20" in task, "encrypt" in task) for task in grown] == [(True, True)]


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"algorithms": ["sha-256"], "aad_bytes": [8]}, "sha-256 takes no associated data"),
        ({"algorithms": ["aes-gcm"], "aad_bytes": [65_537]}, "has 0 to 65,536 bytes"),
        ({"algorithms": ["aes-gcm"], "aad_bytes": [65_536], "samples": 1000}, "too much work"),
        ({"algorithms": ["aes-ccm"], "bytes": [65_536]}, "takes at most 65,535 bytes"),
    ],
)
def test_what_cannot_be_run_is_refused(choices, cause):
    with pytest.raises(InputError, match=cause):
        expand(Selection(boards=["host"], **choices))
