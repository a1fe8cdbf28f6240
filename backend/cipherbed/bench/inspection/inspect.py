"""inspect(planner, spec, build) -> Findings: made once for each image, and kept in the cache."""

import contextlib
import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from pydantic import ValidationError

import cipherbed
import cipherbed_agent
from cipherbed.bench.findings import Findings, Leak
from cipherbed.bench.inspection.script import Subject, regions_of
from cipherbed.bench.inspection.watch import Memory, WatchPlan, watch
from cipherbed.bench.planner import Planner
from cipherbed.bench.request import RunSpec
from cipherbed.catalog.library import library_folders
from cipherbed.sources.source import Source
from cipherbed.toolchain.cache import read_cached, write_cached
from cipherbed.toolchain.digests import digest_words
from cipherbed.toolchain.harness import INSPECTOR
from cipherbed.toolchain.records import Build
from cipherbed_agent.board_types import BoardType
from cipherbed_agent.text import decode_text

_MAX_CODE = 200
_OUR_CODE = {
    Path(cipherbed.__file__).parent: ("bench/**/*.py", "kinds/*/*.py", "interfaces/*/*.py"),
    Path(cipherbed_agent.__file__).parent: ("emulators/*.[ch]", "families/*/*/*.[ch]"),
    INSPECTOR: ("*.[ch]",),
}


def inspect(planner: Planner, spec: RunSpec, board: BoardType, built: Build) -> Findings:
    """Raises `ReferenceFailed` and `MachineFault`."""
    image, layout, size = built.image, built.layout, built.record.footprint
    assert image
    assert layout
    assert size
    implementation = planner.implementation
    limits = implementation.limits(spec.variant.options)
    common = [
        _our_digest(),
        board.cpu,
        board.ram_bytes,
        implementation.algorithm.slug,
        implementation.trust,
        limits,
        implementation.max_cycles,
    ]

    promises = Findings()
    if pointers := built.pointer_image:
        key = [*common, hashlib.sha256(pointers.data).hexdigest(), pointers.layout, planner.promise_key(spec)]
        promises = _kept(key, lambda: planner.check_promises(spec, board, built))
    if promises.failure:
        return promises

    if not board.family.native:
        subject, memory = (
            Subject.of(implementation, board, image.data, layout),
            Memory.of_image(image, layout),
        )
    elif pointers:  # Only that has the host's inspector in it.
        subject = Subject.of(implementation, board, pointers.data, pointers.layout)
        memory = Memory.of_pointer_image(image, pointers)
    else:
        return Findings()
    room = board.ram_bytes - size.image_ram_bytes if board.ram_bytes else None
    watched = _kept(
        [*common, image.digest, spec.tasks],
        lambda: watch(subject, memory, planner.watch_plan(spec, built), len(spec.tasks), room),
    )
    checked = promises.assessment.checked | watched.assessment.checked
    stated = [*limits.texts(), *promises.assessment.limits]
    assessment = watched.assessment.model_copy(update={"checked": checked, "limits": stated})
    assessment = assessment.with_leaks(lambda leak: _with_code(leak, implementation.source))
    return watched.model_copy(update={"assessment": assessment})


def memory_needs(planner: Planner, spec: RunSpec, board: BoardType, built: Build) -> Findings:
    """Its stack and its heap, in an emulator with more RAM than the board."""
    image, pointers = built.image, built.pointer_image
    assert image
    assert pointers
    subject = Subject.of(planner.implementation, board, pointers.data, pointers.layout)
    memory = Memory.of_pointer_image(image, pointers)
    memory = replace(memory, pointers=[*regions_of(pointers, pointers.arena[1]), *memory.pointers])

    def find() -> Findings:
        trials = [replace(trial, tracked=False) for trial in planner.watch_plan(spec, built).trials]
        return watch(subject, memory, WatchPlan(trials), len(spec.tasks), None)

    return _kept([_our_digest(), "needs", board.cpu, image.digest, spec.tasks, subject.max_cycles], find)


def _with_code(leak: Leak, source: Source | None) -> Leak:
    """A source's debugging information can name any file, so only its own and the library's are read."""
    if not leak.file or not leak.line:
        return leak
    ours = (folder / leak.file for folder in library_folders() if ".." not in Path(leak.file).parts)
    data = source and source.code.files.get(leak.file)
    data = data or next((path.read_bytes() for path in ours if path.is_file()), b"")
    lines = re.split(r"\r\n?|\n", decode_text(data))[leak.line - 1 : leak.line]
    return leak.model_copy(update={"code": lines[0].strip()[:_MAX_CODE] if lines else None})


def _kept(key: Iterable[object], find: Callable[[], Findings]) -> Findings:
    name = f"{digest_words(key)}.json"
    with contextlib.suppress(ValidationError):
        return Findings.model_validate_json(read_cached("findings", name))
    findings = find()
    write_cached("findings", name, findings.model_dump_json().encode())
    return findings


@cache
def _our_digest() -> str:
    """Findings are only as new as the code that made them."""
    paths = (
        path for top, patterns in _OUR_CODE.items() for pattern in patterns for path in top.glob(pattern)
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()
