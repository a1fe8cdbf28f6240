"""`list`, `bench` and `verify`, as scripts and people call them."""

import json
import os

import pytest

from cipherbed.bench.vectors import MAX_FILE_BYTES, read_vectors
from cipherbed.errors import InputError

# FIPS 197, appendix C.1.
CASE = {
    "key": "000102030405060708090a0b0c0d0e0f",
    "input": "00112233445566778899aabbccddeeff",
    "output": "69c4e0d86a7b0430d8cdb78070b4c55a",
}
CLEAN = json.dumps({"algorithm": "aes", "version": "Rijndæl", "cases": [CASE]}, indent=1, ensure_ascii=False)


@pytest.fixture
def vector_file(tmp_path):
    def write(*cases, data=None):
        path = tmp_path / "my vectors.json"
        path.write_bytes(json.dumps({"algorithm": "aes", "cases": cases}).encode() if data is None else data)
        return str(path)

    return write


def test_list_has_the_fixed_shape(cli):
    listing = cli("list", "--json").json
    aes = next(algorithm for algorithm in listing["algorithms"] if algorithm["slug"] == "aes")
    assert (aes["kind"], aes["key_bits"], aes["implementations"][0]["name"]) == (
        "block",
        [128, 192, 256],
        "portable",
    )
    assert {"uno", "nano", "micaz", "pxa255", "host"} <= {board["slug"] for board in listing["boards"]}
    assert "hight-cbc" in cli("list").stdout
    assert "Joan Daemen" in cli("list", "AES").stdout


def test_bench_json_has_the_fixed_shape(cli):
    done = cli(
        "bench", "aes", "--key-bits", 128, "--board", "nano", "--impl", "portable", "--samples", 8, "--json"
    )
    (run,) = done.json["runs"]
    fixed = {"algorithm": "aes", "implementation": "portable", "key_bits": 128, "board": "nano"}
    fixed |= {"basis": "simulated", "outcome": "passed", "reason": None, "check": "reference"}
    assert (done.returncode, done.stderr) == (0, "")
    assert run.items() >= fixed.items()
    assert min(run["flash_bytes"], run["ram_bytes"], run["context_bytes"]) > 0
    encrypt = run["measurements"][1]
    assert encrypt.items() >= {"operation": "encrypt", "workload": {"bytes": 16}, "samples": 8}.items()
    assert min(encrypt["cycles"], encrypt["seconds"], encrypt["stack_bytes"]) > 0


def test_bench_prints_a_table_that_says_what_gave_the_numbers(cli):
    printed = cli("bench", "hight", "--board", "uno,pxa255", "--impl", "portable").stdout
    for words in ("on uno (simulated): passed", "on pxa255 (modelled): passed", "leaks: none found"):
        assert words in printed


def test_results_are_not_lost_to_a_locale_that_cannot_spell_them(cli):
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = cli("bench", "hight", "--board", "uno", "--impl", "portable", env=ascii_only, encoding="utf-8")
    assert (done.returncode, " µs" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["[bold]x", "--board", "uno"], "Unknown algorithm '[bold]x'"),
        (["aes", "--board", "uno", "--key-bits", "big"], "--key-bits takes whole numbers"),
        (["aes-cbc", "--board", "uno", "--bytes", "1,024"], "write 1,024 as 1024"),
        (["aes", "--board", "uno", "--option", "sbox"], "NAME=VALUE"),
        (["aes", "--board", "uno", "--samples", "0"], "samples: must be at least 1"),
        (["aes", "--board", "uno,nano", "--programmer", "optiboot"], "give one --board"),
        (["aes", "--board", "host", "--programmer", "optiboot"], "takes no device and no programmer"),
    ],
)
def test_bad_usage_exits_2_with_its_cause(cli, arguments, message):
    done = cli("bench", *arguments, "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_missing_compiler_is_named_with_its_package(cli, tmp_path):
    done = cli("bench", "aes", "--board", "uno", env=os.environ | {"PATH": str(tmp_path)})
    assert done.returncode == 3
    assert "apt install gcc-avr" in done.stderr


@pytest.mark.parametrize("field", CASE)
def test_verify_fails_when_one_byte_is_changed(cli, vector_file, field):
    changed = CASE | {field: CASE[field][:-2] + "00"}
    done = cli("verify", vector_file(CASE, changed, CASE), "--board", "uno", "--impl", "portable", "--json")
    (run,) = done.json["runs"]
    assert (done.returncode, run["outcome"], run["passed"], run["failed"]) == (1, "wrong-output", [1, 3], [2])


def test_verify_skips_what_it_cannot_check_and_fails_if_that_is_all(cli, vector_file):
    odd = [CASE | {"key": "00"}, CASE | {"input": "00"}, CASE | {"iv": "00"}]
    done = cli("verify", vector_file(CASE, *odd), "--board", "host", "--impl", "portable")
    assert (done.returncode, "1 passed, 0 failed, 3 skipped" in done.stdout) == (0, True)
    assert "case 2 is skipped: its key has 8 bits; aes takes: 128, 192, 256" in done.stdout
    for cases in (odd, []):
        done = cli("verify", vector_file(*cases), "--board", "host")
        assert (done.returncode, "No case could be checked" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.upper().encode(),
        CLEAN.replace(CASE["key"], bytes.fromhex(CASE["key"]).hex(" ")).encode(),
        CLEAN.replace(CASE["key"], bytes.fromhex(CASE["key"]).hex(":")).encode(),
        CLEAN.replace(CASE["key"], "0x" + CASE["key"]).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(vector_file, data):
    assert read_vectors(vector_file(data=data)) == read_vectors(vector_file(CASE))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not JSON"),
        (b"[]", "expected {"),
        (b"[" * 100_000, "nested too deeply"),
        (b" " * (MAX_FILE_BYTES + 1), "larger than the limit"),
        (CLEAN.replace("0e0f", "0e0").encode(), "case 1: key: .* an odd number of digits"),
        (CLEAN.replace("0e0f", "0e0g").encode(), "case 1: key: .* not a hex digit"),
        (CLEAN.replace('"output"', '"ouput"').encode(), "case 1: ouput"),
        (CLEAN.replace('"input"', '"key"').encode(), "'key' is given twice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(vector_file, data, message):
    with pytest.raises(InputError, match=message):
        read_vectors(vector_file(data=data))
