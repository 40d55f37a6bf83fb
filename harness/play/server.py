"""Listening and serving."""

import logging
import os
import socket
import sys
from collections.abc import Collection

import uvicorn

from harness.errors import InputError
from harness.play.app import create_app
from harness.play.guard import HEADERS
from harness.play.menu import Menu
from harness.play.rooms import Rooms

log = logging.getLogger(__name__)

#: A frame this large is not even read: the connection is closed with WebSocket's own error, 1009.
MAX_FRAME_BYTES = 1 << 20
MAX_CONNECTIONS = 4000
#: Room for the database, the engines' pipes, and connections that are being refused.
OTHER_FILES = 400
#: A player whose connection has gone silent is seen to be away after twice this.
PING_SECONDS = 10


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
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


def room_for_connections() -> int:
    """Raise this process's limit on open files as far as it may, and return the connections that fit."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    import resource  # Windows has no such module.

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = MAX_CONNECTIONS + OTHER_FILES
    if hard != resource.RLIM_INFINITY:
        files = min(files, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    connections = max(files - OTHER_FILES, files // 2)
    if connections < MAX_CONNECTIONS:
        note = "Note: this process may open %d files, so the server takes only %d connections."
        log.warning(note, files, connections)
    return connections


def create_server(
    rooms: Rooms,
    menu: Menu,
    names: Collection[str] = (),
    proxies: Collection[str] = (),
    connections: int = MAX_CONNECTIONS,
) -> uvicorn.Server:
    """A request from one of the `proxies` is taken to come from the address in its X-Forwarded-For."""
    config = uvicorn.Config(
        create_app(rooms, menu, names),
        ws="websockets-sansio",
        ws_max_size=MAX_FRAME_BYTES,
        ws_per_message_deflate=False,
        lifespan="on",
        headers=HEADERS,
        server_header=False,
        proxy_headers=bool(proxies),
        forwarded_allow_ips=list(proxies),
        ws_ping_interval=PING_SECONDS,
        ws_ping_timeout=PING_SECONDS,
        limit_concurrency=connections,
        timeout_graceful_shutdown=5,
        # An access log would hold the rooms' tokens.
        access_log=False,
        log_config=None,
        log_level="warning",
    )
    return uvicorn.Server(config)
