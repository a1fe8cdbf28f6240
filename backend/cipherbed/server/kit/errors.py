"""The one shape in which the API says no."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from psycopg.errors import DiskFull, ForeignKeyViolation
from pydantic import Field
from sqlalchemy import exc
from starlette.exceptions import HTTPException

from cipherbed.errors import InputError, SetupError
from cipherbed.server.kit.schemas import Consequences, Output
from cipherbed.server.kit.text import storable
from cipherbed_agent.contract import NAME_PATTERN
from cipherbed_agent.validation import problem_in_words

_log = logging.getLogger(__name__)
_MAX_FIELDS = 20


class FieldProblem(Output):
    field: str = Field(description="As in `key_bits.0`")
    message: str


class Problem(Output):
    code: str = Field(
        description="For programs: `invalid-input`, `not-signed-in`, `forbidden`, `not-found`..."
    )
    message: str = Field(description="For people")
    fields: list[FieldProblem]


class ApiError(Exception):
    status: int
    code: str

    def __init__(self, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.headers = headers


class NotSignedIn(ApiError):
    status, code = 401, "not-signed-in"


class Forbidden(ApiError):
    status, code = 403, "forbidden"


class NotFound(ApiError):
    status, code = 404, "not-found"


class Conflict(ApiError):
    status, code = 409, "conflict"


class OverQuota(ApiError):
    status, code = 413, "too-large"


class TooMany(ApiError):
    status, code = 429, "too-many-requests"


class ClientGone(ApiError):
    """Only the log sees this status, which is nginx's for the same."""

    status, code = 499, "client-gone"


def require_confirmation(consequences: Consequences, confirmed: bool) -> None:
    if consequences.dependents and not confirmed:
        raise Conflict(" ".join([*consequences.dependents, "To go ahead, add confirm=true."]))


PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request was refused"},
    "5XX": {"model": Problem, "description": "The server failed"},
}


def problem(
    status: int,
    code: str,
    message: str,
    fields: list[FieldProblem] | None = None,
    headers: Mapping[str, str] | None = None,
) -> JSONResponse:
    body = Problem(code=code, message=storable(message), fields=fields or [])
    return JSONResponse(body.model_dump(), status, headers)


def _field_problem(error: Mapping[str, Any]) -> FieldProblem:
    place, message = error["loc"][1:] or error["loc"], problem_in_words(error)
    if error["type"] == "json_invalid":
        place, message = ["body"], f"not JSON: {error['ctx']['error']} at character {place[0]}"
    elif isinstance(error.get("input"), bytes):
        message = "send JSON, with the header Content-Type: application/json"
    elif error.get("ctx", {}).get("pattern") == NAME_PATTERN:
        message = (
            "use up to 64 letters, digits, dots, dashes and underscores, beginning with a letter or digit"
        )
    return FieldProblem(field=storable(".".join(map(str, place)))[:200], message=storable(message))


def _answer(request: Request, error: Exception) -> JSONResponse:
    match error:
        case ApiError():
            challenge = {"WWW-Authenticate": "Bearer"} if isinstance(error, NotSignedIn) else None
            return problem(error.status, error.code, str(error), headers=error.headers or challenge)
        case InputError():
            return problem(422, "invalid-input", str(error))
        case SetupError():
            _log.error("%s", error)
            return problem(503, "unavailable", str(error))
        case RequestValidationError():
            fields = [_field_problem(each) for each in error.errors()[:_MAX_FIELDS]]
            return problem(422, "invalid-input", "; ".join(f"{f.field}: {f.message}" for f in fields), fields)
        case HTTPException():
            code = "too-large" if error.status_code == 413 else HTTPStatus(error.status_code).phrase
            return problem(
                error.status_code, code.lower().replace(" ", "-"), error.detail, None, error.headers
            )
        case exc.IntegrityError(orig=ForeignKeyViolation()):
            return problem(
                409, "conflict", "something that this needs was deleted or changed meanwhile; try again"
            )
        case exc.IntegrityError():
            _log.error("the database refused a change", exc_info=error)
        case exc.OperationalError(orig=DiskFull()):
            _log.error("the database's disk is full: %s", error.orig)
            message = "the database's disk is full; an admin must free some space"
            return problem(503, "unavailable", message, None, {"Retry-After": "10"})
        case exc.OperationalError() | exc.TimeoutError():
            _log.warning("the database did not answer: %s", error)
            return problem(
                503, "unavailable", "the database did not answer; try again", None, {"Retry-After": "2"}
            )
    return problem(500, "server-error", "the server failed; its log says why")


def answer_errors(app: FastAPI) -> None:
    expected = (
        ApiError,
        InputError,
        SetupError,
        RequestValidationError,
        HTTPException,
        exc.IntegrityError,
        exc.OperationalError,
        exc.TimeoutError,
    )
    for kind in (*expected, Exception):
        app.add_exception_handler(kind, _answer)
