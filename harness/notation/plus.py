"""The `+` after a move in shogi and its kin.

To Fairy-Stockfish it is a check, and a promotion is `=D`. To XBoard it is a promotion, a promotion that is
declined is `=`, and a check has no mark. People use it for both.

>>> from harness import Game
>>> game = Game("shogi", "8k/9/9/R8/9/9/9/9/4K4[-] w")
>>> meanings(game, "Ri6+", "a6i6", Plus.CHECK), meanings(game, "Ri6+", "a6i6", Plus.PROMOTION)
(['a6i6'], [])
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import cast

from harness.notation import san
from harness.notation.moves import plain
from harness.rules import RefereedGame, Variant
from harness.rules.general.referee import GeneralReferee


class Plus(Enum):
    """What a writer means by it."""

    CHECK = auto()
    PROMOTION = auto()
    EITHER = auto()


def is_in_question(variant: Variant, texts: Sequence[str]) -> bool:
    """Whether these moves depend on a writer's habit, or show it."""
    turns_over = not variant.family.has_chance and variant.rules.promoted_types
    return bool(turns_over) and any("+" in text or "=" in text for text in texts)


def meanings(game: RefereedGame, text: str, move: str, habit: Plus) -> list[str]:
    """The moves for which a writer with this habit would write `text`. `move` is what it means in SAN."""
    referee = cast(GeneralReferee, game.referee)
    legal = referee.legal_moves(game.state)
    if plain(text) in legal or not (match := san.PATTERN.fullmatch(plain(text))):
        return [move]
    marks, promotes = match["marks"], move.endswith("+")
    by_plus = promotes and not match["promoted"]
    promoting = [f"{move}+"] if marks == "+" and not match["declined"] and f"{move}+" in legal else []
    if habit is Plus.EITHER:
        return [move, *promoting]
    if habit is Plus.CHECK:
        unmarked = not marks and san.gives_check(referee, game.state, move)
        return [] if by_plus or match["declined"] or unmarked else [move]
    return [move] if promotes == by_plus and marks.count("+") == int(by_plus) else promoting
