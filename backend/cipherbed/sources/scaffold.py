"""The files that `cipherbed new` writes: a toy that works, or an adapter around other code."""

from pathlib import Path
from string import Template

from cipherbed.catalog.kind import Kind, kinds
from cipherbed_agent.paths import FIRMWARE

TEMPLATES = FIRMWARE / "adapters" / "templates"


def scaffold_kinds() -> dict[str, Kind]:
    return {name: kind for name, kind in kinds().items() if (kind.folder / "scaffold").is_dir()}


def scaffold(slug: str, kind_name: str, adapter: bool) -> dict[str, str]:
    """By their names."""
    name, own = slug.replace("-", "_"), kinds()[kind_name].folder / "scaffold"

    def filled(folder: Path, template: str, **more: str) -> str:
        text = (folder / f"{template}.in").read_text(encoding="utf-8")
        return Template(text).substitute(name=name, NAME=name.upper(), slug=slug, **more)

    context, code = ("adapter-context.h", "adapter.cpp") if adapter else ("context.h", "toy.c")
    parts = {"declarations": filled(own, "declarations.h"), "context": filled(TEMPLATES, context)}
    return {
        f"cb_{name}.h": filled(TEMPLATES, "header.h", **parts),
        f"cb_{name}{Path(code).suffix}": filled(TEMPLATES, code, functions=filled(own, code)),
    }
