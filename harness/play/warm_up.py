"""Getting compiled code ready before anyone waits for it.

The first time on a machine that can take minutes. So another process compiles it, which leaves the server
free to answer and to stop, and this one then loads it from the disk.
"""

import asyncio
import sys
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from subprocess import DEVNULL

from harness.game import Game
from harness.players.bots import Bot
from harness.players.learned import LearnedPlayer
from harness.players.nets import find_net
from harness.rules.variant import FLIP_XIANGQI
from harness.workers import compiling


@dataclass(frozen=True)
class Code:
    #: A function of `compiling`.
    compiler: Callable[[], None]
    #: A small job that has this process load it.
    load: Callable[[], object] = lambda: None


def _load_bots() -> None:
    Bot("hard").choose(Game(FLIP_XIANGQI, "7k/8/8/K7 w Rr"), Random(0))


def _load_learned() -> None:
    game = Game()
    LearnedPlayer(find_net(None, game.variant), 1).choose(game, Random(0))


BOTS = Code(compiling.compile_bots, _load_bots)
LEARNED_PLAYER = Code(compiling.compile_learned, _load_learned)
PROVER = Code(compiling.compile_solver)
TABLES = Code(compiling.compile_tables)
GRAPH = Code(compiling.compile_graph)

#: Code belongs to the process, whichever server has asked for it.
_ready: set[Code] = set()


def is_ready(code: Code) -> bool:
    return code in _ready


class WarmUp:
    def __init__(self) -> None:
        self._tasks: dict[Code, asyncio.Task[None]] = {}

    def start(self, code: Code) -> asyncio.Task[None]:
        if code not in self._tasks or self._tasks[code].done():
            self._tasks[code] = asyncio.create_task(_get_ready(code))
        return self._tasks[code]

    async def wait(self, code: Code) -> None:
        """The work goes on if the one who waits gives up."""
        await asyncio.shield(self.start(code))

    async def stop(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)


async def _get_ready(code: Code) -> None:
    if not is_ready(code):
        await _compile(code)
        await asyncio.to_thread(code.load)
        _ready.add(code)


async def _compile(code: Code) -> None:
    """If that process fails, this one compiles the code as it needs it, and has the error."""
    name = code.compiler.__name__
    command = sys.executable, "-P", "-c", f"from {compiling.__name__} import {name}; {name}()"
    process = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
    try:
        await process.wait()
    except asyncio.CancelledError:
        process.kill()
        await process.wait()
        raise
