"""The server's addresses."""

import asyncio
import time
from collections.abc import Collection
from functools import lru_cache

from msgspec import to_builtins
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from harness.drawing.boards import board_kind
from harness.errors import InputError
from harness.game import Game
from harness.notation.moves import movetext
from harness.play import messages
from harness.play.database import GameSummary
from harness.play.downloads import game_file
from harness.play.guard import Guard, client_address, json_response, refusal_response
from harness.play.limits import Allowances, Refusal
from harness.play.menu import Menu, endpoints
from harness.play.page import page_files
from harness.play.room import Room
from harness.play.rooms import Rooms
from harness.play.schema import refereed
from harness.play.sockets import attend
from harness.play.views import finished_view, position_json, preview_json
from harness.rules import Variant, refuse_chance

#: The most endpoints that the page lists.
LISTED_ENDPOINTS = 500


def create_app(rooms: Rooms, menu: Menu, names: Collection[str]) -> ASGIApp:
    """`names` are the host names to answer to, besides localhost."""
    site = _Site(rooms, menu)
    routes = [
        Route("/", site.file),
        Route("/room/{room}", site.file),
        Route("/game/{game:int}", site.file),
        Route("/assets/{name}", site.file),
        Route("/api/player", site.player, methods=["POST"]),
        Route("/api/games", site.games, methods=["POST"]),
        Route("/api/games/view", site.game_view, methods=["POST"]),
        Route("/api/games/file", site.game_file, methods=["POST"]),
        Route("/api/games/score", site.score, methods=["POST"]),
        Route("/api/games/value", site.value, methods=["POST"]),
        Route("/api/variant", site.variant, methods=["POST"]),
        Route("/api/endpoints", site.endpoints, methods=["POST"]),
        Route("/api/rooms", site.create, methods=["POST"]),
        Route("/api/rooms/{room}/seat", site.join, methods=["POST"]),
        Route("/api/rooms/{room}/close", site.close, methods=["POST"]),
        Route("/api/rooms/{room}/design", site.design),
        Route("/api/rooms/{room}/game", site.download),
        WebSocketRoute("/api/rooms/{room}/socket", site.socket),
    ]
    handlers = dict.fromkeys((InputError, ClientDisconnect), lambda _, error: refusal_response(error))
    app = Starlette(routes=routes, exception_handlers=handlers, lifespan=lambda _: rooms.running())
    return Guard(app, names, rooms.limits.requests)


