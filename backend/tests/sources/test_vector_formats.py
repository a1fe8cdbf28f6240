"""The text formats of vectors. The answers come from Python's own libraries."""

import hashlib
import hmac
import json
from functools import reduce

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESCCM, AESGCM

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.vectors import read_vectors
from cipherbed.bench.verify import sort_cases, verify
from cipherbed.errors import InputError
from cipherbed.vectors.files import parse_vectors

KEY = bytes(range(16))


def aes(mode, data):
    return Cipher(algorithms.AES(KEY), mode).encryptor().update(data)


def estream(length):
    stream = aes(modes.CTR(KEY), bytes(length))
    pieces = [int.from_bytes(stream[at : at + 64]) for at in range(0, length, 64)]
    fields = {"key": KEY, "IV": KEY}
    fields |= {f"stream[{at}..{at + 63}]": stream[at : at + 64] for at in (0, 100, length - 64)}
    fields["xor-digest"] = reduce(int.__xor__, pieces).to_bytes(64)
    lines = [
        f"{name:>28} = " + data.hex("\n", 16).upper().replace("\n", "\n" + " " * 31)
        for name, data in fields.items()
    ]
    return (
        "Primitive Name: AES-CTR\n=======\nKey size: 128 bits\n\nSet 1, vector#  0:\n"
        + "\n".join(lines)
        + "\n"
    )


CBC = f"""# CAVS 11.1
# AESVS MMT test data for CBC

[ENCRYPT]

COUNT = 0
KEY = {KEY.hex()}
IV = {KEY.hex()}
PLAINTEXT = {bytes(32).hex()}
CIPHERTEXT = {aes(modes.CBC(KEY), bytes(32)).hex()}

[DECRYPT]

COUNT = 0
KEY = {KEY.hex()}
IV = {KEY.hex()}
CIPHERTEXT = {aes(modes.CBC(KEY), KEY).hex()}
PLAINTEXT = {KEY.hex()}
"""
SHA = f"""#  "SHA-256 ShortMsg" information
[L = 32]

Len = 0
Msg = 00
MD = {hashlib.sha256().hexdigest()}

Len = 5
Msg = 68
MD = {"00" * 32}
"""
HMAC = f"""Count = 0
Klen = 16
Tlen = 16
Key = {KEY.hex()}
Msg = 61
Mac = {hmac.digest(KEY, b"a", "sha256")[:16].hex()}
"""
LWC = f"""Count = 1
Key = {KEY.hex()}
Nonce = {bytes(range(16, 32)).hex()}
PT =
AD =
CT = 4F9C278211BEC9316BF68F46EE8B2EC6
"""


@pytest.fixture
def check(saved):
    def check(text, algorithm=None, board="host"):
        vectors = read_vectors(str(saved({"v.txt": text}) / "v.txt"), algorithm)
        batches, skipped = sort_cases(vectors, [board], ["portable"], {})
        if not batches:
            return [], [], skipped
        with LocalBoards([board], Wiring()) as local_boards:
            (verdict,) = [verify(batch, local_boards) for batch in batches]
        return verdict.passed, verdict.reasons, skipped

    return check


def test_each_format_passes(check):
    assert check(CBC) == ([1, 2], [], {})
    assert check(SHA) == ([1], [], {2: "its message is not a whole number of bytes"})
    assert check(HMAC, "hmac-sha-256") == ([1], [], {})
    assert check(LWC, "ascon-aead128") == ([1], [], {})
    assert check(estream(512) + estream(4608), board="uno") == ([1, 2], [], {})


@pytest.mark.parametrize(
    ("length", "field", "complaint"),
    [(512, "[100..163]", "from byte 100"), (512, "xor-digest", "XOR digest"), (1 << 17, "131071]", "131008")],
)
def test_each_part_of_a_keystream_counts(length, field, complaint, check):
    before, mark, after = estream(length).partition(f"{field} = ")
    _, (reason,), _ = check(before + mark + ("0" if after[0] != "0" else "1") + after[1:])
    assert complaint in reason


SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: ("# M\xfcller\n" + text).encode("latin-1"),
    "double-spaced": lambda text: text.replace("\n", " \t\n\n").encode(),
    "spaced hex": lambda text: (
        text.replace(KEY.hex(), KEY.hex(" ")).replace(KEY.hex().upper(), KEY.hex(":")).encode()
    ),
    "upper case": lambda text: text.upper().replace(" = ", "=").encode(),
}


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
@pytest.mark.parametrize("text", [CBC, LWC, estream(512)], ids=["rsp", "kat", "estream"])
def test_however_it_is_saved_it_has_the_same_cases(text, save):
    assert parse_vectors("v", save(text)).cases == parse_vectors("v", text.encode()).cases


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CBC.replace("KEY = 00", "KEY = 0"), "line 7: `key` has an odd number"),
        (CBC.replace("KEY = 00", "KEY = 0O"), "line 7: `key` has a character that is not a hex digit"),
        (CBC.replace("PLAINTEXT", "PLAINTXT", 1), "line 9: `plaintxt` is not a field"),
        (LWC + "\nCount = 2\nKey = 00\nPT = 00", "the case at line 8 has no answer"),
        (estream(512).replace("[0..63]", "[0..64]"), r"`stream\[0..64\]` has 64 bytes"),
        (LWC, "Give --algorithm NAME"),
        ("Dear reader", "no test vectors in a format"),
    ],
    ids=range(7),
)
def test_a_bad_file_names_its_line(text, cause, check):
    with pytest.raises(InputError, match=cause):
        check(text)


def test_a_file_for_another_mode_is_refused(check):
    with pytest.raises(InputError, match="says CFB8, so it is not for aes-cfb"):
        check(CBC.replace("for CBC", "for CFB8"), "aes-cfb")


def test_sections_for_other_hashes_are_skipped(check):
    other = HMAC.replace(
        hmac.digest(KEY, b"a", "sha256")[:16].hex(), hmac.digest(KEY, b"a", "sha1")[:16].hex()
    )
    passed, reasons, skipped = check(
        f"[L=20]\n{other}\n[L=32]\n{HMAC}\n[Rounds = 8]\n{other}", "hmac-sha-256"
    )
    assert (passed, reasons, skipped[1]) == ([2], [], "it is for the hash with L=20")
    assert "[Rounds = 8], which Cipherbed does not understand" in skipped[3]


def test_values_given_once_and_cases_that_must_be_refused(check):
    sealed = AESCCM(KEY, 8).encrypt(KEY[:13], b"hi", b"")
    forged = sealed[:-1] + bytes([sealed[-1] ^ 1])

    def file(second):
        case = f"Nonce = {KEY[:13].hex()}\nAdata = 00\nCT = "
        return f"""[Alen = 0, Plen = 2, Nlen = 13, Tlen = 8]\nKey = {KEY.hex()}
            Count = 0\n{case}{sealed.hex()}\nResult = Pass\nPayload = 6869
            Count = 1\n{case}{second.hex()}\nResult = Fail"""

    assert check(file(forged), "aes-ccm") == ([1, 2], [], {})
    assert check(file(sealed), "aes-ccm")[1] == ["the tag of case 2, which is a forgery, was accepted"]


def cbc_monte_carlo():
    key, iv, block, text = KEY, KEY, bytes(16), ""
    for _ in range(2):
        text += f"KEY = {key.hex()}\nIV = {iv.hex()}\nPT = {block.hex()}\n"
        chain = Cipher(algorithms.AES(key), modes.CBC(iv)).encryptor()
        for _ in range(1000):
            block, iv = iv, chain.update(block)
        text += f"CT = {iv.hex()}\n\n"
        key = bytes(a ^ b for a, b in zip(key, iv, strict=True))
    return text


