"""An algorithm of the catalogue: a folder of the library, or a template bound to one."""

from dataclasses import dataclass
from pathlib import Path

from cipherbed.catalog.cases import Case
from cipherbed.catalog.kind import Kind, Scheme
from cipherbed.catalog.manifest import Feedback, Manifest


@dataclass(frozen=True)
class Algorithm:
    slug: str
    kind: Kind
    folder: Path
    manifest: Manifest
    """For a derived pair: the template's, with the base's sizes, implementations and options filled in."""
    base: "Algorithm | None" = None
    featured: bool = True
    """Whether `all` includes it."""

    @property
    def identifier(self) -> str:
        """Its name in C: `aes` for cb_aes_encrypt and aes.h. A derived pair has its template's."""
        return self.folder.name.replace("-", "_")

    @property
    def scheme(self) -> Scheme:
        return self.kind.schemes[self.manifest.scheme]

    @property
    def takes_messages(self) -> bool:
        """Whether a length can be asked of it. The others have only the size of their keys."""
        return self.kind.messages != "none"

    @property
    def is_block_cipher(self) -> bool:
        """Whether its only length is that of one block."""
        return self.kind.messages == "one-block"

    @property
    def message_unit(self) -> int:
        """A message's length is a multiple of this."""
        template = self.manifest.template
        whole_blocks = self.is_block_cipher or (template and template.whole_blocks)
        return (self.manifest.block_bytes or 1) if whole_blocks else 1

    @property
    def authenticates(self) -> bool:
        """Whether it makes a tag besides a ciphertext."""
        return bool(self.manifest.tag_bytes) and not self.kind.digests

    @property
    def feedback(self) -> Feedback | None:
        """Of its Monte Carlo test."""
        return "output" if self.is_block_cipher else self.manifest.monte_carlo

    @property
    def default_key_bits(self) -> list[int]:
        return self.manifest.default_key_bits or self.manifest.key_bits

    def takes_key(self, bits: int | None) -> bool:
        manifest = self.manifest
        if not bits:
            return not manifest.key_bits
        return bits in manifest.key_bits or (bits % 8 == 0 and 0 < bits <= (manifest.most_key_bits or 0))

    def iv_bits(self, key_bits: int | None) -> list[int]:
        """The default comes first."""
        sizes = self.manifest.iv_bits
        return sizes.get(key_bits or 0, []) if isinstance(sizes, dict) else sizes

    def default_iv_bits(self, key_bits: int | None) -> int:
        """0 if it takes no IV."""
        return next(iter(self.iv_bits(key_bits)), 0)

    def max_message_bytes(self, iv_bits: int) -> int | None:
        field = self.manifest.iv_and_length_bytes
        return 256 ** (field - iv_bits // 8) - 1 if field else None

    def known_answers(self, key_bits: int | None) -> list[Case]:
        """Those that an image for this key size can run."""
        any_key = self.manifest.most_key_bits is not None
        return [
            case
            for case in self.manifest.known_answers
            if case.algorithm in (None, self.slug)
            and (case.key_bits == (key_bits or 0) or (any_key and case.key_bits < (key_bits or 0)))
        ]
