"""Telling a Chess960 game by its FEN, since much software does not say so in any other way.

>>> variant_for(Variant("atomic"), "bqnrnkrb/pppppppp/8/8/8/8/PPPPPPPP/BQNRNKRB w KQkq - 0 1").name
'atomic960'
"""

from harness.errors import InputError
from harness.rules.catalog import SHUFFLED, known_as, with_chess960
from harness.rules.epd import split_epd
from harness.rules.general.position import Right
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.resolve import built_in_stanzas
from harness.rules.variant import Variant, general_referee


def variant_for(variant: Variant, fen: str | None) -> Variant:
    """The variant, or its Chess960 form if the FEN lets a king or a rook castle from an unusual square."""
    if not fen or variant.family.has_chance or variant.rules.chess960 or not variant.rules.castling:
        return variant
    referee = general_referee(variant)
    try:
        state, _ = referee.fens.parse(split_epd(fen)[0])
    except InputError:  # The variant's own referee says what is wrong with it.
        return variant
    return variant if all(_is_usual(referee, right) for right in state.castling) else with_chess960(variant)


def is_built_in(variant: Variant) -> bool:
    """Whether the variant is one of the engine's own, as it is or in its Chess960 form."""
    parent = variant.name.removesuffix(SHUFFLED)
    is_shuffled = parent != variant.name and parent in built_in_stanzas() and known_as(variant.name)
    return not variant.stanza or bool(is_shuffled and not variant.is_redefined)


def _is_usual(referee: GeneralReferee, right: Right) -> bool:
    """As at the start. For a side that starts with no rights, from the king's file and a corner."""
    if at_the_start := [each for each in referee.start().castling if each.side is right.side]:
        return right in at_the_start
    rank = referee.maker.castling.ranks[right.side]
    is_home = right.king - rank.start + 1 == referee.rules.castling_king_file
    return is_home and right.rook in (rank[0], rank[-1])
