"""Listening and serving."""

import os
import socket
from collections.abc import Collection

import uvicorn

from harness.errors import InputError
from harness.play.app import create_app
from harness.play.guard import HEADERS
from harness.play.menu import Menu
from harness.play.rooms import Rooms

#: A frame this large is not even read: the connection is closed with WebSocket's own error, 1009.
MAX_FRAME_BYTES = 1 << 20
MAX_CONNECTIONS = 4000


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else "there is no such host"
        raise InputError(f"cannot listen on {host}, port {port}: {why}. Check --host and --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """An address that a browser on this machine can open."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def create_server(rooms: Rooms, menu: Menu, names: Collection[str] = ()) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(rooms, menu, names),
        ws="websockets-sansio",
        ws_max_size=MAX_FRAME_BYTES,
        ws_per_message_deflate=False,
        lifespan="on",
        headers=HEADERS,
        server_header=False,
        proxy_headers=False,
        limit_concurrency=MAX_CONNECTIONS,
        timeout_graceful_shutdown=5,
        # An access log would hold the rooms' tokens.
        access_log=False,
        log_config=None,
        log_level="warning",
    )
    return uvicorn.Server(config)
