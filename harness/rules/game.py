"""A game in progress: a referee, and the moves made so far.

>>> game = Game("antixiangqi")
>>> game.legal_moves()
['b3b10', 'h3h10']
>>> game.push("b3b10")
>>> game.turn, game.outcome()
(<Side.BLACK: 'black'>, None)
"""

from itertools import accumulate
from typing import Any

from harness.errors import IllegalMoveError
from harness.rules.catalog import DEFAULT_VARIANT, load_variant
from harness.rules.epd import split_epd
from harness.rules.general.position import Position
from harness.rules.lines import Line
from harness.rules.protocol import Actor, Outcome
from harness.rules.variant import Variant, general_referee, referee_for


class Game:
    """A game of `variant`, from its start position or from `fen`. It accepts legal moves only.

    With `play_on`, it accepts them after a draw by the clock or repetition too, as perft does.
    """

    def __init__(
        self, variant: Variant | str = DEFAULT_VARIANT, fen: str | None = None, *, play_on: bool = False
    ) -> None:
        self.variant = load_variant(variant) if isinstance(variant, str) else variant
        self.referee = referee_for(self.variant)
        self.states = [self.referee.start() if fen is None else self.referee.parse_fen(split_epd(fen)[0])]
        self.start_fen = self.fen()
        self._moves: list[str] = []
        self._play_on = play_on
        #: Empty until the present position has been judged.
        self._outcome: tuple[Outcome | None, ...] = ()

    @classmethod
    def from_line(cls, variant: Variant, line: Line, *, play_on: bool = False) -> "Game":
        game = cls(variant, line.fen, play_on=play_on)
        for move in line.moves:
            game.push(move)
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
        state = self.states[-1]
        legal = self.referee.legal_moves(state)
        if move not in legal:
            move = self.referee.parse_move(move)
        if not (self._play_on and legal) and (outcome := self.outcome()):
            raise self._illegal(move, f"The game is over: {outcome}.")
        if move not in legal:
            more = " ..." if len(legal) > 12 else ""
            raise self._illegal(move, f"Legal: {' '.join(sorted(legal)[:12])}{more}")
        self.states.append(self.referee.play(state, move))
        self._moves.append(move)
        self._outcome = ()

    def push_san(self, text: str) -> str:
        """Make a move written in SAN, or in another of the variant's notations. Returns it in UCI form."""
        from harness.notation.moves import read_move  # Notations are built on games.

        self.push(move := read_move(self, text))
        return move

    def san(self, move: str) -> str:
        """A legal move in the variant's usual notation."""
        from harness.notation.moves import write_move

        self.push(move)
        move = self.pop()
        return write_move(self.variant, self.state, move)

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
            return Line(
                self.referee.fen(self.states[-last - 1]), tuple(self._moves[len(self._moves) - last :])
            )
        return Line(self.start_fen, self.moves)

    def _repr_svg_(self) -> str | None:
        """How a notebook draws it."""
        from harness.report.svg import position_svg

        return None if self.variant.family.has_chance else position_svg(self.variant, self.fen())

    def __repr__(self) -> str:
        return f"Game({self.variant.name!r}, {self.fen()!r})"


def general_states(game: Game) -> list[Position]:
    """The game's positions as the general referee has them, even where another judges it."""
    referee = general_referee(game.variant)
    if game.referee is referee:
        return game.states
    return list(accumulate(game.moves, referee.play, initial=referee.fens.parse(game.start_fen)[0]))
