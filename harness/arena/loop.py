"""The one game loop: players propose, and the referee decides."""

from dataclasses import dataclass
from random import Random
from typing import Any, cast

from harness.arena.books import Opening
from harness.arena.players import Player
from harness.rules.game import Game
from harness.rules.lines import Line
from harness.rules.protocol import ChanceReferee, Side
from harness.rules.variant import Variant
from harness.store.older import rests_on_chasing
from harness.store.records import GameRecord


@dataclass(frozen=True)
class ScheduledGame:
    """A game to be played. It alone decides the result, wherever and whenever the game is played."""

    id: int
    variant: Variant
    opening: Opening
    red: Player
    black: Player
    seed: int = 0


def play_game(scheduled: ScheduledGame) -> GameRecord:
    """Play to the end. Each player confirms every position, from the first of the opening to the last."""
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
    searches = []
    for player in players:
        player.begin(game)
    while True:
        for player in players:
            player.confirm(game)
        if outcome := game.outcome():
            break
        move = next(book, None)
        turn = game.turn
        if move is None and turn == "chance":
            move = dice.choice(cast(ChanceReferee[Any], game.referee).chances(game.state))
        elif move is None:
            move, evaluation = seats[turn].choose(game, rng)
            if evaluation:
                searches.append(evaluation)
        game.push(move)
    return GameRecord(
        id=scheduled.id,
        start=game.start_fen,
        players={str(side): player.name for side, player in seats.items()},
        opening=opening.moves,
        moves=game.moves,
        winner=outcome.winner,
        reason=outcome.reason,
        searches=tuple(searches),
        name=opening.name,
        chases_judged=rests_on_chasing(scheduled.variant, outcome.reason),
    )
