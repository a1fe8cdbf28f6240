"""The text formats of vectors. The answers come from Python's own libraries."""

import hashlib
import hmac
import json
from functools import reduce

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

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
        (CBC.replace("MMT", "MCT"), "Monte Carlo"),
        (LWC + "\nCount = 2\nKey = 00\nPT = 00", "the case at line 8 has no answer"),
        (estream(512).replace("[0..63]", "[0..64]"), r"`stream\[0..64\]` has 64 bytes"),
        (LWC, "Give --algorithm NAME"),
        ("Dear reader", "no test vectors in a format"),
    ],
    ids=range(8),
)
def test_a_bad_file_names_its_line(text, cause, check):
    with pytest.raises(InputError, match=cause):
        check(text)


def test_verify_runs_a_source(cli, saved, sample):
    folder = saved(sample("felics"), "Speck_64_128_v01/source")
    assert "Cases: 1 passed" in cli("verify", folder / "test_vectors.c", "--board", "host").stdout
    zeros = {"key": "00" * 16, "input": "00" * 8, "output": "00" * 8}
    wrong = saved({"v.json": json.dumps({"algorithm": "mine", "cases": [zeros]})}) / "v.json"
    done = cli("verify", wrong, "--source", folder, "--board", "host", "--json")
    assert (done.returncode, done.json["runs"][0]["failed"]) == (1, [1])
