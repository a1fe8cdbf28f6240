"""KEMs, signatures and key exchanges as sources: against ours, and as new algorithms."""

import hashlib

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from cipherbed.bench.byte_strings import calls
from cipherbed.bench.matrix import expand
from cipherbed.bench.prepare import prepare
from cipherbed.bench.request import Selection
from cipherbed.errors import InputError
from cipherbed_agent.contract import Call

NAMESPACE = "PQ_TOY_CLEAN_"
SIZES = {"PUBLICKEYBYTES": 32, "SECRETKEYBYTES": 40, "CIPHERTEXTBYTES": 32, "BYTES": 32}


def api(sizes, space=""):
    return "".join(f"#define {space}CRYPTO_{name} {size}\n" for name, size in sizes.items())


TOY_KEM = {
    "crypto_kem/toy/clean/api.h": api(SIZES, NAMESPACE)
    + f"""int {NAMESPACE}crypto_kem_keypair(unsigned char *, unsigned char *);
        int {NAMESPACE}crypto_kem_enc(unsigned char *, unsigned char *, const unsigned char *);
        int {NAMESPACE}crypto_kem_dec(unsigned char *, const unsigned char *, const unsigned char *);""",
    "crypto_kem/toy/clean/kem.c": f"""#include "fips202.h"
        #include "random.h"
        int {NAMESPACE}crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {{
            randombytes(sk, 7); randombytes(sk + 7, 33); sha3_256(pk, sk, 40); return 0; }}
        int {NAMESPACE}crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {{
            randombytes(ss, 32); for (int i = 0; i < 32; i++) ct[i] = ss[i] ^ pk[i]; return 0; }}
        int {NAMESPACE}crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {{
            sha3_256(ss, sk, 40); for (int i = 0; i < 32; i++) ss[i] ^= ct[i]; return 0; }}""",
    "common/random.h": "#define randombytes PQ_randombytes\nint randombytes(void *, unsigned long long);",
    "common/random.c": "#include <windows.h>\nint PQ_randombytes(void *out, unsigned long long n) { }",
}


class Drbg:
    """CTR_DRBG of SP 800-90A on AES-256, as NIST's KAT files use it."""

    def __init__(self, seed):
        self.key, self.value = bytes(32), 0
        self.draw(0, seed)

    def draw(self, length, mixed=bytes(48)):
        blocks = -(-length // 16)
        stream = Cipher(algorithms.AES(self.key), modes.CTR((self.value + 1).to_bytes(16))).encryptor()
        drawn, state = stream.update(bytes(16 * blocks))[:length], stream.update(mixed)
        self.key, self.value = state[:32], int.from_bytes(state[32:])
        return drawn


def kat(count):
    text = "# toy\n"
    for number in range(count):
        seed = bytes([number]) * 48
        random = Drbg(seed)
        sk = random.draw(7) + random.draw(33)
        pk, ss = hashlib.sha3_256(sk).digest(), random.draw(32)
        fields = {
            "seed": seed,
            "pk": pk,
            "sk": sk,
            "ct": bytes(a ^ b for a, b in zip(pk, ss, strict=True)),
            "ss": ss,
        }
        text += f"\ncount = {number}\n" + "".join(
            f"{name} = {data.hex().upper()}\n" for name, data in fields.items()
        )
    return text


def changed(files, name, old, new):
    (path,) = (path for path in files if path.rpartition("/")[2] == name)
    assert old in files[path]
    return files | {path: files[path].replace(old, new, 1)}


def test_a_new_kem_is_checked_by_its_kat_file(run, cli, saved):
    files = TOY_KEM | {"PQCkemKAT_40.rsp": kat(3)}
    (report,) = run(files, "uno")
    assert (report.algorithm, report.outcome, report.check) == ("toy", "passed", "vectors")
    assert (report.wire_bytes, report.context_bytes, report.leaks) == (
        {"public_key": 32, "ciphertext": 32},
        104,
        [],
    )
    assert report.flash_bytes > 1000  # Keccak counts.
    folder = saved(files)
    done = cli("verify", folder / "PQCkemKAT_40.rsp", "--source", folder, "--board", "uno")
    assert "Cases: 3 passed" in done.stdout

    (wrong,) = run(changed(files, "kem.c", "7); randombytes(sk + 7, 33)", "40)"), "host")
    assert wrong.reason.startswith(
        "for case 1 of PQCkemKAT_40.rsp, `keygen` gives a public key that is wrong"
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("ss[i] ^= ct[i]", "ss[i] ^= ct[i] & 127", "shared secret"),
        (
            "sha3_256(pk, sk, 40); return 0",
            "sha3_256(pk, sk, 40); return 1",
            "gives an error for a random input",
        ),
        (
            "sha3_256(pk, sk, 40);",
            "sha3_256(pk, sk, 40); sk[40] = 0;",
            "writes to offset 40 of its secret key",
        ),
    ],
)
def test_a_new_kem_with_no_vectors_must_still_work(old, new, cause, run):
    (report,) = run(changed(TOY_KEM, "kem.c", old, new), "host")
    assert report.outcome == "wrong-output"
    assert cause in report.reason


