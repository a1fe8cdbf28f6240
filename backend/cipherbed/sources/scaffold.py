"""The files that `cipherbed new` writes: a toy that works."""

from pathlib import Path
from string import Template

from cipherbed.catalog.kind import Kind, kinds
from cipherbed_agent.paths import FIRMWARE

TEMPLATES = FIRMWARE / "adapters" / "templates"


def scaffold_kinds() -> dict[str, Kind]:
    return {name: kind for name, kind in kinds().items() if (kind.folder / "scaffold").is_dir()}


def scaffold(slug: str, kind_name: str) -> dict[str, str]:
    """By their names."""
    name, own = slug.replace("-", "_"), kinds()[kind_name].folder / "scaffold"

    def filled(folder: Path, template: str, **more: str) -> str:
        text = (folder / f"{template}.in").read_text(encoding="utf-8")
        return Template(text).substitute(name=name, NAME=name.upper(), slug=slug, **more)

    has_context = not kinds()[kind_name].vector_fields
    parts = {
        "declarations": filled(own, "declarations.h"),
        "context": filled(TEMPLATES, "context.h") * has_context,
    }
    return {
        f"cb_{name}.h": filled(TEMPLATES, "header.h", **parts),
        f"cb_{name}.c": filled(
            TEMPLATES, "toy.c" if has_context else "toy-keys.c", functions=filled(own, "toy.c")
        ),
    }
