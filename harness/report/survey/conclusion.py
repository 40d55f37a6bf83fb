"""A survey's verdict: which rule sets are playable, which is the best, and what is wrong with the others."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.analysis.ranking import SMALLEST_GAP, weaker_side_wins
from harness.counts import plural
from harness.report.survey.figures import PERCENT, estimate_text
from harness.report.survey.findings import FAULT_WORDS, fault_evidence, full_stop
from harness.report.surveys import Comparison, Surveyed
from harness.rules.words.phrases import listed

#: A headline names no more rule sets than this, and a verdict spells out no more ties.
NAMED = 3


@dataclass(frozen=True)
class Conclusion:
    headline: str
    #: Which are playable, the measure, and any tie.
    reasons: list[str]
    #: For each rule set that is not among the best, in order of rank: what is wrong with it.
    others: dict[Surveyed, str]

    @property
    def lines(self) -> list[str]:
        return [f"{self.headline}.", *self.reasons, *self.others.values()]


def conclusion(comparison: Comparison) -> Conclusion:
    if comparison.rule_sets[1:]:
        best = comparison.best
        others = {each: _what_is_wrong(each, comparison) for each in comparison.ranked if each not in best}
        return Conclusion(_headline(comparison), [*_playable(comparison), *_ties(comparison)], others)
    [only] = comparison.rule_sets
    if faults := only.survey.contender.faults:
        evidence = [full_stop(fault_evidence(only.survey, fault)) for fault in faults]
        headline = f"{only.name} {listed([FAULT_WORDS[fault] for fault in faults])}"
        return Conclusion(headline, [each[0].upper() + each[1:] for each in evidence], {})
    shown = f"Its games show no fault, and the weaker side wins {_measure(only)} of them."
    return Conclusion(f"{only.name} looks playable", [shown, *_thin([only])], {})


def verdict_alone(each: Surveyed) -> tuple[str, str]:
    """A headline to go under the rule set's name, and its reasons."""
    found = conclusion(Comparison([each]))
    return f"It{found.headline.removeprefix(each.name)}", " ".join(found.reasons)


def _names(rule_sets: Sequence[Surveyed]) -> str:
    return listed([each.name for each in rule_sets])


def _measure(each: Surveyed) -> str:
    return estimate_text(weaker_side_wins(each.survey.contender.tally), PERCENT)


def _headline(comparison: Comparison) -> str:
    best, total = comparison.best, plural(len(comparison.rule_sets), "rule set")
    if not best:
        first, second, *_ = comparison.ranked
        is_alone = comparison.standings[second].rank > 1 and not first.survey.solved
        closest = f", and {first.name} comes closest" if is_alone else ""
        return f"None of the {total} looks playable{closest}"
    if len(best) == 1:
        return f"{best[0].name} is the best of {total}"
    if len(best) == len(comparison.rule_sets):
        return f"The {total} look playable, and the games cannot yet tell which is the best"
    if len(best) <= NAMED:
        return f"{_names(best)} tie for the best of {total}"
    return f"{len(best)} of {total} tie for the best"


def _playable(comparison: Comparison) -> Iterator[str]:
    playable, first = comparison.playable, comparison.ranked[0]
    if playable:
        yield f"Playable, with no fault that the games show: {_names(playable)}."
    if not first.survey.solved:
        yield (
            "The measure is how often the weaker of the two sides wins between equal players. Draws and an "
            f"uneven start both lower it from 50%. In {first.name} it is {_measure(first)}."
        )
    yield from _thin(playable)


def _thin(playable: Sequence[Surveyed]) -> Iterator[str]:
    if thin := [each for each in playable if each.survey.figures["plies"].is_thin]:
        whose = "" if len(thin) == len(playable) else f" in {_names(thin)}"
        yield f"There are too few different games{whose} to rule a fault out."


def _ties(comparison: Comparison) -> Iterator[str]:
    """Those for the first rank, beginning with the easiest to settle."""
    leader = comparison.ranked[0]
    tied = [each for each in comparison.ranked if comparison.leader_of(each) is leader]
    tied.sort(key=lambda each: comparison.standings[each].more_games or math.inf)
    for each in tied[:NAMED]:
        yield f"{leader.name} ties with {each.name}, which has {_measure(each)}. {_remedy(each, comparison)}"
    if rest := len(tied[NAMED:]):
        yield f"It also ties with {plural(rest, 'other')}, which would take at least as many."


def _remedy(each: Surveyed, comparison: Comparison) -> str:
    """What would settle its tie."""
    leader, more = comparison.leader_of(each), comparison.standings[each].more_games
    if not (leader and more):
        return "More games would only repeat these."
    own, leaders = (weaker_side_wins(one.survey.contender.tally).value for one in (each, leader))
    if leaders - own < SMALLEST_GAP:
        return f"About {more:,} more games each would show a gap of {100 * SMALLEST_GAP:.0f} points."
    return f"About {more:,} more games each would part them, if the gap holds."


def _what_is_wrong(each: Surveyed, comparison: Comparison) -> str:
    survey = each.survey
    faults = [f"{FAULT_WORDS[fault]}: {fault_evidence(survey, fault)}" for fault in survey.contender.faults]
    behind = f"is playable, but clearly behind: the weaker side wins {_measure(each)}"
    said = [full_stop(f"{each.name} {' It '.join(map(full_stop, faults)) or behind}")]
    if not faults and (leader := comparison.leader_of(each)):
        said += [f"It ties with {leader.name}.", _remedy(each, comparison)]
    if each.entry.dropped:
        said.append(f"It was dropped after {plural(survey.contender.played, 'game')}.")
    return " ".join(said)
