"""Puzzles in words, and as EPD and PGN."""

from collections.abc import Iterable
from textwrap import fill

from harness.counts import plural
from harness.game import Game
from harness.notation.moves import written
from harness.proof.harassment import harassment
from harness.proof.puzzles import Puzzle
from harness.rules import Line, Reason, Side, Variant
from harness.rules.epd import join_epd
from harness.store import exported
from harness.store.records import GameRecord
from harness.store.specs import PuzzlesSpec

#: In every puzzle that is written, which tells our files from the user's.
MARK = "Found by fairy-harness"
#: The fewest plies in which a position can come back.
SHORTEST_CYCLE = 4
PGN_WIDTH = 79


def plies_text(plies: int) -> str:
    return plural(plies, "ply", "plies")


def solved(variant: Variant, puzzle: Puzzle) -> Game:
    """The puzzle, with its solution played."""
    return Game.from_line(variant, Line(puzzle.fen, puzzle.solution()))


def task(variant: Variant, puzzle: Puzzle) -> str:
    return f"{variant.sides[Game(variant, puzzle.fen).turn]} wins in {plural(puzzle.moves, 'move')}"


def moment(puzzle: Puzzle) -> str:
    return f"game {puzzle.game}, after ply {puzzle.ply}"


def origin(puzzle: Puzzle) -> str:
    return ", ".join(filter(None, [puzzle.source, moment(puzzle)]))


def meaning(spec: PuzzlesSpec) -> str:
    """What is claimed of a puzzle, and on what grounds."""
    rules = spec.variant.rules
    can_repeat = rules.n_fold_rule and spec.depth >= SHORTEST_CYCLE * (rules.n_fold_rule - 1)
    is_uncounted = can_repeat and (harassment(rules) or rules.material_counting)
    return (
        "The move wins by a checked proof. "
        f"The solver finds that no other move wins within {plies_text(spec.depth)}. "
        f"A slower win{', or one by repetition,' if is_uncounted else ''} is not ruled out."
    )


def as_epd(spec: PuzzlesSpec, puzzles: Iterable[Puzzle]) -> str:
    return "".join(f"{_epd(spec, number, puzzle)}\n" for number, puzzle in enumerate(puzzles, 1))


def _epd(spec: PuzzlesSpec, number: int, puzzle: Puzzle) -> str:
    line = written(game := solved(spec.variant, puzzle), "san")
    is_mate = puzzle.plies % 2 and (outcome := game.outcome()) and outcome.reason is Reason.CHECKMATE
    operations = {
        "bm": line[0],
        **({"dm": puzzle.moves} if is_mate else {}),
        "pv": " ".join(line),
        "acd": spec.depth,
        "id": f"{spec.variant.name} {number}",
        "c0": f"{task(spec.variant, puzzle)}. {meaning(spec)}",
        # Some readers end an operation at any semicolon, even between quotes.
        "c1": f"{MARK} in {origin(puzzle)}".replace(";", ","),
    }
    return join_epd(puzzle.fen, operations)


def as_pgn(spec: PuzzlesSpec, puzzles: Iterable[Puzzle]) -> str:
    return "\n".join(_pgn(spec, number, puzzle) for number, puzzle in enumerate(puzzles, 1))


def _pgn(spec: PuzzlesSpec, number: int, puzzle: Puzzle) -> str:
    """The solution as a game, with the claim as its first comment."""
    outcome = (game := solved(spec.variant, puzzle)).outcome()
    assert outcome
    tags = ("Event", task(spec.variant, puzzle)), ("Annotator", f"{MARK} in {origin(puzzle)}")
    nobody = {side.value: "?" for side in Side}
    record = GameRecord(number, puzzle.fen, nobody, (), game.moves, outcome.winner, outcome.reason, tags=tags)
    head, _, moves = exported.as_pgn([(record, game)]).partition("\n\n")
    return f"{head}\n\n{fill(f'{{{meaning(spec)}}}', PGN_WIDTH)}\n{moves}"


def is_ours(content: bytes) -> bool:
    """Whether a file holds puzzles that were written here, and nothing else."""
    lines = [line for line in content.splitlines() if line.strip()]
    games = [line for line in lines if line.startswith(b"[Event ")]
    return sum(MARK.encode() in line for line in lines) >= len(games or lines)
