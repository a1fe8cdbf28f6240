"""From what a user types to runs."""

import re

import pytest

from cipherbed.bench.matrix import expand, unsuited
from cipherbed.bench.request import Selection
from cipherbed.catalog.library import load_catalog
from cipherbed.errors import InputError


def runs(*algorithms, boards=("uno",), **choices):
    return expand(Selection(algorithms=algorithms, boards=boards, **choices))


@pytest.mark.parametrize(
    ("typed", "slug", "key_bits"),
    [
        ("AES", "aes", None),
        ("AES-128", "aes", 128),
        ("aes256", "aes", 256),
        ("Aes_192", "aes", 192),
        ("AES-256-CBC", "aes-cbc", 256),
        ("aes/cbc", "aes-cbc", None),
        (" PRESENT\u201180 ", "present", 80),
        ("Rijndael", "aes", None),
    ],
)
def test_names_are_understood_as_people_spell_them(typed, slug, key_bits):
    algorithm, bits = load_catalog().find(typed)
    assert (algorithm.slug, bits) == (slug, key_bits)


def test_a_matrix_has_each_combination_once():
    found = runs(
        "aes", "AES-128", "present", boards=["Arduino Uno", "uno", "HOST"], implementations=["portable"]
    )
    assert [(r.variant.algorithm, r.variant.key_bits, r.board) for r in found] == [
        (slug, bits, board)
        for slug, sizes in (("aes", (128, 192, 256)), ("present", (80, 128)))
        for bits in sizes
        for board in ("uno", "host")
    ]


def test_a_choice_narrows_only_the_algorithms_that_have_it():
    found = runs("aes", "hight", key_bits=[128], implementations=["portable"], options={"SBox": ["all"]})
    assert [run.variant.options.get("sbox") for run in found] == ["table", "computed", None]


def test_all_leaves_out_what_a_choice_does_not_suit():
    slugs = {run.variant.algorithm for run in runs("all", key_bits=[80])}
    assert "present" in slugs
    assert "aes" not in slugs


def test_choices_that_link_the_same_code_are_one_variant():
    def linked(*operations):
        return runs("hight-cbc", implementations=["portable"], operations=operations)[0].variant.operations

    assert linked("packet") == linked("key-setup") == ["key-setup", "iv-setup", "encrypt", "packet"]
    assert linked("decrypt") == ["key-setup", "iv-setup", "decrypt"]
    assert linked("encrypt", "decrypt") == linked()


@pytest.mark.parametrize(
    ("algorithms", "choices", "message"),
    [
        (["aess"], {}, "Did you mean aes? Valid: aes, "),
        ([""], {}, "Unknown algorithm ''."),
        (["aes-100"], {}, "Unknown key size for aes: 100. Valid: 128, 192, 256."),
        (["aes"], {"key_bits": [128, 64]}, "Unknown key size for aes: 64. Valid: 128, 192, 256."),
        (["aes"], {"key_bits": [0]}, "Valid: 128, 192, 256."),
        (["aes-128"], {"key_bits": [256]}, "differs from the key size that you chose"),
        (["aes", "present"], {"key_bits": [80]}, "aes has no key of 80 bits. Valid: 128, 192, 256."),
        (["aes"], {"boards": ["due"]}, "Unknown board 'due'. Valid: uno, nano, micaz"),
        (["aes"], {"implementations": ["quick"]}, "Unknown implementation for aes: 'quick'. Valid: portable"),
        (["aes"], {"options": {"box": ["table"]}}, "Did you mean sbox?"),
        (["aes"], {"options": {"sbox": ["rom"]}}, "Valid: table, computed"),
        (["aes"], {"operations": ["sign"]}, "Unknown operation for aes: 'sign'. Valid: "),
        (["aes", "aes-cbc"], {"operations": ["packet"]}, "aes has no such operation."),
        (["aes-cbc"], {"iv_bits": [96]}, "Unknown IV size for aes-cbc: 96. Valid: 128."),
        (["aes-cbc"], {"bytes": [65537]}, "0 to 65,536 bytes"),
        (["aes-cbc"], {"bytes": [-1]}, "0 to 65,536 bytes"),
        (["aes"], {"bytes": [128]}, "such as aes-cbc"),
    ],
)
def test_a_bad_choice_is_named_with_the_valid_ones(algorithms, choices, message):
    with pytest.raises(InputError, match=re.escape(message)):
        runs(*algorithms, **choices)


@pytest.mark.parametrize(
    ("suited", "other", "choices", "reason"),
    [
        (["aes", "sha-256"], "desxl", {"key_bits": [128]}, "desxl has no key of 128 bits"),
        (["aes-cbc"], "hight-cbc", {"iv_bits": [128]}, "no such IV size"),
        (["aes"], "kasumi", {"implementations": ["avr-fast"]}, "no such implementation"),
        (["aes-cbc"], "aes", {"operations": ["packet"]}, "no such operation"),
    ],
)
def test_the_algorithms_that_lack_a_choice_are_listed(suited, other, choices, reason):
    found = unsuited(Selection(algorithms=[other, "all", *suited], boards=["uno"], **choices))
    assert list(found) == [other]
    assert reason in found[other]
    assert {run.variant.algorithm for run in runs(*suited, **choices)} == set(suited)


def test_a_pair_is_as_weak_as_its_base_unless_the_base_says_that_it_is_spared():
    algorithms = load_catalog().algorithms
    statuses = [algorithms[slug].manifest.security.status for slug in ("sha-1", "hmac-sha-1", "hmac-sha-256")]
    assert statuses == ["broken", "legacy", "sound"]


def test_a_broken_manifest_is_named_with_its_fault(tmp_path, monkeypatch):
    path = tmp_path / "block" / "mine" / "algorithm.toml"
    path.parent.mkdir(parents=True)
    path.write_text('name = "Mine"')
    monkeypatch.setenv("CIPHERBED_LIBRARY", str(tmp_path))
    with pytest.raises(InputError, match=re.escape(f"{path}: summary: is missing")):
        load_catalog()
