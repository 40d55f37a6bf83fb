"""A position as the checks put it to the parties, and the positions around it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random
from typing import Self, cast

from harness.engine.agreement import Disagreement, Kind
from harness.engine.known_fault import KnownFault
from harness.game import Game
from harness.rules import Line, Outcome, Value, Variant
from harness.rules.general.position import Action, Position
from harness.rules.general.referee import GeneralReferee

#: The most moves of one position whose replies are listed too.
NEAR = 40
#: The moves that are followed where the engine referees, which is slow.
FEW = 3


@dataclass(frozen=True)
class Probe:
    """The end of a line. Unlike a game it never changes, and it goes on past a draw."""

    variant: Variant
    referee: GeneralReferee
    line: Line
    state: Position

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls(game.variant, cast(GeneralReferee, game.referee), game.line(), game.state)

    @classmethod
    def at(cls, variant: Variant, line: Line) -> Self:
        return cls.of(Game.from_line(variant, line, play_on=True))

    @cached_property
    def fen(self) -> str:
        return self.referee.fen(self.state)

    @property
    def moves(self) -> Sequence[str]:
        return self.referee.legal_moves(self.state)

    @property
    def last_move(self) -> str:
        return self.line.moves[-1]

    @cached_property
    def outcome(self) -> Outcome | None:
        return self.referee.outcome(self.state)

    @property
    def result(self) -> Value:
        return self.outcome.value if self.outcome else None

    def afresh(self) -> "Probe":
        """The same position, set up from its FEN."""
        return Probe.at(self.variant, Line(self.fen))

    def after(self, move: str) -> "Probe":
        line = Line(self.line.fen, (*self.line.moves, move))
        return Probe(self.variant, self.referee, line, self.referee.play(self.state, move))

    @cached_property
    def before(self) -> "Probe | None":
        """The position one ply earlier, if the line has one."""
        earlier = self.line.moves and self.state.earlier
        line = Line(self.line.fen, self.line.moves[:-1])
        return Probe(self.variant, self.referee, line, earlier) if earlier else None

    def last(self, plies: int) -> Line:
        """Just the end of the line, or more of it where the FEN would be read as another position."""
        moves = self.line.moves
        for back, start in islice(enumerate(self.state.history()), plies, len(moves)):
            if not is_misread(self.referee, start):
                return Line(self.referee.fen(start), moves[len(moves) - back :])
        return self.line

    @cached_property
    def recent(self) -> Line:
        """The plies that the legal moves can depend on. Two passes end a game."""
        return self.last(2 if self.referee.rules.has_passes else 1)

    @property
    def history(self) -> Line:
        """The plies that the result can depend on."""
        return self.last(max(self.referee.history_needed(self.state), len(self.recent.moves)))

    def disagreement(
        self, kind: Kind, rule: str, detail: str, fault: KnownFault | None = None
    ) -> Disagreement:
        return Disagreement(kind, self.variant, self.line, self.fen, detail=detail, rule=rule, fault=fault)


@dataclass
class Case:
    """A position to check. If it is `wide`, so is every position that one move leads to."""

    probe: Probe
    wide: bool = False
    #: Whether a wide one gets a longer search too. A narrow one must show again whatever a wide one has.
    deep: bool = False
    #: The checks that it is due, by name, or None for all.
    checks: tuple[str, ...] | None = None

    @cached_property
    def base(self) -> Probe:
        """Where the game has just ended, the moves that would not have ended it are as telling."""
        return self.probe if self.probe.moves or not self.wide else self.probe.before or self.probe

    @cached_property
    def children(self) -> list[Probe]:
        """After each legal move. Of a move's many walls, one is taken."""
        if not self.wide:
            return []
        base = self.base
        shuffled = Random(base.fen).sample(base.moves, len(base.moves))
        moves = list({move.partition(",")[0]: move for move in shuffled}.values())
        return [base.after(move) for move in (moves[:FEW] if base.variant.missing_keys else moves)]

    @cached_property
    def near(self) -> list[Probe]:
        """The most eventful of the children."""
        return self.children if len(self.children) <= NEAR else sorted(self.children, key=_is_plain)[:NEAR]


def is_misread(referee: GeneralReferee, state: Position) -> bool:
    """A FEN cannot tell a king and a rook that both have gates from a right to castle."""
    return bool(state.gates) and referee.fens.parse(referee.fen(state))[0].castling != state.castling


def _is_plain(child: Probe) -> bool:
    state = child.state
    is_simple = state.move and state.move.action in (Action.STEP, Action.DROP) and not state.move.gated
    return bool(is_simple) and not (state.captured or child.referee.in_check(state))
