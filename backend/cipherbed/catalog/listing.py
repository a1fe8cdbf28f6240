"""The catalogue as `cipherbed list --json` and the API give it."""

from pydantic import Field

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.external_libraries import missing_library
from cipherbed.catalog.kind import Kind, KindName, kinds, source_kinds
from cipherbed.catalog.library import load_catalog
from cipherbed.catalog.manifest import Evidence, Language, LeakKind, OptionValue, Security
from cipherbed.catalog.operations import operations_of
from cipherbed.catalog.security import VariantSecurity, security_of
from cipherbed.catalog.usage import usage_of
from cipherbed_agent.board_types import BoardType, board_types
from cipherbed_agent.boards.driver import driver_of
from cipherbed_agent.contract import Basis, Model
from cipherbed_agent.family import Architecture


class OptionInfo(Model):
    name: str
    description: str
    values: list[OptionValue]
    default: OptionValue


class WorkloadInfo(Model):
    name: str
    description: str
    values: list[OptionValue]
    default: list[OptionValue]


class ImplementationInfo(Model):
    name: str
    description: str
    language: Language
    boards: list[str]
    key_bits: list[int]
    operations: list[str]
    options: list[OptionInfo]
    exportable: bool = Field(description="False if it needs an outside library")
    leaks: list[LeakKind] | None = Field(description="On some board, with some options. None if not stated")


class KeySizeInfo(Model):
    key_bits: int | None = Field(description="None for an algorithm with no key")
    security: VariantSecurity


class AlgorithmInfo(Model):
    slug: str
    name: str
    aliases: list[str] = Field(description="Other names that it can be asked for by")
    kind: KindName
    summary: str
    featured: bool = Field(description="Whether `all` includes it")
    base: str | None = Field(description="For a derived pair, the algorithm underneath")
    key_bits: list[int]
    default_key_bits: list[int]
    iv_bits: list[int]
    block_bytes: int | None
    tag_bytes: int | None
    takes_aad: bool = Field(description="Whether a job can give it `aad_bytes`")
    sizes: dict[str, int] = Field(description="In bytes, such as `public_key` and `secret_key`")
    workloads: list[WorkloadInfo] = Field(description="What a job can sweep besides `bytes` and `iv_bits`")
    designers: list[str]
    year: int
    standard: str | None
    specification: str
    security: Security = Field(description="Its status is that of the strongest key size")
    key_sizes: list[KeySizeInfo] = Field(description="The security of each, from the shortest")
    usage: list[str] = Field(description="What a user must get right")
    patents: str | None
    evidence: Evidence
    implementations: list[ImplementationInfo]


class BoardTypeInfo(Model):
    slug: str
    name: str
    architecture: Architecture
    cpu: str
    clock_hz: int | None
    flash_bytes: int | None
    ram_bytes: int | None
    default_basis: Basis = Field(description="The basis of its figures where no hardware is attached")
    model_error: float | None = Field(description="Of its modelled cycles, if it is stated: 0.01 is 1%")
    programmers: list[str]
    flasher: str | None = Field(description="The tool that writes its images, such as avrdude")


class KindInfo(Model):
    name: KindName
    title: str = Field(description="For a heading")
    noun: str = Field(description="What one such algorithm is called")
    takes_lengths: bool = Field(description="Whether a job can choose its message lengths")
    may_take_aad: bool = Field(description="Whether an algorithm of this kind can have associated data")
    tag_name: str = Field(description="What its `tag_bytes` are: a `tag` or a `digest`")
    has_security: bool = Field(description="False for plain arithmetic")
    can_scale: bool = Field(description="Whether a `quick` job times only a part of its work")
    takes_sources: bool = Field(description="Whether users' code can be of this kind")


class CatalogInfo(Model):
    kinds: list[KindInfo]
    algorithms: list[AlgorithmInfo]
    boards: list[BoardTypeInfo]


def describe_catalog(everything: bool) -> CatalogInfo:
    """With `everything`, also the derived pairs that `all` leaves out."""
    catalog = load_catalog()
    algorithms = catalog.algorithms.values() if everything else catalog.featured
    return CatalogInfo(
        kinds=[_describe_kind(kind) for kind in kinds().values()],
        algorithms=[describe_algorithm(algorithm) for algorithm in algorithms],
        boards=[_describe_board(board) for board in board_types().values()],
    )


def describe_algorithm(algorithm: Algorithm) -> AlgorithmInfo:
    manifest = algorithm.manifest
    key_sizes = [
        KeySizeInfo(key_bits=bits or None, security=security_of(algorithm, bits))
        for bits in sorted(manifest.key_bits) or [0]
    ]
    return AlgorithmInfo(
        slug=algorithm.slug,
        name=manifest.name,
        aliases=manifest.aliases,
        kind=algorithm.kind.name,
        summary=manifest.summary,
        featured=algorithm.featured,
        base=algorithm.base.slug if algorithm.base else None,
        key_bits=manifest.key_bits,
        default_key_bits=algorithm.default_key_bits,
        iv_bits=sorted({bits for key_bits in manifest.key_bits for bits in algorithm.iv_bits(key_bits)}),
        block_bytes=manifest.block_bytes,
        tag_bytes=manifest.tag_bytes,
        takes_aad=algorithm.authenticates,
        sizes=manifest.sizes,
        workloads=[WorkloadInfo(name=name, **dict(axis)) for name, axis in manifest.workloads.items()],
        designers=manifest.designers,
        year=manifest.year,
        standard=manifest.standard,
        specification=manifest.specification,
        security=manifest.security.model_copy(update={"status": key_sizes[-1].security.status}),
        key_sizes=key_sizes,
        usage=usage_of(algorithm),
        patents=manifest.patents,
        evidence=manifest.evidence,
        implementations=[
            ImplementationInfo(
                name=name,
                description=implementation.description,
                language=implementation.language,
                exportable=not (implementation.library and implementation.library.links),
                leaks=implementation.leaks,
                boards=[
                    b.slug
                    for b in board_types().values()
                    if b.architecture in implementation.architectures
                    and not missing_library(implementation, b.family)
                ],
                key_bits=[bits for bits in manifest.key_bits if implementation.serves(bits)],
                operations=operations_of(algorithm, implementation),
                options=[
                    OptionInfo(name=key, description=o.description, values=o.values, default=o.values[0])
                    for key, o in implementation.options.items()
                ],
            )
            for name, implementation in manifest.implementations.items()
        ],
    )


def _describe_kind(kind: Kind) -> KindInfo:
    return KindInfo(
        name=kind.name,
        title=kind.title,
        noun=kind.noun.removeprefix("a ").removeprefix("an "),
        takes_lengths=kind.messages == "any",
        may_take_aad=kind.unique_iv,
        tag_name=kind.tag_name,
        has_security=kind.strength != "none",
        can_scale=kind.can_scale,
        takes_sources=any(kind.name in (one.name, *rules.also_implements) for one, rules in source_kinds()),
    )


def _describe_board(board: BoardType) -> BoardTypeInfo:
    return BoardTypeInfo(
        slug=board.slug,
        name=board.name,
        architecture=board.architecture,
        cpu=board.cpu,
        clock_hz=board.clock_hz,
        flash_bytes=board.flash_bytes,
        ram_bytes=board.ram_bytes,
        default_basis=board.default_basis,
        model_error=board.model_error,
        programmers=driver_of(board.family).programmers(board),
        flasher=board.family.flasher,
    )
