"""Which of two results a cell keeps. For the same code, weaker evidence never replaces stronger."""

from dataclasses import dataclass

from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import NO_VERDICT, check_strength
from cipherbed.compare.cell import Cell
from cipherbed.toolchain.records import BuildRecord
from cipherbed_agent.contract import Outcome

_NOT_TRIED = (Outcome.BUILD_FAILED, Outcome.DOES_NOT_FIT)


@dataclass(frozen=True)
class Evidence:
    """A cell, and the facts of the run that it came from."""

    cell: Cell
    spec: RunSpec
    build: BuildRecord | None
    on_board: bool


def combine(old: Evidence, new: Evidence) -> Evidence:
    """What the cell holds next. Its `cell` may also carry a finding of the other run."""
    kept = new if _replaces(old, new) else old
    if not (old.cell.passed and new.cell.passed and _same_code(old, new)):
        return kept
    changes: dict[str, object] = {}
    # One pair of inputs proves that timing varies, and no number of other inputs disproves it.
    if "varies" in (old.cell.timing, new.cell.timing):
        changes["timing"] = "varies"
    # RAM counts the deepest stack of all operations, which a run of only some of them may miss.
    if not {task.operation for task in kept.spec.tasks} >= set(kept.spec.variant.operations):
        changes["ram_bytes"] = max(old.cell.ram_bytes or 0, new.cell.ram_bytes or 0)
    return Evidence(kept.cell.model_copy(update=changes), kept.spec, kept.build, kept.on_board)


def _replaces(old: Evidence, new: Evidence) -> bool:
    was, now = old.cell, new.cell
    if (was.outcome in NO_VERDICT) != (now.outcome in NO_VERDICT):
        return was.outcome in NO_VERDICT
    if was.outcome not in NO_VERDICT and old.on_board and (new.build is None or _same_code(old, new)):
        if not new.on_board or (was.passed and now.outcome in _NOT_TRIED):
            return False
        if was.passed and now.passed and _strength(was) != _strength(now):
            return _strength(now) > _strength(was)
        if now.passed and not was.passed and was.outcome not in _NOT_TRIED and not _repeats(old, new):
            return False
    assert was.finished_at
    assert now.finished_at
    return (now.finished_at, now.run_id or 0) > (was.finished_at, was.run_id or 0)


def _same_code(old: Evidence, new: Evidence) -> bool:
    """Not by the image's digest, which also changes with the harness and so with every upgrade."""
    if old.build is None or new.build is None:
        return False
    facts = {"compiler", "target", "flags", "source_digest"}
    return old.build.model_dump(include=facts) == new.build.model_dump(include=facts)


def _strength(cell: Cell) -> tuple[int, bool, int]:
    return check_strength(cell.check), cell.inspected, cell.samples or 0


def _repeats(failed: Evidence, passed: Evidence) -> bool:
    """Whether the run that passed was given the inputs on which the other failed."""
    before, now = failed.spec, passed.spec
    if now.seed != before.seed or now.samples < before.samples:
        return False
    # A timeout or an overflow at one length says nothing about another. A wrong output condemns the code.
    return failed.cell.outcome != Outcome.WRONG_OUTPUT or all(task in now.tasks for task in before.tasks)
