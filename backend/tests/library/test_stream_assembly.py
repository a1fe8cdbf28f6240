"""The stream ciphers' AVR assembly: its cycles, and what the sanitizers check of C on the host.

properties.c holds three contexts at once, and an ATmega128 has room for only one of CryptMT's. So the
stream ciphers have a probe of their own, which also runs their long known answers.
"""

import json
import re
from pathlib import Path

import pytest

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.vectors import read_vectors
from cipherbed.bench.verify import sort_cases, verify
from cipherbed.catalog.library import load_catalog

PROBE = Path(__file__).with_name("stream_probe")
STREAMS = {
    algorithm.slug: algorithm
    for algorithm in load_catalog().featured
    if algorithm.kind.name == "stream" and "avr-fast" in algorithm.manifest.implementations
}

# On a MicaZ: key setup, IV setup with the default IV, and 128 bytes in either direction.
CEILINGS = {
    ("chacha20", 256): (146, 75, 18_892),
    ("cryptmt3", 128): (84, 4_381, 17_677),
    ("cryptmt3", 256): (148, 5_781, 17_677),
    ("dragon", 128): (84, 13_750, 12_828),
    ("dragon", 256): (148, 13_782, 12_828),
    ("grain-128", 128): (84, 5_049, 19_133),
    ("lex", 128): (737, 1_726, 6_529),
    ("rabbit", 128): (4_347, 4_139, 8_844),
    ("rc4", 128): (3_971, 0, 2_545),
    ("salsa20", 128): (84, 67, 21_494),
    ("salsa20", 256): (148, 67, 21_494),
    ("sosemanuk", 128): (90, 15_544, 8_009),
    ("sosemanuk", 256): (154, 15_631, 8_009),
    ("trivium", 80): (62, 11_081, 10_261),
}


def test_all_assembly_has_ceilings():
    assert set(CEILINGS) == {(slug, bits) for slug, a in STREAMS.items() for bits in a.manifest.key_bits}


@pytest.mark.parametrize(("slug", "key_bits"), CEILINGS)
def test_cycles_are_under_their_ceilings_for_every_key(slug, key_bits, measure):
    (run,) = measure(slug, "micaz", implementations=["avr-fast"], key_bits=[key_bits], samples=8)
    assert run.outcome == "passed", run.reason
    assert {m.timing for m in run.measurements if m.operation != "table-setup"} == {"no-variation"}
    cycles = {m.operation: m.cycles for m in run.measurements}
    key_setup, iv_setup, message = CEILINGS[slug, key_bits]
    assert cycles["key-setup"] <= key_setup
    assert cycles.get("iv-setup", 0) <= iv_setup
    assert cycles["encrypt"] == cycles["decrypt"] <= message


def test_cryptmt_takes_the_same_cycles_in_its_recurrence(measure):
    choices = {"key_bits": [128], "bytes": [2600], "operations": ["encrypt"]}
    (run,) = measure("cryptmt3", "micaz", implementations=["avr-fast"], **choices)
    assert [m.timing for m in run.measurements] == ["no-variation"]


def write_probe(folder, algorithm, option, edit):
    """A library whose one algorithm, `probe`, has the cipher's sizes and known answers."""
    implementation = algorithm.manifest.implementations["avr-fast"]
    prefix = f"CB_{algorithm.identifier.upper()}"
    rekeys = option and option[1] in implementation.options[option[0]].rekeys
    macros = {
        "CIPHER(name)": f"cb_{algorithm.identifier}_##name",
        "CIPHER_HEADER": f'"{algorithm.folder / (implementation.header or f"{algorithm.identifier}.h")}"',
        "HAS_IV": int(bool(algorithm.manifest.iv_bits)),
        "HAS_TABLES": int(implementation.table_setup),
        "REKEYS": int(bool(rekeys)),
        f"{prefix}_KEY_BITS": "CB_PROBE_KEY_BITS",
        **({"_".join([prefix, *option]).upper(): 1} if option else {}),
    }
    folder.mkdir(parents=True)
    (folder / "cipher.h").write_text("".join(f"#define {name} {value}\n" for name, value in macros.items()))
    for path in PROBE.iterdir():
        (folder / path.name).write_bytes(path.read_bytes())
    sources = ["probe.c", "checked_call.S"]
    for number, source in enumerate(implementation.sources):
        path = algorithm.folder / source
        sources.append(f"source{number}{path.suffix}")
        text = edit(path.read_text()) if edit else f'#include "{path}"\n'
        (folder / sources[-1]).write_text(f'#include "cipher.h"\n{text}')

    manifest = (algorithm.folder / "algorithm.toml").read_text()
    own = f'[implementations.portable]\ndescription = ""\nsources = {json.dumps(sources)}\n\n'
    manifest = re.sub(r"(?s)\[implementations\..*?(?=\[\[known_answers)", own, manifest, count=1)
    (folder / "algorithm.toml").write_text(re.sub(r"(?m)^name = .*\n(aliases.*)?", 'name = "P"\n', manifest))


@pytest.fixture
def probe(tmp_path, monkeypatch):
    def run(slug, option=None, edit=None):
        write_probe(tmp_path / "stream" / "probe", STREAMS[slug], option, edit)
        monkeypatch.setenv("CIPHERBED_LIBRARY", str(tmp_path))
        batches, skipped = sort_cases(read_vectors("probe"), ["micaz"], [], {})
        assert skipped == {}
        with LocalBoards(["micaz"], Wiring()) as local_boards:
            return [verify(batch, local_boards) for batch in batches]

    return run


VARIANTS = [pytest.param(slug, None, id=slug) for slug in STREAMS] + [
    pytest.param(slug, (name, value), id=f"{slug}-{value}")
    for slug, algorithm in STREAMS.items()
    for name, option in algorithm.manifest.implementations["avr-fast"].options.items()
    for value in option.values[1:]
]


@pytest.mark.parametrize(("slug", "option"), VARIANTS)
def test_any_split_at_any_address_in_place_and_interrupted(slug, option, probe):
    verdicts = probe(slug, option)
    assert [(v.outcome, v.reasons) for v in verdicts] == [("passed", [])] * len(verdicts)
    assert sum(len(v.passed) for v in verdicts) == len(STREAMS[slug].manifest.known_answers)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        pytest.param("    enter RUN\n", "    enter RUN\n    inc r2\n", id="register"),
        pytest.param("    sbci r19, 0\n", "", id="long-call"),
        pytest.param("    enter RUN\n", "    enter RUN\n    cli\n", id="interrupts"),
    ],
)
def test_the_probe_sees_faults_that_whole_packets_hide(right, wrong, probe):
    verdicts = probe("rc4", edit=lambda source: source.replace(right, wrong))
    assert [v.outcome for v in verdicts] == ["wrong-output"]
