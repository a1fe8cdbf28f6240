"""Compile and link one image, the implementation alone for its footprint, and what the inspector needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cipherbed.catalog.manifest import Language
from cipherbed.toolchain import symbols
from cipherbed.toolchain.binding import HARNESS
from cipherbed.toolchain.compiler_driver import BuildFailed, CompilerDriver
from cipherbed.toolchain.elf import STAND_INS, Elf
from cipherbed.toolchain.files import SANITIZERS, BuildSpec, LibraryFiles
from cipherbed.toolchain.harness import (
    COLLECT,
    ENTRY_FLAGS,
    HARNESS_INCLUDES,
    HEAP_PEAK,
    INSPECTOR,
    entry_symbol,
    harness_tables,
    image_of,
)
from cipherbed.toolchain.layout import FunctionLines, layout_of, read_lines
from cipherbed.toolchain.records import Footprint, ImageLayout, PointerImage, SymbolSize
from cipherbed.toolchain.uploaded_files import UploadedFiles
from cipherbed_agent.contract import Function, Image

_CONTEXT_BUFFERS = ("context", "workspace")
_ARENA_BYTES = 96 << 10
"""Beside three contexts: a long message, its ciphertext, and the small buffers."""


@dataclass(frozen=True)
class Artifacts:
    image: Image
    footprint: Footprint
    symbols: list[SymbolSize]
    functions: list[Function]
    language: Language | None
    layout: ImageLayout | None = None
    pointer_image: PointerImage | None = None


def compile_and_link(driver: CompilerDriver, spec: BuildSpec, build_id: str) -> Artifacts:
    return _Linker(driver, spec).link(build_id)


class _Linker:
    def __init__(self, driver: CompilerDriver, spec: BuildSpec) -> None:
        self._driver, self._spec, self._family = driver, spec, spec.board.family
        self._files = (UploadedFiles if spec.implementation.source else LibraryFiles)(driver, spec)
        self._entries = self._compile_entries()
        binding, flags = spec.binding, [*spec.flags, *self._files.support_flags]
        support = [
            driver.compile(source, flags, binding.include_folders, implementation=True)
            for source in binding.support
        ]
        implementation = self._files.compile(self._entries, support)
        self._files.share_variables(self._entries)
        # What is timed comes first and together, so that its layout doesn't depend on the harness.
        self._timed: list[Path | str] = [*implementation, *self._shared(spec.target.runtime), "-lgcc"]
        self._harness = self._shared([HARNESS / "harness.c", *spec.target.platform])

    def link(self, build_id: str) -> Artifacts:
        try:
            return self._link(build_id)
        except BuildFailed as failure:
            raise self._files.explained(failure) from None

    def _link(self, build_id: str) -> Artifacts:
        driver, spec, family = self._driver, self._spec, self._family
        entries = Elf(self._entries, family)
        buffers = entries.defined("cb_buffer_")
        names, heap = list(spec.entries), None
        if self._files.has_heap:
            heap = spec.room.heap if family.bare_metal else family.uploads.heap_bytes
            names, buffers = [*names, COLLECT, HEAP_PEAK], buffers | {"heap": 4}
        repeatable = not spec.implementation.program.limits.one_context and heap is None
        text = harness_tables(names, buffers, build_id, self._files.changed_buffers, repeatable)
        tables = self._compile_text("tables.c", text + _heap_text(heap))
        linked = self._link_program("image.elf", self._entries, [tables, *self._harness])

        functions = [entry_symbol(name) for name in spec.entries if name not in ("recycle", "monte-carlo")]
        roots = sorted(entries.needed_by(functions) - {"cb_current", "cb_status"})
        if not roots:
            raise BuildFailed(
                "all of the code is in a header. Move it to a .c file, so that its flash is counted"
            )
        alone_flags = [*spec.target.alone_flags, f"-Wl,-e,{roots[0]}", *_kept(roots)]
        if spec.implementation.source:
            alone_flags += [f"-Wl,--defsym={name}={roots[0]}" for name in STAND_INS]
        alone_path = driver.link("alone.elf", self._timed, alone_flags)
        whole, alone = Elf(linked, family), Elf(alone_path, family)

        image = image_of(driver.image_data(linked), spec.board, build_id, names, buffers).model_copy(
            update={
                "counters": list(spec.binding.library.counters) if "counters" in buffers else [],
                "uploaded": spec.implementation.source is not None,
            }
        )
        footprint = Footprint(
            flash_bytes=alone.sizes().flash - alone.startup_bytes(),
            static_ram_bytes=alone.sizes().ram,
            context_bytes=sum(buffers.get(name, 0) for name in _CONTEXT_BUFFERS),
            image_flash_bytes=whole.sizes().flash,
            image_ram_bytes=whole.sizes().ram,
            heap_room_bytes=heap,
        )
        made = Artifacts(
            image,
            footprint,
            symbols.symbol_sizes(alone, footprint),
            symbols.functions(whole, alone),
            self._files.language,
        )
        if not spec.inspectable:
            return made

        if flags := family.inspector.lines_flags:
            alone_path = driver.link("lines.elf", self._timed, [*alone_flags, *flags])
        lines = read_lines(driver, alone_path)
        made = replace(made, layout=layout_of(whole, entries, spec.entries, lines))
        if spec.implementation.algorithm.kind.numeric:
            return made
        return replace(made, pointer_image=self._link_pointer_image(entries, buffers, lines))

    def _link_pointer_image(
        self, entries: Elf, buffers: dict[str, int], lines: FunctionLines
    ) -> PointerImage:
        """Its bytes do not depend on the board type, so that boards with one CPU share their findings."""
        settings, names = self._family.inspector, self._spec.entries
        reached = [name for name in (*buffers, *["output"] * self._spec.room.in_place) if name != "heap"]
        pointers = self._compile_entries(
            ["-UCB_IN_PLACE", *(f"-Dcb_buffer_{n}=(*cb_pointer_{n})" for n in reached)]
        )
        self._files.share_variables(pointers)
        arena_bytes = _ARENA_BYTES + 3 * buffers.get("context", 0) + 8 * self._spec.implementation.split_unit
        if self._spec.implementation.source:
            arena_bytes += 4 * buffers.get("workspace", 0)
        arena_bytes += (
            2 * buffers.get("input", 0) if self._family.native else 0
        )  # There it also runs the tasks.
        text = "" if settings.sources else harness_tables([], {}, "00" * 8)
        text += "" if settings.arena else f"unsigned char cb_arena[{arena_bytes}];\n"
        kept, arena, heap = (
            [*map(entry_symbol, names), *([] if settings.arena else ["cb_arena"])],
            settings.arena,
            None,
        )
        if self._files.has_heap:
            size = self._family.uploads.heap_bytes
            if arena:  # Its heap is taken from the end.
                arena, heap = (arena[0], arena[1] - size), (arena[1] - size, size)
            text += _heap_text(size, heap[0] if heap else None)
            kept.append(entry_symbol(COLLECT))
        around = self._shared(self._family.paths(settings.sources)) or self._harness
        linked = self._link_program(
            "pointers.elf",
            pointers,
            [self._compile_text("arena.c", text), *around],
            _kept(kept),
        )
        image = Elf(linked, self._family)
        layout = layout_of(image, entries, names, lines)
        start, end = arena or (layout.symbols["cb_arena"], layout.symbols["cb_arena"] + arena_bytes)
        return PointerImage(
            data=self._driver.image_data(linked),
            layout=layout,
            arena=(start, end - start),
            pointer_bytes=max(image.defined("cb_pointer_").values()),
            heap=heap,
        )

    def _link_program(
        self, name: str, entries: Path, around: Sequence[Path], flags: Sequence[str] = ()
    ) -> Path:
        inputs = [entries, *self._timed, *around, *self._files.startup(), "-lgcc"]
        checks = SANITIZERS if self._spec.sanitize else ["-Wl,--strip-debug"]
        return self._driver.link(name, inputs, [*self._spec.target.link_flags, *checks, *flags])

    def _compile_entries(self, defines: Sequence[str] = ()) -> Path:
        spec, binding = self._spec, self._spec.binding
        flags = [*spec.harness_flags, *ENTRY_FLAGS, *self._files.entry_flags]
        flags += [*binding.defines, *binding.entry_defines, *defines]
        return self._driver.compile(HARNESS / "entries.c", flags, [*binding.include_folders, HARNESS])

    def _compile_text(self, name: str, text: str) -> Path:
        (self._driver.folder / name).write_text(text, encoding="utf-8")
        return self._driver.compile(self._driver.folder / name, self._spec.harness_flags, HARNESS_INCLUDES)

    def _shared(self, sources: Sequence[Path]) -> list[Path]:
        flags = [*self._spec.harness_flags, *self._spec.target.platform_defines]
        return [self._driver.compile_shared(one, flags, [*HARNESS_INCLUDES, INSPECTOR]) for one in sources]


def _heap_text(size: int | None, address: int | None = None) -> str:
    """Where runtime/heap.c finds its memory."""
    if size is None:
        return ""
    aligned = "__attribute__((aligned(sizeof(void *) > 2 ? 16 : 1)))"
    arena = "" if address else f"static unsigned char cb_heap[{size or 1}] {aligned};\n"
    start = f"(unsigned char *){address}U" if address else "cb_heap"
    return f"{arena}unsigned char *const cb_heap_bounds[2] = {{{start}, {start} + {size}U}};\n"


def _kept(names: Sequence[str]) -> list[str]:
    return [f"-Wl,-u,{name}" for name in names]
