"""Many rooms at once on loopback: python -m benchmarks.play [ROOMS [MOVES]]

Half the rooms play antixiangqi and half flip xiangqi. Each makes a random legal move every PACE seconds on
average. A move is answered when its player has the new position. At the end the server is killed, and a
new one must have every move.
"""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import ProxyHandler, build_opener

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.common import report
from harness.play.messages import new_token

ROOMS, MOVES, PACE = 200, 30, 1.0
PATIENCE = 60


@dataclass
class Room:
    id: str
    seats: list[str]
    #: The last state that was acknowledged, and the seconds that each move took.
    state: dict[str, Any] = field(default_factory=dict)
    waits: list[float] = field(default_factory=list)


@contextmanager
def server(database: Path) -> Iterator[str]:
    options = ["--port", "0", "--database", str(database), "--turn-seconds", "3600", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "harness", "play", *options], stdout=subprocess.PIPE
    ) as process:
        try:
            assert process.stdout
            yield json.loads(process.stdout.readline())["address"]
        finally:
            process.kill()


def post(address: str, path: str, **body: object) -> Any:
    with build_opener(ProxyHandler({})).open(
        f"{address}api/{path}", json.dumps(body).encode(), PATIENCE
    ) as answer:
        return json.load(answer)


def open_room(address: str, number: int) -> Room:
    variant = ("antixiangqi", "flipxiangqi")[number % 2]
    host = post(address, "rooms", player=new_token(), variant=variant, opponent="friend")
    guest = post(address, f"rooms/{host['room']}/seat", player=new_token())
    return Room(host["room"], [host["seat"], guest["seat"]])


async def sit(address: str, room: Room, seat: str) -> ClientConnection:
    url = f"{address.replace('http', 'ws')}api/rooms/{room.id}/socket"
    socket = await connect(url, proxy=None, open_timeout=PATIENCE)
    await socket.send(json.dumps({"type": "hello", "seat": seat}))
    return socket


async def state_after(socket: ClientConnection, ply: int) -> dict[str, Any]:
    async with asyncio.timeout(PATIENCE):
        while True:
            message: dict[str, Any] = json.loads(await socket.recv())
            if message["type"] == "error":
                raise RuntimeError(message["error"])
            if message["ply"] > ply:
                return message


async def play(address: str, room: Room, moves: int, rng: Random, seated: asyncio.Barrier) -> None:
    sockets = [await sit(address, room, seat) for seat in room.seats]
    states = [await state_after(socket, -1) for socket in sockets]
    await seated.wait()
    while len(room.waits) < moves and not states[0]["ending"]:
        await asyncio.sleep(rng.uniform(0, 2 * PACE))
        mover, ply = (0 if states[0]["legal"] else 1), states[0]["ply"]
        started = time.perf_counter()
        move = rng.choice(states[mover]["legal"])
        await sockets[mover].send(json.dumps({"type": "move", "move": move, "ply": ply}))
        room.state = states[mover] = await state_after(sockets[mover], ply)
        room.waits.append(time.perf_counter() - started)
        states[1 - mover] = await state_after(sockets[1 - mover], ply)
    for socket in sockets:
        await socket.close()


async def play_all(address: str, rooms: list[Room], moves: int) -> None:
    seated = asyncio.Barrier(len(rooms))
    await asyncio.gather(*(play(address, room, moves, Random(n), seated) for n, room in enumerate(rooms)))


async def rooms_with_losses(address: str, rooms: list[Room]) -> int:
    damaged = 0
    for room in rooms:
        async with await sit(address, room, room.seats[0]) as socket:
            stored = await state_after(socket, -1)
        damaged += any(stored[key] != room.state[key] for key in ("ply", "turns", "grid", "hand"))
    return damaged


def measure(count: int = ROOMS, moves: int = MOVES) -> bool:
    with TemporaryDirectory() as scratch:
        database = Path(scratch, "play.sqlite")
        with server(database) as address:
            rooms = [open_room(address, number) for number in range(count)]
            asyncio.run(play_all(address, rooms, moves))
        with server(database) as address:
            damaged = asyncio.run(rooms_with_losses(address, rooms))
    waits = [1000 * wait for room in rooms for wait in room.waits]
    print(
        f"{count} rooms, {len(waits):,} moves, one every {PACE:g} s in each room; slowest {max(waits):.1f} ms"
    )
    slow = quantiles(waits, n=20, method="inclusive")[-1]
    return report("rooms that lost a move", damaged, at_most=0) & report(
        "milliseconds to answer a move, 95th percentile", slow, at_most=50
    )


if __name__ == "__main__":
    sys.exit(not measure(*map(int, sys.argv[1:3])))
