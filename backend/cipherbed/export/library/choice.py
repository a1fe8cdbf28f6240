"""What goes into an exported library: algorithms, each with one implementation and its settings."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from cipherbed.bench.choices import check_choices
from cipherbed.bench.request import Selection
from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.library import LIBRARY, load_catalog
from cipherbed.catalog.manifest import REFERENCE, OptionValue
from cipherbed.catalog.names import ALL, chosen, listed, swept, unknown
from cipherbed.catalog.operations import operations_of
from cipherbed.catalog.security import MIN_SOUND_BITS, security_of
from cipherbed.catalog.variant import Variant
from cipherbed.errors import InputError
from cipherbed.sources.implementation import resolve
from cipherbed.toolchain.binding import Binding, bind
from cipherbed_agent.board_types import host_board_type


def choose(
    names: Sequence[str], implementation: str, key_bits: int | None, options: Mapping[str, list[OptionValue]]
) -> list[Variant]:
    """An algorithm that lacks the implementation gets `portable`, if another has it. Raises `InputError`."""
    found = [load_catalog().find(name) for name in names]
    selection = Selection(
        algorithms=list(names),
        boards=[ALL],
        implementations=[implementation],
        key_bits=[key_bits] if key_bits else [],
        options=dict(options),
    )
    check_choices(selection, [algorithm for algorithm, _ in found], {bits for _, bits in found})
    return [_variant(algorithm, bits or key_bits, selection) for algorithm, bits in found]


def binding_of(variant: Variant) -> Binding:
    return bind(resolve(variant), variant, host_board_type())


def superseded_sources(variants: Sequence[Variant]) -> set[Path]:
    """ECDSA brings the portable SHA-256, which must give way if another SHA-256 was chosen."""
    sources = {variant.label: set(binding_of(variant).sources) for variant in variants}
    _require_one_of_each_shared_part(variants, sources)
    superseded: set[Path] = set()
    for variant in variants:
        implementation = resolve(variant)
        algorithm = implementation.algorithm.base or implementation.algorithm
        own = algorithm.manifest.implementations[variant.implementation]
        for other in variants:
            in_folder = {path for path in sources[other.label] if path.parent == algorithm.folder.resolve()}
            if not (rivals := in_folder - sources[variant.label]):
                continue
            theirs = resolve(other).algorithm
            if own.header or own.table_setup or algorithm.slug == (theirs.base or theirs).slug:
                raise InputError(
                    f"{other.label} needs another {algorithm.manifest.name} than {variant.label}, and one "
                    "program can hold only one. Export both with one implementation, such as portable."
                )
            superseded |= rivals
    return superseded


def _require_one_of_each_shared_part(variants: Sequence[Variant], sources: Mapping[str, set[Path]]) -> None:
    """Such as Keccak, or the curves' arithmetic. Two versions of it would define the same functions."""
    first_user: dict[str, Variant] = {}
    for variant in variants:
        for part in {path.parent.name for path in sources[variant.label] if path.parents[1] == LIBRARY}:
            other = first_user.setdefault(part, variant)
            theirs, ours = (
                {p for p in sources[one.label] if p.parent.name == part} for one in (other, variant)
            )
            if other.implementation != variant.implementation and theirs != ours:
                raise InputError(
                    f"{other.label} and {variant.label} need different code in {part}/, and one program can "
                    "hold only one. Export both with one implementation, such as portable."
                )


def _variant(algorithm: Algorithm, key_bits: int | None, selection: Selection) -> Variant:
    manifest = algorithm.manifest
    name, *others = chosen(manifest.implementations, selection.implementations) or [REFERENCE]
    implementation = manifest.implementations[name]
    if others:
        raise InputError(
            f"A program holds one implementation of an algorithm. Choose: {listed([name, *others])}."
        )
    if implementation.library and implementation.library.links:
        raise InputError(
            f"{name} needs {implementation.library.links}, so it cannot stand alone. Choose another."
        )

    sizes = [bits for bits in algorithm.default_key_bits + manifest.key_bits if implementation.serves(bits)]
    sound = [bits for bits in sizes if (security_of(algorithm, bits).bits or 0) >= MIN_SOUND_BITS]
    bits = (key_bits or next(iter(sound or sizes))) if manifest.key_bits else None
    if bits and not (algorithm.takes_key(bits) and implementation.serves(bits)):
        raise unknown(f"key size for {algorithm.slug} {name}:", bits, sorted(set(sizes)))

    options = {}
    for key, option in implementation.options.items():
        values = swept(key, option.values, option.values[:1], selection.options)
        if len(values) != 1:
            raise InputError(f"Give {algorithm.slug} one value of {key}: {listed(option.values)}.")
        options[key] = values[0]
    return Variant(
        algorithm=algorithm.slug,
        implementation=name,
        options=options,
        key_bits=bits,
        operations=operations_of(algorithm, implementation),
        optimisation="s",
    )
