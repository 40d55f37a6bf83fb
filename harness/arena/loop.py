"""The one game loop: players propose, and the referee decides."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import Any, cast

from harness.arena.adjudication import Adjudicator, Ending, table_ending
from harness.arena.books import Opening
from harness.engine.binary_judge import appoint
from harness.engine.known_fault import KnownFault
from harness.engine.process import EngineFailure
from harness.engine.spec import EngineSpec
from harness.game import Game
from harness.players.clocks import Clocks, OutOfTime
from harness.players.confirming import confirm_view
from harness.players.engine import EnginePlayer
from harness.players.player import Player
from harness.rules import Line, Side, Variant
from harness.rules.protocol import ChanceReferee
from harness.store.records import CRASH, TIME_OUT, Evaluation, GameRecord
from harness.store.specs import DrawRule, ResignRule
from harness.store.tables import NO_TABLES, StoredTables

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ScheduledGame:
    """A game to be played. Without clocks or threads, it alone decides the result, wherever it is played."""

    id: int
    variant: Variant
    opening: Opening
    red: Player
    black: Player
    seed: int = 0
    #: Seconds by which a side may overstep its clock.
    time_margin: float = 0.0
    resign: ResignRule | None = None
    draw: DrawRule | None = None
    tables: StoredTables = NO_TABLES
    #: Have only the player to move confirm a position, and both the last.
    mover_confirms: bool = False
    #: The engine that referees, where the variant has a key that the harness does not know.
    referee: EngineSpec | None = None


def play_game(scheduled: ScheduledGame) -> GameRecord:
    """Play to the end. Every position is confirmed, from the first of the opening to the last."""
    if scheduled.referee:
        appoint(scheduled.variant, scheduled.referee)
    given = scheduled.opening
    opening = given if isinstance(given, Line) else given.find(scheduled.variant)
    table = _Table(scheduled, opening)
    winner, reason = table.play()
    return GameRecord(
        id=scheduled.id,
        start=table.game.start_fen,
        players={str(side): player.name for side, player in table.seats.items()},
        opening=opening.moves,
        moves=table.game.moves,
        winner=winner,
        reason=reason,
        searches=tuple(table.searches),
        name=opening.name,
        engine_faults=tuple(sorted(table.engine_faults)),
        time_controls={side: limits.time_control for side, limits in table.timed.items()},
    )


class _Forfeit(Exception):
    def __init__(self, loser: Side, reason: str) -> None:
        self.ending = loser.other, reason


class _Table:
    """One game while it is played."""

    def __init__(self, scheduled: ScheduledGame, opening: Line) -> None:
        self._scheduled, self._book = scheduled, opening.moves
        self.game = Game(scheduled.variant, opening.fen)
        self.seats = {Side.RED: scheduled.red, Side.BLACK: scheduled.black}
        self.searches: list[Evaluation] = []
        self.engine_faults: set[str] = set()
        engines = ((side, each) for side, each in self.seats.items() if isinstance(each, EnginePlayer))
        self.timed = {side: each.limits for side, each in engines if each.limits.is_timed}
        controls = {side: limits.tc for side, limits in self.timed.items() if limits.tc}
        self._clocks = Clocks(controls, scheduled.time_margin)
        self._adjudicator = Adjudicator(scheduled.resign, scheduled.draw)
        self._rng = Random(f"{scheduled.seed} {scheduled.id} players")
        # Chance has a source of its own, which no player is ever handed.
        self._dice = Random(f"{scheduled.seed} {scheduled.id} chance")
        #: A player that meets itself is there once.
        self._sides = [Side.RED] if scheduled.red == scheduled.black else list(Side)

    def play(self) -> Ending:
        game = self.game
        for side in self._sides:
            self.seats[side].begin(game)
        for move in self._book:
            if game.outcome():
                break
            for side in self._confirming():
                self._confirm(self.seats[side])
            game.push(move)
        try:
            while not (ending := self._ending()):
                self._take_turn()
        except _Forfeit as forfeit:
            return forfeit.ending
        for side in self._sides:
            self._confirm(self.seats[side])
        return ending

    def _confirm(self, player: Player) -> None:
        self._note(player.confirm(self.game))

    def _note(self, fault: KnownFault | None) -> None:
        if fault:
            self.engine_faults.add(fault.name)

    def _ending(self) -> Ending | None:
        if outcome := self.game.outcome():
            return outcome.winner, outcome.reason
        return table_ending(self.game, self._scheduled.tables) or self._adjudicator.verdict()

    def _confirming(self) -> list[Side]:
        return [Side(self.game.turn)] if self._scheduled.mover_confirms else self._sides

    def _take_turn(self) -> None:
        game, turn = self.game, self.game.turn
        if turn == "chance":  # No player of such a game has anything to confirm.
            game.push(self._dice.choice(cast(ChanceReferee[Any], game.referee).chances(game.state)))
            return
        move, evaluation = self._chosen(turn)
        game.push(move)
        self._adjudicator.note(game, turn, evaluation.score if evaluation else None)
        if evaluation:
            self.searches.append(evaluation)

    def _chosen(self, turn: Side) -> tuple[str, Evaluation | None]:
        """The move, once the position is confirmed. Where it can, the mover confirms it as it searches."""
        game, mover = self.game, self.seats[turn]
        if not self.timed and isinstance(mover, EnginePlayer) and mover.can_confirm_in_search(game):
            if len(self._confirming()) > 1:
                self._confirm(self.seats[turn.other])
            return mover.choose(game, self._rng, check=lambda view: self._note(confirm_view(game, view)))
        for side in self._confirming():
            with self._liable(side) as player:
                self._confirm(player)
        with self._liable(turn):
            return mover.choose(game, self._rng, self._clocks)

    @contextmanager
    def _liable(self, side: Side) -> Iterator[Player]:
        """The side's player. In a timed game, an engine that oversteps, dies or hangs meanwhile has lost."""
        player = self.seats[side]
        if not (self.timed and isinstance(player, EnginePlayer)):
            yield player
            return
        try:
            with player.process(self.game).without_restarts():
                yield player
        except OutOfTime:
            raise _Forfeit(side, TIME_OUT) from None
        except EngineFailure as failure:
            log.warning("%s loses game %d: it %s", player.name, self._scheduled.id, failure)
            raise _Forfeit(side, CRASH) from None
