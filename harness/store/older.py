"""Games of xiangqi that were stored before the referee judged chases. They keep their results."""

from dataclasses import replace
from functools import lru_cache

from harness.rules.game import Game
from harness.rules.general.referee import GeneralReferee
from harness.rules.protocol import Outcome, Reason
from harness.rules.variant import FEWER_PIECES, Variant
from harness.rules.xiangqi import XIANGQI

CAVEAT = (
    "the chasing rule, which the referee did not yet apply when it judged the game, could change the result"
)


def rests_on_chasing(variant: Variant, reason: str) -> bool:
    """Whether a release without the rule could have stored this result. A newer record of it has a mark."""
    is_xiangqi = (variant.name, variant.stanza) == (XIANGQI, "")
    return is_xiangqi and reason in (Reason.REPETITION, Reason.PROGRESS_CLOCK)


def outcome_without_chasing(game: Game) -> Outcome | None:
    """The rule never ends a game sooner, so the game's moves are legal with it and without."""
    return _referee(game.variant).outcome(game.state)


@lru_cache(maxsize=2)
def _referee(variant: Variant) -> GeneralReferee:
    rules = replace(variant.rules, chasing_rule=None)
    return GeneralReferee(rules, fewer_pieces=variant.stall == FEWER_PIECES)
