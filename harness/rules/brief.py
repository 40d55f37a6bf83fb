"""A variant's rules in brief: first what sets it apart from its parent game, and then how it is won.

>>> from harness import load_variant
>>> brief = in_brief(load_variant("freexiangqi"))
>>> brief.heading, brief.differences
('Unlike antixiangqi', ['Generals, advisors and elephants may go anywhere.'])
"""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from itertools import takewhile

from harness.rules.catalog import Catalog
from harness.rules.descriptions import AFTER_PLACING, in_words
from harness.rules.stanza.cleaning import Lineage
from harness.rules.stanza.resolve import built_in_stanzas
from harness.rules.variant import Variant, stanza_values
from harness.rules.words.army import STARTS_FROM
from harness.rules.words.phrases import sentence

#: The most sentences for the differences, and for the rest.
MAX_DIFFERENCES, MAX_OTHERS = 5, 4
#: The best known game of each family of built-in variants, by the family's first ancestor.
_FAMILY_HEADS = {"chess": "chess", "minixiangqi": "xiangqi", "gorogoro": "shogi"}
_OTHER_START = "Play starts from the position shown."
#: How much a rule shapes a game, from the most to the least.
MECHANISM, GOAL, ARMY, OTHER, DETAIL, DRAWING = range(6)
_WEIGHTS = {
    MECHANISM: r"compulsory|in hand may be dropped|capturer|also places|change sides|stalled game goes",
    DRAWING: r"The game (is drawn|stalls)|has occurred|throughout|a side's checks|mates by dropping",
    GOAL: r"\b[Aa] side .*\b(wins|loses)\b|would be drawn goes",
    ARMY: r"^The piece |position shown",
    DETAIL: r"^The .*\) |move as in chess|^The board |may castle",
}


@dataclass(frozen=True)
class Brief:
    #: Leads into the differences: `Unlike xiangqi`. Both are empty for a game with no parent.
    heading: str
    differences: list[str]
    #: What else a reader needs, to follow a game.
    others: list[str]


def in_brief(variant: Variant) -> Brief:
    rules = with_drawn_start(variant)
    if variant.family.has_chance:
        defining = AFTER_PLACING[variant.flip_rule]
        others = [rule for rule in rules[:-1] if rule != defining]
        return Brief(f"Under the {variant.flip_rule} rule", [defining], others)
    parent = parent_game(variant)
    differences = _differences(variant, parent) if parent else []
    if len(differences) > MAX_DIFFERENCES + 1:
        differences[MAX_DIFFERENCES:] = ["The rules in full have more."]
    # Whoever does not know the parent either needs what sets that apart.
    grandparent = parent and parent_game(parent)
    inherited = _differences(parent, grandparent) if parent and grandparent else []
    telling = [
        rule for rule in rules if _weight(rule) <= GOAL or (rule in inherited and _weight(rule) == OTHER)
    ]
    others = sorted((rule for rule in telling if rule not in differences), key=_weight)[:MAX_OTHERS]
    return Brief(f"Unlike {parent.name}" if parent and differences else "", differences, others)


def with_drawn_start(variant: Variant) -> list[str]:
    """The rules in words, for a place where the start position is drawn beside them."""
    return [rule for rule in in_words(variant) if not rule.startswith(STARTS_FROM)]


def parent_game(variant: Variant) -> Variant | None:
    """A stored stanza has its ancestors folded in, so this is the nearest game that it could come from."""
    if not variant.stanza:
        return replace(variant, stall="draw") if variant.stall != "draw" else _head_of_family(variant.name)
    values, root = stanza_values(variant), _root(variant)
    earlier = takewhile(lambda each: each != variant, _shipped_games())
    possible = [
        each for each in earlier if _root(each) == root and stanza_values(each).keys() <= values.keys()
    ]
    games = [*([Variant(root)] if root else []), *possible]
    return min(games, key=lambda each: len(values.items() - stanza_values(each).items()), default=None)


def _root(variant: Variant) -> str | None:
    return Lineage.of_cleaned(variant.stanza).root


def _head_of_family(name: str) -> Variant | None:
    first = name
    while parent := built_in_stanzas()[first].parent:
        first = parent
    head = _FAMILY_HEADS.get(first)
    if name == head:
        # Shogi's drops go without saying only for those who play it.
        return Variant("chess") if name == "shogi" else None
    return Variant(head) if head else None


@cache
def _shipped_games() -> list[Variant]:
    """Parents come first. A stanza that only changes how games are drawn is no game that people know."""
    catalog = Catalog({})
    shipped = ((each, Variant(_root(each) or "chess")) for each in map(catalog.load, catalog.stanzas))
    return [
        each for each, root in shipped if any(_weight(rule) < DRAWING for rule in _differences(each, root))
    ]


def _differences(variant: Variant, parent: Variant) -> list[str]:
    """The weightiest first. A rule that is missing is named if it is a mechanism, or all that differs."""
    own, inherited = with_drawn_start(variant), with_drawn_start(parent)
    new = [rule for rule in own if rule not in inherited]
    if _placement(variant) != _placement(parent):
        new.append(_OTHER_START)
    has_its_own = any(_weight(rule) < DRAWING for rule in new)
    gone = [rule for rule in inherited if rule not in own and not get_close_matches(rule, new, cutoff=0.5)]
    named = (rule for rule in gone if _weight(rule) == MECHANISM or not has_its_own)
    return sorted([*map(_alone, new), *(f"Left out: “{_alone(rule)}”" for rule in named)], key=_weight)


def _placement(variant: Variant) -> str:
    return variant.rules.start_fen.split()[0].removesuffix("[]")


def _alone(rule: str) -> str:
    """As a sentence that needs none before it."""
    return sentence(rule.removeprefix("But ").removesuffix("."))


def _weight(rule: str) -> int:
    return next((weight for weight, pattern in _WEIGHTS.items() if re.search(pattern, rule)), OTHER)
