"""Trials in eSTREAM's interface."""

from dataclasses import replace

from cipherbed.bench.inspection.invocation import Invocation
from cipherbed.bench.script import CallMode
from cipherbed.bench.symmetric.invoker import Invoker
from cipherbed.bench.symmetric.runner import TrialRunner
from cipherbed.bench.symmetric.trial import Trial, cycle_limit


class EstreamTrialRunner(TrialRunner):
    def _call(self, entry: str, arguments: tuple[int, ...], mode: CallMode) -> int:
        if entry != "key-setup":
            return super()._call(entry, arguments, mode)
        (iv_bytes,) = arguments
        return self._script.call(entry, iv_bytes, 8 * iv_bytes, mode=mode, cycle_limit=cycle_limit())

    def _work(self, entry: str, size: int, mode: CallMode, last: bool) -> int:
        program = self._calls.implementation.program
        if last or not program.block_calls:
            return super()._work(entry, size, mode, last)
        blocks = size // program.chunk_unit
        return self._script.call(f"{entry}-blocks", blocks, mode=mode, cycle_limit=cycle_limit(size))


class EstreamInvoker(Invoker):
    def setups(self, trial: Trial) -> list[Invocation]:
        key_setup, *others = super().setups(trial)
        return [replace(key_setup, arguments=(len(trial.iv), 8 * len(trial.iv))), *others]

    def _work(
        self, trial: Trial, data: bytes, expected: bytes | None, position: int, last: bool
    ) -> Invocation:
        program, work = (
            self._calls.implementation.program,
            super()._work(trial, data, expected, position, last),
        )
        if last or not program.block_calls:
            return work
        return replace(work, entry=f"{work.entry}-blocks", arguments=(len(data) // program.chunk_unit,))


RUNNER = EstreamTrialRunner
INVOKER = EstreamInvoker
