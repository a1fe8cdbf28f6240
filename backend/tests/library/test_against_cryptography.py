"""Today's algorithms against OpenSSL and Python's integers, on seeded and on extreme inputs.

The code is built twice: with the 32-bit words of most CPUs, and with the 16-bit ones of an AVR.
"""

import ctypes
import hashlib
import itertools
import random
import subprocess

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, mldsa, mlkem, x25519
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature, encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESCCM, AESGCM, ChaCha20Poly1305

from cipherbed.catalog.library import load_catalog
from cipherbed.export.library.choice import choose
from cipherbed.export.library.folder import export_to

ALGORITHMS = load_catalog().algorithms
SYMMETRIC = [
    "aes-gcm",
    "aes-ccm",
    "chacha20-poly1305",
    "sha-512",
    "sha3-256",
    "sha3-512",
    "shake128",
    "shake256",
]
P25519, ORDER_25519 = 2**255 - 19, 2**252 + 27742317777372353535851937790883648493
P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
ORDER_256 = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
CURVE = ec.SECP256R1()


class Library:
    def __init__(self, path):
        self.symbols = ctypes.CDLL(str(path))

    def status(self, name, *arguments):
        converted = (ctypes.c_size_t(one) if isinstance(one, int) else one for one in arguments)
        return getattr(self.symbols, "cb_" + name.replace("-", "_"))(*converted)

    def call(self, name, sizes, *arguments):
        """The status, and the outputs of these sizes, which are the first arguments."""
        outputs = [ctypes.create_string_buffer(b"\xee" * size, size) for size in sizes]
        return self.status(name, *outputs, *arguments), *(output.raw for output in outputs)

    def number(self, name, *arguments):
        words = (one.to_bytes(32, "little") if isinstance(one, int) else one for one in arguments)
        return int.from_bytes(self.call(name, [32], *words)[1], "little")

    def verifies(self, slug, signature, message, key):
        return self.status(f"{slug}_verify", signature, message, len(message), key) == 0


