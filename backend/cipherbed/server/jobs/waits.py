"""Why runs have not started, and their place in the queue."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from cipherbed.server.jobs.requirements import BoardRequirements
from cipherbed.server.jobs.schemas import RunState, Wait
from cipherbed.server.jobs.tables import Job, Run
from cipherbed.server.labs.tables import Board, Lab, Mode
from cipherbed.server.queue.scheduler import boards_held
from cipherbed.server.settings import Settings
from cipherbed.units import counted
from cipherbed_agent.contract import Basis


def blocking_reasons(db: Session, runs_by_needs: Mapping[BoardRequirements, int]) -> list[Wait]:
    """For the runs that no board could take now."""
    boards = _online(db, runs_by_needs)
    return [
        Wait(board=needs.board_type, runs=runs, reason=reason, blocked=True, place=None)
        for needs, runs in sorted(runs_by_needs.items(), key=lambda item: item[0].board_type)
        if (reason := _blockage(db, needs, boards))
    ]


def waits_of(db: Session, settings: Settings, job: Job) -> list[Wait]:
    columns = [getattr(Run, field.name) for field in fields(BoardRequirements)]
    queued: dict[BoardRequirements, int] = {}
    unbuilt, urgent = 0, False
    for state, is_urgent, runs, *needs in db.execute(
        select(Run.state, Run.urgent, func.count(), *columns)
        .where(Run.job_id == job.id, Run.state.in_([RunState.PENDING, RunState.QUEUED]))
        .group_by(Run.state, Run.urgent, *columns)
        .order_by(*columns)
    ):
        urgent = is_urgent
        if state == RunState.QUEUED:
            queued[BoardRequirements(*needs)] = runs
        else:
            unbuilt += runs

    boards, waits = _online(db, queued), []
    cap = job.owner.most_boards or settings.boards_per_user
    capped = bool(queued and cap and boards_held(db, job.owner_id) >= cap)
    for wanted, runs in queued.items():
        place, blockage = None, _blockage(db, wanted, boards)
        if not blockage:
            place = _place(db, job, urgent, Run.state == RunState.QUEUED, Run.board_type == wanted.board_type)
        if cap and capped:
            reason = f"{job.owner.name} may hold only {counted(cap, 'board')} at a time"
        else:
            any_free = f"a free {_board_description(wanted)}{_where(db, wanted)}"
            reason = f"waiting for {_unit(db, wanted) or any_free}"
        waits.append(
            Wait(
                board=wanted.board_type,
                runs=runs,
                reason=blockage or reason,
                blocked=bool(blockage),
                place=place,
            )
        )
    if unbuilt:
        place = _place(db, job, urgent, Run.state == RunState.PENDING)
        waits.append(
            Wait(board=None, runs=unbuilt, reason="waiting for a builder", blocked=False, place=place)
        )
    return waits


def _place(db: Session, job: Job, urgent: bool, *queue: ColumnElement[bool]) -> int:
    """At the latest, as things stand: owners take turns, so each other one may get one more than this."""
    lines = db.execute(
        select(Run.owner_id, Run.urgent, func.count(), func.count().filter(Run.job_id < job.id))
        .where(*queue, Run.background == (job.starter_library is not None))
        .group_by(Run.owner_id, Run.urgent)
    ).all()
    own = sum(older for owner, theirs, _, older in lines if (owner, theirs) == (job.owner_id, urgent))
    before = sum(runs for _, theirs, runs, _ in lines if theirs and not urgent)
    between = sum(
        min(runs, own + 1) for owner, theirs, runs, _ in lines if theirs == urgent and owner != job.owner_id
    )
    return int(1 + own + before + between)


def _online(db: Session, runs_by_needs: Mapping[BoardRequirements, int]) -> Sequence[Board]:
    types = {needs.board_type for needs in runs_by_needs}
    return db.scalars(select(Board).where(Board.online, Board.type.in_(types))).all() if types else []


def _blockage(db: Session, needs: BoardRequirements, online: Sequence[Board]) -> str | None:
    suitable = [board for board in online if needs.met_by(board)]
    if any(board.in_service for board in suitable):
        return None
    unit, wanted, where = _unit(db, needs), _board_description(needs), _where(db, needs)
    if suitable:
        states = " or ".join(sorted({_idle_because(board) for board in suitable}))
        return f"{unit or 'every ' + wanted + where} is {states}"
    if needs.uploaded and any(replace(needs, uploaded=False).met_by(board) for board in online):
        return f"{unit} takes no uploads" if unit else f"no {wanted}{where} that is online takes uploads"
    if any(replace(needs, plan_version=1).met_by(board) for board in online):
        return f"the agent of {unit or 'every ' + wanted + where} must be upgraded for these runs"
    if not unit:
        return f"no {wanted} is online{where}"
    is_online = db.get_one(Board, needs.wanted_board_id).online
    return f"{unit} cannot run these images" if is_online else f"{unit} is offline"


def _idle_because(board: Board) -> str:
    return {Mode.DRAIN: "drained", Mode.MAINTENANCE: "in maintenance"}.get(board.mode, "in quarantine")


def _unit(db: Session, needs: BoardRequirements) -> str | None:
    unit = db.get_one(Board, needs.wanted_board_id) if needs.wanted_board_id else None
    return f"the unit {unit.name} of lab {unit.lab.name}" if unit else None


def _board_description(needs: BoardRequirements) -> str:
    basis = "real" if needs.wanted_basis == Basis.MEASURED else needs.wanted_basis
    return " ".join(filter(None, (basis, needs.wanted_machine, needs.board_type, "board")))


def _where(db: Session, needs: BoardRequirements) -> str:
    return f" in lab {db.get_one(Lab, needs.wanted_lab_id).name}" if needs.wanted_lab_id else ""
