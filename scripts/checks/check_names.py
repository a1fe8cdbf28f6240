"""Fail if the name of a CPU family or of a kind is tested outside its own folder. Ask for a trait instead.

It finds comparisons, `match` cases, and tables that list several such names. Tests and scripts may name what
they are about, so only the product's code is read.
"""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from cipherbed.catalog.kind import kinds
from cipherbed_agent.family import families

ROOT = Path(__file__).resolve().parents[2]

_OTHER_MEANINGS = re.compile(r"\b(sizes|places|operations?|purpose)$")
"""What may be compared with such a word: `block` is also a size, and `hash` an operation."""
_TEXT = r"""["'`]([\w-]+)["'`]"""
_TYPESCRIPT_TESTS = re.compile(rf"[!=]==? *{_TEXT}|{_TEXT} *[!=]==?|\bcase +{_TEXT}|{_TEXT}\]\.includes\(")


def owners() -> dict[str, str]:
    """Each name, with a part of the path of the folder that may test it."""
    found = {name: f"/kinds/{kind.folder.name}/" for name, kind in kinds().items()}
    for family in families().values():
        folder = f"/families/{family.folder.name.replace('-', '_')}/"
        found |= {family.architecture: folder, family.folder.name: folder}
    return found


def _texts(nodes: Iterable[ast.AST | None]) -> list[str]:
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def _listed(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Dict):
        return _texts(node.keys)
    return _texts(node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node])


def tested_in_python(text: str, names: set[str]) -> Iterator[tuple[int, str]]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
            if not any(_OTHER_MEANINGS.search(ast.unparse(side)) for side in sides):
                yield from ((node.lineno, word) for side in sides for word in _listed(side) if word in names)
        elif isinstance(node, ast.MatchValue):
            yield from ((node.lineno, word) for word in _texts([node.value]) if word in names)
        elif isinstance(node, ast.expr) and len(words := _listed(node)) > 1 and names.issuperset(words):
            yield from ((node.lineno, word) for word in words)


def tested_in_typescript(text: str, names: set[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        words = (word for groups in _TYPESCRIPT_TESTS.findall(line) for word in groups)
        yield from ((number, word) for word in words if word in names)


def findings(root: Path) -> list[str]:
    owner, found = owners(), set()
    python = [
        path for top in ("backend/cipherbed", "agent/cipherbed_agent") for path in (root / top).rglob("*.py")
    ]
    typescript = [path for path in (root / "frontend/src").rglob("*.ts*") if ".test." not in path.name]
    for paths, tested in ((python, tested_in_python), (typescript, tested_in_typescript)):
        for path in paths:
            place = path.relative_to(root).as_posix()
            for line, name in tested(path.read_text(encoding="utf-8"), set(owner)):
                if owner[name] not in place:
                    found.add(
                        f"{place}:{line}: `{name}` is tested by name. Ask its kind or family for a trait."
                    )
    return sorted(found)


if __name__ == "__main__":
    sys.exit("\n".join(findings(ROOT)) or 0)
