"""What each key of `--vary` does on its own, and where two keys act together.

An effect is the difference between rule sets that differ in that key alone, averaged over all such pairs.
An interaction is how much one key's effect changes with another key.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Self

from harness.analysis.statistics import Estimate, Z, score_of, weighted_sum, z_for

#: Balance, draws, length, and the score of ten times the nodes. Elo would not do, since it may be infinite.
MEASURES = ("red_score", "draw_rate", "plies", "skill_score")


@dataclass(frozen=True)
class VariedRules:
    parent: str
    settings: Mapping[str, str]
    #: By measure.
    estimates: Mapping[str, Estimate | None]

    @classmethod
    def of(cls, parent: str, settings: Mapping[str, str], figures: Mapping[str, Estimate | None]) -> Self:
        """From a survey's figures, which give skill in Elo."""
        score = None
        if elo := figures["skill"]:
            low = 0 if elo.low is None else score_of(elo.low)
            high = 1 if elo.high is None else score_of(elo.high)
            score = Estimate(score_of(elo.value), low, high)
        return cls(parent, settings, {**figures, "skill_score": score})


@dataclass(frozen=True)
class KeyChange:
    key: str
    #: The key's first value.
    before: str
    after: str


@dataclass(frozen=True)
class Effect:
    #: One for a key's own effect, and two for an interaction.
    changes: tuple[KeyChange, ...]
    #: By measure.
    estimates: dict[str, Estimate | None]
    #: The measures in which it stands out, even among so many effects.
    clear: tuple[str, ...] = ()


def key_effects(rule_sets: Sequence[VariedRules], keys_at_once: int = 1) -> list[Effect]:
    """With two keys at once, the interactions."""
    values: dict[str, dict[str, None]] = {}
    for key, value in (setting for each in rule_sets for setting in each.settings.items()):
        values.setdefault(key, {})[value] = None
    by_key = [[KeyChange(key, first, each) for each in others] for key, (first, *others) in values.items()]
    effects = [
        Effect(changes, {measure: _contrast(rule_sets, changes, measure) for measure in MEASURES})
        for keys in combinations(by_key, keys_at_once)
        for changes in product(*keys)
    ]
    stretch = z_for(len(effects) * len(MEASURES)) / Z
    return [
        replace(each, clear=tuple(name for name in MEASURES if _stands_out(each.estimates[name], stretch)))
        for each in effects
    ]


def _contrast(
    rule_sets: Sequence[VariedRules], changes: Sequence[KeyChange], measure: str
) -> Estimate | None:
    known = {
        (each.parent, frozenset(each.settings.items())): estimate
        for each in rule_sets
        if (estimate := each.estimates[measure])
    }
    groups = []
    for each in rule_sets:
        if all(each.settings.get(change.key) == change.before for change in changes):
            corners = [(sign, (each.parent, settings)) for sign, settings in _corners(each.settings, changes)]
            if all(corner in known for _, corner in corners):
                groups.append([(sign, known[corner]) for sign, corner in corners])
    terms = [(sign / len(groups), estimate) for group in groups for sign, estimate in group]
    return weighted_sum(terms) if terms else None


def _corners(
    settings: Mapping[str, str], changes: Sequence[KeyChange]
) -> Iterator[tuple[int, frozenset[tuple[str, str]]]]:
    """The settings with each change made or not, and the sign with which each counts."""
    for signs in product((-1, 1), repeat=len(changes)):
        made = {change.key: change.after for change, sign in zip(changes, signs, strict=True) if sign > 0}
        yield math.prod(signs), frozenset({**settings, **made}.items())


def _stands_out(estimate: Estimate | None, stretch: float) -> bool:
    """Whether its interval leaves out zero, even when it is so many times as wide."""
    if not estimate or (nearer := estimate.low if estimate.value > 0 else estimate.high) is None:
        return False
    return abs(estimate.value) > stretch * abs(estimate.value - nearer)