class _Site:
    def __init__(self, rooms: Rooms, menu: Menu) -> None:
        self._rooms, self._menu, self._limits = rooms, menu, rooms.limits
        self._files = page_files(menu, rooms.limits)
        self._new_rooms = Allowances(rooms.limits.new_rooms)
        self._sockets = 0

    async def _message(self, request: Request, schema: type[messages.T]) -> messages.T:
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > self._limits.message_bytes:
                break
        return messages.read_message(body, self._limits.message_bytes, schema)

    async def file(self, request: Request) -> Response:
        if not (found := self._files.get(request.path_params.get("name", "index.html"))):
            raise Refusal("There is no such file.", 404)
        return Response(found[0], media_type=found[1])

    async def player(self, request: Request) -> Response:
        """A newcomer is given a token. Nothing is stored for it until it takes a seat."""
        known = (await self._message(request, messages.Visit)).player
        token = known if known and messages.is_token(known) else messages.new_token()
        database = self._rooms.database
        about = {"player": token, "record": database.record(token), "unfinished": database.unfinished(token)}
        return json_response(about | {"finished": database.finished(token)} | database.progress(token))

    async def games(self, request: Request) -> Response:
        asked = await self._message(request, messages.OlderGames)
        return json_response(self._rooms.database.finished(asked.player, asked.before))

    async def _finished_game(self, asked: messages.AboutGame) -> tuple[GameSummary, Room]:
        """The player's token is in the body, where no log or browser history has it."""
        summary, stored = self._rooms.database.finished_game(asked.player, asked.game)
        return summary, await asyncio.to_thread(refereed, stored, summary.value)

    async def game_view(self, request: Request) -> Response:
        summary, room = await self._finished_game(await self._message(request, messages.AboutGame))
        view = await asyncio.to_thread(finished_view, summary, room)
        return json_response(view | {"review": self._rooms.reviewer.offer(room.game.variant)})

    async def game_file(self, request: Request) -> Response:
        summary, room = await self._finished_game(await self._message(request, messages.AboutGame))
        name, text = await asyncio.to_thread(game_file, room, summary.ended)
        return json_response({"name": name, "text": text})

    async def _under_review(self, request: Request) -> Game:
        """A position of a game that is over. The engine helps nobody against a friend, as in a rematch."""
        asked = await self._message(request, messages.AboutPosition)
        game = (await self._finished_game(asked))[1].game
        if self._rooms.is_on_the_clock(asked.player):
            raise Refusal("There is no review while you are playing a friend.", 403)
        refuse_chance(game.variant, "Fairy-Stockfish")
        while len(game.moves) > asked.ply:
            game.pop()
        if len(game.moves) < asked.ply or game.outcome():
            raise Refusal(f"The game had no move to make after {asked.ply} plies.")
        return game

    async def score(self, request: Request) -> Response:
        game, address = await self._under_review(request), client_address(request.scope)
        return json_response({"score": await self._rooms.reviewer.score(game, address)})

    async def value(self, request: Request) -> Response:
        game, address = await self._under_review(request), client_address(request.scope)
        return json_response({"value": await self._rooms.reviewer.value(game, address)})

    async def variant(self, request: Request) -> Response:
        about = await self._message(request, messages.AboutVariant)
        variant = self._menu.variant(about.variant)
        preview = await asyncio.to_thread(preview_json, variant, about.fen)
        return json_response(preview | {"opponents": self._menu.opponents(variant)})

    async def endpoints(self, request: Request) -> Response:
        variant = self._menu.variant((await self._message(request, messages.AboutVariant)).variant)
        return json_response({"endpoints": await asyncio.to_thread(_listed_endpoints, variant)})

    async def create(self, request: Request) -> Response:
        wish = await self._message(request, messages.NewRoom)
        self._new_rooms.spend(client_address(request.scope))
        levels = self._rooms.database.progress(wish.player)["levels"]
        # Finding an endpoint may mean walking a long chain.
        room = await asyncio.to_thread(self._menu.new_room, wish, levels, self._limits.nodes)
        room.address = request.headers["host"].lower()
        self._rooms.add(room)
        return json_response({"room": room.id, "seat": room.seats[0].token})

    async def join(self, request: Request) -> Response:
        arrival = await self._message(request, messages.Arrival)
        live = self._rooms.live(request.path_params["room"])
        elsewhere = live.room.address not in ("", request.headers["host"].lower())
        if arrival.careful and elsewhere and live.has_a_seat_for(arrival.player):
            return json_response({"seat": None, "opened_at": live.room.address})
        return json_response({"seat": live.join(arrival.player)})

    async def close(self, request: Request) -> Response:
        player = (await self._message(request, messages.FromPlayer)).player
        self._rooms.close(request.path_params["room"], player)
        return json_response({})

    async def design(self, request: Request) -> Response:
        """From the room's own rules, which the menu may no longer have."""
        variant = self._rooms.live(request.path_params["room"]).room.game.variant
        return json_response(to_builtins(board_kind(variant).design))

    async def download(self, request: Request) -> Response:
        room = self._rooms.live(request.path_params["room"]).room
        if not room.settled:
            raise Refusal("Only a finished game can be downloaded.", 409)
        kept = self._rooms.database.kept_game(room, room.seats[0].player)
        name, text = game_file(room, kept.ended if kept else time.time())
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(text, media_type="application/octet-stream", headers=headers)

    async def socket(self, socket: WebSocket) -> None:
        """Uvicorn counts WebSockets towards its limit on connections, but never refuses one."""
        if self._sockets >= self._limits.sockets:
            await socket.close()
            return
        self._sockets += 1
        try:
            await attend(socket, self._rooms)
        finally:
            self._sockets -= 1


@lru_cache(maxsize=64)
def _listed_endpoints(variant: Variant) -> list[dict[str, object]]:
    lines = list(endpoints(variant).items())[:LISTED_ENDPOINTS]
    games = ((number, Game.from_line(variant, line)) for number, line in lines)
    return [{"id": id_, "moves": movetext(game), **position_json(game)} for id_, game in games]
