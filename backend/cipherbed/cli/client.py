"""How commands talk to a server. Its refusals become the errors that `main` knows."""

import os
from typing import Any

import httpx

from cipherbed.catalog.names import unknown
from cipherbed.errors import InputError, SetupError
from cipherbed.sources.source import Source
from cipherbed_agent.worker.client import Refused, Unreachable, checked, http_client

_TIMEOUT_SECONDS = 120
_PAGE = 1_000


class ServerUnavailable(SetupError):
    """The server did not answer, or failed. It may be back in a moment."""

    def __init__(self, message: str, may_have_arrived: bool = True) -> None:
        super().__init__(message)
        self.may_have_arrived = may_have_arrived


def has_server() -> bool:
    return any(os.environ.get(name, "").strip() for name in ("CIPHERBED_URL", "CIPHERBED_TOKEN"))


class Client:
    """For the server in CIPHERBED_URL, as the holder of CIPHERBED_TOKEN."""

    def __init__(self) -> None:
        self.url = os.environ.get("CIPHERBED_URL", "").strip().rstrip("/")
        token = os.environ.get("CIPHERBED_TOKEN", "").strip()
        if not self.url or not token:
            raise InputError(
                "Set CIPHERBED_URL and CIPHERBED_TOKEN. `cipherbed up` writes both to the file `env` in its "
                "data folder: set -a; . ~/.local/share/cipherbed/env; set +a"
            )
        if not (token.isascii() and token.isprintable()):
            raise InputError("CIPHERBED_TOKEN has characters that are not valid in a token.")
        try:
            self._http = http_client(self.url, token)
            usable = self._http.base_url.scheme in ("http", "https") and self._http.base_url.host
        except (httpx.InvalidURL, UnicodeError):
            usable = False
        if not usable:
            raise InputError(f"CIPHERBED_URL should be like http://127.0.0.1:8300, not {self.url!r}.")

    def send(
        self,
        method: str,
        path: str,
        body: object,
        query: dict[str, Any],
        files: dict[str, tuple[str, bytes]] | None = None,
    ) -> httpx.Response:
        try:
            return checked(
                self._http.request(
                    method, path, json=body, files=files, params=query, timeout=_TIMEOUT_SECONDS
                )
            )
        except httpx.RequestError as error:
            sent = not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
            raise ServerUnavailable(
                f"No answer from {self.url}: {error or type(error).__name__}.", sent
            ) from None
        except Unreachable as error:
            raise ServerUnavailable(f"The server failed: {error}") from None
        except Refused as refusal:
            raise InputError(str(refusal)) from None

    def call(self, method: str, path: str, body: object = None, **query: Any) -> Any:
        response = self.send(method, path, body, query)
        try:
            return response.json() if response.content else None
        except ValueError:
            raise SetupError(f"{self.url} does not answer as a Cipherbed server does.") from None

    def upload(self, source: Source, name: str | None = None) -> Any:
        """Gives the version, with the `digest` by which jobs name it."""
        files = {"source": (f"{source.name}.tar.gz", source.archive())}
        return self.send("POST", "/sources", None, {"source_name": name} if name else {}, files).json()

    def id_of(self, what: str, name: str, **query: Any) -> int:
        """Of the user or lab with this name."""
        ids: dict[str, int] = {item["name"]: item["id"] for item in self.items(f"/{what}s", **query)}
        if name.lower() not in ids:
            raise unknown(what, name, ids)
        return ids[name.lower()]

    def items(self, path: str, **query: Any) -> list[Any]:
        """Of every page of a list."""
        items: list[Any] = []
        while True:
            page = self.call("GET", path, limit=_PAGE, offset=len(items), **query)
            items += page["items"]
            if not page["items"] or len(items) >= page["total"]:
                return items
