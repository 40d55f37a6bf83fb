"""What is legal in flip xiangqi, and who has won.

A turn is a move, such as `a1a2`, or else `flip`, then chance's draw, such as `R`, and a placement, `R@c2`.
Under `step` and `strike`, a piece of one's own may then make a move, or `pass`.
"""

import re
from dataclasses import replace

from harness.errors import InputError, MalformedMoveError, quoted
from harness.rules.flip.board import BOARD, FILES, FULL_SET, NAMES, RANKS, SQUARES, targets
from harness.rules.flip.state import CHOOSING, DRAWING, FlipState, format_state, parse_state
from harness.rules.general.geometry import EMPTY, put
from harness.rules.general.pieces import coloured
from harness.rules.protocol import Actor, Outcome, Reason, Side
from harness.rules.stanza.values import FILE_LETTERS
from harness.rules.xiangqi import ARMIES, GENERAL, owner

FLIP, PASS = "flip", "pass"
#: What a piece of one's own may do as soon as it is placed: nothing, a quiet move, or any move.
PLACE, STEP, STRIKE = FLIP_RULES = ("place", "step", "strike")

_MOVE = re.compile(r"([a-h][1-4])-?([a-h][1-4])")


class FlipReferee:
    """A turn is one player's whole action, and after `turn_limit` of them the game is drawn."""

    def __init__(self, rule: str, turn_limit: int) -> None:
        self.rule, self.turn_limit = rule, turn_limit

    def start(self) -> FlipState:
        return FlipState()

    def turn(self, state: FlipState) -> Actor:
        return "chance" if state.phase == DRAWING else state.mover

    def chances(self, state: FlipState) -> str:
        """Chance's moves, each as often as it is likely."""
        return state.pool

    def legal_moves(self, state: FlipState) -> list[str]:
        if _without_general(state):
            return []
        if state.phase == DRAWING:
            return list(dict.fromkeys(state.pool))
        if state.in_hand:
            return [f"{state.in_hand}@{NAMES[at]}" for at, piece in enumerate(state.board) if piece == EMPTY]
        if state.just_placed is not None:
            return [PASS, *self._follow_ups(state.board, state.just_placed)]
        own = (at for at, piece in enumerate(state.board) if piece in ARMIES[state.mover])
        moves = [NAMES[at] + NAMES[to] for at in own for to in targets(state.board, at)]
        return [FLIP, *moves] if state.pool else moves

    def is_legal(self, state: FlipState, move: str) -> bool:
        return move in self.legal_moves(state)

    def _follow_ups(self, board: str, square: int) -> list[str]:
        reached = () if self.rule == PLACE else targets(board, square)
        return [NAMES[square] + NAMES[to] for to in reached if self.rule == STRIKE or board[to] == EMPTY]

    def play(self, state: FlipState, move: str) -> FlipState:
        if move == FLIP:
            return replace(state, phase=DRAWING)
        if state.phase == DRAWING:
            return replace(state, pool=state.pool.replace(move, "", 1), phase=move)
        if state.in_hand:
            square = SQUARES[move[2:]]
            board = put(state.board, square, state.in_hand)
            if owner(state.in_hand) is state.mover and self._follow_ups(board, square):
                return replace(state, board=board, phase=NAMES[square])
        elif move == PASS:
            board = state.board
        else:
            origin, target = SQUARES[move[:2]], SQUARES[move[2:]]
            board = put(put(state.board, target, state.board[origin]), origin, EMPTY)
        since_flip = state.turns_since_flip + 1 if state.phase == CHOOSING else 0
        return FlipState(board, state.mover.other, state.pool, CHOOSING, state.turns + 1, since_flip)

    def outcome(self, state: FlipState) -> Outcome | None:
        """Wins are judged before the turn limit."""
        if loser := _without_general(state):
            return Outcome(loser.other, Reason.GENERAL_LOST)
        if not state.pool and not self.legal_moves(state):
            return Outcome(state.mover.other, Reason.STALEMATE)
        return Outcome(None, Reason.TURN_LIMIT) if state.turns >= self.turn_limit else None

    def is_capture(self, state: FlipState, move: str) -> bool:
        return bool(_MOVE.fullmatch(move)) and state.board[SQUARES[move[2:]]] != EMPTY

    def parse_move(self, text: str) -> str:
        """A piece's letter keeps its case, which gives its colour."""
        text = text.strip()
        piece, at, square = text.partition("@")
        if match := _MOVE.fullmatch(text.lower()):
            return match[1] + match[2]
        if text.lower() in (FLIP, PASS):
            return text.lower()
        if len(piece) == 1 and piece in FULL_SET and (not at or square.lower() in SQUARES):
            return piece + at + square.lower()
        raise MalformedMoveError(
            f"{quoted(text)} is not a move of flip xiangqi, like flip, R, R@c2, c2c4 or pass"
        )

    def parse_fen(self, text: str) -> FlipState:
        state = parse_state(text)
        square = state.just_placed
        if square is not None and not (
            state.board[square] in ARMIES[state.mover] and self._follow_ups(state.board, square)
        ):
            raise InputError(f"impossible position {quoted(text)}: no piece on {state.phase} may move now")
        return state

    def fen(self, state: FlipState) -> str:
        return format_state(state)

    def diagram(self, state: FlipState) -> str:
        lines = [f"{RANKS - index}  {' '.join(row)}" for index, row in enumerate(BOARD.rows(state.board))]
        hand = [f"In hand: {state.in_hand}"] if state.in_hand else []
        letters = "   " + " ".join(FILE_LETTERS[:FILES])
        return "\n".join([*lines, letters, "", f"Pool: {state.pool or 'empty'}", *hand])


def _without_general(state: FlipState) -> Side | None:
    pieces = state.pieces
    return next((side for side in Side if coloured(side, GENERAL) not in pieces), None)
