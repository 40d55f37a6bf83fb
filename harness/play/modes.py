"""What differs on the server between games with a rule set and flip xiangqi."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from harness.drawing.boards import board_kind
from harness.game import Game
from harness.notation.flip import turns_text
from harness.play import downloads, steps
from harness.play.scoring import WIN_SCORES
from harness.rules.descriptions import in_words
from harness.rules.flip.state import CHOOSING
from harness.rules.stanza.pieces import KING
from harness.rules.variant import Variant, general_referee
from harness.store.records import GameRecord

ENGINE = "engine"


@dataclass(frozen=True)
class Mode:
    #: The computer's players.
    opponents: tuple[str, ...]
    #: Who finishes a turn that has run out of time.
    stand_in: str
    #: What the page is told of the rules.
    details: Callable[[Variant], dict[str, Any]]
    steps: Callable[[Game, Sequence[str]], list[list[steps.Step]]]
    #: The turns in writing, given those that were written earlier.
    turns: Callable[[Game, list[str]], list[str]]
    #: The suffix and the text of a finished game's file.
    download: Callable[[GameRecord, Game], tuple[str, str]]
    #: The places in the grid of the pieces that are in check.
    check: Callable[[Game], list[int]] = lambda game: []
    #: Whether a turn begins in this state. In some games a turn takes several moves.
    begins_turn: Callable[[Any], bool] = lambda state: True
    #: Whether the pieces beside the board lie face down, so that a browser may know only their number.
    face_down: bool = False
    #: Why a game cannot begin from a chosen position, if it cannot.
    fixed_start: str = ""

    @property
    def uses_engine(self) -> bool:
        return ENGINE in self.opponents


def _rules_in_words(variant: Variant) -> dict[str, Any]:
    return {
        "words": in_words(variant),
        "stall": variant.stall,
        **variant.standing_json(),
        "note": variant.refereeing_note,
    }


def _flip_settings(variant: Variant) -> dict[str, Any]:
    return {"flip_rule": variant.flip_rule, "turn_limit": variant.turn_limit}


def _san_turns(game: Game, earlier: list[str]) -> list[str]:
    """SAN is slow, and such a game only grows, so what was written is kept."""
    label, moves = board_kind(game.variant).label, game.moves
    return earlier + [label(game.referee, game.states[n], moves[n]) for n in range(len(earlier), len(moves))]


def _checked(game: Game) -> list[int]:
    referee = general_referee(game.variant)
    state = game.state if game.referee is referee else referee.fens.parse(game.fen())[0]
    if not referee.in_check(state):
        return []
    royals = referee.pieces.of(
        state.turn, [KING] if KING in referee.rules.letters else referee.rules.extinction_piece_types
    )
    return [place for place, code in enumerate("".join(referee.geometry.rows(state.board))) if code in royals]


def _flip_turns(game: Game, earlier: list[str]) -> list[str]:
    return [word for word in turns_text(game.states, game.moves).split() if not word.endswith(".")]


_MODES = {
    "rules": Mode(
        (ENGINE,), "engine:200", _rules_in_words, steps.by_the_rules, _san_turns, downloads.pgn_file, _checked
    ),
    "flip": Mode(
        tuple(WIN_SCORES),
        "easy",
        _flip_settings,
        steps.by_squares,
        _flip_turns,
        downloads.json_file,
        begins_turn=lambda state: state.phase == CHOOSING,
        face_down=True,
        fixed_start="Flip xiangqi always begins with an empty field.",
    ),
}


def mode_of(variant: Variant) -> Mode:
    return _MODES[variant.family.board]
