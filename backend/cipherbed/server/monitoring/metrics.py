"""The state of the queue and the boards, read from the database at each scrape."""

from collections.abc import Iterator

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from cipherbed.server.jobs.schemas import RunState
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.labs.tables import Board, Mode

_BOARD_GAUGES = {
    "online": "Whether its agent is online",
    "in_service": "Whether it is neither drained, in maintenance nor in quarantine",
    "quarantined": "Whether it has failed its self-tests",
}
_BOARD_COUNTERS = {
    "runs": "Runs that it has reported",
    "faults": "Lab faults that it has reported",
    "flashes": "Times that its flash was written",
    "busy_seconds": "Time spent on runs",
}


class ServiceState(Collector):
    def __init__(self, db: Session, redis_answers: bool) -> None:
        self._db = db
        self._redis_answers = redis_answers

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("cipherbed_redis_up", "Whether Redis answers", self._redis_answers)
        yield from self._queue()
        yield from self._boards()

    def _queue(self) -> Iterator[Metric]:
        labels = ["state", "board_type"]
        runs = GaugeMetricFamily("cipherbed_unfinished_runs", "Runs that have not ended", labels=labels)
        ages = GaugeMetricFamily(
            "cipherbed_oldest_run_seconds", "Since the oldest was submitted", labels=labels
        )
        for state, board_type, count, age in self._db.execute(
            select(
                Run.state,
                Run.board_type,
                func.count(),
                func.extract("epoch", func.now() - func.min(Job.created_at)),
            )
            .join(Job, Job.id == Run.job_id)
            .where(Run.state != RunState.FINISHED)
            .group_by(Run.state, Run.board_type)
        ):
            runs.add_metric([state, board_type], count)
            ages.add_metric([state, board_type], float(age))
        yield from (runs, ages)

    def _boards(self) -> Iterator[Metric]:
        boards = self._db.scalars(select(Board).where(Board.mode != Mode.RETIRED).order_by(Board.id)).all()
        for family, columns in ((GaugeMetricFamily, _BOARD_GAUGES), (CounterMetricFamily, _BOARD_COUNTERS)):
            for column, meaning in columns.items():
                metric = family(f"cipherbed_board_{column}", meaning, labels=["lab", "unit", "type", "basis"])
                for board in boards:
                    metric.add_metric(
                        [board.lab.name, board.name, board.type, board.basis], getattr(board, column)
                    )
                yield metric
