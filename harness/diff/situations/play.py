"""Moves for a built position: played on from it, or taken back to give it a history."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

from harness.diff.situations.sketch import Sketch, Unbuilt, possible_game, require
from harness.game import Game
from harness.rules import general_referee
from harness.rules.general.geometry import EMPTY, WALL, put
from harness.rules.general.pieces import squares_of
from harness.rules.general.position import Action, Move, Position

#: How many squares are tried as the one that a piece has come from.
_RETRACTIONS = 12


def play(game: Game, rng: Random, wanted: Callable[[Move], object]) -> Game:
    """Make any legal move that is `wanted`."""
    referee = general_referee(game.variant)
    moves = () if game.outcome() else referee.legal_moves(game.state)
    shuffled = rng.sample(moves, len(moves))
    move = next((move for move in shuffled if wanted(referee.decode(game.state, move))), None)
    require(move)
    game.push(move or "")
    return game


def step(game: Game, rng: Random, origin: int, target: int) -> Game:
    """With whatever promotion or wall goes with it."""
    return play(game, rng, lambda move: (move.origin, move.target) == (origin, target))


def make(game: Game, rng: Random, action: Action) -> Game:
    return play(game, rng, lambda move: move.action is action)


def is_idle(game: Game, move: Move) -> bool:
    """Whether the move takes nothing, and lets the clock run."""
    state, referee = game.state, general_referee(game.variant)
    if move.action not in (Action.STEP, Action.TURN_OVER, Action.TURN_BACK) or move.gated:
        return False
    movement, code = referee.movement, state.board[move.origin]
    can_return = any(path.target == move.origin for path in movement.reaches[move.target][code].paths)
    return state.board[move.target] == EMPTY and can_return


def wander(game: Game, rng: Random, plies: int) -> Game:
    """Idle moves, none of which repeats a position."""
    for _ in range(plies):
        seen = {state.board for state in game.states}
        for _ in range(4):
            play(game, rng, lambda move: is_idle(game, move))
            if game.state.board not in seen:
                break
            game.pop()
        else:
            raise Unbuilt
    return game


def replay(game: Game, move: str) -> None:
    require(not game.outcome() and move in game.referee.legal_moves(game.state))
    game.push(move)


def go_round(game: Game, rng: Random, cycle: Sequence[tuple[int, int]], plies: int) -> Game:
    """So many plies of a cycle of steps, each with the same text as the first time."""
    for ply in range(plies):
        if ply < len(cycle):
            step(game, rng, *cycle[ply])
        else:
            replay(game, game.moves[-len(cycle)])
    return game


def with_last_move(sketch: Sketch, game: Game, square: int | None = None, *, dropped: bool = False) -> Game:
    """The same position, reached by a quiet move or a drop of the piece on `square`, or of any."""
    state, kit, rng = game.states[0], sketch.kit, sketch.rng
    side = state.turn.other
    target = sketch.choose(squares_of(state.board, kit.stock[side])) if square is None else square
    code, lifted = state.board[target], put(state.board, target, EMPTY)
    if dropped:
        require(code.isascii())
        earlier = [(target, _before(state, lifted, kit.pieces.in_order(state.hand + code)))]
    else:
        origins = [way.origin for way in kit.onto[side, target] if way.code == code]
        origins = [at for at in rng.sample(origins, len(origins)) if lifted[at] in (EMPTY, WALL)]
        earlier = [(at, _before(state, put(lifted, at, code), state.hand)) for at in origins[:_RETRACTIONS]]
    for origin, before in earlier:
        with suppress(Unbuilt):
            longer = possible_game(kit, kit.referee.fen(before))
            play(longer, rng, partial(_is_plain, origin, target))
            for move in game.moves:
                replay(longer, move)
            return longer
    raise Unbuilt


def _before(state: Position, board: str, hand: str) -> Position:
    return replace(state, board=board, hand=hand, turn=state.turn.other, clock=max(state.clock - 1, 0))


def _is_plain(origin: int, target: int, move: Move) -> bool:
    return move[:2] == (origin, target) and move.action in (Action.STEP, Action.DROP) and not move.gated
