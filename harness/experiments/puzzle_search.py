"""The search of one game for puzzles, as a task for a worker."""

import math
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from msgspec import Struct

from harness.errors import UnsupportedError
from harness.proof import native
from harness.proof.puzzles import Puzzle, Turn
from harness.rules import Line, RefereedGame, Side, general_referee
from harness.store.specs import PuzzlesSpec

FIRST_LOOK_SHARE = 1 / 500


class Finding(StrEnum):
    """What came of a position."""

    PUZZLE = "puzzle"
    NO_WIN = "no_win"
    ONE_MOVE = "one_move"
    NEAR_LIMIT = "near_limit"
    SEVERAL_WINS = "several_wins"
    TOO_SHORT = "too_short"
    REPEATED = "repeated"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class SourceGame:
    """`id` is its place among all the games that are searched, and `game` its own number in `source`."""

    id: int
    source: str
    game: int
    line: Line


class SearchedGame(Struct, frozen=True):
    """A line of searched.jsonl."""

    id: int
    findings: dict[Finding, int]
    puzzles: tuple[Puzzle, ...]


@dataclass(frozen=True)
class _Solution:
    plies: int
    turns: tuple[Turn, ...]
    certificate: bytes


def first_look(spec: PuzzlesSpec) -> int:
    """The nodes in which a position must show a win. Most have none, and to be sure of that takes long."""
    return math.ceil(FIRST_LOOK_SHARE * spec.budget)


def search_game(spec: PuzzlesSpec, task: SourceGame) -> tuple[SearchedGame, list[bytes]]:
    """With the file of each puzzle's certificate.

    A stretch of the game in which one side keeps a forced win gives one puzzle at most, and so does a move
    that wins again and again.
    """
    game, moves = RefereedGame.from_legal_line(spec.variant, task.line), task.line.moves
    findings, puzzles, certificates, winning = Counter[Finding](), list[Puzzle](), [], set[Side]()
    for ply, state in enumerate(game.states):
        if not game.referee.legal_moves(state):
            continue
        fen, side = game.referee.fen(state), state.turn
        if side in winning and _may_still_win(spec, fen):
            findings[Finding.REPEATED] += 1
            continue
        winning.discard(side)
        if isinstance(found := _examine(spec, fen), Finding):
            findings[found] += 1
            continue
        winning.add(side)
        puzzle = Puzzle(
            name=f"{task.id}-{ply}",
            fen=fen,
            plies=found.plies,
            source=task.source,
            game=task.game,
            ply=ply,
            played=moves[ply] if ply < len(moves) else None,
            turns=found.turns,
        )
        is_new = all(puzzle.move != earlier.move for earlier in puzzles)
        findings[Finding.PUZZLE if is_new else Finding.REPEATED] += 1
        if is_new:
            puzzles.append(puzzle)
            certificates.append(found.certificate)
    return SearchedGame(task.id, dict(findings), tuple(puzzles)), certificates


def _may_still_win(spec: PuzzlesSpec, fen: str) -> bool:
    from harness.search.solver.only_win import DepthSearch, UndecidedError

    try:
        return DepthSearch(RefereedGame(spec.variant, fen), spec.depth, spec.budget).wins()
    except (UndecidedError, UnsupportedError):
        return True


@lru_cache(maxsize=4096)
def _examine(spec: PuzzlesSpec, fen: str) -> Finding | _Solution:
    """The position is taken from its FEN alone, as whoever is given the puzzle will take it."""
    from harness.search.exact.history import safe_plies  # Only workers need Numba.
    from harness.search.solver.only_win import DepthSearch, UndecidedError

    game = RefereedGame(spec.variant, fen)
    if len(game.legal_moves()) == 1:
        return Finding.ONE_MOVE
    # There the answer could turn on the counters, which many programs drop.
    if safe_plies(general_referee(spec.variant), game.state) < spec.depth:
        return Finding.NEAR_LIMIT
    try:
        if game.outcome() or not DepthSearch(game, spec.depth, first_look(spec)).wins():
            return Finding.NO_WIN
    except UndecidedError:
        return Finding.NO_WIN
    except UnsupportedError:
        return Finding.UNDECIDED
    try:
        return _solve(spec, game)
    except UndecidedError:
        return Finding.UNDECIDED


def _solve(spec: PuzzlesSpec, game: RefereedGame) -> Finding | _Solution:
    """Of a position that has a win."""
    from harness.search.solver.only_win import MEMORY, DepthSearch
    from harness.search.solver.prover import quickest_proof

    search = DepthSearch(game, spec.depth, spec.budget)
    if spec.min_plies > 1 and search.shortest() < spec.min_plies:
        return Finding.TOO_SHORT
    if search.has_a_second_win():
        return Finding.SEVERAL_WINS
    plies = search.shortest()
    if not (certificate := quickest_proof(game, Side(game.turn), spec.budget, MEMORY, plies)):
        return Finding.UNDECIDED
    return _Solution(plies, search.turns(plies), native.to_bytes(certificate))
