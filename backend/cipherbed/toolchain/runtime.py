"""What we supply to a user's code: randombytes, hashes, AES, a heap, and a C library if there is none."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from cipherbed.sources.code import Code
from cipherbed.toolchain.compiler_driver import CompilerDriver
from cipherbed.toolchain.files import BuildSpec
from cipherbed.toolchain.harness import HARNESS_INCLUDES, LIBRARY_HELPERS, RUNTIME

ALLOCATING = {
    **{name: f"cb_heap_{name}" for name in ("malloc", "calloc", "realloc", "strdup")},
    **dict.fromkeys(("_Znwj", "_Znwm", "_Znaj", "_Znam"), "cb_heap_malloc"),  # operator new
}
FREEING = dict.fromkeys(("free", "_ZdlPv", "_ZdaPv"), "cb_heap_free")

_C_LIBRARY = re.compile(
    r"__\w+|_GLOBAL_OFFSET_TABLE_|mem(cpy|move|set|cmp|chr)(_P)?|str(n?len|n?cmp|n?cpy|cat|r?chr|str|tou?l)(_P)?"
    r"|v?[fs]?n?printf|f?put[sc]|putchar|fwrite|fflush|setbuf|std(out|err)|abort|(at)?exit|errno|l?abs|atoi|s?rand"
    r"|open|read|close|qsort|explicit_bzero"
)
_RANDOM = re.compile(r"\w*randombytes")
_DECLARED_LENGTH = re.compile(r"\b(?:void|int)\s++\w*randombytes\s*+\([^(),]{1,80},([^(),]{1,80})\)")
_LENGTH_TYPES = {r"long\s+long|64": "uint64_t", r"long|32": "uint32_t"}


def is_system_symbol(symbol: str) -> bool:
    """Code that does not plainly define such a symbol means the system's, or ours."""
    ours = _RANDOM.fullmatch(symbol) or any(
        re.fullmatch(one, symbol) for one in (*LIBRARY_HELPERS, r"cb_aes\d+_\w+")
    )
    return bool(ours or _C_LIBRARY.fullmatch(symbol)) or symbol in ALLOCATING | FREEING


class Runtime:
    def __init__(self, driver: CompilerDriver, spec: BuildSpec, code: Code, own_files: Sequence[str]) -> None:
        """`own_files` are the program's, nearest first."""
        self._driver, self._spec, self._code, self._own_files = driver, spec, code, own_files
        self._objects: dict[tuple[object, ...], Path] = {}

    def replaces(self, symbol: str) -> bool:
        """A public-key library's own randombytes asks an operating system, and could not be repeated."""
        return self._spec.implementation.has_random_buffer and bool(_RANDOM.fullmatch(symbol))

    def offering(self, symbol: str) -> Iterator[Path]:
        """The objects that may have it."""
        spec = self._spec
        for unit in spec.implementation.program.library_units:
            yield self._compiled(unit, *spec.binding.defines)
        if _RANDOM.fullmatch(symbol):
            switches = [flag for flag in spec.binding.entry_defines if "RANDOM" in flag]
            names = [f"-DCB_NAME={symbol}", f"-DCB_LENGTH={self._length_type(symbol)}"]
            yield self._compiled(RUNTIME / "randombytes.c", *switches, *names)
        elif sized := re.fullmatch(r"cb_aes(128|192|256)_\w+", symbol):
            yield self._compiled(RUNTIME / "helpers" / "aes_sized.c", f"-DCB_AES_KEY_BITS={sized[1]}")
        elif spec.board.family.compiler.runtime and (_C_LIBRARY.fullmatch(symbol) or symbol == "free"):
            for unit in sorted((RUNTIME / "libc").glob("*.c")):
                yield self._compiled(unit, f"-isystem{RUNTIME / 'freestanding'}", "-fno-builtin")
        yield from (
            self._compiled(unit) for names, unit in LIBRARY_HELPERS.items() if re.fullmatch(names, symbol)
        )

    def around_heap(self, objects: Sequence[Path]) -> list[Path]:
        """These objects, with the heap."""
        first, last = (
            self._compiled(RUNTIME / "heap_edge.c", f"-DCB_EDGE={edge}") for edge in ("first", "last")
        )
        return [first, *objects, last, self._compiled(RUNTIME / "heap.c")]

    def _compiled(self, unit: Path, *flags: str) -> Path:
        key, level = (unit, *flags), self._spec.library_flags
        if key not in self._objects:
            self._objects[key] = self._driver.compile_shared(
                unit, [*level, *flags], HARNESS_INCLUDES, implementation=True
            )
        return self._objects[key]

    def _length_type(self, symbol: str) -> str:
        """On a small CPU, a length of 64 bits comes in other registers than a size_t."""
        paths = [] if symbol.startswith("cb_") else self._code.containing("randombytes", self._own_files)
        declared = next(
            filter(None, (_DECLARED_LENGTH.search(self._code.text(path)) for path in paths)), None
        )
        words = declared[1] if declared else ""
        return next((name for pattern, name in _LENGTH_TYPES.items() if re.search(pattern, words)), "size_t")
