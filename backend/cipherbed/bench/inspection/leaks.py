"""From the instructions that secrets steered to the lines that leak. docs/leaks.md has the rules."""

from collections.abc import Iterable, Sequence

from cipherbed.bench.findings import Leak
from cipherbed.bench.inspection.reasons import function_of
from cipherbed.bench.inspection.script import SECRET_BITS, Made, Subject
from cipherbed.bench.places import line_at
from cipherbed.catalog.manifest import LeakKind
from cipherbed_agent.emulators.inspector import RECEIVED_TAG, Dependency

MAX_LINES = 200
"""Of each kind."""
_MAX_NEUTRAL_LINES = 20

_KINDS: dict[str, LeakKind] = {
    "branch": "branch",
    "equal-branch": "branch",
    "duration": "duration",
    "address": "address",
}


class LeakCollector:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._leaks: dict[tuple[object, ...], Leak] = {}
        self._neutral: dict[tuple[object, ...], Leak] = {}

    def add(self, operation: str, made: Made, forged: Sequence[Made]) -> None:
        """If `made` checked a right tag, `forged` are the same call with wrong ones."""
        right, *wrong = ({one[:3]: one for one in _dependencies(call)} for call in (made, *forged))
        for site, dependency in (item for call in (right, *wrong) for item in call.items()):
            is_comparison = bool(dependency.secrets & RECEIVED_TAG)
            right_trace, *wrong_traces = (site in call and call[site].trace for call in (right, *wrong))
            # The verdict is public: all forgeries go one way, and the right tag goes another.
            if is_comparison and len(set(wrong_traces)) == 1 and right_trace != wrong_traces[0]:
                continue
            leak = self._leak(operation, made, dependency, is_comparison)
            has_cache = self._subject.board.family.has_cache
            is_neutral = dependency.type == "equal-branch" or (leak.kind == "address" and not has_cache)
            (self._neutral if is_neutral else self._leaks).setdefault(_line_key(leak), leak)

    def leaks(self) -> tuple[list[Leak], list[Leak]]:
        """Those that change the time on this board, and those that do not."""
        neutral = (leak for key, leak in self._neutral.items() if key not in self._leaks)
        return _first(self._leaks.values(), MAX_LINES), _first(neutral, _MAX_NEUTRAL_LINES)

    def _leak(self, operation: str, made: Made, dependency: Dependency, is_comparison: bool) -> Leak:
        layout, kind = self._subject.layout, _KINDS[dependency.type]
        line, own = (line_at(layout.lines, address) for address in (dependency.pc, dependency.own_pc))
        shown = line if line and (line.file or not own) else own
        secret = next(name for name, bit in SECRET_BITS.items() if dependency.secrets & bit)
        return Leak(
            kind=kind,
            operation=operation,
            function=shown.function if shown else function_of(layout, made.invocation.entry),
            file=(shown and shown.file) or None,
            line=shown.line if shown and shown.file else None,
            secret="tag" if is_comparison and kind == "branch" else secret,
            via=line.function if line and line is not shown else None,
        )


def _dependencies(made: Made) -> list[Dependency]:
    return (made.report and made.report.dependencies) or []


def _line_key(leak: Leak) -> tuple[object, ...]:
    return leak.kind, leak.file or "", leak.line or 0, leak.function, leak.operation


def _first(leaks: Iterable[Leak], limit: int) -> list[Leak]:
    ordered = sorted(leaks, key=_line_key)
    return [
        leak
        for kind in dict.fromkeys(_KINDS.values())
        for leak in [x for x in ordered if x.kind == kind][:limit]
    ]