def built(folder, slugs, implementation, has_mul64):
    export_to(folder, choose(slugs, implementation, None, {}))
    flags = ["-std=c99", "-O1", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-shared", "-fPIC"]
    flags += ["-fsanitize=undefined", "-fno-sanitize-recover=all", f"-DCB_HAS_MUL64={has_mul64}"]
    sources = (folder / "src").rglob("*.c")
    subprocess.run(["gcc", *flags, "-Isrc", *sources, "-o", "library.so"], cwd=folder, check=True)
    return Library(folder / "library.so")


@pytest.fixture(scope="module", params=[1, 0], ids=["32-bit", "16-bit"])
def has_mul64(request):
    return request.param


@pytest.fixture(scope="module")
def library(has_mul64, tmp_path_factory):
    on_strings = [slug for slug, algorithm in ALGORITHMS.items() if algorithm.kind.vector_fields]
    return built(tmp_path_factory.mktemp("library"), [*SYMMETRIC, *on_strings], "portable", has_mul64)


@pytest.fixture(scope="module")
def fast_curves(has_mul64, tmp_path_factory):
    """`word32` has the C that the curves' assembly implementations share."""
    slugs = ["x25519", "ed25519", "ecdh-p256", "ecdsa-p256"]
    return built(tmp_path_factory.mktemp("curves"), slugs, "word32", has_mul64)


@pytest.fixture(params=["portable", "word32"])
def curves(request, library, fast_curves):
    return library if request.param == "portable" else fast_curves


@pytest.fixture
def draw():
    return random.Random(1)


def extremes(draw, modulus, limit):
    """Below `limit`: near the ends, near the modulus, and of words that are all ones or all zeros."""
    near = [
        base + step for base in (0, modulus, 2 * modulus, 2**255, 2**256) for step in (-39, -2, -1, 0, 1, 38)
    ]
    words = [b"\0\0", b"\xff\xff", b"\1\0", b"\0\x80"]
    patterns = [
        int.from_bytes(b"".join(draw.choices(words, (3, 5, 1, 1), k=16)), "little") for _ in range(40)
    ]
    return [one for one in (*near, *patterns, draw.getrandbits(256)) if 0 <= one < limit]


def test_the_field_of_curve25519_with_unreduced_elements(library, draw):
    values = extremes(draw, P25519, 2**256)
    for a, b in itertools.product(values, repeat=2):
        for name, right in (("add", a + b), ("subtract", a - b), ("multiply", a * b)):
            assert (library.number(f"f25519_{name}", a, b) - right) % P25519 == 0, (name, a, b)
    for a in values:
        assert (library.number("f25519_square", a) - a * a) % P25519 == 0
        assert (library.number("f25519_invert", a) - pow(a, P25519 - 2, P25519)) % P25519 == 0
        number = ctypes.create_string_buffer(a.to_bytes(32, "little"), 32)
        library.status("f25519_add_times_a24", number, a.to_bytes(32, "little"))
        assert (int.from_bytes(number.raw, "little") - 121667 * a) % P25519 == 0
        number.raw = a.to_bytes(32, "little")
        library.status("f25519_reduce", number)
        assert int.from_bytes(number.raw, "little") == a % P25519


def test_the_field_and_the_scalars_of_p256(library, draw):
    inverse = pow(2**256, -1, P256)
    for a, b in itertools.product(extremes(draw, P256, P256), repeat=2):
        for name, right in (("add", a + b), ("subtract", a - b), ("multiply", a * b * inverse)):
            assert library.number(f"p256_{name}", a, b) == right % P256, (name, a, b)
        assert library.number("p256_square", a) == a * a * inverse % P256
    order = ctypes.byref(ctypes.c_char.in_dll(library.symbols, "cb_p256_order"))
    for a, b in itertools.product(extremes(draw, ORDER_256, 2**256), extremes(draw, ORDER_256, ORDER_256)):
        assert library.number("mod_multiply", a, b, order) * 2**256 % ORDER_256 == a * b % ORDER_256
        assert library.number("mod_multiply", a, b, order) < ORDER_256


def test_x25519(curves, draw):
    secrets = [bytes(32), b"\xff" * 32, *(draw.randbytes(32) for _ in range(3))]
    refused = 0
    for secret, u in zip(itertools.cycle(secrets), extremes(draw, P25519, 2**256)):
        key, peer = x25519.X25519PrivateKey.from_private_bytes(secret), u.to_bytes(32, "little")
        assert curves.call("x25519_keygen", [32], secret) == (0, key.public_key().public_bytes_raw())
        try:
            right = 0, key.exchange(x25519.X25519PublicKey.from_public_bytes(peer))
        except ValueError:
            right, refused = (-1, bytes(32)), refused + 1
        assert curves.call("x25519_exchange", [32], secret, peer) == right
    assert refused >= 5


def point(scalar):
    numbers = ec.derive_private_key(scalar, CURVE).public_key().public_numbers()
    return numbers.x.to_bytes(32) + numbers.y.to_bytes(32)


def p256_scalars(draw):
    ends = [*range(1, 9), *range(ORDER_256 - 8, ORDER_256), 2**64, 2**192, ORDER_256 // 2, ORDER_256 // 2 + 1]
    return [*ends, *filter(None, extremes(draw, ORDER_256, ORDER_256)[-12:])]


def test_ecdh_p256(curves, draw):
    for scalar in p256_scalars(draw):
        other, secret = draw.choice([1, ORDER_256 - 1, draw.randrange(1, ORDER_256)]), scalar.to_bytes(32)
        assert curves.call("ecdh_p256_keygen", [64], secret) == (0, point(scalar))
        shared = point(scalar * other % ORDER_256)[:32]
        assert curves.call("ecdh_p256_exchange", [32], secret, point(other)) == (0, shared)


def test_ecdh_p256_where_the_last_addition_doubles(curves):
    """That is for twice the last digit: of a window, or of the last block of curves/fast's comb."""
    teeth = [sum(signs[n] << 13 * n for n in range(5)) for signs in itertools.product((-1, 1), repeat=5)]
    for digit in (*range(-31, 32, 2), *(tooth << 195 for tooth in teeth)):
        scalar = 2 * digit % ORDER_256
        assert curves.call("ecdh_p256_keygen", [64], scalar.to_bytes(32)) == (0, point(scalar))
        assert curves.call("ecdh_p256_exchange", [32], scalar.to_bytes(32), point(1)) == (
            0,
            point(scalar)[:32],
        )


def test_ecdh_p256_refuses_bad_scalars_and_points(curves):
    for scalar in (0, ORDER_256, 2**256 - 1):
        assert curves.call("ecdh_p256_keygen", [64], scalar.to_bytes(32)) == (-1, bytes(64))
        assert curves.call("ecdh_p256_exchange", [32], scalar.to_bytes(32), point(1)) == (-1, bytes(32))
    on_axis = ec.EllipticCurvePublicKey.from_encoded_point(CURVE, b"\2" + bytes(32)).public_numbers().y
    secret = (5).to_bytes(32)
    assert curves.call("ecdh_p256_exchange", [32], secret, bytes(32) + on_axis.to_bytes(32))[0] == 0
    for peer in (bytes(64), point(1)[:32] + point(2)[32:], P256.to_bytes(32) + on_axis.to_bytes(32)):
        assert curves.call("ecdh_p256_exchange", [32], secret, peer) == (-1, bytes(32))


def test_ecdsa_p256(curves, draw):
    deterministic = ec.ECDSA(hashes.SHA256(), deterministic_signing=True)
    for scalar in p256_scalars(draw):
        message = draw.randbytes(draw.randrange(130))
        r, s = decode_dss_signature(ec.derive_private_key(scalar, CURVE).sign(message, deterministic))
        signature = r.to_bytes(32) + s.to_bytes(32)
        assert curves.call("ecdsa_p256_sign", [64], message, len(message), scalar.to_bytes(32)) == (
            0,
            signature,
        )
        assert curves.verifies("ecdsa_p256", signature, message, point(scalar))
    for wrong in ((0, s), (r, 0), (0, 0), (ORDER_256, s), (r, ORDER_256), (r, s + 1), (s, r)):
        assert not curves.verifies(
            "ecdsa_p256", b"".join(n.to_bytes(32) for n in wrong), message, point(scalar)
        )


def test_ecdsa_p256_where_its_two_points_are_equal_or_opposite(curves):
    """With the key e / r, both terms of a verification are the same point."""
    e, k = int.from_bytes(hashlib.sha256(b"abc").digest()), 12345
    r = int.from_bytes(point(k)[:32])
    key, s = e * pow(r, -1, ORDER_256) % ORDER_256, 2 * e * pow(k, -1, ORDER_256) % ORDER_256
    public = ec.derive_private_key(key, CURVE).public_key()
    public.verify(encode_dss_signature(r, s), b"abc", ec.ECDSA(hashes.SHA256()))
    assert curves.verifies("ecdsa_p256", r.to_bytes(32) + s.to_bytes(32), b"abc", point(key))
    assert not curves.verifies("ecdsa_p256", r.to_bytes(32) + s.to_bytes(32), b"abc", point(ORDER_256 - key))


def test_ed25519(curves, draw):
    for seed in (bytes(32), b"\xff" * 32, *(draw.randbytes(32) for _ in range(30))):
        key, message = ed25519.Ed25519PrivateKey.from_private_bytes(seed), draw.randbytes(draw.randrange(200))
        public, signature = key.public_key().public_bytes_raw(), key.sign(message)
        assert curves.call("ed25519_keygen", [32, 64], seed) == (0, public, seed + public)
        assert curves.call("ed25519_sign", [64], message, len(message), seed + public) == (0, signature)
        assert curves.verifies("ed25519", signature, message, public)
        unreduced = (int.from_bytes(signature[32:], "little") + ORDER_25519).to_bytes(32, "little")
        assert not curves.verifies("ed25519", signature[:32] + unreduced, message, public)
        assert not curves.verifies("ed25519", signature, message, draw.randbytes(32))


def test_ed25519_takes_no_signature_under_a_key_of_small_order(curves):
    of_order_8 = bytes.fromhex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05")
    small = [
        *(y.to_bytes(32, "little") for y in (0, 1, P25519 - 1, P25519, P25519 + 1, 2**255 + 1)),
        of_order_8,
    ]
    for key, r, message in itertools.product(small, small[:2], range(24)):
        assert not curves.verifies("ed25519", r + bytes(32), bytes([message]), key)


@pytest.mark.parametrize("size", [512, 768, 1024])
def test_ml_kem(library, draw, size):
    slug, outside = f"ml-kem-{size}", getattr(mlkem, f"MLKEM{size}PrivateKey", None)
    sizes = ALGORITHMS[slug].manifest.sizes
    for _ in range(20):
        seed = draw.randbytes(64)
        _, public, secret = library.call(f"{slug}_keygen", [sizes["public_key"], sizes["secret_key"]], seed)
        _, ciphertext, shared = library.call(
            f"{slug}_encapsulate", [sizes["ciphertext"], 32], public, draw.randbytes(32)
        )
        changed = bytearray(ciphertext)
        changed[draw.randrange(len(changed))] ^= 1 << draw.randrange(8)
        assert library.call(f"{slug}_decapsulate", [32], ciphertext, secret) == (0, shared)
        for other in (bytes(changed), b"\xff" * len(changed)):
            rejection = hashlib.shake_256(seed[32:] + other).digest(32)
            assert library.call(f"{slug}_decapsulate", [32], other, secret) == (0, rejection)
        if outside:  # `cryptography` leaves out the smallest.
            key = outside.from_seed_bytes(seed)
            assert (key.public_key().public_bytes_raw(), key.decapsulate(ciphertext)) == (public, shared)

    for coefficient, status in ((3328, 0), (3329, -1)):
        edited = public[:-35] + (coefficient << 12).to_bytes(3, "little") + public[-32:]
        assert library.call(f"{slug}_encapsulate", [sizes["ciphertext"], 32], edited, bytes(32))[0] == status
    damaged = secret[:-33] + bytes([secret[-33] ^ 1]) + secret[-32:]
    assert library.call(f"{slug}_decapsulate", [32], ciphertext, damaged) == (-1, bytes(32))


@pytest.mark.parametrize("width", [1, 4, 5, 10, 11])
def test_ml_kem_compresses_every_coefficient_as_defined(library, width):
    for start in range(0, 3329, 256):
        coefficients = [min(start + n, 3328) for n in range(256)]
        _, packed = library.call("ml_kem_pack", [32 * width], (ctypes.c_uint16 * 256)(*coefficients), width)
        rounded = (((a << width) + 1664) // 3329 % 2**width for a in coefficients)
        assert int.from_bytes(packed, "little") == sum(a << width * n for n, a in enumerate(rounded))


@pytest.mark.parametrize("high_values", [44, 16])
def test_ml_dsa_decomposes_at_every_border_as_defined(library, high_values):
    q, parameters = 8380417, bytes(6) + bytes([high_values, 0])
    step = (q - 1) // high_values
    for a in (n % q for border in range(0, q, step // 2) for n in range(border - 2, border + 3)):
        low = (a + step // 2 - 1) % step - step // 2 + 1
        right = (0, low - 1) if a - low == q - 1 else ((a - low) // step, low)
        number = ctypes.c_uint32(a)
        high = library.status("ml_dsa_decompose", ctypes.byref(number), parameters) & 255
        assert (high, number.value) == (right[0], right[1] % q)


@pytest.mark.parametrize(("size", "omega", "rows"), [(44, 80, 4), (65, 55, 6), (87, 75, 8)])
def test_ml_dsa(library, draw, size, omega, rows):
    slug = f"ml-dsa-{size}"
    sizes = ALGORITHMS[slug].manifest.sizes
    for _ in range(6):
        seed, message = draw.randbytes(32), draw.randbytes(draw.randrange(200))
        key = getattr(mldsa, f"MLDSA{size}PrivateKey").from_seed_bytes(seed)
        _, public, secret = library.call(f"{slug}_keygen", [sizes["public_key"], sizes["secret_key"]], seed)
        assert public == key.public_key().public_bytes_raw()
        _, signature = library.call(f"{slug}_sign", [sizes["signature"]], message, len(message), secret)
        key.public_key().verify(signature, message)
        assert library.verifies(slug, signature, message, public)
        assert library.verifies(slug, key.sign(message), message, public)
        assert not library.verifies(slug, signature, message + b"\0", public)

    # The same hints in another encoding, and counts that point past them.
    start = len(signature) - omega - rows
    head, hints, ends = signature[:start], signature[start:-rows], signature[-rows:]
    assert 2 <= ends[0] <= ends[-1] < omega
    for other in (hints[1::-1] + hints[2:] + ends, hints[:-1] + b"\1" + ends, hints + ends[:-1] + b"\xff"):
        assert not library.verifies(slug, head + other, message, public)


def sealed(library, slug, init, message, aad, tag_bytes=16):
    context, ciphertext, tag = (ctypes.create_string_buffer(n) for n in (1024, len(message), tag_bytes))
    library.status(f"{slug}_{init[0]}", context, *init[1:])
    if slug == "aes-ccm":
        assert library.status("aes_ccm_lengths", context, len(aad), len(message)) == 0
    library.status(f"{slug}_aad", context, aad, len(aad))
    library.status(f"{slug}_encrypt", context, ciphertext, message, len(message))
    library.status(f"{slug}_tag", context, tag)
    return ciphertext.raw + tag.raw


@pytest.mark.parametrize(
    ("slug", "outside", "key_bytes"), [("aes-gcm", AESGCM, 16), ("chacha20-poly1305", ChaCha20Poly1305, 32)]
)
def test_aeads(library, draw, slug, outside, key_bytes):
    for length, aad_length in itertools.product((0, 1, 15, 16, 17, 64, 65, 300, 70_000), repeat=2):
        key, nonce, message = (draw.randbytes(n) for n in (key_bytes, 12, length))
        aad = draw.choice([b"\xff" * aad_length, draw.randbytes(aad_length)])
        assert sealed(library, slug, ("init", key, nonce), message, aad) == outside(key).encrypt(
            nonce, message, aad
        )


def test_poly1305_with_carries_at_their_limits(library, has_mul64, draw):
    absorb = "poly1305_blocks" if has_mul64 else "poly1305_block"
    prime, clamp = 2**130 - 5, 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF
    values = [0, 1, 2, 4, 2**127, *range(2**128 - 7, 2**128)]
    for r, s, *blocks in ([draw.choice(values) for _ in range(draw.randrange(3, 7))] for _ in range(3000)):
        state, tag, total = ctypes.create_string_buffer(64), ctypes.create_string_buffer(16), 0
        library.status("poly1305_init", state, (s << 128 | r).to_bytes(32, "little"))
        for block in blocks:
            library.status(absorb, state, block.to_bytes(16, "little"), 16)
            total = (total + block + 2**128) * (r & clamp) % prime
        library.status("poly1305_final", state, tag)
        assert int.from_bytes(tag.raw, "little") == (total + s) % 2**128


def test_ccm_with_every_size_of_nonce_and_tag(library, draw):
    aad_lengths = itertools.cycle((0, 1, 14, 15, 30, 0xFEFF, 0xFF00, 70_000))
    for nonce_bytes, tag_bytes in itertools.product(range(7, 14), range(4, 17, 2)):
        length = draw.choice([0, 1, 16, 33, 65_535 if nonce_bytes == 13 else 66_000])
        key, nonce, message, aad = (draw.randbytes(n) for n in (16, nonce_bytes, length, next(aad_lengths)))
        init = ("init_sized", key, nonce, nonce_bytes, tag_bytes)
        assert sealed(library, "aes-ccm", init, message, aad, tag_bytes) == AESCCM(key, tag_bytes).encrypt(
            nonce, message, aad
        )


@pytest.mark.parametrize(
    ("nonce_bytes", "tag_bytes", "length"),
    [(6, 8, 1), (14, 8, 1), (13, 0, 1), (13, 5, 1), (13, 18, 1), (13, 8, 65_536)],
)
def test_ccm_gives_nothing_away_after_a_size_that_it_refused(library, nonce_bytes, tag_bytes, length):
    context, output = ctypes.create_string_buffer(1024), ctypes.create_string_buffer(b"secret")
    library.status("aes_ccm_init_sized", context, bytes(16), bytes(16), nonce_bytes, tag_bytes)
    assert library.status("aes_ccm_lengths", context, 0, length) == -1
    library.status("aes_ccm_encrypt", context, output, output, 6)
    assert output.raw == bytes(7)
    assert library.status("aes_ccm_verify", context, bytes(18)) == -1


@pytest.mark.parametrize("slug", SYMMETRIC[3:])
def test_hashes_at_every_length_of_three_blocks(library, draw, slug):
    manifest, context = ALGORITHMS[slug].manifest, ctypes.create_string_buffer(256)
    for length in range(3 * manifest.block_bytes):
        message = draw.randbytes(length)
        outside = hashlib.new(
            slug.replace("sha-", "sha").replace("-", "_").replace("shake", "shake_"), message
        )
        sizes = [length] * slug.startswith("shake")
        digest = ctypes.create_string_buffer(*sizes or [manifest.tag_bytes])
        library.status(f"{slug}_init", context)
        library.status("sha_512_update" if slug == "sha-512" else "sponge_absorb", context, message, length)
        library.status("sponge_squeeze" if sizes else f"{slug}_final", context, digest, *sizes)
        assert digest.raw == outside.digest(*sizes)