def test_sizes_are_limited_by_the_kind(source_of):
    with pytest.raises(
        InputError, match=r"its public key has 300,000 bytes\. For a KEM that may be 1 to 65,536"
    ):
        source_of(changed(TOY_KEM, "api.h", "PUBLICKEYBYTES 32", "PUBLICKEYBYTES 300000"))


ML_KEM = {
    "api.h": api({"PUBLICKEYBYTES": 800, "SECRETKEYBYTES": 64, "CIPHERTEXTBYTES": 768, "BYTES": 32}),
    "kem.c": """#include "crypto_kem.h"
        #include "randombytes.h"
        #include "ml_kem_512.h"
        static uint8_t whole[1632], public_key[800];
        int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
            randombytes(sk + 32, 32); randombytes(sk, 32); return their_ml_kem_512_keygen(pk, whole, sk); }
        int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
            uint8_t coins[99]; randombytes(coins, 99);
            return their_ml_kem_512_encapsulate(ct, ss, pk, coins + 67); }
        int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
            their_ml_kem_512_keygen(public_key, whole, sk);
            return their_ml_kem_512_decapsulate(ss, ct, whole); }""",
}


def test_a_kem_with_its_own_form_of_key_must_work_with_ours_on_each_side(run, foreign):
    files = foreign("ml-kem-512") | ML_KEM
    (report,) = run(files, "host", "ml-kem-512")
    assert (report.outcome, report.check, report.limits) == ("passed", "reference", [])
    assert {"interoperation", "forgeries", "bad-input"} <= report.checked.keys()

    # It agrees with itself, but is not ML-KEM.
    other = changed(
        files,
        "kem.c",
        "return their_ml_kem_512_encapsulate(ct, ss, pk, coins + 67);",
        "their_ml_kem_512_encapsulate(ct, ss, pk, coins); ++*ss; return 0;",
    )
    other = changed(
        other,
        "kem.c",
        "return their_ml_kem_512_decapsulate(ss, ct, whole);",
        "their_ml_kem_512_decapsulate(ss, ct, whole); ++*ss; return 0;",
    )
    for operation in ("encapsulate", "decapsulate"):
        (wrong,) = run(other, "host", "ml-kem-512", operations=[operation])
        assert (wrong.outcome, "shared secret" in wrong.reason) == ("wrong-output", True)


ED25519 = {
    "api.h": api({"PUBLICKEYBYTES": 32, "SECRETKEYBYTES": 64, "BYTES": 64}),
    "sign.c": """#include <string.h>
        #include "crypto_sign.h"
        #include "rng.h"
        #include "ed25519.h"
        typedef unsigned long long length;
        int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
            uint8_t seed[32]; randombytes(seed, 32); return their_ed25519_keygen(pk, sk, seed); }
        int crypto_sign(uint8_t *sm, length *smlen, const uint8_t *m, length mlen, const uint8_t *sk) {
            *smlen = mlen + 64; memmove(sm + 64, m, mlen); return their_ed25519_sign(sm, sm + 64, mlen, sk); }
        int crypto_sign_open(uint8_t *m, length *mlen, const uint8_t *sm, length smlen, const uint8_t *pk) {
            *mlen = smlen - 64; memmove(m, sm + 64, *mlen); return their_ed25519_verify(sm, m, *mlen, pk);
            }""",
}


def test_signed_messages_against_ours_and_as_a_new_algorithm(run, foreign, cli, saved):
    files = foreign("ed25519") | ED25519
    (known,), (new,) = run(files, "host", "ed25519"), run(files, "host")
    assert [(one.outcome, one.check) for one in (known, new)] == [
        ("passed", "reference"),
        ("passed", "own-host-build"),
    ]
    assert "Cases: 4 passed" in cli("verify", "ed25519", "--source", saved(files), "--board", "host").stdout
    (alone,) = run(files, "host", "ed25519", operations=["verify"])
    assert alone.outcome == "passed", alone.reason
    (gullible,) = run(
        changed(files, "sign.c", "return their_ed25519_verify(sm, m, *mlen, pk)", "return 0"), "host"
    )
    assert gullible.reason.startswith('broken promise "forgeries are rejected"')


