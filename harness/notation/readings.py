"""Playing a game file's moves. The whole game settles a board or rank numbers that the file leaves open."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from harness.errors import HarnessError, IllegalMoveError, InputError, quoted
from harness.notation.moves import names_a_square, read_move, split_moves
from harness.notation.pgn import PgnGame
from harness.rules.game import Game
from harness.rules.variant import Variant

#: The values of the Ranks tag, and the number of Red's back rank under each.
RANKS = {"1-10": 1, "0-9": 0}
RANKS_TAGS = '[Ranks "1-10"] or [Ranks "0-9"]'


@dataclass(frozen=True)
class Reading:
    """One way to understand a game's text."""

    variant: Variant
    first_rank: int = 1
    play_on: bool = False

    def __str__(self) -> str:
        ranks = f" with ranks {self.first_rank}-{self.first_rank + 9}"
        return str(self.variant) + ranks * (len(self.variant.family.first_ranks) > 1)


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


def play(moves: Sequence[str], fen: str | None, readings: Sequence[Reading]) -> Game:
    """The game that the moves spell. If no reading fits, the error is that of the one that gets furthest."""
    games: dict[Reading, Game] = {}
    failures: list[tuple[int, HarnessError]] = []
    for reading in readings:
        game = Game(reading.variant, fen, play_on=reading.play_on)
        try:
            for text in (text for word in moves for text in _parted(word, reading)):
                _push(game, text, reading)
            games[reading] = game
        except HarnessError as error:
            failures.append((len(game.states), error))
    if not games:
        raise max(failures, key=lambda failure: failure[0])[1]
    if moves and len({(game.variant, game.moves) for game in games.values()}) > 1:
        several_boards = len({reading.variant for reading in games}) > 1
        tag = '[Variant "xiangqi"] or [Variant "chess"]' if several_boards else RANKS_TAGS
        raise InputError(f"its moves read both as {' and as '.join(map(str, games))}. Add the tag {tag}.")
    return next(iter(games.values()))


def _parted(word: str, reading: Reading) -> list[str]:
    return split_moves(reading.variant, word) if "," in word else [word]


def _push(game: Game, text: str, reading: Reading) -> None:
    referee, state = game.referee, game.state
    try:
        if not (reading.play_on and referee.legal_moves(state)) and (outcome := game.outcome()):
            raise IllegalMoveError(f"{quoted(text)} is illegal after the game's end, {outcome},")
        game.push(read_move(game, text, reading.first_rank))
    except (InputError, IllegalMoveError) as error:
        kind = InputError if isinstance(error, InputError) else IllegalMoveError
        raise kind(f"ply {len(game.states)}: {error} in {game.fen()}, read as {reading}") from None
