"""`cipherbed verify` on the public-key algorithms, with vectors from the standard and from OpenSSL."""

import hashlib
import json

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import dh, dsa, padding, rsa, utils

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.numeric import parameters
from cipherbed.bench.vectors import read_vectors
from cipherbed.bench.verify import sort_cases, verify
from cipherbed.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::cryptography.utils.CryptographyDeprecationWarning")


def outcomes(name):
    """The numbers of the cases that passed and failed, and why each other was skipped."""
    batches, skipped = sort_cases(read_vectors(str(name)), ["host"], ["assembly"], {})
    with LocalBoards(["host"], Wiring()) as local_boards:
        verdicts = [verify(batch, local_boards) for batch in batches]
    return (
        sorted(n for v in verdicts for n in v.passed),
        sorted(n for v in verdicts for n in v.failed),
        skipped,
    )


@pytest.fixture
def check(tmp_path):
    def run(algorithm, *cases):
        def digits(value):
            value = value.to_bytes(value.bit_length() // 8 + 1) if isinstance(value, int) else value
            return value.hex() if isinstance(value, bytes) else value

        cases = [{name: digits(value) for name, value in case.items()} for case in cases]
        (tmp_path / "cases.json").write_text(json.dumps({"algorithm": algorithm, "cases": cases}))
        return outcomes(tmp_path / "cases.json")

    return run


@pytest.mark.parametrize("algorithm", ["rsa", "dh", "dsa", "kcdsa"])
def test_known_answers_pass(algorithm):
    passed, failed, skipped = outcomes(algorithm)
    assert (bool(passed), failed, skipped) == (True, [], {})


def test_the_standards_examples_pass_and_other_hashes_are_skipped(cli, shared):
    done = cli("verify", shared / "vectors" / "kcdsa.json", "--board", "host", "--impl", "assembly", "--json")
    assert done.returncode == 0
    assert sorted(number for run in done.json["runs"] for number in run["passed"]) == [
        1,
        2,
        3,
        6,
        7,
        8,
        9,
        10,
    ]
    assert [(case["case"], case["reason"].partition(";")[0]) for case in done.json["skipped"]] == [
        (4, "its hash is sha-224"),
        (5, "its hash is has-160"),
    ]


@pytest.mark.parametrize("e", [3, 65_537])
def test_rsa_agrees_with_openssl(check, e):
    key = rsa.generate_private_key(e, 1024)
    numbers = key.private_numbers()
    digest_info = bytes.fromhex("3031300d060960864801650304020105000420") + hashlib.sha256(b"abc").digest()
    case = {"n": numbers.public_numbers.n, "e": e, "d": numbers.d, "p": numbers.p, "q": numbers.q}
    case["input"] = b"\0\1" + (b"\0" + digest_info).rjust(126, b"\xff")
    case["output"] = key.sign(b"abc", padding.PKCS1v15(), hashes.SHA256())
    other = key.sign(b"abd", padding.PKCS1v15(), hashes.SHA256())
    assert check("rsa", case, case | {"output": other}) == ([1], [2], {})


def test_diffie_hellman_agrees_with_openssl(check):
    p = parameters.oakley_group(1024).p
    ours, theirs = (dh.DHParameterNumbers(p, 2).parameters().generate_private_key() for _ in range(2))
    numbers = ours.private_numbers()
    public = {"p": p, "g": 2, "x": numbers.x, "y": numbers.public_numbers.y}
    secret = public | {"g": theirs.public_key().public_numbers().y, "y": theirs.exchange(ours.public_key())}
    assert check("dh", public, secret, secret | {"g": 2}) == ([1, 2], [3], {})


@pytest.mark.parametrize(("bits", "q_bits", "digest"), [(1024, 160, hashes.SHA1), (2048, 224, hashes.SHA256)])
def test_dsa_agrees_with_openssl(check, bits, q_bits, digest):
    group = parameters.group(bits, q_bits)
    key = dsa.DSAParameterNumbers(group.p, group.q, group.g).parameters().generate_private_key()
    x, y = key.private_numbers().x, key.public_key().public_numbers().y
    r, s = utils.decode_dss_signature(key.sign(b"abc", digest()))
    # OpenSSL keeps its nonce to itself, but the private key gives it away.
    z = int.from_bytes(hashlib.new(digest.name, b"abc").digest()[: q_bits // 8])
    k = (z + r * x) * pow(s, -1, group.q) % group.q
    case = vars(group) | {"x": x, "y": y, "k": k, "hash": digest.name, "input": b"abc", "r": r, "s": s}
    assert check("dsa", case, case | {"input": b"abd"}, case | {"s": group.q}) == ([1], [2, 3], {})


def test_a_case_that_cannot_be_run_is_skipped_with_the_reason(check):
    case = vars(parameters.group(512, 160)) | dict.fromkeys("xykrs", 2) | {"hash": "SHA-1", "input": b""}
    changes = {
        "it lacks k": {"k": None},
        "its key has 509 bits": {"p": 2**508},
        "its y is longer than its modulus": {"y": 2**512},
        "its q has 256 bits": {"q": 2**255},
        "is longer than its q": {"s": 2**160},
        "its input has 129 bytes": {"input": bytes(129)},
    }
    passed, failed, skipped = check("kcdsa", *(case | change for change in changes.values()))
    assert (passed, failed) == ([], [])
    for wanted, reason in zip(changes, skipped.values(), strict=True):
        assert wanted in reason
    with pytest.raises(InputError, match="case 1: needs its modulus"):
        check("kcdsa", {"q": 3})
