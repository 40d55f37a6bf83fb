"""The well-known games on the chessboard, whose players have draws and names for endings that no key gives.

A rule set is one of them by its rules alone, whatever it is called.

>>> orthodox_game(built_in_rules("fischerandom")), orthodox_game(built_in_rules("shatranj"))
('chess', None)
"""

from dataclasses import replace

from harness.rules.protocol import Reason
from harness.rules.stanza.resolve import built_in_rules
from harness.rules.stanza.ruleset import RuleSet

ORTHODOX_GAMES = (
    *("chess", "antichess", "giveaway", "suicide", "atomic"),
    *("crazyhouse", "horde", "3check", "kingofthehill", "racingkings"),
)
#: The fields that change neither which armies can win nor what an ending is called.
_DETAILS = (
    *("start_fen", "chess960", "castling", "opposite_castling", "n_move_rule", "n_move_rule_types"),
    *("n_fold_rule", "double_step", "double_step_region", "triple_step_region", "en_passant_region"),
    "referee",
)
_NAMES = {
    "atomic": {Reason.EXTINCTION: Reason.KING_EXPLODED},
    "3check": {Reason.CHECK_COUNT: Reason.THIRD_CHECK},
    "kingofthehill": {Reason.FLAG: Reason.KING_ON_HILL},
    "racingkings": {Reason.FLAG: Reason.RACE},
}


def orthodox_game(rules: RuleSet) -> str | None:
    """The game that the rules amount to, apart from details such as the start position."""
    if sorted(rules.letters.values()) != sorted("pnbrqk"):
        return None
    details = {field: getattr(rules, field) for field in _DETAILS}
    return next((name for name in ORTHODOX_GAMES if replace(built_in_rules(name), **details) == rules), None)


def is_orthodox(rules: RuleSet) -> bool:
    """Whether the rules are one of those games in every detail."""
    return any(rules == built_in_rules(name) for name in ORTHODOX_GAMES)


def usual_names(game: str | None, rules: RuleSet) -> dict[Reason, Reason]:
    """What the game's players call its own ending."""
    return {} if game == "3check" and "3+3" not in rules.start_fen else _NAMES.get(game or "", {})
