"""Whether the engine and the referee see one position alike."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from textwrap import fill
from typing import Literal, Self

from harness.engine.known_fault import KnownFault
from harness.engine.uci import Engine, View
from harness.errors import HarnessError, InputError
from harness.rules import Line, RefereedGame, Variant, general_referee

Kind = Literal[
    "moves", "result", "board", "illegal-move", "perft", "notation", "consistency", "search", "crash"
]

USUAL_NAMES = "the referee", "the engine"

_HEADLINES: dict[Kind, str] = {
    "moves": "disagree on the legal moves",
    "result": "disagree on who wins, or on whether the game is over",
    "perft": "count different numbers of lines",
    "board": "have different positions",
    "illegal-move": "disagree on the move that the engine chose",
    "notation": "write a move differently",
    "consistency": "disagree on whether it matters how a position was reached",
    "search": "disagree on what the engine's search says",
    "crash": "could not be compared",
}


def party_names(own_rules: bool, own_program: bool) -> tuple[str, str]:
    """A user's code is `yours`, in the referee's place or in the engine's."""
    if own_rules:
        return "yours", "your program" if own_program else "the engine"
    return "the referee", "yours" if own_program else "the engine"


@dataclass(frozen=True)
class Disagreement:
    """A difference at the end of `line`. The variant and `fen` are the referee's."""

    kind: Kind
    variant: Variant
    line: Line
    fen: str
    only_referee: tuple[str, ...] = ()
    only_engine: tuple[str, ...] = ()
    detail: str = ""
    #: What the two parties are called.
    names: tuple[str, str] = USUAL_NAMES
    #: The rule that is broken, in a sentence.
    rule: str = ""
    #: The documented fault of the engine that accounts for it.
    fault: KnownFault | None = None

    @classmethod
    def at(cls, game: RefereedGame, kind: Kind, detail: str = "", only_engine: tuple[str, ...] = ()) -> Self:
        """A disagreement in the game's present position."""
        return cls(kind, game.variant, game.line(), game.fen(), only_engine=only_engine, detail=detail)

    def named(self, name: str) -> Self:
        return replace(self, line=replace(self.line, name=name))

    def describe(self) -> str:
        """The board and the difference, for a terminal."""
        facts = [("Position", self.line.name)] if self.line.name else []
        facts.append(("FEN", self.fen))
        if self.line.moves:
            facts.append(("Start", self.line.fen))
        facts.append(("History", " ".join(self.line.moves)))
        if self.only_referee or self.only_engine:
            facts.append((f"Only {self.names[0]}", " ".join(self.only_referee)))
            facts.append((f"Only {self.names[1]}", " ".join(self.only_engine)))
        referee = general_referee(self.variant)
        headline = f"In {self.variant.name}, {' and '.join(self.names)} {_HEADLINES[self.kind]}."
        words = "\n".join(filter(None, [headline, fill(self.rule, 100), self.detail]))
        listed = "\n".join(f"{label + ':':<18}{text or '(none)'}" for label, text in facts)
        return f"{words}\n\n{referee.diagram(referee.parse_fen(self.fen))}\n\n{listed}"


class DisagreementError(HarnessError):
    """A disagreement that ends a run, since no result may rest on it."""

    def __init__(self, disagreement: Disagreement, parties: tuple[str, ...] = ()) -> None:
        """`parties` are the options that put others in the referee's or the engine's place."""
        super().__init__(disagreement, parties)
        self.disagreement, self.parties = disagreement, parties

    def __str__(self) -> str:
        return self.disagreement.describe()


def compare(game: RefereedGame, engine: Engine) -> Disagreement | None:
    """Compare the boards, and then the exact sets of legal moves, in the game's present position."""
    return difference(game, game.referee.legal_moves(game.state), engine.view(game.line()))


def difference(
    game: RefereedGame, listed: Sequence[str], view: View, names: tuple[str, str] = USUAL_NAMES
) -> Disagreement | None:
    """What tells the engine's view from the game's board and the moves that a referee has `listed`."""
    if agrees(game.variant, game.fen(), listed, view):
        return None
    if not _same_position(game.variant, game.fen(), view.fen):
        return Disagreement.at(game, "board", f"The engine has {view.fen}")
    moves = frozenset(listed)
    doubled = frozenset(Counter(listed) - Counter(moves))
    detail = " ".join(
        f"{who.capitalize()} lists {' '.join(sorted(twice))} more than once."
        for who, twice in zip(names, (doubled, view.doubled), strict=True)
        if twice
    )
    found = Disagreement.at(game, "moves", detail, tuple(sorted((view.moves - moves) | view.doubled)))
    return replace(found, only_referee=tuple(sorted((moves - view.moves) | doubled)))


def agrees(variant: Variant, fen: str, listed: Sequence[str], view: View) -> bool:
    """Whether `difference` would find nothing."""
    same_moves = len(listed) == len(view.moves) and view.moves == set(listed) and not view.doubled
    return same_moves and _same_position(variant, fen, view.fen)


def require_agreement(game: RefereedGame, engine: Engine) -> None:
    """Raise DisagreementError unless `compare` finds nothing. An engine that referees is not asked."""
    if not game.variant.missing_keys and (disagreement := compare(game, engine)):
        raise DisagreementError(disagreement)


def require_agreement_on_board(game: RefereedGame, engine: Engine) -> None:
    """Raise DisagreementError unless the engine has reached the game's position, whatever moves it sees."""
    disagreement = compare(game, engine)
    if disagreement and disagreement.kind == "board":
        raise DisagreementError(disagreement)


def _same_position(variant: Variant, ours: str, theirs: str) -> bool:
    return ours == theirs or _as_a_position(variant, ours) == _as_a_position(variant, theirs)


def _as_a_position(variant: Variant, fen: str) -> object:
    """All but the move number. `K` may stand for either of two rooks, so only a right's wing is compared."""
    try:
        state, _ = general_referee(variant).fens.parse(fen)
    except InputError:
        return fen
    rights, counters = [right.letter for right in state.castling], (state.checks, state.clock, state.count)
    return state.board, state.turn, state.hand, rights, state.en_passant, counters
