"""Refuse a selection's choices that none of its algorithms has, and name the valid ones."""

import re
from collections.abc import Iterable, Mapping, Sequence

from cipherbed.bench.request import MAX_MESSAGE_BYTES, Selection
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.manifest import Axis, Option, OptionValue
from cipherbed.catalog.names import chosen, fold, unknown
from cipherbed.catalog.operations import operations_of
from cipherbed.errors import InputError
from cipherbed.toolchain.compilers import OPTIMISATIONS, compiler_names


def check_choices(selection: Selection, algorithms: Sequence[Algorithm], named_keys: set[int | None]) -> None:
    """`named_keys` are the key sizes in the algorithms' names, with None for a name that has none."""
    scope = f" for {algorithms[0].slug}:" if len({a.slug for a in algorithms}) == 1 else ""

    def require(what: str, asked: Iterable[OptionValue], valid: Iterable[OptionValue]) -> None:
        choices = list(dict.fromkeys(valid))
        for value in asked:
            if not chosen(choices, [value]):
                raise unknown(what + scope, value, choices)

    def require_sweep(
        what: str, asked: Mapping[str, list[OptionValue]], valid: Sequence[tuple[str, Option | Axis]]
    ) -> None:
        require(what, asked, (name for name, _ in valid))
        for key, values in asked.items():
            offered = [value for name, one in valid if fold(name) == fold(key) for value in one.values]
            require(f"value of {key}", values, offered)

    manifests = [algorithm.manifest for algorithm in algorithms]
    odd_keys = [
        bits for bits in selection.key_bits if not bits or not any(a.takes_key(bits) for a in algorithms)
    ]
    require("key size", odd_keys, sorted(bits for m in manifests for bits in m.key_bits))
    if selection.key_bits and None not in named_keys and not named_keys.issuperset(selection.key_bits):
        raise InputError("The key size in an algorithm's name differs from the key size that you chose.")
    iv_sizes = [bits for a in algorithms for key_bits in a.manifest.key_bits for bits in a.iv_bits(key_bits)]
    require("IV size", selection.iv_bits, sorted(iv_sizes))
    require(
        "implementation", selection.implementations, (name for m in manifests for name in m.implementations)
    )

    require("compiler", selection.compilers, compiler_names())
    require("optimisation level", levels_of(selection), OPTIMISATIONS)

    pairs = [
        (algorithm, algorithm.manifest.implementations[name])
        for algorithm in algorithms
        for name in chosen(algorithm.manifest.implementations, selection.implementations)
    ]
    require("operation", selection.operations, (name for pair in pairs for name in operations_of(*pair)))
    options = [item for _, implementation in pairs for item in implementation.options.items()]
    axes = [item for manifest in manifests for item in manifest.workloads.items()]
    for asked in selection.options:
        if fold(asked) in {fold(name) for name, _ in axes} - {fold(name) for name, _ in options}:
            raise InputError(f"{asked} is part of the workload, not an option: use --workload {asked}=...")
    require_sweep("option", selection.options, options)
    require_sweep("workload", selection.workloads, axes)
    _check_lengths(selection.bytes, algorithms)
    _check_aad_lengths(selection.aad_bytes, algorithms)


def levels_of(selection: Selection) -> list[str]:
    """People write -O2 and O2 too."""
    return [re.sub(r"^-?[oO]", "", level.strip()) for level in selection.optimisations]


def _check_lengths(lengths: Sequence[int], algorithms: Sequence[Algorithm]) -> None:
    if lengths and not any(algorithm.takes_messages for algorithm in algorithms):
        advice = " Its size is --key-bits." if algorithms[0].manifest.key_bits else ""
        raise InputError(f"{algorithms[0].slug} has no message length to choose.{advice}")
    for length in lengths:
        if not 0 <= length <= MAX_MESSAGE_BYTES:
            raise InputError(f"A message has 0 to {MAX_MESSAGE_BYTES:,} bytes, not {length:,}.")
        if all(a.is_block_cipher and a.manifest.block_bytes != length for a in algorithms):
            raise InputError(
                f"A block cipher is measured on one block, not on {length} bytes. "
                f"For messages choose a mode, such as {algorithms[0].slug}-cbc."
            )


def _check_aad_lengths(lengths: Sequence[int], algorithms: Sequence[Algorithm]) -> None:
    if any(lengths) and not any(algorithm.authenticates for algorithm in algorithms):
        raise InputError(f"{algorithms[0].slug} takes no associated data. Choose an AEAD, such as aes-gcm.")
    for length in lengths:
        if not 0 <= length <= MAX_MESSAGE_BYTES:
            raise InputError(f"Associated data has 0 to {MAX_MESSAGE_BYTES:,} bytes, not {length:,}.")
