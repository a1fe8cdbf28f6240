"""An exported library's files: its sources, an example, and what Arduino, PlatformIO and make need."""

import io
import json
import zipfile
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path
from string import Template

from cipherbed.catalog.security import security_of
from cipherbed.catalog.usage import usage_of
from cipherbed.catalog.variant import Variant
from cipherbed.export.library.sources import Sources, prefix_of, sources_of
from cipherbed.sources.implementation import resolve
from cipherbed_agent.family import families

NAME = "Cipherbed"

_TEMPLATES = Path(__file__).with_name("templates")
_PLACES = {
    "Makefile": "Makefile",
    "README.md": "README.md",
    "library.properties": "library.properties",
    "Cipherbed.h": "src/Cipherbed.h",
    "Example.ino": "examples/Example/Example.ino",
    "example.c": "examples/Example/example.c",
    "main.c": "extras/main.c",
}


def package(variants: Sequence[Variant]) -> dict[str, str]:
    """By their paths. Raises `InputError`."""
    sources, ours = sources_of(variants), distribution("cipherbed")
    suited = set(families()).intersection(*(resolve(one).manifest.architectures for one in variants))
    only_avr = [families()[name].harvard for name in suited] == [True]
    examples = {prefix_of(one): text for one in variants if (text := _example(one))}
    units = [f"src/{name}" for name in sorted(sources.files) if name.endswith((".c", ".S"))]
    summary = ", ".join(resolve(one).algorithm.manifest.name for one in variants)
    fields = {
        "version": ours.version,
        "summary": summary,
        "architectures": "avr" if only_avr else "*",
        "mcu": "atmega328p" if only_avr else "",
        "units": " \\\n\t".join(units),
        "includes": "\n".join(f'#include "{header}"' for header in sources.headers.values()),
        "algorithms": "\n".join(_section(one, sources) for one in variants),
        "examples": "\n".join(examples.values()),
        "calls": "".join(f"    failures += try_{prefix[3:]}() != 0;\n" for prefix in examples),
    }
    description = {
        "name": NAME,
        "version": ours.version,
        "description": summary,
        "frameworks": "*",
        "platforms": "atmelavr" if only_avr else "*",
        "headers": "Cipherbed.h",
        "build": {"libArchive": False},  # An archive would mix up the objects that have one name.
    }
    return {
        **{place: _filled(_TEMPLATES / f"{name}.in", fields) for name, place in _PLACES.items()},
        "library.json": json.dumps(description, indent=2) + "\n",
        "LICENSE": "".join(file.read_text("utf-8") for file in ours.files or () if file.name == "LICENSE"),
        **{f"src/{name}": text for name, text in sorted(sources.files.items())},
    }


def as_zip(files: dict[str, str]) -> bytes:
    """With one folder at its top, as the Arduino IDE wants it."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(f"{NAME}/{name}", text)
    return data.getvalue()


def _filled(template: Path, fields: dict[str, str]) -> str:
    """What make writes with a dollar sign stays as it is."""
    return Template(template.read_text("utf-8")).safe_substitute(fields)


def _example(variant: Variant) -> str | None:
    implementation = resolve(variant)
    algorithm, own, prefix = implementation.algorithm, implementation.manifest, prefix_of(variant)
    manifest, kind = algorithm.manifest, algorithm.kind
    if not kind.example:
        return None
    iv_bytes = algorithm.default_iv_bits(variant.key_bits) // 8
    conditions = {
        "tables": own.table_setup,
        "iv": bool(iv_bytes),
        "lengths": manifest.lengths_first,
        "tag": algorithm.authenticates,
    }
    sizes = {
        "key": (variant.key_bits or 0) // 8,
        "iv": iv_bytes,
        "block": manifest.block_bytes,
        "tag": manifest.tag_bytes,
        "message": 32 + -32 % algorithm.message_unit,
    }
    fields = {f"{name}_bytes": str(size) for name, size in sizes.items()} | {
        "slug": algorithm.slug,
        "name": prefix[3:],
        "cb": prefix,
        "CB": prefix.upper(),
        "decrypt_key_setup": "decrypt_key_setup" if own.decrypt_key_setup else "key_setup",
    }
    lines = (line.partition(" //if ") for line in _filled(kind.folder / kind.example, fields).splitlines())
    return "".join(f"{code}\n" for code, _, condition in lines if not condition or conditions[condition])


def _section(variant: Variant, sources: Sources) -> str:
    implementation = resolve(variant)
    algorithm, security = implementation.algorithm, security_of(implementation.algorithm, variant.key_bits)
    strength = f", {security.bits} bits of strength" if security.bits else ""
    advice = usage_of(algorithm)
    if implementation.manifest.table_setup:
        advice.insert(0, f"Call `{prefix_of(variant)}_table_setup` once, before anything else.")
    if implementation.manifest.leaks:
        advice.append("On some CPUs its time depends on secrets. `cipherbed bench` says if it does on yours.")
    return "\n".join(
        [
            f"## {algorithm.manifest.name}\n",
            f"{variant.label}: **{security.status}**{strength}. {security.reason}\n",
            f"`src/{sources.headers[algorithm.slug]}` describes the calls.\n",
            *(f"- {line}" for line in advice),
            "",
        ]
    )
