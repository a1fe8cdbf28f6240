"""The library's files that some variants need, made to compile with no flag but one include path."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cipherbed.catalog.library import LIBRARY, library_folders
from cipherbed.catalog.variant import Variant
from cipherbed.errors import InputError
from cipherbed.export.library.choice import binding_of, superseded_sources
from cipherbed.sources.implementation import resolve
from cipherbed_agent.text import decode_text

CONFIG = "cipherbed_config.h"

_INCLUDE = re.compile(r'(?m)^([ \t]*#[ \t]*include[ \t]*)"([^"\n]+)"')
_BASE = (LIBRARY / "common" / "base.h").resolve()
_ALWAYS = ("common/bytes.h", "common/inline.h")
"""For `cb_differ`, with which users compare tags."""
_BASE_NAMES = ("-DCB_BASE=", "-DCB_BASE_HEADER=")


def prefix_of(variant: Variant) -> str:
    """Of its functions. A pair has its own name here, as in cb_aes_gcm, so that several fit in a program."""
    return "cb_" + variant.algorithm.replace("-", "_")


@dataclass(frozen=True)
class Sources:
    files: dict[str, str]
    """By their paths under `src`."""
    headers: dict[str, str]
    """The one to include for each algorithm."""


def sources_of(variants: Sequence[Variant]) -> Sources:
    """Raises `InputError` if they cannot be in one program."""
    superseded, files, headers = superseded_sources(variants), dict[str, str](), {}
    macros: dict[str, tuple[str, Variant]] = {}
    for variant in variants:
        copy = _Copy(variant, superseded)
        headers[variant.algorithm] = copy.destination(copy.header)
        for path in copy.texts:
            name, text = copy.destination(path), copy.text(path)
            files[name] = max(files.get(name, ""), text, key=len)  # One of them may include the settings.
        for macro, value in copy.macros():
            earlier, other = macros.setdefault(macro, (value, variant))
            if earlier != value:
                raise InputError(
                    f"{other.label} and {variant.label} need different values of {macro}, and a program "
                    "can have only one. Give them the same key size and options, or use two folders."
                )
    files = {name: decode_text((LIBRARY / name).read_bytes()) for name in _ALWAYS} | files
    settings = "".join(f"#define {macro} {value}\n" for macro, (value, _) in sorted(macros.items()))
    guard = "#ifndef CIPHERBED_CONFIG_H\n#define CIPHERBED_CONFIG_H\n"
    files[CONFIG] = f"/* The key sizes and options that were exported. */\n{guard}\n{settings}\n#endif\n"
    return Sources(files, headers)


class _Copy:
    """One variant's files. Those of a template are written out for its base, in a folder of the pair's."""

    def __init__(self, variant: Variant, superseded: set[Path]) -> None:
        self._variant, self._binding = variant, binding_of(variant)
        self._implementation, binding = resolve(variant), self._binding
        self.header = binding.headers[-1].resolve()
        self._units = {*binding.sources, *binding.support, *binding.library.sources} - superseded
        self.texts: dict[Path, str] = {}
        self._included: dict[Path, dict[str, Path]] = {}
        pending = [*self._units, *(header.resolve() for header in binding.headers)]
        while pending:
            if (path := pending.pop()) not in self.texts and path != _BASE:
                self.texts[path] = decode_text(path.read_bytes())
                self._included[path] = self._includes(path)
                pending += self._included[path].values()

    def destination(self, path: Path) -> str:
        if path == _BASE:
            return self.destination(self._binding.headers[0].resolve())
        if self._is_bound(path):
            name = f"{path.parent.name}{path.suffix}" if path in self._units else path.name
            return f"{self._variant.algorithm}/{name}"
        top = next(folder.resolve() for folder in library_folders() if path.is_relative_to(folder.resolve()))
        # Arduino compiles every .c and .S file, also those that are only there to be included.
        is_fragment = path not in self._units and path.suffix in (".c", ".S")
        return path.relative_to(top).as_posix() + ".inc" * is_fragment

    def text(self, path: Path) -> str:
        def relocated(match: re.Match[str]) -> str:
            target = self._included[path].get(match[2])
            return f'{match[1]}"{self.destination(target)}"' if target else match[0]

        text = _INCLUDE.sub(relocated, self.texts[path])
        if self._is_bound(path):
            text = self._renamer()(text)
        is_entry = path in self._units or path in map(Path.resolve, self._binding.headers)
        return f'#include "{CONFIG}"\n{text}' if is_entry else text

    def macros(self) -> list[tuple[str, str]]:
        rename = self._renamer()
        defines = [one for one in self._binding.defines if not one.startswith(_BASE_NAMES)]
        return [
            (rename(name), value or "1") for name, _, value in (one[2:].partition("=") for one in defines)
        ]

    def _includes(self, path: Path) -> dict[str, Path]:
        folders, found = (path.parent, *self._binding.include_folders), {}
        for _, name in _INCLUDE.findall(self.texts[path]):
            if target := next((folder / name for folder in folders if (folder / name).is_file()), None):
                found[name] = target.resolve()
        return found

    def _is_bound(self, path: Path, seen: frozenset[Path] = frozenset()) -> bool:
        """Whether it depends on a template's base."""
        others = set(self._included.get(path, {}).values()) - seen
        return path == _BASE or any(self._is_bound(other, seen | {path}) for other in others)

    def _renamer(self) -> Callable[[str], str]:
        own, base = prefix_of(self._variant), self._implementation.program.prefix
        templates = {path.parent.name.replace("-", "_") for path in self.texts if self._is_bound(path)}
        main = self._implementation.algorithm.identifier
        names = {f"cb_{name}_": f"{own}_" if name == main else f"{own}_{name}_" for name in templates}
        names |= {old.upper(): new.upper() for old, new in (names | {"cb_base_": f"{own}_base_"}).items()}

        def renamed(text: str) -> str:
            text = re.sub(r"CB_BASE_NAME\((\w+)\)", rf"{base}_\1", text)
            text = text.replace("that common/base.h binds", "that is included below")
            return re.sub(rf"\b(?:{'|'.join(names)})", lambda match: names[match[0]], text)

        return renamed
