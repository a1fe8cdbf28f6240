"""Run on this computer's boards, one after another."""

from collections.abc import Sequence
from dataclasses import dataclass

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.matrix import expand
from cipherbed.bench.request import RunSpec
from cipherbed.bench.result import RunRecord
from cipherbed.catalog.library import find_board
from cipherbed.cli.bench import bench_all
from cipherbed.cli.local_options import with_trust
from cipherbed.cli.runners.base import GateCriteria, GateJob, Runner, StudyJob
from cipherbed.cli.terminal import say
from cipherbed.compare.cell import cell_of
from cipherbed.compare.fits import FitsResult, fit
from cipherbed.compare.fits_budget import Constraints
from cipherbed.compare.fits_runs import required_runs, tasks_for
from cipherbed.errors import InputError
from cipherbed.gate.decide import Baseline, decide
from cipherbed.gate.figures import Benchmark
from cipherbed.gate.verdict import Verdict
from cipherbed.sources.source import Source
from cipherbed.studies.layout import lay_out
from cipherbed.studies.report import StudyReport
from cipherbed.studies.results import StudyRun, of_runs
from cipherbed.studies.swap import swapped_runs
from cipherbed.units import counted
from cipherbed_agent.board_types import board_types


@dataclass(frozen=True)
class LocalRunner(Runner):
    wiring: Wiring
    no_sandbox: bool
    keeps_results = False

    def gate(self, job: GateJob, criteria: GateCriteria) -> tuple[Verdict, list[RunRecord]]:
        work, choice, source = job.work, criteria.rules.baseline, with_trust(job.source, self.no_sandbox)
        if choice and not choice.file:
            raise InputError(
                "A job or a branch as the baseline needs a server: set CIPHERBED_URL and CIPHERBED_TOKEN, "
                "or give --baseline FILE."
            )
        specs = expand(work, source)
        boards = [board_types()[slug] for slug in dict.fromkeys(spec.board for spec in specs)]
        for board in boards:
            basis = "measured" if work.basis == "real" else work.basis
            if work.lab or work.unit or basis not in ("emulated", board.default_basis):
                raise InputError(
                    f"Without a server the only {board.slug} is this computer's, whose figures are "
                    f"{board.default_basis}. The [job] asks for another basis, a lab or a unit."
                )
        runs = self._run(specs, source)
        baseline = Baseline(choice.file, criteria.saved.runs) if choice and criteria.saved else Baseline()
        return decide(criteria.rules, [Benchmark.of(run) for run in runs], baseline, criteria.accept), runs

    def study(self, job: StudyJob) -> tuple[StudyReport, list[StudyRun]]:
        source = with_trust(job.source, self.no_sandbox)
        specs = job.study.plan.runs_on(job.size, job.boards) if job.size else []
        if source and specs:
            specs = swapped_runs(specs, source, job.replaces) + specs
        own = [with_trust(named.source, self.no_sandbox) for named in job.study.sources if specs]
        records = self._run(specs, source, *own)
        runs = [StudyRun(spec=spec, record=record) for spec, record in zip(specs, records, strict=True)]
        return lay_out(job.study, of_runs(runs)), runs

    def fits(self, budget: Constraints, measure: bool) -> tuple[FitsResult, list[RunRecord]]:
        board, specs = find_board(budget.board).slug, required_runs(budget)
        with LocalBoards([board], self.wiring) as boards:
            if budget.basis not in (None, basis := boards.basis(board)):
                raise InputError(
                    f"Here {board} gives {basis} figures, not {budget.basis} ones. "
                    "--device names a real board."
                )
            say(f"Measuring here: {counted(len(specs), 'run')}.")
            runs = bench_all(specs, boards)
        ended = zip(specs, runs, strict=True)
        return fit(
            budget, [cell_of(spec, run, task) for spec, run in ended for task in tasks_for(budget, spec)]
        ), runs

    def _run(self, specs: Sequence[RunSpec], *sources: Source | None) -> list[RunRecord]:
        with LocalBoards([spec.board for spec in specs], self.wiring, *sources) as boards:
            return bench_all(specs, boards)
