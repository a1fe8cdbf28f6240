"""cipherbed export-library: the folder builds on its own, and gives the right results."""

import hashlib
import json
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from cipherbed.catalog.library import load_catalog
from cipherbed.errors import InputError
from cipherbed.export.library.choice import choose, superseded_sources
from cipherbed.export.library.folder import RECORD, export_to

FEATURED = [one.slug for one in load_catalog().featured if not one.kind.numeric]


def export(folder, *names, implementation="portable", key_bits=None, options=None):
    return export_to(folder, choose(names, implementation, key_bits, options or {}))


def make(folder, *settings):
    done = subprocess.run(
        ["make", "-s", "-j2", *settings], cwd=folder, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")


def results(line):
    *shown, verdict = line.split()
    assert verdict == "ok"
    return dict(one.split("=") for one in shown)


def on_host(folder):
    make(folder, "CC=gcc", "CFLAGS=-O0 -Wall -Wextra")
    return results(subprocess.check_output([folder / "build/gcc/example"], text=True))


def gcm_tag(key_bytes):
    nonce, header, message = (bytes(range(first, first + n)) for first, n in ((64, 12), (96, 4), (128, 32)))
    return AESGCM(bytes(range(key_bytes))).encrypt(nonce, message, header)[-16:-8].hex()


def test_the_whole_catalogue_shares_one_folder(tmp_path):
    export(tmp_path, *FEATURED, "lea-gcm", "hmac-sha-512", "rsa", "dh")
    shown = on_host(tmp_path)
    assert list(shown) == [*FEATURED, "lea-gcm", "hmac-sha-512"]
    assert shown["aes-gcm"] == gcm_tag(16) != shown["lea-gcm"]
    assert shown["shake256"] == hashlib.shake_256(b"abc").hexdigest(8)
    assert (
        shown["ed25519"]
        == ed25519.Ed25519PrivateKey.from_private_bytes(bytes(range(32))).sign(b"abc")[:8].hex()
    )


def test_assembly_gives_on_an_uno_what_c_gives_on_the_host(tmp_path, first_line):
    names = ["aes-256-gcm", "aes-256-cbc", "hmac-sha-256", "chacha20", "shake128", "xtea"]
    export(tmp_path / "c", *names)
    variants = export(tmp_path / "avr", *names, implementation="avr-fast")
    assert [one.implementation for one in variants] == [*["avr-fast"] * 5, "portable"]
    make(tmp_path / "avr")
    shown = results(first_line(tmp_path / "avr/build/atmega328p/example.hex", "uno"))
    assert shown == on_host(tmp_path / "c")
    assert shown["aes-gcm"] == gcm_tag(32)
    assert json.loads((tmp_path / "avr/library.json").read_text())["platforms"] == "atmelavr"


def test_a_chosen_hash_replaces_the_one_that_a_signature_brings(tmp_path):
    export(tmp_path, "ecdsa-p256", "sha-256", "rsa", implementation="avr-fast")
    assert {path.name for path in (tmp_path / "src/hash/sha-256").glob("*.[cS]")} == {
        "message.c",
        "avr_fast.S",
    }


def test_a_second_export_adds_to_the_folder_and_replaces_its_own_files(tmp_path):
    export(tmp_path, "aes-gcm", "sha-256")
    (tmp_path / "notes.txt").write_text("mine")
    export(tmp_path, "aes-256-gcm", "x25519", implementation="bitsliced")
    shown = on_host(tmp_path)
    assert (list(shown), shown["aes-gcm"]) == (["aes-gcm", "sha-256", "x25519"], gcm_tag(32))
    assert not (tmp_path / "src/block/aes/tables.c").exists()
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(("exported", "cause"), [(True, "was changed since"), (False, "exists already")])
def test_a_users_file_is_never_replaced(exported, cause, tmp_path):
    if exported:
        export(tmp_path, "sha-256")
    (tmp_path / "Makefile").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    with pytest.raises(InputError, match=f"Makefile {cause}"):
        export(tmp_path, "aes-gcm")
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_a_record_cannot_name_a_file_outside(tmp_path):
    (tmp_path / RECORD).write_text(json.dumps({"variants": [], "digests": {"../other": ""}}))
    with pytest.raises(InputError, match="outside its folder"):
        export(tmp_path, "sha-256")


def test_two_versions_of_a_shared_part_are_refused():
    (fast,), (portable,) = (
        choose(["sha3-256"], "avr-fast", None, {}),
        choose(["ml-kem-512"], "portable", None, {}),
    )
    with pytest.raises(InputError, match="need different code in keccak/"):
        superseded_sources([fast, portable])


def test_the_default_key_is_a_sound_one(tmp_path):
    assert [one.key_bits for one in export(tmp_path, "present", "rsa", "aes")] == [128, 2048, 128]


@pytest.mark.parametrize(
    ("names", "settings", "cause"),
    [
        (["aes-128-gcm", "aes-256-cbc"], {}, "different values of CB_AES_KEY_BITS"),
        (["aes-128", "aes-256"], {}, "one key size of an algorithm"),
        (["aes"], {"implementation": "fast"}, "Unknown implementation"),
        (["aes"], {"implementation": "all"}, "one implementation of an algorithm"),
        (["aes"], {"key_bits": 64}, "Unknown key size"),
        (["aes"], {"options": {"sbox": ["all"]}}, "one value of sbox"),
        (["rsa"], {"implementation": "gmp"}, "cannot stand alone"),
    ],
)
def test_what_cannot_be_one_program_is_refused(names, settings, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        export(tmp_path, *names, **settings)
    assert not list(tmp_path.iterdir())
