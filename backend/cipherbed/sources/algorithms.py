"""A source as an algorithm: one of the catalogue's with the source's implementations, or a new one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.cases import ByteStringCase, Case, is_for_kind
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.manifest import Evidence, ImplementationManifest, Manifest, Security
from cipherbed.catalog.names import fold, listed
from cipherbed.errors import InputError
from cipherbed.sources.program import Program, Shape, calling_kind
from cipherbed.sources.source import Source
from cipherbed.vectors.cases import KeystreamCase, MonteCarloCase, ShortCase, Unusable, VectorFile

_USUAL_KEY_BITS, _USUAL_IV_BITS = 128, 64
_MAX_DEFAULT_KEYS = 3
_PLURALS = {"shared": "shared secrets", "coins": "coins"}


def new_slug(source: Source) -> str:
    """Never one of the catalogue's, whose figures are those of code that was checked against ours."""
    return f"new-{source.name}" if source.name in load_catalog().algorithms else source.name


def implementing(source: Source, known: Algorithm) -> Algorithm:
    """The source as `known`, or as the base that `known` is derived from. Raises `InputError`."""
    shape = _shape(source)
    calling_kind(known)
    under = known.base if known.base and known.base.kind == shape.kind else None
    if under and any(program.one_shot for program in source.programs.values()):
        raise InputError(f"The source hashes in one call, so {known.slug} cannot be built on it.")
    target = under or known
    if shape.kind != target.kind and not (
        shape.kind.source and target.kind.name in shape.kind.source.also_implements
    ):
        raise InputError(f"The source is {shape.kind.noun}, but {known.slug} is {known.kind.noun}.")
    _require_same_sizes(shape, target, has_own_keys=not any(one.lacks for one in source.programs.values()))

    manifest, programs = known.manifest, source.programs.values()
    keyed = bool(target.manifest.key_bits)
    served = {name: _served(p, target) if keyed else None for name, p in source.programs.items()}
    key_bits = [bits for bits in manifest.key_bits if any(bits in (own or [bits]) for own in served.values())]
    if keyed and not any(served.values()):
        raise InputError(
            f"The source's keys have {listed(shape.key_bits)} bits, "
            f"but {target.slug}'s have {listed(target.manifest.key_bits)}."
        )
    # Only our own code can be told the sizes of its nonce and tag.
    fixed_sizes = bool(manifest.tag_sizes) and not under
    stated = () if under else shape.iv_bits or (known.iv_bits(None)[:1] if fixed_sizes else ())
    iv_bits = {key: [n for n in known.iv_bits(key) if n in (stated or [n])] for key in key_bits}
    if not any(iv_bits.values()) and (manifest.iv_bits or (stated and 0 not in stated)):
        ours_iv = dict.fromkeys(n for key in key_bits for n in known.iv_bits(key))
        raise InputError(
            f"The source's IVs have {listed(stated)} bits, but {known.slug}'s have {listed(ours_iv)}."
        )
    key_bits = [bits for bits in key_bits if iv_bits[bits] or not manifest.iv_bits]
    usual = [bits for bits in known.default_key_bits if bits in key_bits] or key_bits
    # Code that states no key size has one all the same, so only the likeliest is tried.
    silent = keyed and not any(program.any_key or program.shape.key_bits for program in programs)

    implementations = {name: _implementation(source, name, served[name]) for name in source.programs}
    if under and manifest.template and not manifest.template.decrypts_with_base:
        forward = {"decrypt_key_setup": False, "decrypts": True}
        implementations = {name: one.model_copy(update=forward) for name, one in implementations.items()}
    changes = {
        "key_bits": key_bits,
        "default_key_bits": usual[:1] if silent else usual,
        "most_key_bits": manifest.most_key_bits if under or any(p.any_key for p in programs) else None,
        "iv_bits": iv_bits if manifest.iv_bits else [],
        "implementations": implementations,
        "sizes": manifest.sizes | {name: size for name, size in shape.strings if name == "secret_key"},
    }
    manifest = manifest.model_copy(update=changes)
    return Algorithm(known.slug, known.kind, known.folder, manifest, under)