def test_monte_carlo_tests_are_run_even_with_no_header(check):
    assert check(cbc_monte_carlo(), "aes-cbc") == ([1, 2], [], {})
    digests = [bytes(32)] * 3
    for _ in range(1000):
        digests = [*digests[1:], hashlib.sha256(b"".join(digests)).digest()]
    text = f"[L = 32]\nSeed = {bytes(32).hex()}\nCOUNT = 0\nMD = {digests[-1].hex()}\n"
    assert check(text, "sha-256", "pxa255") == ([1], [], {})
    assert (
        "Monte Carlo test of case 1 is wrong"
        in check(text.replace("Seed = 00", "Seed = 01"), "sha-256")[1][0]
    )


SEALED = AESGCM(KEY).encrypt(KEY[:12], b"hi", b"a")
GCM = {"key": KEY.hex(), "iv": KEY[:12].hex(), "aad": "61", "ct": SEALED[:2].hex(), "tag": SEALED[2:].hex()}
FORGED = GCM | {"tag": "00" * 16}


def grouped(algorithm, group, *tests, **top):
    numbered = [{"tcId": number, **test} for number, test in enumerate(tests, 1)]
    return json.dumps({"algorithm": algorithm, **top, "testGroups": [{**group, "tests": numbered}]})


ACVP = grouped(
    "ACVP-AES-GCM",
    {"testType": "AFT", "direction": "decrypt"},
    GCM | {"pt": "6869"},
    FORGED | {"testPassed": False},
    vsId=1,
)
WYCHEPROOF = grouped(
    "AES-GCM",
    {"type": "AeadTest"},
    GCM | {"msg": "6869", "result": "valid"},
    FORGED | {"msg": "", "result": "invalid"},
)
CRYPTOPP = f"""AlgorithmType: AuthenticatedSymmetricCipher
Name: AES/GCM
Key: {KEY.hex(" ")}
IV: {KEY[:6].hex()} \\
    {KEY[6:12].hex()}
Header: "a"
Plaintext: "hi"
Ciphertext: {GCM["ct"]}
MAC: {GCM["tag"]}
Test: Encrypt
MAC: r16 00
Test: NotVerify
"""
NESSIE = f"""Primitive Name: Sha-256
Set 1, vector#  0:
    message="abc"
    hash={hashlib.sha256(b"abc").hexdigest().upper()}
Set 2, vector#  8:
    message=8 zero bits
    hash={hashlib.sha256(bytes(1)).hexdigest().upper()}
"""
OTHERS = {"acvp": ACVP, "wycheproof": WYCHEPROOF, "cryptopp": CRYPTOPP, "nessie": NESSIE}


@pytest.mark.parametrize("text", OTHERS.values(), ids=OTHERS)
def test_other_formats_name_their_algorithm_and_pass(text, check):
    assert check(text) == ([1, 2], [], {})
    saved_on_windows = text.replace("\n", "\r\n").encode("utf-16")
    assert parse_vectors("v", saved_on_windows).cases == parse_vectors("v", text.encode()).cases


def test_what_is_not_understood_judges_nothing(check):
    unknown = CRYPTOPP.replace("Header:", "Tweak: 01\nHeader:")
    assert set(check(unknown)[2].values()) == {"it sets `tweak`, which Cipherbed does not understand"}
    assert "of the type `LDT`" in check(ACVP.replace("AFT", "LDT"))[2][1]
    with pytest.raises(InputError, match="it has questions only"):
        check(grouped("SHA2-256", {"testType": "AFT"}, {"msg": "00"}, vsId=1))


def test_verify_runs_a_source(cli, saved, sample):
    folder = saved(sample("felics"), "Speck_64_128_v01/source")
    assert "Cases: 1 passed" in cli("verify", folder / "test_vectors.c", "--board", "host").stdout
    zeros = {"key": "00" * 16, "input": "00" * 8, "output": "00" * 8}
    wrong = saved({"v.json": json.dumps({"algorithm": "mine", "cases": [zeros]})}) / "v.json"
    done = cli("verify", wrong, "--source", folder, "--board", "host", "--json")
    assert (done.returncode, done.json["runs"][0]["failed"]) == (1, [1])
