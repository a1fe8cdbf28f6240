"""properties.c for each symmetric algorithm, as strict C99 under AddressSanitizer and UBSan; and on the
emulator for AVR assembly, but for the stream ciphers', which test_stream_assembly.py has.
"""

import re
import subprocess
from pathlib import Path

import pytest

from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection
from cipherbed.catalog.library import load_catalog
from cipherbed.sources.implementation import resolve
from cipherbed.toolchain.binding import bind
from cipherbed.toolchain.files import SANITIZERS
from cipherbed_agent.board_types import board_types

PROPERTIES = Path(__file__).with_name("properties.c")
CATALOG = load_catalog()
# Each template over the block sizes that the featured pairs leave out.
ODD_PAIRS = [
    a
    for a in CATALOG.algorithms.values()
    if a.base and not a.featured and a.base.slug in ("present", "sea", "sha-1")
]
CASES = [
    pytest.param(a, key_bits, id=f"{a.slug}-{key_bits}")
    for a in (*CATALOG.featured, *ODD_PAIRS)
    if a.kind.is_symmetric
    for key_bits in (a.default_key_bits[: 1 if a.base else None] or [None])
]
# Modes and MACs are C over any cipher, so those over AES stand for all; AES has assembly for two of them.
ASSEMBLY_CASES = [
    case
    for case in CASES
    if (a := case.values[0]).featured and a.kind.name != "stream" and "avr-fast" in a.manifest.implementations
    if not a.base or a.base.slug in ("aes", "sha-256")
]
ON_AVR = {"rounds": 20, "longest": 450}


def implementations(algorithm, key_bits, board):
    """By name, each with its default options."""
    selection = Selection(
        algorithms=[algorithm.slug], boards=[board], key_bits=[key_bits] if key_bits else []
    )
    return {spec.variant.implementation: spec.variant for spec in expand(selection)}


def variants(algorithm, key_bits):
    """Every implementation; at the first key size, also with each option changed in turn."""
    found = list(implementations(algorithm, key_bits, "host").values())
    if algorithm.base or key_bits not in (None, *algorithm.default_key_bits[:1]):
        return found
    return found + [
        variant.model_copy(update={"options": variant.options | {name: value}})
        for variant in found
        for name, option in algorithm.manifest.implementations[variant.implementation].options.items()
        for value in option.values[1:]
    ]


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, f"{done.stdout}{done.stderr}"
    return done.stdout


def arguments(algorithm, variant, rounds, longest):
    """A compiler's, for properties.c; and the implementation's sources."""
    implementation = algorithm.manifest.implementations[variant.implementation]
    binding = bind(resolve(variant), variant, board_types()["host"])
    iv_sizes = algorithm.iv_bits(variant.key_bits)
    rekeys = implementation.rekeys or any(
        value in implementation.options[name].rekeys for name, value in variant.options.items()
    )
    return [
        *("-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"),
        *binding.defines,
        *binding.entry_defines,
        *(f"-DTEST_ROUNDS={rounds}", f"-DLONGEST={longest}"),
        f"-DKIND_{algorithm.kind.name.upper()}",
        f"-DUNIT={algorithm.message_unit}",
        f"-DREKEYS={int(rekeys or not iv_sizes)}",
        f"-DANY_KEY_LENGTH={int(bool(algorithm.manifest.most_key_bits))}",
        f"-DIV_LENGTHS={','.join(str(bits // 8) for bits in iv_sizes or [0])}",
        *(f"-I{include}" for include in binding.include_folders),
    ], [*binding.sources, *binding.support]


def on_host(algorithm, variant, folder, checks=("-O1", *SANITIZERS, "-g0"), rounds=40, longest=3000):
    flags, sources = arguments(algorithm, variant, rounds, longest)
    run("gcc", *checks, *flags, PROPERTIES, *sources, "-o", folder / "properties")
    return run(folder / "properties").strip()


@pytest.mark.parametrize(("algorithm", "key_bits"), CASES)
def test_properties_hold_and_variants_agree(algorithm, key_bits, tmp_path):
    digests = {v.label: on_host(algorithm, v, tmp_path) for v in variants(algorithm, key_bits)}
    assert len(set(digests.values())) == 1, digests


def image_for_avr(algorithm, variant, folder, edit=None):
    """With every call of its assembly watched, and a timer interrupting."""
    flags, sources = arguments(algorithm, variant, **ON_AVR)
    compiler = (
        "avr-gcc",
        "-mmcu=atmega128",
        "-Os",
        *(f for f in flags if f not in ("-std=c99", "-Wpedantic")),
    )
    objects = {source: folder / f"{source.stem}.o" for source in sources if source.suffix == ".S"}
    for source, assembled in objects.items():
        (folder / "edited.S").write_text((edit or str)(source.read_text()))
        run(*compiler, f"-I{source.parent}", "-c", folder / "edited.S", "-o", assembled)
    names = re.findall(r" T (\w+)", run("avr-nm", *objects.values()))
    run(
        *compiler,
        f"-DWATCHED={','.join(names)}",
        *(f"-Wl,--wrap={name}" for name in names),
        *(PROPERTIES, *PROPERTIES.with_name("on_avr").iterdir()),
        *(objects.get(source, source) for source in sources),
        *("-o", folder / "image.elf"),
    )
    run("avr-objcopy", "-O", "ihex", folder / "image.elf", folder / "image.hex")
    return folder / "image.hex"


@pytest.mark.parametrize(("algorithm", "key_bits"), ASSEMBLY_CASES)
def test_assembly_has_the_properties_under_interrupts_and_agrees(algorithm, key_bits, tmp_path, first_line):
    found = implementations(algorithm, key_bits, "micaz")
    digest = on_host(algorithm, found.pop("portable"), tmp_path, checks=(), **ON_AVR)
    for variant in [found["avr-fast"]] if algorithm.base else found.values():
        assert first_line(image_for_avr(algorithm, variant, tmp_path), "micaz") == digest, variant.label


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("    leave 17\n", "    inc r2\n    leave 17\n", "calling convention"),
        ("    leave 17\n", "    pop_range 28, 29\n    pop r17\n    ret\n", "calling convention"),
        ("    leave 17\n", "    st Z, r18\n    leave 17\n", "written after a buffer"),
        ("    .rept ROUNDS\n", "    cli\n    .fill 400, 2, 0\n    sei\n    .rept ROUNDS\n", "kept waiting"),
    ],
    ids=["saved-register", "zero-register", "overrun", "interrupts"],
)
def test_faults_in_assembly_are_seen(right, wrong, complaint, tmp_path, first_line):
    speck = CATALOG.algorithms["speck-64"]
    variant = implementations(speck, 128, "micaz")["avr-fast"]
    image = image_for_avr(speck, variant, tmp_path, lambda source: source.replace(right, wrong))
    assert complaint in first_line(image, "micaz")
