"""Claim a run, play it, report it, and so on until told to stop."""

import contextlib
import logging
import platform
import time
import uuid
from collections.abc import Callable
from typing import TypeVar

from cipherbed_agent.boards.base import Board, BoardConfig, LabFault
from cipherbed_agent.boards.power import power_cycle
from cipherbed_agent.contract import (
    BoardOffer,
    ClaimReply,
    Fault,
    Lease,
    Observations,
    OfferReply,
    Outcome,
    Report,
    SelfTest,
    SelfTestReport,
)
from cipherbed_agent.link import Cancelled
from cipherbed_agent.play import play
from cipherbed_agent.worker.client import BoardClient, Refused, Unreachable
from cipherbed_agent.worker.periodic import every
from cipherbed_agent.worker.spool import PendingReport, Spool
from cipherbed_agent.worker.wakeup_listener import WakeupListener

Answer = TypeVar("Answer")

_log = logging.getLogger(__name__)
_FIRST_PAUSE_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 5.0
_POLL_SECONDS = 0.1


class _Stopped(Exception):
    pass


def describe(board: Board, config: BoardConfig | None = None) -> BoardOffer:
    """Without its configuration, a board offers no self-test."""
    cpu, clock_hz = board.processor()
    return BoardOffer.model_validate(
        {
            "type": board.type.slug,
            "basis": board.basis,
            "cpu": cpu,
            "clock_hz": clock_hz,
            "machine": platform.machine(),
            "takes_uploads": board.upload_refusal() is None,
            "self_test_seconds": config and config.self_test_seconds,
            "real_time": board.real_time,
            "power_cycle": bool(config and config.power_cycle),
        }
    )


class BoardWorker:
    def __init__(
        self,
        board: Board,
        config: BoardConfig,
        client: BoardClient,
        spool: Spool,
        start_listener: Callable[[OfferReply], WakeupListener],
    ) -> None:
        self._board = board
        self._config = config
        self._client = client
        self._spool = spool
        self._start_listener = start_listener
        self._listener: WakeupListener | None = None
        self._stopping = False

    def stop(self) -> None:
        """Safe in a signal handler. A run under way is broken off, and goes back to the queue."""
        self._stopping = True
        if self._listener:
            self._listener.wake()

    def serve(self) -> None:
        """Returns after `stop`. Raises `Refused` if the server will not have this board or its token."""
        with contextlib.suppress(_Stopped):
            # Before any claim, which would tell the server that this run was abandoned.
            if unsent := self._spool.left_over():
                with contextlib.suppress(Refused):
                    self._send(unsent)
                self._spool.clear()
            welcome = self._retry(lambda: self._client.offer(describe(self._board, self._config)))
            _log.info("serving in the lab %s", welcome.lab, extra={"lab": welcome.lab})
            self._listener = self._start_listener(welcome)
            while not self._stopping:
                reply = self._claim()
                if reply.lease:
                    self._report(reply.lease, self._play(reply.lease))
                elif reply.self_test:
                    self._test(reply.self_test)
                else:
                    self._listener.follow(reply.broker_url)
                    self._listener.wait(welcome.claim_seconds)
        with contextlib.suppress(Unreachable, Refused):
            self._client.leave()

    def _claim(self) -> ClaimReply:
        token = uuid.uuid4().hex
        return self._retry(lambda: self._client.claim(token))

    def _test(self, test: SelfTest) -> None:
        def stopping() -> bool:
            return self._stopping

        log = ""
        try:
            if test.power_cycle and self._config.power_cycle:
                _log.warning("switching the board off and on")
                log = power_cycle(self._board, self._config.power_cycle, stopping)
            observations = play(self._board, test.image, test.plan, cancelled=stopping)
        except (LabFault, Cancelled) as fault:
            observations = _lab_fault(str(fault))
        except Exception as error:
            observations = _broken(error)
        if self._stopping:
            raise _Stopped
        observations = observations.model_copy(update={"log": log + observations.log})
        report = SelfTestReport(number=test.number, observations=observations)
        health = self._retry(lambda: self._client.self_test(report))
        if health.problem:
            verdict = "failed, and the board is in quarantine" if health.quarantined else "failed"
            _log.warning("the self-test %s: %s", verdict, health.problem, extra=health.model_dump())
        else:
            _log.info("the self-test passed")

    def _play(self, lease: Lease) -> Observations:
        progress, unwanted = 0.0, False

        def advance(fraction: float) -> None:
            nonlocal progress
            progress = min(fraction, 1.0)

        def beat() -> None:
            nonlocal unwanted
            try:
                unwanted = unwanted or self._client.heartbeat(lease, progress).stop
            except Refused:
                unwanted = True
            except Unreachable:
                pass  # The run goes on: a late report still counts, unless another board has taken over.

        try:
            with every(lease.heartbeat_seconds, beat):
                return play(self._board, lease.image, lease.plan, advance, lambda: unwanted or self._stopping)
        except Exception as error:
            return _broken(error)

    def _report(self, lease: Lease, observations: Observations) -> None:
        fault = observations.fault
        if self._stopping and fault and fault.outcome in (Outcome.CANCELLED, Outcome.LAB_FAULT):
            raise _Stopped
        ending = f"ended as {fault.outcome}: {fault.reason}" if fault else "is finished"
        facts = {"run": lease.run, "attempt": lease.attempt, "flashes": observations.flashes}
        unsent = PendingReport(run=lease.run, report=Report(attempt=lease.attempt, observations=observations))
        self._spool.keep(unsent)
        _log.info("run %d %s", lease.run, ending, extra=facts)
        self._send(unsent)
        self._spool.clear()

    def _send(self, unsent: PendingReport) -> None:
        try:
            self._retry(lambda: self._client.report(unsent.run, unsent.report))
        except Refused as refusal:
            excuse = _lab_fault(f"the server refused the agent's report: {refusal}")
            report = Report(attempt=unsent.report.attempt, observations=excuse)
            self._retry(lambda: self._client.report(unsent.run, report))

    def _retry(self, request: Callable[[], Answer]) -> Answer:
        pause = _FIRST_PAUSE_SECONDS
        while True:
            try:
                return request()
            except Unreachable as error:
                if pause == _FIRST_PAUSE_SECONDS and not self._stopping:
                    _log.warning("the server does not answer (%s); trying until it does", error)
            resume = time.monotonic() + pause
            while time.monotonic() < resume:
                if self._stopping:
                    raise _Stopped
                time.sleep(_POLL_SECONDS)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


def _broken(error: Exception) -> Observations:
    _log.error("the agent failed", exc_info=error)
    return _lab_fault(f"the agent failed: {type(error).__name__}: {error}")


def _lab_fault(reason: str) -> Observations:
    return Observations(fault=Fault(outcome=Outcome.LAB_FAULT, reason=reason))
