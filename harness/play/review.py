"""The review of a finished game, a position at a time. The engine's scores and exact values never mix.

The page asks for each position in turn, so the work stops when its reader leaves. All reviews share one
thread, and no game waits for it.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

from harness.drawing.boards import board_kind
from harness.engine.faults import line_for_engine
from harness.errors import HarnessError
from harness.game import Game
from harness.play import exact, warm_up
from harness.play.computer import Computer, close_lanes
from harness.play.limits import Refusal, ServerLimits
from harness.players.engine import EnginePlayer
from harness.rules import Side, Variant

log = logging.getLogger(__name__)

#: The positions whose answers are kept, for the other player and for a reload.
REMEMBERED = 10_000
Answer = dict[str, Any] | None


class Reviewer:
    def __init__(self, computer: Computer, limits: ServerLimits) -> None:
        self._computer, self._limits = computer, limits
        self._lane = ThreadPoolExecutor(1, "review")
        #: By address: the positions that are being worked on or waiting.
        self._asked = Counter[str]()
        self._remembered = lru_cache(REMEMBERED)(
            lambda work, variant, line: work(Game.from_line(variant, line))
        )

    def offer(self, variant: Variant) -> dict[str, Any] | None:
        """What a review of these rules has. The engine cannot take a game of chance."""
        if variant.family.has_chance:
            return None
        return {"nodes": self._limits.review_nodes, "has_values": exact.is_solvable(variant)}

    async def score(self, game: Game, address: str) -> Answer:
        """The engine's, for Red, and the move that it would make."""
        return await self._in_turn(self._score, game, address)

    async def value(self, game: Game, address: str) -> Answer:
        if not exact.is_solvable(game.variant):
            return None
        needed = await asyncio.to_thread(exact.code_needed, game)
        if cold := [code for code in needed if not warm_up.is_ready(code)]:
            await asyncio.wait([self._computer.warm_up.start(code) for code in cold], timeout=1)
        if not all(map(warm_up.is_ready, cold)):
            raise Refusal("The solver is getting ready. The first time, that can take a minute or two.", 503)
        return await self._in_turn(self._value, game, address)

    async def _in_turn(self, work: Callable[[Game], Answer], game: Game, address: str) -> Answer:
        if self._asked[address] >= self._limits.reviews:
            raise Refusal("Other reviews from your address come first.", 429)
        self._asked[address] += 1
        try:
            return await asyncio.wrap_future(
                self._lane.submit(self._remembered, work, game.variant, game.line())
            )
        except HarnessError as error:  # It may name files on the server.
            log.error("Error: %s", error)
            raise Refusal("That position could not be reviewed. The server's log says why.", 409) from None
        finally:
            self._asked -= Counter([address])

    def _score(self, game: Game) -> Answer:
        """A score is left out if the engine would make a move that the referee does not allow."""
        player = self._computer.player(f"engine:{self._limits.review_nodes}", game.variant)
        assert isinstance(player, EnginePlayer)
        player.confirm(game)
        search = player.process(game).search(line_for_engine(game), player.limits.nodes)
        if not search.score or search.move not in game.legal_moves():
            return None
        unit, number = search.score.split()
        return {
            unit: int(number) if game.turn is Side.RED else -int(number),
            "best": _shown(game, search.move),
        }

    def _value(self, game: Game) -> Answer:
        if not (found := exact.exact_value(game, self._limits.review_proof_nodes)):
            return None
        return {
            "value": found.value,
            "basis": found.basis,
            "words": found.words,
            "best": _shown(game, found.move),
        }

    def close(self) -> None:
        close_lanes([self._lane])


def _shown(game: Game, move: str | None) -> dict[str, Any] | None:
    kind = board_kind(game.variant)
    return (
        {"text": kind.label(game.referee, game.state, move), "squares": kind.squares(move)} if move else None
    )
