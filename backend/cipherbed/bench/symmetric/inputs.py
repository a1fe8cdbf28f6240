"""The lengths, splits and forgeries with which promises are checked. Each list has its smallest first."""

import random
from collections.abc import Iterator
from dataclasses import replace

from cipherbed.bench.symmetric.trial import Trial
from cipherbed.sources.implementation import Implementation

_USUAL_BLOCKS = (8, 16, 32, 64)
# Where other block sizes, sponge rates and padding rules change course, up to the largest 8-bit length.
_EDGES = (136, 144, 160, 168, 192, 254)
_MIN_DENSE_BYTES = 130
_RANDOM_SPLITS = 8
_MIN_TAG_BYTES = 4
"""A changed message may fit a shorter tag by chance."""


def block_bytes(implementation: Implementation) -> int:
    """Where it is not stated: the largest that its kind usually has."""
    algorithm = implementation.algorithm
    usual = 168 if algorithm.kind.tag_name == "digest" else 64
    return max(algorithm.manifest.block_bytes or usual, min(implementation.split_unit, 256))


def dense_bytes(block: int) -> int:
    """Every length up to this one is tried."""
    return max(2 * block + 2, _MIN_DENSE_BYTES)


def lengths(block: int, unit: int) -> list[int]:
    wanted = [*range(dense_bytes(block) + 1), *(edge + step for edge in _EDGES for step in (-1, 0, 1))]
    return sorted({rounded(length, unit) for length in wanted})


def rounded(length: int, unit: int) -> int:
    return length + -length % unit


def splits(block: int, unit: int, split_unit: int) -> list[tuple[int, tuple[int, ...]]]:
    """Lengths with their cuts."""
    block = max(block, split_unit)
    total, draw = 2 * block + 3, random.Random(block)
    wanted: list[tuple[int, tuple[int, ...]]] = [
        (length, (cut,)) for length in (2, 20, block + 4) for cut in range(length + 1)
    ]
    for size in (size for size in sorted({*_USUAL_BLOCKS, block}) if size <= block):
        cuts: list[tuple[int, ...]] = [
            (1, 2),
            (1, size),
            (1, size + 1),
            (size - 1, size),
            (size - 1, 2 * size + 1),
            (3, 3),
        ]
        cuts += [(size, size), (size, 2 * size), (size + 1,), (2 * size,), (2 * size + 1,)]
        wanted += [(2 * size + 3, one) for one in cuts]
    wanted += [(total, tuple(range(1, total)))]
    wanted += [(total, tuple(sorted(draw.sample(range(total), 4)))) for _ in range(_RANDOM_SPLITS)]
    if split_unit > 1:
        wanted = [
            (rounded(length, unit), tuple(sorted({cut - cut % split_unit for cut in cuts} - {0, length})))
            for length, cuts in wanted
        ]
    return sorted({one for one in wanted if one[1]}, key=lambda one: (one[0], len(one[1]), one[1]))


def carry_ivs(size: int) -> list[bytes]:
    """A counter may be of any width, and at either end of the IV."""
    ivs = []
    for width in (width for width in sorted({1, 2, 3, 4, 8, 12, size}) if width <= size):
        iv = (b"\xff" * (width - 1) + b"\xfe").rjust(size, b"\x21")
        ivs += [iv, iv[::-1]]
    return list(dict.fromkeys(ivs))


def forged_tags(tag: bytes) -> Iterator[tuple[str, bytes]]:
    def changed(*changes: tuple[int, int]) -> bytes:
        forged = bytearray(tag)
        for place, value in changes:
            forged[place] = value % 256
        return bytes(forged)

    size = len(tag)
    for place in range(size):
        for bit in range(8) if place in (0, size - 1) else (place % 8, (place + 4) % 8):
            yield f"bit {bit} of byte {place} flipped", changed((place, tag[place] ^ 1 << bit))
    pairs = [(0, other) for other in range(1, size)] + [(one, one + 1) for one in range(1, size - 1)]
    pairs += [(one, one + size // 2) for one in range(1, size // 2)]
    for one, other in pairs:
        yield (
            f"the same change in bytes {one} and {other}",
            changed(*((n, tag[n] ^ 0x80) for n in (one, other))),
        )
    for other in (other for other in (1, 2, 4, 8) if other < size):
        yield (
            f"byte 0 raised and byte {other} lowered by 1",
            changed((0, tag[0] + 1), (other, tag[other] - 1)),
        )
    yield "every bit flipped", bytes(byte ^ 0xFF for byte in tag)
    if any(tag):
        yield "all bytes zero", bytes(size)


def forged_messages(trial: Trial, every_byte: bool, unit: int) -> Iterator[tuple[str, Trial]]:
    """`trial` goes backward, with its right tag."""
    assert isinstance(trial.message, bytes)
    if len(trial.tag or b"") < _MIN_TAG_BYTES:
        return
    for name, data in (("ciphertext", trial.message), ("associated data", trial.aad)):
        places = range(len(data)) if every_byte else range(len(data))[-1:]
        changes = {
            f"byte {n} of the {name} changed": data[:n] + bytes([data[n] ^ 1 << n % 8]) + data[n + 1 :]
            for n in places
        }
        if name != "ciphertext" or unit == 1:
            changes[f"a zero byte added to the {name}"] = data + b"\0"
        for text, changed in changes.items():
            yield (
                text,
                replace(trial, message=changed) if name == "ciphertext" else replace(trial, aad=changed),
            )
