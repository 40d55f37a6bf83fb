"""What differs between kinds of game. A variant carries its family, and no other code asks which that is."""

from dataclasses import dataclass

from harness.rules.stanza.resolve import built_in_rules
from harness.rules.stanza.ruleset import RuleSet
from harness.rules.stanza.support import keys_beyond
from harness.rules.xiangqi import XIANGQI


@dataclass(frozen=True)
class Family:
    """The packages above keep a table of what they do for each value of a field, such as each notation."""

    #: The notations in which its moves can be written, the usual one first.
    notations: tuple[str, ...] = ("san", "uci")
    #: The numbers that other software gives to Red's back rank.
    first_ranks: tuple[int, ...] = (1,)
    #: What the length of a game is counted in: `plies`, or `turns` where a turn may take several.
    unit: str = "plies"
    #: A game of chance has no rule set, and is played by bots: neither the engine nor the solver can take it.
    has_chance: bool = False
    #: The fields of a `Variant` that change its rules, besides the stanza.
    settings: tuple[str, ...] = ("stall",)
    #: How it is drawn and played on a page: `rules`, as its rule set has it, or `flip`.
    board: str = "rules"


GENERAL = Family()
#: Xiangqi's own board and pieces, with moves that its notations can express.
XIANGQI_LIKE = Family(notations=("san", "uci", "iccs", "wxf", "chinese"), first_ranks=(1, 0))
FLIP = Family(("uci",), unit="turns", has_chance=True, settings=("flip_rule", "turn_limit"), board="flip")

#: With any of these, a move may be more than two squares, or a piece may go where xiangqi's cannot.
_NOT_XIANGQI = {"maxFile", "maxRank", "pieceDrops", "gating", "wallingRule", "pass", "passOnStalemate"}
_NOT_XIANGQI |= {"castling", "promotedPieceType", "promotionPawnTypes", "diagonalLines", "wallOrMove"}


def has_xiangqi_army(rules: RuleSet) -> bool:
    """Whether the board is xiangqi's, and each letter moves as it does there."""

    def army(of: RuleSet) -> tuple[object, ...]:
        return of.files, of.ranks, {letter: of.moves_of(kind) for kind, letter in of.letters.items()}

    return army(rules) == army(built_in_rules(XIANGQI))


def family_of(rules: RuleSet) -> Family:
    plain = has_xiangqi_army(rules) and _NOT_XIANGQI.isdisjoint(
        keys_beyond(rules, built_in_rules(XIANGQI), ())
    )
    return XIANGQI_LIKE if plain else GENERAL
