"""What a report holds, read from a run or a folder of runs."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from harness.counts import plural
from harness.report.diffs import DiffRun, read_diff
from harness.report.games import index_games
from harness.report.rulesets import VariantEvidence, rule_set
from harness.report.runs import Run, read_runs
from harness.report.surveys import Surveyed
from harness.report.verdict import Verdict, agreement, verdict_on
from harness.rules.variant import Variant
from harness.store.folders import find_runs
from harness.store.header import RunHeader, read_header
from harness.store.sources import Collection

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StudyScope:
    """What a study has just run. Its folder may also hold runs from before a stanza was edited."""

    title: str
    variants: tuple[Variant, ...]
    #: If it has any, the only runs to cover.
    folders: frozenset[Path] = frozenset()

    def covers(self, folder: Path, header: RunHeader) -> bool:
        if self.folders:
            return folder in self.folders
        if header.command == "diff":
            return any(header.variant == variant.as_the_engine_knows_it for variant in self.variants)
        return header.variant in self.variants


@dataclass(frozen=True)
class Report:
    #: In the study's order, or else with the one that has the most runs first.
    rule_sets: list[VariantEvidence]
    diffs: list[DiffRun]
    #: That of a study of several rule sets, where no one verdict can stand at the top.
    title: str = ""

    @property
    def runs(self) -> list[Run]:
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


def read_report(folder: Path, study: StudyScope | None = None) -> Report:
    found = {path: read_header(path) for path in find_runs(folder)}
    headers = {path: header for path, header in found.items() if not study or study.covers(path, header)}
    if left_out := len(found) - len(headers):
        note = "The report leaves out %s under other rules or settings. For them all: harness report %s"
        log.info(note, plural(left_out, "run"), folder)
    folders, diffs = {}, []
    for path, header in headers.items():
        key = header.command if path == folder else path.relative_to(folder).as_posix()
        if header.command == "diff":
            diffs.append(read_diff(path, header, key))
        elif header.command != "train":
            folders[key] = path
    rule_sets = _rule_sets(read_runs(folders))
    if not study:
        all_surveyed = len(rule_sets) > 1 and all(rules.surveyed for rules in rule_sets)
        return Report(rule_sets, diffs, f"A survey of {len(rule_sets)} rule sets" * all_surveyed)
    rule_sets.sort(key=lambda rules: study.variants.index(rules.variant))
    return Report(rule_sets, diffs, study.title if len(rule_sets) > 1 else "")


def games_report(collections: Sequence[Collection]) -> Report:
    """A report of games alone, wherever they were read from."""
    runs, names = [], Counter[str]()
    for each in collections:
        key = _distinct(each.path.absolute().name, names)
        runs.append(Run(key, each.variant, "replay", each.games, index_games(each.variant, each.games)))
    return Report(_rule_sets(runs), [])


def _rule_sets(runs: list[Run]) -> list[VariantEvidence]:
    groups: dict[Variant, list[Run]] = {}
    for run in sorted(runs, key=lambda run: (run.command == "match", run.command, run.budget)):
        groups.setdefault(run.variant, []).append(run)
    ordered = sorted(groups, key=lambda variant: (-len(groups[variant]), str(variant)))
    names = Counter[str]()
    return [rule_set(_distinct(str(variant), names), variant, groups[variant]) for variant in ordered]


def _distinct(name: str, taken: Counter[str]) -> str:
    taken[name] += 1
    return name if taken[name] == 1 else f"{name} ({taken[name]})"
