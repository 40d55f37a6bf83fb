"""The engine and the bots, on threads of their own so that no room waits for another's search."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from random import SystemRandom
from typing import NamedTuple
from weakref import WeakValueDictionary

from harness.engine.options import Settings
from harness.engine.spec import EngineSpec
from harness.experiments.setup import Setup
from harness.game import Game
from harness.play.room import Room
from harness.play.scoring import WIN_SCORES
from harness.play.warm_up import BOTS, LEARNED_PLAYER, Code, WarmUp, is_ready
from harness.players.engine import EnginePlayer
from harness.players.nets import net_for, nnue_variant
from harness.players.player import Player
from harness.players.processes import engines_kept
from harness.players.spec import PlayerSpec
from harness.rules import Line, Variant
from harness.store.records import LEARNED


class Answer(NamedTuple):
    #: None if the player only had the end of the game to confirm.
    move: str | None
    #: The names of the known faults that the engine showed.
    engine_faults: set[str]


class Computer:
    """A lane is one thread, with the engines that it keeps running. Bots have one, and stand-ins one."""

    def __init__(self, engine: EngineSpec, searches: int, net: Path | None) -> None:
        self._engine, self._net, self.warm_up = engine, net, WarmUp()
        self._lanes = [ThreadPoolExecutor(1, "computer") for _ in range(searches + 2)]
        self._bots, self._stand_ins, *for_searches = self._lanes
        # Last in, first out, so that a quiet server keeps to one lane and one engine.
        self._free: asyncio.LifoQueue[ThreadPoolExecutor] = asyncio.LifoQueue()
        for lane in for_searches:
            self._free.put_nowait(lane)
        self._searching: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def start(self) -> None:
        """Have the players compiled while people are still choosing a game."""
        for code in (LEARNED_PLAYER, BOTS):
            self.warm_up.start(code)

    @staticmethod
    def code_awaited(name: str) -> Code | None:
        """The code of that player, if it is not ready yet."""
        spec = PlayerSpec.parse(name)
        code = BOTS if spec.is_bot else LEARNED_PLAYER if spec.kind == LEARNED else None
        return code if code and not is_ready(code) else None

    async def consult(self, name: str, room: Room) -> Answer:
        game = room.game
        confirmed = room.confirmed if room.against_engine else len(game.moves)
        task = (name, game.variant, game.line(), confirmed, not room.ending)
        async with self._lane(room) as lane:
            return await asyncio.wrap_future(lane.submit(self._think, *task))

    @asynccontextmanager
    async def _lane(self, room: Room) -> AsyncIterator[ThreadPoolExecutor]:
        if not room.against_engine:
            yield self._bots if room.mode.stand_in in WIN_SCORES else self._stand_ins
            return
        # A player has one search at a time, however many games they open.
        async with self._searching.setdefault(room.seats[0].player, asyncio.Lock()):
            lane = await self._free.get()
            try:
                yield lane
            finally:
                self._free.put_nowait(lane)

    def player(self, name: str, variant: Variant) -> Player:
        """With the net that the server has for those rules."""
        spec = PlayerSpec.parse(name)
        if spec.kind == LEARNED:
            spec = replace(spec, path=str(net_for(variant, self._net) or ""))
        player = Setup(self._engine).player(spec, variant)
        if isinstance(player, EnginePlayer) and (settings := eval_file_settings(self._net, variant)):
            return replace(player, engine=replace(player.engine, settings=settings))
        return player

    def _think(self, name: str, variant: Variant, line: Line, confirmed: int, to_move: bool) -> Answer:
        """As in the arena's loop, the player confirms every position before it is asked for a move."""
        player = self.player(name, variant)
        game = Game.from_line(variant, Line(line.fen, line.moves[:confirmed]))
        player.begin(game)
        faults = [player.confirm(game)]
        for played in line.moves[confirmed:]:
            game.push(played)
            faults.append(player.confirm(game))
        move = player.choose(game, SystemRandom())[0] if to_move else None
        return Answer(move, {fault.name for fault in faults if fault})

    async def close(self) -> None:
        await self.warm_up.stop()
        close_lanes(self._lanes)


def eval_file_settings(net: Path | None, variant: Variant) -> Settings:
    is_its_own = net and net.is_file() and nnue_variant(net) == variant.name
    return (("EvalFile", str(net.absolute())),) if net and is_its_own else ()


def close_lanes(lanes: Sequence[ThreadPoolExecutor]) -> None:
    for lane in lanes:
        lane.submit(_close_engines)
    for lane in lanes:
        lane.shutdown()


def _close_engines() -> None:
    with engines_kept():
        pass
