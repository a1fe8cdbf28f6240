"""What surrounds every request: headers for browsers, and a limit on what is read."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cipherbed.server.kit.multipart import is_multipart
from cipherbed.sources.tree import MAX_FILES, MAX_UNPACKED_BYTES

MAX_BODY_BYTES = 1 << 20
MAX_UPLOAD_BYTES = MAX_UNPACKED_BYTES + MAX_FILES * 512
"""With the headers of each file's part."""
MAX_REPORT_BYTES = 64 << 20

_UPLOADS = ("/api/v1/jobs", "/api/v1/sources", "/api/v1/sources/draft")
_REPORTS = ("/report", "/self-test")
_HEADERS = {
    # The component library and the charts set styles inline.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
        "font-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class RequestLimits:
    """Middleware that adds the headers, and stops reading a body that is too long."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        is_report = scope["path"].startswith("/api/v1/agent/") and scope["path"].endswith(_REPORTS)
        is_upload = scope["path"] in _UPLOADS and is_multipart(scope)
        limit = MAX_REPORT_BYTES if is_report else MAX_UPLOAD_BYTES if is_upload else MAX_BODY_BYTES
        stated = Headers(scope=scope).get("content-length", "")
        received = 0

        async def limited_receive() -> Message:
            nonlocal received
            if not (stated.isdecimal() and int(stated) > limit):
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            raise HTTPException(413, f"this request may have at most {limit:,} bytes")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, limited_receive, send_with_headers)
