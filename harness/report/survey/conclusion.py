"""A survey's verdict: which rule sets are playable, which is the best, and what is wrong with the others."""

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
    others = {each: _what_is_wrong(each) for each in comparison.ranked if each not in comparison.best}
    if comparison.rule_sets[1:]:
        return Conclusion(_headline(comparison), [*_playable(comparison), *_ties(comparison)], others)
    [only] = comparison.rule_sets
    if faults := only.survey.contender.faults:
        evidence = "; ".join(fault_evidence(only.survey, fault) for fault in faults)
        headline = f"{only.name} {listed([FAULT_WORDS[fault] for fault in faults])}"
        return Conclusion(headline, [full_stop(evidence[0].upper() + evidence[1:])], {})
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
        return f"None of the {total} looks playable"
    if len(best) == 1:
        return f"{best[0].name} is the best of {total}"
    if len(best) == len(comparison.rule_sets):
        return f"The {total} look playable, and the games cannot yet tell which is the best"
    return (
        f"{_names(best)} tie for the best of {total}"
        if len(best) <= NAMED
        else f"{len(best)} of {total} tie for the best"
    )


def _playable(comparison: Comparison) -> Iterator[str]:
    playable, first = comparison.playable, comparison.ranked[0]
    if playable:
        yield f"Playable, with no fault that the games show: {_names(playable)}."
    if not first.survey.solved:
        yield (
            "The measure is how often the weaker side wins between equal players, which is 50% in a fair "
            f"game with no draws. In {first.name} it wins {_measure(first)}."
        )
    yield from _thin(playable)


def _thin(playable: Sequence[Surveyed]) -> Iterator[str]:
    if thin := [each for each in playable if each.survey.figures["plies"].is_thin]:
        whose = "" if len(thin) == len(playable) else f" in {_names(thin)}"
        yield f"There are too few different games{whose} to rule a fault out."


def _ties(comparison: Comparison) -> Iterator[str]:
    if not comparison.best[1:]:
        return
    leader, *tied = comparison.best
    more = {each: comparison.standings[each].more_games or 0 for each in tied}
    for each in sorted(tied, key=more.__getitem__)[:NAMED]:
        own, leaders = (weaker_side_wins(one.survey.contender.tally).value for one in (each, leader))
        gap = (
            f"show any gap of {100 * SMALLEST_GAP:.0f} points"
            if leaders - own < SMALLEST_GAP
            else "part them, if the gap holds"
        )
        remedy = f"About {more[each]:,} more games each would {gap}."
        yield f"{leader.name} ties with {each.name}, which has {_measure(each)}. {remedy}"
    if rest := len(tied[NAMED:]):
        yield f"It also ties with {plural(rest, 'other')}, which would take at least as many."


def _what_is_wrong(each: Surveyed) -> str:
    survey = each.survey
    faults = [f"{FAULT_WORDS[fault]}: {fault_evidence(survey, fault)}" for fault in survey.contender.faults]
    behind = f"is playable, but clearly behind: the weaker side wins {_measure(each)}"
    dropped = (
        f" It was dropped after {plural(survey.contender.played, 'game')}." if each.entry.dropped else ""
    )
    return full_stop(f"{each.name} {'. It '.join(faults) or behind}") + dropped
