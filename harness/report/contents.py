"""What a report holds, read from a run or a folder of runs."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from harness.analysis.run import Run, with_distinct_names
from harness.counts import plural
from harness.errors import UnsupportedError
from harness.report.diffs import DiffRun, read_diff
from harness.report.rulesets import VariantEvidence, rule_set
from harness.report.runs import ShownRun
from harness.report.surveys import Surveyed
from harness.report.verdict import Verdict, agreement, verdict_on
from harness.rules import Variant
from harness.store.folders import find_runs, stored_games
from harness.store.header import read_spec
from harness.store.sources import Collection
from harness.store.specs import BookSpec, DiffSpec, MatchSpec, Spec, SurveySpec, TrainSpec

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StudyScope:
    """What a study has just run. Its folder may also hold runs from before a stanza was edited."""

    title: str
    variants: tuple[Variant, ...]
    #: If it has any, the only runs of a survey to cover.
    folders: frozenset[Path] = frozenset()

    def covers(self, folder: Path, spec: Spec) -> bool:
        if self.folders and isinstance(spec, SurveySpec):
            return folder in self.folders
        if isinstance(spec, DiffSpec):
            return any(spec.variant == variant.as_the_engine_knows_it for variant in self.variants)
        return spec.variant in self.variants


@dataclass(frozen=True)
class ReportContents:
    #: In the study's order, or else with the one that has the most runs first.
    rule_sets: list[VariantEvidence]
    diffs: list[DiffRun]
    #: That of a study of several rule sets, where no one verdict can stand at the top.
    title: str = ""

    @property
    def runs(self) -> list[ShownRun[Spec]]:
        return [run for rules in self.rule_sets for run in rules.runs]

    @property
    def surveys(self) -> list[Surveyed]:
        return [rules.surveyed for rules in self.rule_sets if rules.surveyed]

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """One for each rule set."""
        return [verdict_on(rules, self.diffs) for rules in self.rule_sets]

    @cached_property
    def agreement(self) -> Verdict:
        return agreement(self.diffs)

    @property
    def verdict(self) -> Verdict:
        return self.verdicts[0] if self.rule_sets else self.agreement

    @property
    def subject(self) -> str:
        if self.rule_sets:
            return self.rule_sets[0].name
        names = {str(diff.variant) for diff in self.diffs}
        return names.pop() if len(names) == 1 else "Differential tests"


def read_report(folder: Path, study: StudyScope | None = None) -> ReportContents:
    found = {path: read_spec(path) for path in find_runs(folder)}
    specs = {path: spec for path, spec in found.items() if not study or study.covers(path, spec)}
    if left_out := len(found) - len(specs):
        note = "The report leaves out %s under other rules or settings. For them all: harness report %s"
        log.info(note, plural(left_out, "run"), folder)
    if unshown := {spec.command for spec in specs.values() if isinstance(spec, BookSpec | TrainSpec)}:
        words = f"a report has nothing to show of a run of {' or '.join(sorted(unshown))}"
        if all(spec.command in unshown for spec in specs.values()):
            raise UnsupportedError(words, "Play a match with its book or net, and report on that.")
        log.info("Note: %s.", words)
    runs, diffs = [], []
    for path, spec in specs.items():
        key = spec.command if path == folder else path.relative_to(folder).as_posix()
        if isinstance(spec, DiffSpec):
            diffs.append(read_diff(path, spec, key))
        elif not isinstance(spec, BookSpec | TrainSpec):
            runs.append(Run(path, spec, stored_games(path), key))
    rule_sets = _rule_sets(with_distinct_names(runs))
    if not study:
        all_surveyed = len(rule_sets) > 1 and all(rules.surveyed for rules in rule_sets)
        title = f"A survey of {len(rule_sets)} rule sets" if all_surveyed else ""
        rule_sets.sort(key=lambda rules: rules.surveyed.place if all_surveyed and rules.surveyed else 0)
        return ReportContents(rule_sets, diffs, title)
    rule_sets.sort(key=lambda rules: study.variants.index(rules.variant))
    return ReportContents(rule_sets, diffs, study.title if len(rule_sets) > 1 else "")


def games_report(collections: Sequence[Collection]) -> ReportContents:
    """A report of games alone, wherever they were read from."""
    runs, names = [], Counter[str]()
    for each in collections:
        key = _distinct(each.path.absolute().name, names)
        runs.append(Run(each.path, Spec(variant=each.variant), each.games, key))
    return ReportContents(_rule_sets(runs), [])


def _rule_sets(runs: list[Run[Spec]]) -> list[VariantEvidence]:
    groups: dict[Variant, list[ShownRun[Spec]]] = {}
    for run in sorted(runs, key=lambda run: (isinstance(run.spec, MatchSpec), run.spec.command, run.budget)):
        groups.setdefault(run.variant, []).append(ShownRun.of(run))
    ordered = sorted(groups, key=lambda variant: (-len(groups[variant]), str(variant)))
    names = Counter[str]()
    return [rule_set(_distinct(str(variant), names), variant, groups[variant]) for variant in ordered]


def _distinct(name: str, taken: Counter[str]) -> str:
    taken[name] += 1
    return name if taken[name] == 1 else f"{name} ({taken[name]})"
