"""The cycles and sizes that the block ciphers', hashes' and Ascon's AVR assembly has reached."""

import csv
from dataclasses import replace
from functools import cache

import pytest

from scripts.benchmarks import targets
from scripts.benchmarks.targets import BLOCK_OPERATIONS, MAX_SLOWDOWN, SMALL_LIMITS, read_targets

# Key setup, encryption and decryption of a block on an Uno; for avr-small, then its flash.
BLOCKS = {
    ("aes", 128, "avr-fast"): (728, 1_667, 2_557),
    ("aes", 192, "avr-fast"): (838, 1_981, 3_063),
    ("aes", 256, "avr-fast"): (1_110, 2_293, 3_567),
    ("hight", 128, "avr-fast"): (1_143, 939, 941),
    ("lea", 128, "avr-fast"): (3_320, 2_610, 2_631),
    ("lea", 192, "avr-fast"): (6_675, 3_482, 3_507),
    ("lea", 256, "avr-fast"): (7_623, 3_958, 3_987),
    ("present", 80, "avr-fast"): (5_175, 2_274, 2_463),
    ("present", 128, "avr-fast"): (6_299, 2_274, 2_463),
    ("speck-64", 128, "avr-fast"): (1_140, 988, 990),
    ("aes", 128, "avr-small"): (2_651, 6_153, 6_871, 840),
    ("aes", 192, "avr-small"): (2_759, 7_363, 8_239, 840),
    ("aes", 256, "avr-small"): (3_565, 8_573, 9_607, 846),
    ("hight", 128, "avr-small"): (3_143, 3_368, 3_471, 294),
    ("lea", 128, "avr-small"): (9_611, 9_889, 9_605, 418),
    ("lea", 192, "avr-small"): (16_122, 11_625, 11_293, 434),
    ("lea", 256, "avr-small"): (18_555, 13_265, 12_885, 446),
    ("present", 80, "avr-small"): (2_670, 7_812, 8_220, 422),
    ("present", 128, "avr-small"): (3_794, 7_812, 8_220, 498),
    ("speck-64", 128, "avr-small"): (2_914, 2_082, 1_974, 244),
}
# 128 bytes.
MESSAGES = {
    ("aes-cfb", 128, "avr-fast"): {"encrypt": 13_411, "decrypt": 13_539, "packet": 14_279},
    ("aes-ctr", 128, "avr-fast"): {"encrypt": 14_208, "decrypt": 14_208, "packet": 15_076},
    ("aes-cmac", 128, "avr-fast"): {"mac": 18_073},
    ("ascon-aead128", 128, "avr-fast"): {"encrypt": 57_000, "decrypt": 57_236},
    ("ascon-hash256", None, "avr-fast"): {"hash": 148_757},
    ("hmac-sha-256", 256, "avr-fast"): {"mac": 118_495},
    ("sha-1", None, "avr-fast"): {"hash": 29_629},
    ("sha-256", None, "avr-fast"): {"hash": 58_174},
}
CEILINGS = {
    key: dict(zip(BLOCK_OPERATIONS, figures, strict=False)) for key, figures in BLOCKS.items()
} | MESSAGES


@pytest.fixture(scope="module")
def run_of(measure):
    @cache
    def run(slug, key_bits, implementation):
        choices = {"implementations": [implementation], "key_bits": [key_bits] if key_bits else []}
        (report,) = measure(slug, "uno", samples=8, **choices)
        assert report.outcome == "passed", report.reason
        return report

    return run


@pytest.mark.parametrize(("slug", "key_bits", "implementation"), CEILINGS)
def test_cycles_are_under_their_ceilings_for_every_key(
    slug, key_bits, implementation, run_of, require_pinned_compiler
):
    run = run_of(slug, key_bits, implementation)
    assert {m.timing for m in run.measurements if m.operation != "table-setup"} == {"no-variation"}
    if (slug, key_bits, implementation) in MESSAGES:
        require_pinned_compiler(run)
    for operation, ceiling in CEILINGS[slug, key_bits, implementation].items():
        assert targets.cycles(run, operation) <= ceiling, operation
    if implementation == "avr-small":
        assert run.flash_bytes <= BLOCKS[slug, key_bits, implementation][-1]
        assert run.static_ram_bytes == 0


@pytest.mark.parametrize("slug", SMALL_LIMITS)
def test_small_is_within_its_limits(slug, run_of):
    key_bits, max_flash = SMALL_LIMITS[slug]
    small, fast = run_of(slug, key_bits, "avr-small"), run_of(slug, key_bits, "avr-fast")
    assert small.flash_bytes <= max_flash
    for operation in BLOCK_OPERATIONS:
        assert targets.cycles(small, operation) <= MAX_SLOWDOWN * targets.cycles(fast, operation)


def test_the_script_writes_its_tables_and_fails_on_a_missed_target(tmp_path, monkeypatch, capsys):
    (target,) = (t for t in read_targets() if t.algorithm == "speck-64" and t.board == "uno")
    page = tmp_path / "performance.md"
    page.write_text(targets.PAGE.read_text())
    monkeypatch.setattr(targets, "PAGE", page)
    monkeypatch.setattr(targets, "read_targets", lambda: [target, replace(target, target=900)])
    assert targets.main(["--write"]) == 1
    assert "2 met, 1 missed." in capsys.readouterr().out
    rows = [line for line in page.read_text().splitlines() if line.startswith(("| speck-64 ", "| aes "))]
    assert ["(missed)" in row for row in rows] == [False, True, False]


def test_our_copy_of_the_targets_is_right(shared):
    with (shared / "targets.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    fields = ("algorithm", "key_bits", "board", "operation", "bytes", "target", "best_public")
    theirs = {tuple(row[name] for name in fields) for row in rows}
    assert {tuple(str(getattr(one, name) or "") for name in fields) for one in read_targets()} <= theirs
