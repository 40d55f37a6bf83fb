"""What differs on the server between games with a rule set and flip xiangqi."""

import json
from collections.abc import Sequence
from typing import Any

from msgspec import structs, to_builtins

from harness.drawing.boards import board_kind
from harness.game import Game
from harness.notation.flip import turns_text
from harness.play.scoring import WIN_SCORES
from harness.play.steps import Ways, by_the_rules
from harness.rules import Variant, general_referee
from harness.rules.descriptions import in_words
from harness.rules.flip.state import CHOOSING
from harness.rules.stanza.pieces import KING
from harness.store.exported import as_pgn
from harness.store.header import FORMAT, variant_to_json
from harness.store.records import GameRecord

ENGINE = "engine"


class Mode:
    #: The computer's players.
    opponents: tuple[str, ...] = (ENGINE,)
    #: Who finishes a turn that has run out of time.
    stand_in = "engine:200"
    #: Whether the pieces beside the board lie face down, so that a browser may know only their number.
    face_down = False
    #: Why a game cannot begin from a chosen position, if it cannot.
    fixed_start = ""

    def details(self, variant: Variant) -> dict[str, Any]:
        """What the page is told of the rules."""
        words = {"words": in_words(variant), "stall": variant.stall, "note": variant.refereeing_note}
        return words | variant.standing_json()

    def ways(self, game: Game, moves: Sequence[str]) -> Ways:
        return by_the_rules(game, moves)

    def turns(self, game: Game, earlier: list[str]) -> list[str]:
        """The turns in writing. SAN is slow, and such a game only grows, so earlier ones are kept."""
        label, moves = board_kind(game.variant).label, game.moves
        new = range(len(earlier), len(moves))
        return earlier + [label(game.referee, game.states[n], moves[n]) for n in new]

    def begins_turn(self, state: Any) -> bool:
        return True

    def check(self, game: Game) -> list[int]:
        """The places in the grid of the pieces that are in check."""
        referee = general_referee(game.variant)
        state = game.state if game.referee is referee else referee.fens.parse(game.fen())[0]
        if not referee.in_check(state):
            return []
        kinds = [KING] if KING in referee.rules.letters else referee.rules.extinction_piece_types
        royals, grid = referee.pieces.of(state.turn, kinds), "".join(referee.geometry.rows(state.board))
        return [place for place, code in enumerate(grid) if code in royals]

    def download(self, record: GameRecord, game: Game, names: dict[str, str]) -> tuple[str, str]:
        """The suffix and text of a file. `names` are the players', by side."""
        return "pgn", as_pgn([(structs.replace(record, players=names), game)])


class FlipMode(Mode):
    opponents = tuple(WIN_SCORES)
    stand_in = "easy"
    face_down = True
    fixed_start = "Flip xiangqi always begins with an empty field."

    def details(self, variant: Variant) -> dict[str, Any]:
        return {"flip_rule": variant.flip_rule, "turn_limit": variant.turn_limit}

    def ways(self, game: Game, moves: Sequence[str]) -> Ways:
        """A flip and a pass name no square, and have controls of their own."""
        return Ways([(move, [*board_kind(game.variant).squares(move)]) for move in moves], [])

    def turns(self, game: Game, earlier: list[str]) -> list[str]:
        return [word for word in turns_text(game.states, game.moves).split() if not word.endswith(".")]

    def begins_turn(self, state: Any) -> bool:
        return bool(state.phase == CHOOSING)

    def check(self, game: Game) -> list[int]:
        return []

    def download(self, record: GameRecord, game: Game, names: dict[str, str]) -> tuple[str, str]:
        """PGN has no way to write flip xiangqi. A record's `players` must say which were people."""
        header = {"format": FORMAT, "variant": variant_to_json(game.variant)}
        stored = header | to_builtins(record, str_keys=True) | {"names": names}
        return "json", json.dumps(stored) + "\n"


def mode_of(variant: Variant) -> Mode:
    return FlipMode() if variant.family.board == "flip" else Mode()
