"""A report's surveyed rule sets: each one's figures with their runs, and all of them compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Self
from urllib.parse import urlencode

from harness.analysis.faults import solved_start
from harness.analysis.key_effects import Effect, VariedRules, key_effects
from harness.analysis.ranking import Standing, rank
from harness.report.runs import ShownRun, of_kind
from harness.store.specs import Evaluator, Spec, SurveySpec
from harness.store.surveys import SurveyEntry, read_entry

if TYPE_CHECKING:
    from harness.analysis.survey import SurveyFigures


@dataclass(frozen=True, eq=False)
class Surveyed:
    name: str
    survey: "SurveyFigures"
    #: By part.
    runs: dict[str, ShownRun[SurveySpec]]
    #: In the order that the survey was given.
    place: int
    entry: SurveyEntry

    @property
    def evaluator(self) -> Evaluator:
        return max(run.evaluator for run in self.runs.values())

    def link(self, part: str, ids: Sequence[int]) -> str:
        """The address within the page of the list of just those games, if there are any."""
        if not ids or part not in self.runs:
            return ""
        return f"#{urlencode({'games': '', 'Run': self.runs[part].key, 'ids': _ranges(ids)}, safe=',')}"


@dataclass(frozen=True)
class Comparison:
    rule_sets: Sequence[Surveyed]

    @classmethod
    def of(cls, surveys: Sequence[Surveyed]) -> Self:
        """In the order that the survey was given."""
        return cls(sorted(surveys, key=lambda each: each.place))

    @cached_property
    def standings(self) -> dict[Surveyed, Standing]:
        return dict(
            zip(self.rule_sets, rank([each.survey.contender for each in self.rule_sets]), strict=True)
        )

    @property
    def ranked(self) -> list[Surveyed]:
        """Each tie begins with its leader."""
        standings = self.standings
        return sorted(
            standings, key=lambda each: (standings[each].rank, standings[each].tied_with is not None)
        )

    @property
    def playable(self) -> list[Surveyed]:
        return [each for each in self.ranked if not each.survey.contender.faults]

    @property
    def best(self) -> list[Surveyed]:
        """Those that are playable and share the first rank."""
        return [each for each in self.playable if self.standings[each].rank == 1]

    def leader_of(self, each: Surveyed) -> Surveyed | None:
        """The one that the games cannot tell it from, and that is ahead so far."""
        place = self.standings[each].tied_with
        return None if place is None else self.rule_sets[place]

    @cached_property
    def effects(self) -> list[Effect]:
        return key_effects(self._varied)

    @cached_property
    def interactions(self) -> list[Effect]:
        return key_effects(self._varied, keys_at_once=2)

    @property
    def _varied(self) -> list[VariedRules]:
        return [
            VariedRules.of(each.entry.parent, each.entry.settings, each.survey.estimates)
            for each in self.rule_sets
        ]


def surveyed(name: str, runs: Sequence[ShownRun[Spec]]) -> Surveyed | None:
    """A rule set's survey at its highest budget."""
    own = [run for run in of_kind(runs, SurveySpec) if run.games]
    if not own:
        return None
    from harness.analysis.survey import EQUAL, survey_of  # It brings SciPy with it.

    first = max(own, key=lambda run: (run.budget, len(run.games) if run.spec.part == EQUAL else 0))
    alike = (run for run in own if (run.budget, run.spec.seed) == (first.budget, first.spec.seed))
    searcher = first.spec.net, first.builds
    parts = {run.spec.part: run for run in alike if (run.spec.net, run.builds) == searcher}
    games = {part: run.games for part, run in parts.items()}
    place, entry = read_entry(first.folder.absolute().parent, first.variant)
    solved = solved_start(first.variant, runs, entry.line)
    return Surveyed(name, survey_of(first.variant, first.budget, games, solved), parts, place, entry)


def _ranges(ids: Sequence[int]) -> str:
    """
    >>> _ranges([1, 3, 4, 5])
    '1,3-5'
    """
    runs = ([id_ for _, id_ in run] for _, run in groupby(enumerate(sorted(ids)), lambda at: at[1] - at[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