ECDSA = """algorithm = "ecdsa-p256"
    headers = "ecdsa_p256.h"
    code = "#define F(name) their_ecdsa_p256_##name"
    calls.keygen = "uint8_t r[32]; cb_randombytes(r, 32); return F(keygen)(public_key, secret_key, r)"
    calls.sign = "return their_ecdsa_p256_sign(signature, message, length, secret_key)"
    calls.verify = "return their_ecdsa_p256_verify(signature, message, length, public_key)"
"""


def test_a_signature_may_have_a_random_nonce_but_not_the_same_one_twice(run, foreign):
    files = foreign("ecdsa-p256") | {"cipherbed.toml": ECDSA}
    start = "their_nonces_first(&nonces, secret_key, signature);"

    def with_nonces_of(statement):
        return changed(
            files,
            "ecdsa_p256.c",
            start,
            f"uint8_t r[32] = {{0}}; {statement}" + start.replace("signature", "r"),
        )

    (random,) = run(with_nonces_of("int cb_randombytes(uint8_t *, size_t); cb_randombytes(r, 32);"), "host")
    assert (random.outcome, random.check) == ("passed", "reference")
    (fixed,) = run(with_nonces_of(""), "host")
    assert "it uses a nonce twice" in fixed.reason


def test_the_public_key_within_a_secret_key_is_no_secret():
    public, secret = bytes(range(64)), bytes(range(100, 132))

    def marked(secret_key):
        prototype = calls.Prototype("exchange", ("shared", "secret_key"), outputs=("shared",))
        values = {"secret_key": secret_key, "public_key": public}
        call = calls.Call(prototype, {"shared": 32, "secret_key": len(secret_key)}, values, 1)
        return [(one.offset, one.length) for one in call.invocation().secrets]

    assert marked(secret) == [(0, 32)]
    assert marked(secret + public + secret) == [(0, 32), (96, 32)]
    assert marked(public[:33] + secret) == [(32, 33)]


def test_a_verifier_needs_no_other_call(run, foreign):
    lines = [line for line in ECDSA.splitlines() if "calls.keygen" not in line and "calls.sign" not in line]
    (report,) = run(foreign("ecdsa-p256") | {"cipherbed.toml": "\n".join(lines)}, "host")
    assert (report.outcome, [one.operation for one in report.measurements]) == ("passed", ["verify"])


def test_bad_input_is_a_limit_where_the_interface_promises_nothing(run, foreign):
    files = foreign("x25519") | {
        "api.h": api({"BYTES": 32, "SCALARBYTES": 32}),
        "mult.c": """#include "x25519.h"
            int crypto_scalarmult_base(uint8_t *q, const uint8_t *n) { return their_x25519_keygen(q, n); }
            int crypto_scalarmult(uint8_t *q, const uint8_t *n, const uint8_t *p) { their_x25519_exchange(q,
            n, p); return 0; }""",
    }
    (report,) = run(files, "host", "x25519")
    assert (report.outcome, report.limits) == (
        "passed",
        ["takes some keys or signatures that the standard forbids"],
    )
    calls = 'algorithm = "x25519"\nheaders = "x25519.h"\n'
    calls += 'calls.exchange = "their_x25519_exchange(shared, secret_key, peer_key)"'
    (strict,) = run(files | {"cipherbed.toml": calls}, "host")
    assert strict.reason.endswith("declare limits.unchecked_input in cipherbed.toml")


def test_a_new_exchange_must_agree(run, toy):
    (report,) = run(changed(toy("key-exchange"), "cb_toy.c", "183u", "181u"), "host")
    assert report.reason.startswith('broken promise "both sides get the same secret"')


def test_a_job_raises_the_limit_on_cycles(source_of, toy):
    source = source_of(toy("kem"))

    def limits(max_cycles):
        (spec,) = expand(
            Selection(source=source.digest, boards=["host"], samples=1, max_cycles=max_cycles), source
        )
        return {step.cycle_limit for step in prepare(spec, source).plan.steps if isinstance(step, Call)}

    assert (limits(None), limits(10), limits(10**10)) == ({4 * 10**9}, {4 * 10**9}, {10**10})
