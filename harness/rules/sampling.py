"""Seeded random play, as a source of positions."""

from collections import defaultdict
from random import Random

from harness.rules.chessboard.closings import CLOSINGS
from harness.rules.game import Game
from harness.rules.lines import Line
from harness.rules.protocol import Reason
from harness.rules.variant import Variant, referee_for
from harness.rules.xiangqi.placement import random_placement
from harness.rules.xiangqi.referee import XiangqiReferee


def random_game(variant: Variant, rng: Random, fen: str | None = None, plies: int = 1000) -> Game:
    """Uniformly random moves, to the end of the game or for `plies` plies."""
    game = Game(variant, fen)
    for _ in range(plies):
        if game.outcome():
            break
        game.push(rng.choice(game.legal_moves()))
    return game


def closing_lines(variant: Variant, each: int = 2) -> list[Line]:
    """A few one-move lines that end the game with a winner on the board, for each ending that turns up."""
    if variant.is_8x8:
        return list(CLOSINGS[variant.name])
    referee, rng = referee_for(variant), Random(0)
    games = [random_game(variant, rng, plies=300) for _ in range(6)]
    if isinstance(referee, XiangqiReferee):
        least = referee.switches.extinction_count + 1
        for _ in range(200):
            position = random_placement(
                referee, rng, (least + rng.randrange(6), least + rng.randrange(2)), 0.9
            )
            games += _ended_at_once(Game(variant, referee.fen(position)))
    found: defaultdict[Reason, list[Line]] = defaultdict(list)
    for game in games:
        outcome = game.outcome()
        if game.moves and outcome and outcome.winner and not game.legal_moves():
            move = game.pop()
            # The engine would call a stalemate on the clock's last ply a draw, so the clock starts afresh.
            fen = " ".join([*game.fen().split()[:-2], "0", "1"])
            found[outcome.reason].append(Line(fen, (move,)))
    return [line for lines in found.values() for line in lines[:each]]


def _ended_at_once(game: Game) -> list[Game]:
    """The game after a move that leaves no reply, if it has such a move."""
    referee, state = game.referee, game.state
    for move in referee.legal_moves(state):
        if not referee.legal_moves(referee.play(state, move)):
            game.push(move)
            return [game]
    return []