def _require_same_sizes(shape: Shape, target: Algorithm, has_own_keys: bool) -> None:
    sizes = target.manifest.sizes
    for what, own, ours in (
        ("blocks", shape.block_bytes, target.manifest.block_bytes),
        (f"{shape.kind.tag_name}s", shape.tag_bytes, target.manifest.tag_bytes),
        # A secret key that its own `keygen` makes may have a form of its own.
        *(
            (_PLURALS.get(name, f"{name.replace('_', ' ')}s"), size, sizes.get(name))
            for name, size in shape.strings
            if name != "secret_key" or "seed" not in sizes or not has_own_keys
        ),
    ):
        if own and own != ours:
            raise InputError(f"The source's {what} have {own} bytes, but {target.slug}'s have {ours or 0}.")


@lru_cache(maxsize=2)
def new_algorithm(source: Source) -> Algorithm:
    shape = _shape(source)
    for program in source.programs.values():
        if replace(program.shape, key_bits=shape.key_bits, iv_bits=shape.iv_bits) != shape:
            raise InputError("The source's implementations differ in their sizes. Give the folder of one.")
        if program.lacks:
            raise InputError(
                f"A new algorithm needs all of its calls, and the source lacks {listed(program.lacks)}."
            )
    cases = _own_cases(source, shape)
    any_key = any(program.any_key for program in source.programs.values())
    seen_keys = [case.key_bits for case in cases]
    stated_keys = [bits for program in source.programs.values() for bits in program.shape.key_bits]
    key_bits = sorted({*stated_keys, *(seen_keys if any_key or not stated_keys else [])} - {0})
    seen_ivs = [8 * len(case.iv) for case in cases]
    iv_bits = [bits for bits in dict.fromkeys([*seen_ivs, *shape.iv_bits]) if bits]
    if not seen_ivs and _USUAL_IV_BITS in iv_bits:
        iv_bits = list(dict.fromkeys([_USUAL_IV_BITS, *iv_bits]))
    _require_sizes(source, shape, key_bits, iv_bits)

    tested = [bits for bits in key_bits if bits in seen_keys][:_MAX_DEFAULT_KEYS]
    usual = tested or [bits for bits in key_bits if bits == _USUAL_KEY_BITS]
    manifest = Manifest.model_construct(
        name=source.name,
        sizes=dict(shape.strings),
        summary="A new algorithm, from a source.",
        designers=[],
        year=0,
        specification="",
        security=Security(status="unstudied", note="It is not in the catalogue.", source=""),
        evidence=Evidence(strength="weak", note="Its own vectors."),
        key_bits=key_bits,
        default_key_bits=usual or key_bits[:1],
        iv_bits=iv_bits,
        block_bytes=shape.block_bytes,
        tag_bytes=shape.tag_bytes,
        implementations={
            name: _implementation(source, name, None if p.any_key else list(p.shape.key_bits) or None)
            for name, p in source.programs.items()
        },
        known_answers=cases,
    )
    return Algorithm(new_slug(source), shape.kind, Path(source.name), manifest)


