"""What earlier releases wrote: games that were judged by other rules, and reports without a signature."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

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


_UNSIGNED_PAGE = re.compile(
    rb"""initial-scale=1">\s*<meta http-equiv="Content-Security-Policy" content="default-src 'none'; """
    rb"""img-src data:; style-src 'unsafe-inline'; script-src 'sha256-"""
)
_UNSIGNED_SUMMARY = re.compile(rb"\A(Round robin|Gauntlet) in |games:\s+evidence,\s+and\s+no\s+proof\.")
_UNSIGNED_MARKDOWN = re.compile(rb"^\| Run \| Rules \| Holds \| Engine \|", re.MULTILINE)


def is_unsigned(path: Path) -> bool:
    """Whether a report or a summary is one that a release wrote before such files were signed."""
    pattern = {".html": _UNSIGNED_PAGE, ".md": _UNSIGNED_MARKDOWN, ".txt": _UNSIGNED_SUMMARY}[path.suffix]
    return bool(pattern.search(path.read_bytes()))
