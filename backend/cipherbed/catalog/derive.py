"""Bind a template to a base: CBC and HIGHT give hight-cbc."""

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.manifest import Evidence, ImplementationManifest, Manifest, Security, worst_status


def suits(template: Algorithm, base: Algorithm) -> bool:
    rule = template.manifest.template
    assert rule
    return base.kind.name == rule.over and (
        rule.block_bytes is None or base.manifest.block_bytes in rule.block_bytes
    )


def derive(template: Algorithm, base: Algorithm) -> Algorithm:
    outer, inner = template.manifest, base.manifest
    assert outer.template
    slug = outer.template.slug.format(base=base.slug)
    answers = [case for case in inner.known_answers if case.algorithm == slug]
    keyed, sizes = outer if outer.key_bits else inner, template.kind.sizes
    name = f"{inner.name}-{outer.name}" if slug.startswith(base.slug) else f"{outer.name}-{inner.name}"
    manifest = outer.model_copy(
        update={
            "name": name,
            "aliases": [outer.template.slug.format(base=alias) for alias in inner.aliases],
            "security": _security(template, inner),
            "patents": inner.patents or outer.patents,
            "evidence": inner.evidence if answers else _indirect_evidence(outer, inner),
            "key_bits": keyed.key_bits,
            "default_key_bits": keyed.default_key_bits,
            "most_key_bits": keyed.most_key_bits,
            "iv_bits": outer.iv_bits
            or ([8 * inner.block_bytes] if "iv" in sizes and inner.block_bytes else []),
            "block_bytes": inner.block_bytes,
            "tag_bytes": (outer.tag_bytes or inner.tag_bytes or inner.block_bytes)
            if "tag" in sizes
            else None,
            "implementations": {
                name: _implementation(outer, implementation)
                for name, implementation in inner.implementations.items()
            },
            "known_answers": answers,
        }
    )
    return Algorithm(slug, template.kind, template.folder, manifest, base, template.slug in inner.featured)


def _implementation(outer: Manifest, inner: ImplementationManifest) -> ImplementationManifest:
    """A pair's implementations are its base's: the template itself is written once."""
    assert outer.template
    needs_schedule = inner.decrypt_key_setup and outer.template.decrypts_with_base
    return inner.model_copy(update={"decrypt_key_setup": needs_schedule})


def _security(template: Algorithm, inner: Manifest) -> Security:
    outer, status = template.manifest, inner.status_under.get(template.slug, inner.security.status)
    return Security(
        status=worst_status(outer.security.status, status),
        bits=_max_bits(inner),
        note=f"{inner.name}: {inner.security.note} {outer.name}: {outer.security.note}",
        source=f"{inner.security.source}; {outer.security.source}",
        usage=outer.security.usage,
    )


def _max_bits(inner: Manifest) -> int | None:
    if inner.tag_bytes and not inner.key_bits:
        # Collisions do not matter to HMAC. NIST SP 800-57 Part 1, table 3: 128 bits over SHA-1.
        return max(bits for bits in (64, 128, 192, 256) if bits <= max(64, 8 * inner.tag_bytes))
    return inner.security.bits


def _indirect_evidence(outer: Manifest, inner: Manifest) -> Evidence:
    return Evidence(
        strength="weak" if inner.evidence.strength == "weak" else "fair",
        note=f"No known answers for the pair: {inner.name} and {outer.name} are each checked on their own.",
    )
