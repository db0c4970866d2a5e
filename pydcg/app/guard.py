"""Keeps other web pages, other host names and oversized uploads away from the app."""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pydcg.app.workbench.files import MAX_BYTES

_ENVELOPE = 2**20  # around the files of a request [bytes]
_POLICY = (
    b"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'; "
    b"form-action 'self'"
)


class Guard:
    """ASGI middleware for requests and web sockets alike."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self.app = app
        self.hosts = {f"{host}:{port}".removesuffix(":80") for host in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = (b"content-security-policy", _POLICY)
                message["headers"] = [*message.get("headers", []), policy]
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self._refusal(Headers(scope=scope))
        if refusal is None:
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await refusal(scope, receive, send)

    def _refusal(self, headers: Headers) -> PlainTextResponse | None:
        host = headers.get("host")
        is_foreign = headers.get("origin", f"http://{host}") != f"http://{host}" or (
            headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
            and headers.get("sec-fetch-dest") != "document"
        )
        if host not in self.hosts or is_foreign:
            return PlainTextResponse("The app answers its own page on this computer only.", 403)
        length = headers.get("content-length", "0")
        is_small = length.isdecimal() and int(length) <= MAX_BYTES + _ENVELOPE
        if "transfer-encoding" in headers or not is_small:
            return PlainTextResponse(f"Upload at most {MAX_BYTES >> 20} MB at a time.", 413)
        return None
