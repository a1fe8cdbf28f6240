"""The agent's side of the protocol. Every request here can safely be sent twice."""

import ssl
from typing import TypeVar

import httpx
from pydantic import ValidationError

from cipherbed_agent.contract import (
    AGENT_HEADER,
    BoardOffer,
    Claim,
    ClaimReply,
    Health,
    Heartbeat,
    HeartbeatReply,
    Lease,
    Model,
    OfferReply,
    Receipt,
    Report,
    SelfTestReport,
)
from cipherbed_agent.worker.identity import agent_identity

Reply = TypeVar("Reply", bound=Model)

_TIMEOUT_SECONDS = 30
_BRIEF_SECONDS = 3


class Unreachable(Exception):
    """Trying again may help."""


class Refused(Exception):
    """Trying again will not help."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def http_client(url: str, token: str, path: str = "", ca_file: str | None = None) -> httpx.Client:
    """For a path under the API of the server at `url`. With `ca_file`, no other authority is trusted."""
    base = httpx.URL(f"{url.rstrip('/')}/api/v1{path}")
    return httpx.Client(
        base_url=base,
        headers={"Authorization": f"Bearer {token}"},
        timeout=_TIMEOUT_SECONDS,
        verify=ssl.create_default_context(cafile=ca_file) if ca_file else True,
        # A proxy that is set for the internet cannot reach this computer's own server.
        trust_env=base.host not in ("127.0.0.1", "::1", "localhost"),
    )


def checked(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    try:
        message = str(response.json()["message"])
    except (ValueError, KeyError, TypeError):
        message = f"{response.url} answered {response.status_code} {response.reason_phrase}"
    if response.is_server_error or response.status_code in (408, 429):
        raise Unreachable(message)
    raise Refused(response.status_code, message)


class BoardClient:
    def __init__(self, url: str, token: str, unit: str, ca_file: str | None = None) -> None:
        self._http = http_client(url, token, "/agent/boards", ca_file)
        self._http.headers[AGENT_HEADER] = agent_identity()
        self._unit = unit

    def offer(self, offer: BoardOffer) -> OfferReply:
        return self._ask("PUT", "", offer, OfferReply)

    def claim(self, token: str) -> ClaimReply:
        return self._ask("POST", "/claim", Claim(token=token), ClaimReply)

    def self_test(self, report: SelfTestReport) -> Health:
        return self._ask("POST", "/self-test", report, Health)

    def heartbeat(self, lease: Lease, progress: float) -> HeartbeatReply:
        beat = Heartbeat(attempt=lease.attempt, progress=progress)
        return self._ask("POST", f"/runs/{lease.run}/heartbeat", beat, HeartbeatReply, _BRIEF_SECONDS)

    def report(self, run: int, report: Report) -> Receipt:
        return self._ask("POST", f"/runs/{run}/report", report, Receipt)

    def leave(self) -> None:
        self._send("POST", "/leave", None, _BRIEF_SECONDS)

    def _send(self, method: str, path: str, body: Model | None, timeout: float) -> httpx.Response:
        try:
            data = body.model_dump(mode="json", exclude_defaults=isinstance(body, Report)) if body else None
            return checked(self._http.request(method, f"/{self._unit}{path}", json=data, timeout=timeout))
        except httpx.RequestError as error:
            raise Unreachable(str(error) or type(error).__name__) from error

    def _ask(
        self, method: str, path: str, body: Model, reply: type[Reply], timeout: float = _TIMEOUT_SECONDS
    ) -> Reply:
        response = self._send(method, path, body, timeout)
        try:
            return reply.model_validate_json(response.content)
        except ValidationError as error:
            raise Unreachable(f"{response.url} did not answer as a Cipherbed server does") from error
