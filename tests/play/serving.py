"""A server on a free loopback port, and clients that speak to it as the page does."""

import json
import threading
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import httpx
from websockets.sync.client import connect

from harness.engine.spec import EngineSpec
from harness.play.database import Database
from harness.play.limits import Rate, ServerLimits
from harness.play.menu import Menu
from harness.play.rooms import Rooms
from harness.play.server import address_of, create_server, listen
from harness.store.sources import RuleChoice

#: Long enough for the bots to compile on a busy machine.
PATIENCE = 100
#: Tests move faster than people, and may be held up for longer.
UNHURRIED = ServerLimits(turn_seconds=3600, messages=Rate(10_000, 10_000))
#: In antixiangqi, Red must take the last black piece, which ends the game.
LAST_CAPTURE = "4k4/9/9/9/9/9/9/9/9/3KR4 w - - 0 1"


class Server:
    """It runs on a thread. A restart keeps only the port and the database."""

    def __init__(self, rules=None, engine=None, proxies=(), net=None, **limits):
        self.limits, self.engine, self._net = replace(UNHURRIED, **limits), engine, net
        self.port, self._menu, self._proxies = 0, Menu(rules or RuleChoice(), net), proxies
        #: Every answer and frame that any client has received.
        self.sent = []
        self.start()

    def start(self):
        self.stack = ExitStack()
        listener = self.stack.enter_context(listen("127.0.0.1", self.port))
        self.port, self.address = listener.getsockname()[1], address_of(listener)
        self.database = self.stack.enter_context(closing(Database(Path("play.sqlite"))))
        self.rooms = Rooms(self.database, EngineSpec(self.engine), self.limits, self._net)
        server = create_server(self.rooms, self._menu, proxies=self._proxies)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        self.stack.callback(thread.join)
        self.stack.callback(setattr, server, "should_exit", True)
        client = httpx.Client(base_url=self.address, timeout=PATIENCE, trust_env=False, verify=False)
        self.http = self.stack.enter_context(client)
        assert self.http.get("/").status_code == 200

    def stop(self):
        self.stack.close()

    def restart(self):
        self.stop()
        self.start()

    def post(self, path, status=200, **body):
        response = self.http.post(f"/api/{path}", content=json.dumps(body))
        assert response.status_code == status, response.text
        self.sent.append(response.json())
        return response.json()

    def newcomer(self):
        return self.post("player")["player"]

    def finished(self, player):
        return self.post("games", player=player)["games"]

    def download(self, player, game):
        file = self.post("games/file", player=player, game=game["id"])
        Path(file["name"]).write_text(file["text"], encoding="utf-8")
        return file["name"]

    def socket(self, room, **options):
        address = f"ws://127.0.0.1:{self.port}/api/rooms/{room}/socket"
        options |= {"proxy": None, "open_timeout": PATIENCE, "max_queue": None}
        return self.stack.enter_context(connect(address, **options))

    def open(self, variant, opponent, player=None, **wish):
        player = player or self.newcomer()
        room = self.post("rooms", player=player, variant=variant, opponent=opponent, **wish)["room"]
        return Visitor(self, room, player)

    def friends(self, variant, **wish):
        """Red and Black."""
        host = self.open(variant, "friend", **wish)
        guest = Visitor(self, host.room, self.newcomer())
        host.until(lambda state: state["started"] and not state["waiting"])
        return (host, guest) if host.side == "red" else (guest, host)


class Visitor:
    def __init__(self, server, room, player):
        self.server, self.room, self.player = server, room, player
        self.seat = server.post(f"rooms/{room}/seat", player=player)["seat"]
        self.socket = server.socket(room)
        self.send(type="hello", seat=self.seat)
        self.next("state")

    def again(self):
        """The same player after a reload."""
        return Visitor(self.server, self.room, self.player)

    @property
    def side(self):
        return self.state["players"][self.state["seat"]]["side"]

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def next(self, kind):
        while True:
            message = json.loads(self.socket.recv(PATIENCE))
            self.server.sent.append(message)
            if message["type"] == "state":
                self.state = message
            if message["type"] == kind:
                return message
            assert message["type"] != "error", message

    def until(self, condition):
        while not condition(self.state):
            self.next("state")
        return self.state

    def await_turn(self):
        return self.until(lambda state: state["legal"] or state["ending"] or state["trouble"])

    def move(self, move=None):
        legal, ply = self.await_turn()["legal"], self.state["ply"]
        self.send(type="move", move=move or legal[0], ply=ply)
        return self.until(lambda state: state["ply"] > ply)

    def resign(self):
        self.send(type="resign")
        return self.until(lambda state: state["settled"])

    def refused(self, **message):
        self.send(**message)
        return self.next("error")["error"]

    def close_room(self, status=200):
        return self.server.post(f"rooms/{self.room}/close", status, player=self.player)

    def download(self, name):
        response = self.server.http.get(f"/api/rooms/{self.room}/game")
        assert response.status_code == 200, response.text
        Path(name).write_bytes(response.content)
        return name
