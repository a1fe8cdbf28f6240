"""The agent protocol. A board is named within the lab that the token belongs to."""

from fastapi import APIRouter

from cipherbed.bench.selftest import assess, self_test
from cipherbed.catalog.library import find_board
from cipherbed.server.kit.schemas import Id
from cipherbed.server.labs import health, redis_users
from cipherbed.server.queue import leases, presence
from cipherbed.server.queue.presence import CallingBoard
from cipherbed.server.queue.report_lock import report_lock
from cipherbed.server.runtime import Server
from cipherbed_agent.contract import (
    BoardOffer,
    Claim,
    ClaimReply,
    Health,
    Heartbeat,
    HeartbeatReply,
    OfferReply,
    Receipt,
    Report,
    SelfTest,
    SelfTestReport,
)

router = APIRouter(prefix="/agent/boards/{unit}", tags=["agent"])


@router.put("")
def offer_board(body: BoardOffer, caller: CallingBoard, server: Server) -> OfferReply:
    with server.transaction() as db:
        board = presence.join(db, server.settings, caller, body)
    redis_users.update(server, rewrite=True)
    return OfferReply(
        lab=board.lab.name,
        queue=board.queue,
        claim_seconds=server.settings.claim_seconds,
        broker_url=redis_users.url_for(server, caller.token),
    )


@router.post("/claim")
def claim_run(body: Claim, caller: CallingBoard, server: Server) -> ClaimReply:
    """Sent again with the same token, it gives the same lease. A self-test that is due comes first."""
    with server.transaction() as db:
        board = presence.hear(db, server.settings, caller)
        test_due = board.test_due
        lease = leases.claim(db, server.settings, board, body.token)
    if lease or not test_due:
        return ClaimReply(lease=lease, broker_url=redis_users.url_for(server, caller.token))
    image, plan = self_test(find_board(board.type), board.real_time)
    test = SelfTest(number=board.tests, image=image, plan=plan, power_cycle=health.wants_power_cycle(board))
    return ClaimReply(lease=None, self_test=test)


@router.post("/self-test")
def report_self_test(body: SelfTestReport, caller: CallingBoard, server: Server) -> Health:
    """Sent again, it changes nothing."""
    with server.transaction() as db:
        board = presence.hear(db, server.settings, caller)
        if body.number == board.tests and health.can_test(board):
            assessment = assess(find_board(board.type), body.observations, board.real_time)
            health.record_test(board, assessment, body.observations)
        return Health(problem=board.problem, quarantined=board.quarantined)


@router.post("/runs/{run_id}/heartbeat")
def send_heartbeat(run_id: Id, body: Heartbeat, caller: CallingBoard, server: Server) -> HeartbeatReply:
    with server.direct.connect() as connection:
        if leases.renew_fast(connection, server.settings, caller, run_id, body):
            return HeartbeatReply(stop=False)
    with server.transaction() as db:
        board = presence.hear(db, server.settings, caller)
        return HeartbeatReply(stop=not leases.renew(db, server.settings, board, run_id, body))


@router.post("/runs/{run_id}/report")
def report_run(run_id: Id, body: Report, caller: CallingBoard, server: Server) -> Receipt:
    """Sent again, it changes nothing."""
    with report_lock(), server.transaction(notify=body.observations.fault is not None) as db:
        board = presence.hear(db, server.settings, caller)
        return Receipt(recorded=leases.report(db, board, run_id, body))


@router.post("/leave", status_code=204)
def withdraw_board(caller: CallingBoard, server: Server) -> None:
    """The board goes offline, and its run goes back to the queue with no fault counted."""
    with server.transaction(notify=True) as db:
        leases.leave(db, presence.hear(db, server.settings, caller))
