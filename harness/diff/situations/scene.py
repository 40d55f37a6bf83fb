"""A position, and what the tests for situations need to know of it."""

from functools import cached_property
from itertools import islice

from harness.rules import Side
from harness.rules.general.pieces import coloured, squares_of
from harness.rules.general.position import Action, Move, Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.pieces import KING

#: The plies in which a board is looked for again.
_MEMORY = 48


class Scene:
    """Each fact is worked out when it is first asked for."""

    def __init__(self, referee: GeneralReferee, state: Position) -> None:
        self.referee, self.state, self.board, self.turn = referee, state, state.board, state.turn
        self.rules, self.maker, self.neighbours = referee.rules, referee.maker, referee.geometry.neighbours
        legal = referee.legal_moves(state)
        #: The legal moves without their walls.
        self.legal = legal
        if self.rules.walling_rule:
            self.legal = tuple(dict.fromkeys(move.partition(",")[0] for move in legal))
        self.compelled = self.rules.must_capture and bool(legal) and referee.is_capture(state, legal[0])
        outcome = referee.outcome(state)
        #: Why the game is over, if it is.
        self.reason = outcome.reason if outcome else None
        #: The position before the last move. Without a history it is this one.
        self.before = state.earlier or state

    @cached_property
    def possible(self) -> tuple[list[str], list[str]]:
        """The captures and the quiet moves that the pieces could make, legal or not."""
        return self.referee.movement.moves(self.board, self.turn)

    @cached_property
    def moves(self) -> list[Move]:
        """The legal moves. One that is written like a plain step may be castling or a capture en passant."""
        return list(map(self.referee.movement.spellings.__getitem__, self.legal))

    @cached_property
    def actions(self) -> set[Action]:
        return {move.action for move in self.moves}

    @cached_property
    def captures(self) -> list[Move]:
        enemy = self.referee.pieces.army[self.turn.other]
        return [move for move in self.moves if self.board[move.target] in enemy]

    @cached_property
    def forbidden(self) -> list[Move]:
        """The moves that the pieces could make and may not, though they are of the sort that is due."""
        (captures, quiet), spellings = self.possible, self.referee.movement.spellings
        others = set(captures if self.compelled else captures + quiet).difference(self.legal)
        allowed = {move[:2] for move in self.moves} if others else set()
        return [move for move in map(spellings.__getitem__, others) if move[:2] not in allowed]

    @cached_property
    def in_check(self) -> bool:
        return self.referee.in_check(self.state)

    def leaders(self, side: Side) -> list[int]:
        """The squares of the king, or of the pieces that have its letter."""
        return squares_of(self.board, self.referee.pieces.code(side, KING) or coloured(side, "K"))

    @cached_property
    def checkers(self) -> list[int]:
        attackers, other = self.referee.movement.attackers, self.turn.other
        kings = self.leaders(self.turn) if self.in_check else []
        return [square for king in kings for square in attackers(self.board, other, king)]

    @cached_property
    def occurrences(self) -> int:
        """How often this board has stood in the game, whoever was to move."""
        return sum(at.board == self.board for at in islice(self.state.history(), _MEMORY))

    def legal_of(self, action: Action) -> list[Move]:
        """The legal moves of a sort that only the position tells."""
        moves = (self.maker.decode(self.state, text) for text in self.legal)
        return [move for move in moves if move.action is action]
