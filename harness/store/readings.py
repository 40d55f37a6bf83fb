"""Playing a game file's moves.

A file may leave open the board, the rank numbers, or what `+` means. The whole game settles them, or else the
file's other games.
"""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from harness.errors import HarnessError, IllegalMoveError, InputError, MalformedMoveError, quoted
from harness.game import Game
from harness.notation import plus
from harness.notation.moves import names_a_square, plain, read_move, split_moves, write_move
from harness.notation.pgn import PgnGame
from harness.notation.plus import Plus
from harness.notation.san import NULL_MOVES
from harness.rules import Variant

log = logging.getLogger(__name__)

#: The values of the Ranks tag, and the number of Red's back rank under each.
RANKS = {"1-10": 1, "0-9": 0}
RANKS_TAGS = '[Ranks "1-10"] or [Ranks "0-9"]'
#: How many lines are tried in a game that has `+` for both check and promotion.
MAX_FORKS = 64
NULL_MOVE = "the game goes on after a null move, and is read only up to there"
NULL_AT_THE_END = "the game ends with a null move, which is left out"


@dataclass(frozen=True)
class Reading:
    """One way to understand a game's text."""

    variant: Variant
    first_rank: int = 1
    play_on: bool = False
    #: `fitting` tries each, where it matters.
    plus: Plus | None = None

    def __str__(self) -> str:
        if len(self.variant.family.first_ranks) == 1:
            return str(self.variant)
        return f"{self.variant} with ranks {self.first_rank}-{self.first_rank + 9}"


def first_ranks(game: PgnGame, variant: Variant) -> list[int]:
    """The numbers that Red's back rank may have, the likelier first."""
    if len(variant.family.first_ranks) == 1:
        return [1]
    if ranks := game.tags.get("ranks"):
        if ranks not in RANKS:
            raise InputError(f"the Ranks tag is {quoted(ranks)}, but must be {' or '.join(RANKS)}")
        return [RANKS[ranks]]
    text = " ".join(game.moves)
    if game.tags.get("format", "").upper() == "ICCS" and "10" not in text:
        return [0]
    if not any(map(names_a_square, game.moves)):
        return [1]
    return [0, 1] if re.search(r"(?<!1)0", text) else [1, 0]


@dataclass(frozen=True)
class Fit:
    """The game that a reading makes of the moves."""

    reading: Reading
    game: Game
    #: What was left out, if anything.
    caveat: str = ""


class Habits:
    """The games of a file belong together, so those that read one way settle those that read several."""

    def __init__(self) -> None:
        self._variants: set[Variant] = set()
        self._first_ranks: set[int] = set()
        self._pluses: set[Plus | None] = set()

    def note_variant(self, variant: Variant) -> None:
        self._variants.add(variant)

    def note(self, readings: Sequence[Reading], fits: Sequence[Fit]) -> None:
        """Learn from a game that fits only one of the readings that it was open to."""
        if len(fitted := {fit.reading for fit in fits}) == 1:
            [reading] = fitted
            if sum(each.variant == reading.variant for each in readings) > 1:
                self._first_ranks.add(reading.first_rank)
            if reading.plus:
                self._pluses.add(reading.plus)

    def settle(self, fits: Sequence[Fit]) -> Fit:
        """With no habit to go by, the variant is the first that fits, and any other doubt is an error."""
        fits = [fit for fit in fits if {fit.reading.variant} == self._variants] or fits
        fits = [fit for fit in fits if fit.reading.variant == fits[0].reading.variant]
        fits = [fit for fit in fits if {fit.reading.first_rank} == self._first_ranks] or fits
        fits = [fit for fit in fits if {fit.reading.plus} == self._pluses] or fits
        if other := next((fit for fit in fits if fit.game.moves != fits[0].game.moves), None):
            raise _doubt(fits[0], other)
        return fits[0]


def are_alike(fits: Sequence[Fit]) -> bool:
    return len({(fit.game.variant, fit.game.moves) for fit in fits}) == 1


def play(moves: Sequence[str], fen: str | None, readings: Sequence[Reading]) -> Game:
    """The game that the moves spell, taken on its own."""
    fit = Habits().settle(fitting(moves, fen, readings))
    if fit.caveat:
        log.warning("Warning: in %s, %s.", quoted(" ".join(moves)), fit.caveat)
    return fit.game


