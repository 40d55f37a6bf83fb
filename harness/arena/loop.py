"""The one game loop: players propose, and the referee decides."""

from dataclasses import dataclass
from random import Random
from typing import Any, cast

from harness.arena.adjudication import Adjudication
from harness.arena.books import Opening
from harness.arena.clocks import Clocks, OutOfTime
from harness.arena.players import EnginePlayer, Player
from harness.rules.game import Game
from harness.rules.lines import Line
from harness.rules.protocol import ChanceReferee, Side
from harness.rules.variant import Variant
from harness.store.older import rests_on_chasing
from harness.store.records import TIME_OUT, Evaluation, GameRecord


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
    adjudication: Adjudication | None = None
    #: Have only the player to move confirm a position, and both the last.
    mover_confirms: bool = False


def play_game(scheduled: ScheduledGame) -> GameRecord:
    """Play to the end. Every position is confirmed, from the first of the opening to the last."""
    opening = (
        scheduled.opening
        if isinstance(scheduled.opening, Line)
        else scheduled.opening.find(scheduled.variant)
    )
    game = Game(scheduled.variant, opening.fen)
    seats: dict[str, Player] = {Side.RED: scheduled.red, Side.BLACK: scheduled.black}
    players = list(dict.fromkeys(seats.values()))
    rng = Random(f"{scheduled.seed} {scheduled.id} players")
    # Chance has a source of its own, which no player is ever handed.
    dice = Random(f"{scheduled.seed} {scheduled.id} chance")
    book = iter(opening.moves)
    searches: list[Evaluation] = []
    controls = {
        Side(side): each.limits.tc
        for side, each in seats.items()
        if isinstance(each, EnginePlayer) and each.limits.tc
    }
    clocks = Clocks(controls, scheduled.time_margin)
    for player in players:
        player.begin(game)
    while True:
        outcome, turn = game.outcome(), game.turn
        for player in [seats[turn]] if scheduled.mover_confirms and not outcome else players:
            player.confirm(game)
        ending: tuple[Side | None, str] | None = (outcome.winner, outcome.reason) if outcome else None
        if scheduled.adjudication and not ending:
            ending = scheduled.adjudication.verdict(searches, Side(turn))
        if ending:
            break
        move = next(book, None)
        if move is None and turn == "chance":
            move = dice.choice(cast(ChanceReferee[Any], game.referee).chances(game.state))
        elif move is None:
            try:
                move, evaluation = seats[turn].choose(game, rng, clocks)
            except OutOfTime:
                ending = Side(turn).other, TIME_OUT
                break
            if evaluation:
                searches.append(evaluation)
        game.push(move)
    winner, reason = ending
    return GameRecord(
        id=scheduled.id,
        start=game.start_fen,
        players={str(side): player.name for side, player in seats.items()},
        opening=opening.moves,
        moves=game.moves,
        winner=winner,
        reason=reason,
        searches=tuple(searches),
        name=opening.name,
        chases_judged=rests_on_chasing(scheduled.variant, reason),
        time_controls={side: str(control) for side, control in controls.items()},
    )
