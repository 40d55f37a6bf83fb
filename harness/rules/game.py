"""A game in progress: a referee, and the moves made so far. `harness.game.Game` is the one that users get."""

from itertools import accumulate
from typing import Any, Self

from harness.errors import IllegalMoveError
from harness.rules.epd import split_epd
from harness.rules.general.position import Position
from harness.rules.lines import Line
from harness.rules.protocol import Actor, Outcome, Referee
from harness.rules.variant import Variant, general_referee, referee_for


class RefereedGame:
    """A game of `variant`, from its start position or from `fen`. It accepts legal moves only.

    With `play_on`, it accepts them after a draw by the clock or repetition too, as perft does.
    """

    def __init__(self, variant: Variant, fen: str | None = None, *, play_on: bool = False) -> None:
        self.variant, self.referee = variant, self._referee_of(variant)
        self.states = [self.referee.start() if fen is None else self.referee.parse_fen(split_epd(fen)[0])]
        self.start_fen = self.fen()
        self._moves: list[str] = []
        self._play_on = play_on
        #: Empty until the present position has been judged.
        self._outcome: tuple[Outcome | None, ...] = ()

    @staticmethod
    def _referee_of(variant: Variant) -> Referee[Any]:
        return referee_for(variant)

    @classmethod
    def from_line(cls, variant: Variant, line: Line, *, play_on: bool = False) -> Self:
        game = cls(variant, line.fen, play_on=play_on)
        for move in line.moves:
            game.push(move)
        return game

    @classmethod
    def from_legal_line(cls, variant: Variant, line: Line) -> Self:
        """For moves that this variant's referee has already accepted. The game may go on past a draw."""
        game = cls(variant, line.fen, play_on=True)
        game.states = list(accumulate(line.moves, game.referee.play, initial=game.state))
        game._moves = list(line.moves)
        return game

    @property
    def state(self) -> Any:
        return self.states[-1]

    @property
    def moves(self) -> tuple[str, ...]:
        """The moves made so far, in UCI form."""
        return tuple(self._moves)

    @property
    def turn(self) -> Actor:
        return self.referee.turn(self.state)

    def legal_moves(self) -> list[str]:
        """The moves on the board, sorted. A draw by the clock or by repetition does not empty the list."""
        return sorted(self.referee.legal_moves(self.state))

    def outcome(self) -> Outcome | None:
        """How the game has ended, or None while it goes on."""
        if not self._outcome:
            self._outcome = (self.referee.outcome(self.states[-1]),)
        return self._outcome[0]

    def push(self, move: str) -> None:
        """Make a move. Raises MalformedMoveError or IllegalMoveError, and then changes nothing."""
        referee, state = self.referee, self.states[-1]
        if not (is_legal := referee.is_legal(state, move)):
            is_legal = referee.is_legal(state, move := referee.parse_move(move))
        plays_on = self._play_on and (is_legal or referee.legal_moves(state))
        if not plays_on and (outcome := self.outcome()):
            raise self._illegal(move, f"The game is over: {outcome}.")
        if not is_legal:
            legal = referee.legal_moves(state)
            more = " ..." if len(legal) > 12 else ""
            raise self._illegal(move, f"Legal: {' '.join(sorted(legal)[:12])}{more}")
        self.states.append(referee.play(state, move))
        self._moves.append(move)
        self._outcome = ()

    def _illegal(self, move: str, why: str) -> IllegalMoveError:
        return IllegalMoveError(f"{move} is illegal at ply {len(self._moves) + 1}, in {self.fen()}. {why}")

    def pop(self) -> str:
        """Take back the last move, and return it."""
        move = self._moves.pop()
        self.states.pop()
        self._outcome = ()
        return move

    def fen(self) -> str:
        return self.referee.fen(self.state)

    def diagram(self) -> str:
        """The board, drawn in text."""
        return self.referee.diagram(self.state)

    def line(self, last: int | None = None) -> Line:
        """The whole game, or just its `last` plies."""
        if last is not None and last < len(self._moves):
            first = len(self._moves) - last
            return Line(self.referee.fen(self.states[first]), tuple(self._moves[first:]))
        return Line(self.start_fen, self.moves)

    def __repr__(self) -> str:
        return f"Game({self.variant.name!r}, {self.fen()!r})"


def general_states(game: RefereedGame) -> list[Position]:
    """The game's positions as the general referee has them, even where another judges it."""
    referee = general_referee(game.variant)
    if game.referee is referee:
        return game.states
    return list(accumulate(game.moves, referee.play, initial=referee.fens.parse(game.start_fen)[0]))
