"""What every request passes first: is it from our own page, and not one of too many?"""

import ipaddress
import re
from collections.abc import Collection

import msgspec
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from harness.play.limits import Allowances, Rate, Refusal

#: Sent with every HTTP response.
HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Cache-Control", "no-store"),
]
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")


def client_address(scope: Scope) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""


def json_response(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


def refusal_response(error: Exception) -> Response:
    return json_response({"error": str(error)}, error.status if isinstance(error, Refusal) else 400)


class Guard:
    def __init__(self, app: ASGIApp, names: Collection[str], rate: Rate) -> None:
        self._app, self._allowances = app, Allowances(rate)
        self._names = {"localhost", *(name.lower() for name in names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        try:
            if scope["type"] != "lifespan":
                self._check(Headers(scope=scope))
                self._allowances.spend(client_address(scope))
        except Refusal as refusal:
            app = refusal_response(refusal) if scope["type"] == "http" else WebSocketClose()
        await app(scope, receive, send)

    def _check(self, headers: Headers) -> None:
        """Another site can point its own name at this server, but cannot make an IP address its origin."""
        host = headers.get("host", "").lower()
        match = _HOST.fullmatch(host)
        if not match or not (match[2] in self._names or _is_ip_address(match[1] or match[2])):
            raise Refusal("This server does not answer to that name. Start it with --allow-host NAME.", 403)
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise Refusal("Requests from other origins are refused.", 403)


def _is_ip_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return True
