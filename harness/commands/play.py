"""Play in the browser: against the engine, the bots or a friend.

The page offers every variant, those of --ini included, with --variant first.
"""

import ipaddress
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from harness.commands.base import Result
from harness.commands.options import Type, count, option, source, target, text
from harness.commands.shared import WithEngine, WithRules
from harness.engine.uci import Engine
from harness.errors import InputError, quoted
from harness.players.nets import nnue_variant

EXTRA = ("starlette", "uvicorn", "websockets")


def _parse_proxy(text: str) -> str:
    try:
        return str(ipaddress.ip_network(text, strict=False))
    except ValueError:
        raise InputError(f"{quoted(text)} is not an IP address, or a network like 10.0.0.0/8") from None


class PlayResult(Result):
    address: str


class Play(WithRules[Result], WithEngine[Result]):
    host: str = option(text("ADDRESS"), "The address to listen on.", "127.0.0.1")
    port: int = option(count(0, 65535), "0 for any free one.", "8765")
    allow_host: tuple[str, ...] = option(
        text("NAME"), "A host name to answer to, besides localhost.", multiple=True
    )
    trusted_proxy: tuple[str, ...] = option(
        Type("ADDRESS", _parse_proxy),
        "A proxy, or a network of them, whose X-Forwarded-For names the visitor.",
        multiple=True,
    )
    net: Path | None = option(
        source("PATH"), "A net of your own, for its variant: the learned player's folder, or NAME.nnue."
    )
    database: Path = option(target("FILE"), "Where games and records are kept.", "runs/play.sqlite")
    turn_seconds: int = option(count(1, 86400), "The time for a turn between friends.", "60")

    def run(self) -> Result:
        if missing := [name for name in EXTRA if not find_spec(name)]:
            raise InputError(f"harness play needs {', '.join(missing)}: pip install 'fairy-harness[play]'")
        from harness.play.computer import eval_file_settings
        from harness.play.database import Database
        from harness.play.limits import ServerLimits
        from harness.play.menu import Menu
        from harness.play.rooms import Rooms
        from harness.play.server import address_of, create_server, listen, room_for_connections

        menu, connections = Menu(self.choice, self.net), room_for_connections()
        if self.engine:
            self.engine_spec.command()  # A wrong path is better reported now than in the first game.
        if self.net and self.net.is_file():
            variant = menu.variant(nnue_variant(self.net))
            with Engine(self.engine_spec, variant) as engine:
                engine.configure(eval_file_settings(self.net, variant))
        with listen(self.host, self.port) as listener, closing(Database(self.database)) as stored:
            limits = ServerLimits(turn_seconds=self.turn_seconds, sockets=3 * connections // 4)
            rooms, address = Rooms(stored, self.engine_spec, limits, self.net), address_of(listener)
            server = create_server(
                rooms, menu, [self.host, *self.allow_host], self.trusted_proxy, connections
            )
            self.console.result(result := PlayResult(address=address, text=f"Play at {address}"))
            self.console.remark(f"Games are kept in {self.database}. Ctrl-C stops the server.")
            server.run([listener])
        return result