def fitting(moves: Sequence[str], fen: str | None, readings: Sequence[Reading]) -> list[Fit]:
    """The ways in which the moves make a game. With none, the error is from the one that gets furthest."""
    fits: list[Fit] = []
    failures: list[_Failure] = []
    for reading in readings:
        texts = [text for word in moves for text in _parted(word, reading)]
        if plus.is_in_question(reading.variant, texts):
            steady = [replace(reading, plus=habit) for habit in (Plus.CHECK, Plus.PROMOTION)]
            found = [fit for each in steady for fit in _fits(texts, fen, each, [])]
            fits += found or _fits(texts, fen, replace(reading, plus=Plus.EITHER), failures)
        else:
            fits += _fits(texts, fen, reading, failures)
    if not fits:
        raise max(failures, key=lambda failure: (failure.ply, failure.is_a_move)).error
    return fits


class _Failure(NamedTuple):
    ply: int
    #: Whether the text was at least a move in one of the variant's notations.
    is_a_move: bool
    error: HarnessError


def _fits(texts: Sequence[str], fen: str | None, reading: Reading, failures: list[_Failure]) -> list[Fit]:
    """Where a move has two meanings, each is followed. Two whole games are enough to show a doubt."""
    fits: list[Fit] = []
    forks: list[tuple[str, ...]] = [()]
    for _ in range(MAX_FORKS):
        game = Game(reading.variant, fen, play_on=reading.play_on)
        for move in forks.pop():
            game.push(move)
        try:
            fits.append(Fit(reading, game, _play_out(game, texts, reading, forks)))
        except (InputError, IllegalMoveError) as error:
            kind = InputError if isinstance(error, InputError) else IllegalMoveError
            located = kind(f"ply {len(game.states)}: {error} in {game.fen()}, read as {reading}")
            failures.append(_Failure(len(game.states), not isinstance(error, MalformedMoveError), located))
        if len(fits) > 1 or not forks:
            return fits
    if fits:
        raise InputError(
            "too many of its `+` may be a check or a promotion. Write each promotion as in `=D`."
        )
    return []


def _play_out(game: Game, texts: Sequence[str], reading: Reading, forks: list[tuple[str, ...]]) -> str:
    """Play the rest of the moves, and return the caveat. The lines that are not taken go to `forks`."""
    for text in texts[len(game.moves) :]:
        if _is_null(game, text):
            return NULL_AT_THE_END if len(game.states) == len(texts) else NULL_MOVE
        move, *others = _meanings(game, text, reading)
        for other in others:
            forks.append((*game.moves, other))
        game.push(move)
    return ""


def _parted(word: str, reading: Reading) -> list[str]:
    return split_moves(reading.variant, word) if "," in word else [word]


def _is_null(game: Game, text: str) -> bool:
    """Whether the text gives up a turn where the rules have no pass."""
    if plain(text).rstrip("+#") not in NULL_MOVES:
        return False
    try:
        read_move(game, text)
    except (IllegalMoveError, MalformedMoveError):
        return True
    return False


def _meanings(game: Game, text: str, reading: Reading) -> list[str]:
    """The move is read first, since finding one spares the referee a list of them all."""
    try:
        move = read_move(game, text, reading.first_rank)
    except HarnessError:
        if not (reading.play_on and game.legal_moves()):
            _require_going_on(game, text)
        raise
    if not reading.play_on:
        _require_going_on(game, text)
    if not (moves := plus.meanings(game, text, move, reading.plus) if reading.plus else [move]):
        raise IllegalMoveError(f"{quoted(text)} is written in another style")
    return moves


def _require_going_on(game: Game, text: str) -> None:
    if outcome := game.outcome():
        raise IllegalMoveError(f"{quoted(text)} is illegal after the game's end, {outcome},")


def _doubt(one: Fit, other: Fit) -> InputError:
    if one.reading.first_rank != other.reading.first_rank:
        return InputError(
            f"its moves read both as {one.reading} and as {other.reading}. Add the tag {RANKS_TAGS}."
        )
    pairs = enumerate(zip(one.game.moves, other.game.moves, strict=False))
    index, moves = next((index, pair) for index, pair in pairs if pair[0] != pair[1])
    check, promotion = (
        write_move(one.game.variant, one.game.referee, one.game.states[index], move) for move in sorted(moves)
    )
    return InputError(
        f"ply {index + 1}: the `+` of {quoted(check)} may be a check or a promotion, and the file does not "
        f"show which. Write {promotion} if the piece promotes, and {check.rstrip('+#')}= if it does not."
    )
