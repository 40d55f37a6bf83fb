"""One WebSocket: a greeting that names a seat or none, and then messages both ways."""

import asyncio
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from harness.play.hall import Hall
from harness.play.limits import Allowance, Refusal
from harness.play.messages import Message
from harness.play.table import TRY_AGAIN, Connection, Table

GREETING_SECONDS = 30


async def attend(socket: WebSocket, hall: Hall) -> None:
    await socket.accept()
    connection = Connection()
    listening = asyncio.create_task(_listen(socket, hall, connection))
    listening.add_done_callback(lambda _: connection.outbox.put_nowait(TRY_AGAIN))
    try:
        with suppress(WebSocketDisconnect, RuntimeError):  # Sending to a browser that has just left.
            while isinstance(item := await connection.outbox.get(), str):
                await socket.send_text(item)
            await socket.close(item)
    finally:
        listening.cancel()
        with suppress(asyncio.CancelledError, WebSocketDisconnect, TimeoutError):
            await listening


async def _listen(socket: WebSocket, hall: Hall, connection: Connection) -> None:
    try:
        greeting = Message(await asyncio.wait_for(_read(socket), GREETING_SECONDS), hall.limits.message_bytes)
        if greeting.required("type", str) != "hello":
            raise Refusal("The first message must be a hello.")
        table = hall.table(socket.path_params["room"])
        table.connect(connection, greeting.optional("seat", str))
    except Refusal as refusal:
        connection.dismiss(refusal)
        return
    try:
        await _relay(socket, hall, table, connection)
    finally:
        table.disconnect(connection)


async def _relay(socket: WebSocket, hall: Hall, table: Table, connection: Connection) -> None:
    allowance = Allowance(hall.limits.messages)
    while True:
        data = await _read(socket)
        try:
            allowance.spend()
            table.receive(connection, Message(data, hall.limits.message_bytes))
        except Refusal as refusal:
            connection.refuse(refusal)
        await asyncio.sleep(0)  # A flood of messages that have already arrived must not starve other rooms.


async def _read(socket: WebSocket) -> bytes:
    event = await socket.receive()
    if event["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return bytes(event.get("bytes") or (event.get("text") or "").encode())
