"""What a run of `harness puzzles` stores, and how the referee checks a puzzle."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from harness.errors import HarnessError
from harness.proof import native
from harness.proof.certificate import Certificate
from harness.proof.checker import check
from harness.proof.outcomes import CERTIFICATES
from harness.proof.walking import InvalidProofError
from harness.rules import Line, RefereedGame, Side, Variant
from harness.rules.epd import without_counters
from harness.store.journal import read_journal
from harness.store.schema import conform

PUZZLES_FILE = "puzzles.jsonl"
#: The most plies that a puzzle may take.
MAX_DEPTH = 60
Index = Annotated[int, Meta(ge=0)]


class Answer(Struct, frozen=True, array_like=True, omit_defaults=True):
    """What comes of one move of the winner's."""

    move: str
    #: Whether it wins in the plies that are left. That it does not is the solver's word.
    wins: bool
    #: The longest defence, or a move that holds. None if the game is over, or no ply is left.
    reply: str | None = None
    #: The number of the turn that follows a winning move and its reply, unless the game is over.
    turn: Index | None = None


class Turn(Struct, frozen=True, array_like=True):
    """A position in which the winner is to move, with an answer to each legal move."""

    #: Its FEN, less the counters.
    position: str
    answers: tuple[Answer, ...]

    @property
    def wins(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.wins]


class Puzzle(Struct, frozen=True, kw_only=True):
    #: The name of its certificate.
    name: Annotated[str, Meta(pattern=r"\A[0-9]{1,9}-[0-9]{1,9}\Z")]
    fen: str
    #: Of the quickest win against the longest defence.
    plies: Annotated[int, Meta(ge=1, le=MAX_DEPTH)]
    #: Where it arose: the run or file among several, the game's id, and the plies before it.
    source: str
    game: Index
    ply: Index
    #: The move that was made there, unless the game stopped.
    played: str | None
    #: The first is the puzzle's own position. The others follow the best defence to each winning move.
    turns: Annotated[tuple[Turn, ...], Meta(min_length=1)]

    @property
    def move(self) -> str:
        return self.turns[0].wins[0].move

    @property
    def moves(self) -> int:
        """The winner's share of the plies."""
        return (self.plies + 1) // 2

    def solution(self) -> tuple[str, ...]:
        """The winner's moves and the best defence."""
        line: list[str] = []
        number: int | None = 0
        while number is not None:
            answer = self.turns[number].wins[0]
            line += filter(None, [answer.move, answer.reply])
            number = answer.turn
        return tuple(line)

    def certificate_path(self, folder: Path) -> Path:
        return folder / CERTIFICATES / f"{self.name}{native.SUFFIX}"


def stored_puzzles(folder: Path) -> list[Puzzle]:
    """Those that the last finished command gave. They are not yet checked."""
    path = folder / PUZZLES_FILE
    return read_journal(path, lambda data: conform(data, Puzzle)) if path.exists() else []


def checked_certificate(folder: Path, puzzle: Puzzle, variant: Variant) -> Certificate:
    """The puzzle's certificate, once it proves that the puzzle's move wins in the puzzle's plies."""
    if not (path := puzzle.certificate_path(folder)).exists():
        raise InvalidProofError("the certificate is missing", [])
    certificate = native.read_certificate(path)
    if (certificate.variant, certificate.line) != (variant, Line(puzzle.fen)):
        raise InvalidProofError("it is for another position or other rules than the puzzle", [])
    check(certificate)
    game = RefereedGame(variant, puzzle.fen)
    _check_turn(game, puzzle.turns, 0, certificate.attacker, puzzle.plies, set())
    if len(puzzle.turns[0].wins) != 1:
        raise InvalidProofError("the puzzle has more than one winning move", [])
    line = certificate.main_line()
    if line[:1] != [puzzle.move] or len(line) != puzzle.plies:
        raise InvalidProofError(f"it does not prove that {puzzle.move} wins in {puzzle.plies} plies", [])
    return certificate


def checked_puzzles(folder: Path, variant: Variant) -> list[Puzzle]:
    """A stored puzzle has lain on the disk, where anyone could have changed it."""
    puzzles = stored_puzzles(folder)
    for number, puzzle in enumerate(puzzles, 1):
        try:
            checked_certificate(folder, puzzle, variant)
        except HarnessError as error:
            remedy = "Run the same puzzles command with --fresh to search anew."
            raise error.within(f"{folder}, puzzle {number}", remedy) from None
    return puzzles


def _check_turn(
    game: RefereedGame,
    turns: Sequence[Turn],
    number: int,
    winner: Side,
    left: int,
    seen: set[tuple[int, int]],
) -> None:
    """Each legal move has its answer, each reply is legal, and each line of winning moves wins in time."""

    def require(holds: object, fault: str) -> None:
        if not holds:
            raise InvalidProofError(f"the puzzle {fault}", list(game.moves))

    require(number < len(turns) and game.turn is winner and left > 0, "goes on with no such turn")
    turn = turns[number]
    require(turn.position == without_counters(game.fen()), "goes on with another position")
    if (number, left) in seen:
        return
    seen.add((number, left))
    require(sorted(each.move for each in turn.answers) == game.legal_moves(), "does not list the legal moves")
    require(turn.wins and not game.outcome(), "has no winning move")
    for answer in turn.answers:
        game.push(answer.move)
        if answer.reply is not None:
            require(game.referee.is_legal(game.state, answer.reply) and not game.outcome(), "has a bad reply")
            game.push(answer.reply)
        if answer.wins and answer.turn is not None:
            _check_turn(game, turns, answer.turn, winner, left - 2, seen)
        elif answer.wins:
            is_won = (outcome := game.outcome()) and outcome.winner is winner
            require(is_won and left == (2 if answer.reply else 1), "stops, but is not won in its plies")
        if answer.reply is not None:
            game.pop()
        game.pop()
