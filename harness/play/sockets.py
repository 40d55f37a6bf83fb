"""One WebSocket: a greeting that names a seat or none, and then messages both ways."""

import asyncio
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from harness.play.limits import Allowances, Refusal
from harness.play.live_room import TRY_AGAIN, RoomConnection
from harness.play.messages import Hello, RoomMessage, read_message
from harness.play.rooms import Rooms

GREETING_SECONDS = 30


async def attend(socket: WebSocket, rooms: Rooms) -> None:
    await socket.accept()
    connection = RoomConnection()
    listening = asyncio.create_task(_listen(socket, rooms, connection))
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


async def _listen(socket: WebSocket, rooms: Rooms, connection: RoomConnection) -> None:
    try:
        data = await asyncio.wait_for(_read(socket), GREETING_SECONDS)
        greeting: Hello = read_message(data, rooms.limits.message_bytes, Hello)
        if greeting.type != "hello":
            raise Refusal("The first message must be a hello.")
        live = rooms.live(socket.path_params["room"])
        connection.ready = connection.always_ready = greeting.ready
        live.connect(connection, greeting.seat)
    except Refusal as refusal:
        connection.dismiss(refusal)
        return
    allowance = Allowances(rooms.limits.messages)
    try:
        while True:
            data = await _read(socket)
            try:
                allowance.spend()
                live.receive(connection, read_message(data, rooms.limits.message_bytes, RoomMessage))
            except Refusal as refusal:
                connection.send({"type": "error", "error": str(refusal)})
            await asyncio.sleep(0)  # A flood of messages that are here already must not starve other rooms.
    finally:
        live.disconnect(connection)


async def _read(socket: WebSocket) -> bytes:
    event = await socket.receive()
    if event["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return bytes(event.get("bytes") or (event.get("text") or "").encode())
