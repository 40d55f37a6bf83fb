"""A survey's verdict: which rule sets are playable, which is the best, and what is wrong with the others."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.analysis.ranking import SMALLEST_GAP, weaker_side_wins
from harness.analysis.statistics import Estimate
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


def _share(each: Surveyed) -> Estimate:
    return weaker_side_wins(each.survey.contender.tally)


def _measure(each: Surveyed) -> str:
    return estimate_text(_share(each), PERCENT)


def _headline(comparison: Comparison) -> str:
    best, total = comparison.best, plural(len(comparison.rule_sets), "rule set")
    if not best:
        first, second, *_ = comparison.ranked
        is_alone = comparison.standings[second].rank > 1 and not first.survey.solved
        closest = f", and {first.name} comes closest" if is_alone else ""
        return f"None of the {total} looks playable{closest}"
    if len(best) == 1:
        return f"{best[0].name} is the best of {total}"
    if len(best) == len(comparison.rule_sets) > NAMED:
        return f"All {total} tie for the best"
    names = _names(best) if len(best) <= NAMED else f"{best[0].name} and {len(best) - 1} others"
    return f"{names} tie for the best of {total}"


def _playable(comparison: Comparison) -> Iterator[str]:
    playable, first = comparison.playable, comparison.ranked[0]
    if len(playable) == len(comparison.rule_sets):
        yield "Each is playable, with no fault that the games show."
    elif playable:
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
    leader = comparison.ranked[0]
    if tied := [each for each in comparison.ranked if comparison.leader_of(each) is leader]:
        yield _tie(leader, tied, comparison)


def _tie(leader: Surveyed, tied: Sequence[Surveyed], comparison: Comparison) -> str:
    """With the games that would settle it, beginning with the fewest."""
    more = {each: comparison.standings[each].more_games for each in tied}
    named = sorted(tied, key=lambda each: more[each] or math.inf)[:NAMED]
    words = f"The games cannot yet tell {leader.name} from {listed([each.name for each in named], 'or')}."
    if counts := [f"{more[each]:,}" for each in named if more[each]]:
        gaps = (_share(leader).value - _share(each).value for each in named)
        least = f" and is {100 * SMALLEST_GAP:.0f} points or more" if min(gaps) < SMALLEST_GAP else ""
        words += f" That would take about {listed(counts)} more games each, if the gap holds{least}."
    if rest := len(tied) - len(named):
        words += f" It also ties with {plural(rest, 'other')}."
    return words


def _what_is_wrong(each: Surveyed, comparison: Comparison) -> str:
    survey = each.survey
    faults = [f"{FAULT_WORDS[fault]}: {fault_evidence(survey, fault)}" for fault in survey.contender.faults]
    behind = f"is playable, but clearly behind: the weaker side wins {_measure(each)}"
    said = [full_stop(f"{each.name} {' It '.join(map(full_stop, faults)) or behind}")]
    if not faults and (leader := comparison.leader_of(each)):
        said.append(_tie(leader, [each], comparison))
    if each.entry.dropped:
        said.append(f"It was dropped after {plural(survey.contender.played, 'game')}.")
    return " ".join(said)