def completed(case: Case, key_bits: Sequence[int], block_bytes: int | None) -> Case:
    """With the zeros that a C array may leave out."""
    if not isinstance(case, ShortCase):
        return case
    bits = min((bits for bits in key_bits if bits >= case.key_bits), default=0)
    return case.padded(bits // 8, block_bytes or 0)


def _shape(source: Source) -> Shape:
    return next(iter(source.programs.values())).shape


def _served(program: Program, algorithm: Algorithm) -> list[int]:
    sizes = algorithm.manifest.key_bits
    return [bits for bits in sizes if program.any_key or bits in (program.shape.key_bits or sizes)]


def _implementation(source: Source, name: str, key_bits: list[int] | None) -> ImplementationManifest:
    program = source.programs[name]
    return ImplementationManifest(
        description=f"From a source, in the interface of {program.interface}.",
        sources=source.units(program),
        architectures=list(program.architectures),
        key_bits=key_bits,
        table_setup=program.table_setup,
        decrypt_key_setup=program.decrypt_key_setup and program.decrypts,
        decrypts=program.decrypts,
        one_shot=program.one_shot,
        lacks=list(program.lacks),
    )


def _require_sizes(source: Source, shape: Shape, key_bits: list[int], iv_bits: list[int]) -> None:
    program = next(iter(source.programs.values()))
    sizes = shape.kind.sizes
    lacking = {
        "KEY_BITS": "key" in sizes and not key_bits,
        "IV_BITS": "iv" in sizes and not iv_bits and 0 not in shape.iv_bits,
        "BLOCK_BYTES": "block" in sizes and not shape.block_bytes,
        f"{shape.kind.tag_name.upper()}_BYTES": "tag" in sizes and not shape.tag_bytes,
    }
    if names := [f"{program.prefix.upper()}_{name}" for name, lacks in lacking.items() if lacks]:
        raise InputError(
            f"A new algorithm states its sizes: define {' and '.join(names)} in its header. "
            "Or name the catalogue's algorithm that the source implements."
        )


def _own_cases(source: Source, shape: Shape) -> list[Case]:
    """A folder often has vectors for a sister algorithm too. But to use none of those it has is an error."""
    named = [file for file in source.vectors if fold(file.algorithm or "") == fold(source.name)]
    files = [file for file in source.vectors if not (named and file.algorithm) or file in named]
    cases, first_misfit = [], None
    for file in files:
        for number, case in enumerate(file.cases, 1):
            if isinstance(case, Unusable | MonteCarloCase) or not _is_for(source, file, number):
                continue
            case = completed(case, shape.key_bits, shape.block_bytes)
            if misfit := _misfit(source, shape, case):
                first_misfit = first_misfit or f"In {file.path}, case {number} {misfit}."
            else:
                cases.append(
                    case.model_copy(update={"algorithm": None, "source": f"case {number} of {file.path}"})
                )
    if first_misfit and not cases and not source.given_vectors:
        raise InputError(f"None of the source's test vectors suits its code. {first_misfit}")
    return cases


def _is_for(source: Source, file: VectorFile, number: int) -> bool:
    """A file may have the cases of several algorithms, each under its name."""
    name = file.scopes[number - 1].name if file.scopes else None
    return name is None or len(file.names) == 1 or fold(name).removesuffix("ecb") == fold(source.name)


def _misfit(source: Source, shape: Shape, case: Case) -> str | None:
    programs, kind = source.programs.values(), shape.kind
    if not is_for_kind(case, kind) or (isinstance(case, KeystreamCase) and not kind.makes_keystream):
        return f"is not for {kind.noun}"
    if isinstance(case, ByteStringCase):
        public, size = case.strings.get("public"), dict(shape.strings)["public_key"]
        return (
            f"has a public key of {len(public):,} bytes, not {size:,}"
            if public and len(public) != size
            else None
        )
    keys = [0] if "key" not in kind.sizes else [bits for p in programs for bits in p.shape.key_bits]
    if keys and case.key_bits not in keys and not (case.key and any(p.any_key for p in programs)):
        return f"has a key of {case.key_bits} bits, not {listed(dict.fromkeys(keys))}"
    ivs = shape.iv_bits if "iv" in kind.sizes else (0,)
    if ivs and 8 * len(case.iv) not in ivs:
        return f"has an IV of {8 * len(case.iv)} bits, not {listed(ivs)}"
    if "block" in kind.sizes and (not case.length or case.length % (shape.block_bytes or 1)):
        return f"has {case.length} bytes, which are not whole blocks of {shape.block_bytes}"
    tag = (case.output or case.tag) if kind.digests else case.tag
    if (
        tag is not None
        and len(tag) != shape.tag_bytes
        and not (kind.digests and "key" in kind.sizes and len(tag) < (shape.tag_bytes or 0))
        and not kind.extendable
    ):
        return f"has a digest or tag of {len(tag)} bytes, not {shape.tag_bytes or 0}"
    return None
