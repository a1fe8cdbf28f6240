"""Cycles by function, and flash and RAM by symbol."""

import pytest

from cipherbed.bench.matrix import expand
from cipherbed.bench.prepare import prepare
from cipherbed.bench.request import Selection
from cipherbed.toolchain.symbols import REST

AES = {"algorithms": ["aes"], "key_bits": [128], "samples": 1}


@pytest.mark.parametrize("board", ["uno", "pxa255"])
def test_a_profile_accounts_for_every_cycle_and_changes_none(cli, measure, board):
    arguments = ("aes-128-ctr", "--impl", "portable", "--bytes", 300, "--operation", "packet", "--samples", 1)
    (run,) = cli("bench", *arguments, "--board", board, "--profile", "--json").json["runs"]
    (packet,) = run["measurements"]
    choices = {"implementations": ["portable"], "bytes": [300], "operations": ["packet"], "samples": 1}
    ((plain,),) = (each.measurements for each in measure("aes-128-ctr", board, **choices))
    assert (packet["cycles"], plain.profile) == (plain.cycles, {})

    profile = packet["profile"]
    assert next(iter(profile)).startswith("aes_rounds")
    assert {"cb_ctr_iv_setup", "cb_ctr_encrypt"} <= profile.keys()
    # At most five calls. On the Uno they span timer overflows, whose handler must not count.
    assert 0 < profile["(the caller)"] < 5 * 30


def test_the_table_lists_the_functions(cli):
    done = cli("bench", "aes-128", "--impl", "portable", "--board", "uno", "--samples", 1, "--profile")
    assert "encrypt, 16 bytes" in done.stdout
    assert "cb_aes_decrypt" in done.stdout


def test_the_host_has_no_profile(cli):
    done = cli("bench", "aes", "--board", "host", "--profile")
    assert (done.returncode, "emulator" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("board", "name"), [("uno", "portable"), ("uno", "avr-fast"), ("pxa255", "portable")]
)
def test_symbols_account_for_the_footprint(board, name):
    (spec,) = expand(Selection(**AES, boards=[board], implementations=[name]))
    built = prepare(spec).build
    sizes = {symbol.name: symbol for symbol in built.symbols}
    footprint, rest = built.record.footprint, sizes.pop(REST, None)
    assert 0 <= footprint.flash_bytes - sum(size.flash_bytes for size in sizes.values()) < 16, rest
    assert 0 <= footprint.static_ram_bytes - sum(size.ram_bytes for size in sizes.values()) < 256, rest
    assert "cb_aes_encrypt" in sizes
    if name == "portable":
        assert (sizes["cb_aes_sbox"].flash_bytes, sizes["cb_aes_sbox"].ram_bytes) == (256, 0)


@pytest.mark.parametrize("board", ["uno", "pxa255"])
def test_both_emulators_report_the_same_events(cli, toy_source, tmp_path, board):
    arguments = ("--source", toy_source(tmp_path / "toy"), "--board", board, "-O", "s", "--samples", 1)
    (run,) = cli("bench", *arguments, "--profile", "--json").json["runs"]
    counters = next(one["counters"] for one in run["measurements"] if one["operation"] == "encrypt")
    # A loop over 16 bytes, which adds two of them and stores the sum. It also saves and restores registers.
    saved = counters["stores"] - 16
    assert (counters["branches"], counters["loads"], saved in range(4)) == (16, 32 + saved, True)
