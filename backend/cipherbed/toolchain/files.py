"""What decides an image's bytes, and the one step in which the library's files and a user's differ."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from cipherbed.catalog.library import LIBRARY
from cipherbed.catalog.manifest import Language
from cipherbed.sources.implementation import Implementation
from cipherbed.toolchain.binding import Binding, Room
from cipherbed.toolchain.compiler_driver import BuildFailed, CompilerDriver
from cipherbed.toolchain.targets import Target
from cipherbed_agent.board_types import BoardType

SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g")


@dataclass(frozen=True)
class BuildSpec:
    implementation: Implementation
    board: BoardType
    target: Target
    chosen: Target
    """The implementation's compiler."""
    binding: Binding
    entries: Collection[str]
    flags: list[str]
    """For the implementation."""
    library_flags: list[str]
    harness_flags: list[str]
    room: Room
    sanitize: bool
    inspectable: bool


class Files(ABC):
    """An implementation's files, within one build."""

    support_flags: Sequence[str] = ()
    """For our own code that includes its headers."""
    entry_flags: Sequence[str] = ()
    changed_buffers: Sequence[str] = ()
    """Those besides the context that its calls may change."""
    has_heap = False
    """Known once it is compiled, as is the next."""
    language: Language | None = None
    """None if it is as the manifest says."""

    def __init__(self, driver: CompilerDriver, spec: BuildSpec) -> None:
        self._driver, self._spec = driver, spec

    @abstractmethod
    def compile(self, entries: Path, support: list[Path]) -> list[Path]:
        """Given the objects of the entries and of `Binding.support`: all that is timed, in link order."""

    def share_variables(self, entries: Path) -> None:
        """Let these entries be linked with it, although its header may define variables in both."""
        return

    def startup(self) -> list[Path | str]:
        """What else the linker must be given, to run before the harness."""
        return []

    def explained(self, failure: BuildFailed) -> BuildFailed:
        """Of the link."""
        return failure


class LibraryFiles(Files):
    def compile(self, entries: Path, support: list[Path]) -> list[Path]:
        driver, spec, binding = self._driver, self._spec, self._spec.binding
        own = [
            driver.compile(s, spec.flags, binding.include_folders, implementation=True)
            for s in binding.sources
        ]
        external = binding.library.external
        # After the compiler's own folders, since the host's holds every header of the system.
        flags = [*spec.library_flags, *([f"-idirafter{external.header.parent}"] if external else [])]
        shared = [
            driver.compile_shared(s, flags, [LIBRARY], implementation=True) for s in binding.library.sources
        ]
        return [*own, *support, *shared, *([driver.borrow(external.archive)] if external else [])]
