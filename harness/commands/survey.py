"""Say which rule sets are playable and which is the best, by balance, draws, skill and length.

VARIANTS are built in, shipped or from --ini. With none, it surveys --variant.
"""

import re
import shutil
from dataclasses import replace
from functools import cached_property
from itertools import islice, product
from pathlib import Path
from typing import Any

from harness.analysis.chain import walk_chain
from harness.analysis.survey import EQUAL, ODDS_PER_GAME, low_budget
from harness.commands import estimates
from harness.commands.base import Result
from harness.commands.options import Type, argument, count, flag, option, text
from harness.commands.report import REPORT_FILES, write_report
from harness.commands.searchers import WithPlayer
from harness.commands.shared import Playing
from harness.commands.survey_json import effect_json, rule_set_json
from harness.counts import MAX_GAMES, format_count, plural
from harness.errors import InputError, OptionError, UnsupportedError, quoted
from harness.experiments.diff import require_gate
from harness.experiments.survey import survey
from harness.report.contents import StudyScope, read_report
from harness.report.survey.conclusion import conclusion
from harness.report.surveys import Comparison
from harness.report.text.layout import WIDTH, sentences
from harness.report.text.survey import survey_text
from harness.rules import Variant, load_variant, refuse_chance
from harness.rules.catalog import Catalog
from harness.rules.stanza.ini import MAX_NAME_LENGTH, Entry, Stanza, read_ini
from harness.store.folders import require_ours
from harness.store.protection import SUMMARY_FILE
from harness.store.specs import SurveySpec
from harness.store.surveys import SURVEY_FILE, SurveyEntry, rules_hash

DEFAULT_NODES, MAX_RULE_SETS = 5000, 64


def _parse_vary(text: str) -> tuple[str, list[str]]:
    key, _, values = text.partition("=")
    if not (key.strip() and all(value.strip() for value in values.split(","))):
        raise InputError(f"{quoted(text)} is not a key with its values, like nMoveRule=20,50")
    return key.strip(), list(dict.fromkeys(value.strip() for value in values.split(",")))


class SurveyResult(Result):
    verdict: str
    best: list[str]
    nodes: int
    low_nodes: int
    variants: list[dict[str, Any]]
    effects: list[dict[str, Any]]
    interactions: list[dict[str, Any]]
    page: Path


class Survey(WithPlayer[SurveyResult], Playing[SurveyResult]):
    variants: tuple[str | Variant, ...] = argument(
        replace(text("NAME"), ready=Variant), required=False, multiple=True
    )
    nodes: int | None = option(
        count(10), "The budget for each move. A tenth of it is the lower one.  [default: 5k]"
    )
    games: int = option(
        count(2, MAX_GAMES // ODDS_PER_GAME),
        "Games at each budget, and between the two. Clear losers give some of theirs to the rest.",
        "40",
    )
    vary: tuple[tuple[str, list[str]], ...] = option(
        Type("KEY=A,B,...", _parse_vary),
        "Survey each variant with each value of a key. It may be repeated.",
        multiple=True,
    )
    unless_chain: bool = flag("Refuse a variant with an opening chain, so that a plan skips this step.")

    @property
    def _nodes(self) -> int:
        return max(self.move_budget(self.nodes, DEFAULT_NODES), 10)

    def run(self) -> SurveyResult:
        self.check()
        names = "-".join(variant.slug for variant in self._rule_sets)[:80]
        folder = self.out or self.destination.parent / f"survey-{names}-{format_count(self._nodes)}"
        require_ours(folder, (SUMMARY_FILE, SURVEY_FILE, *REPORT_FILES))
        setup, seed = replace(self.setup, destination=self.setup.destination.below(folder)), self.seed or 0
        for variant in self._rule_sets:
            require_gate(variant, setup, seed)
        rule_sets = {
            SurveySpec(EQUAL, self._nodes, seed, **setup.searcher_fields(variant)): entry
            for variant, entry in self._rule_sets.items()
        }
        runs = survey(rule_sets, setup, self.games)
        title = f"A survey of {plural(len(rule_sets), 'rule set')}"
        report = read_report(folder, StudyScope(title, tuple(self._rule_sets), frozenset(runs)))
        page, _ = write_report(report, folder)
        comparison = Comparison.of(report.surveys)
        verdict = conclusion(comparison)
        return SurveyResult(
            verdict="\n".join(verdict.lines),
            best=[each.survey.variant.name for each in comparison.best],
            nodes=self._nodes,
            low_nodes=low_budget(self._nodes),
            variants=[rule_set_json(each, comparison) for each in comparison.rule_sets],
            effects=list(map(effect_json, comparison.effects)),
            interactions=list(map(effect_json, comparison.interactions)),
            page=page,
            folder=folder,
            text=survey_text(comparison, shutil.get_terminal_size((WIDTH, 0)).columns),
            headline=sentences(*verdict.lines) if len(rule_sets) == 1 else f"{verdict.headline}: {page}",
        ).saved()

    @cached_property
    def rules(self) -> Variant:
        return next(iter(self._rule_sets))

    @cached_property
    def _rule_sets(self) -> dict[Variant, SurveyEntry]:
        ini = self.choice.ini
        stall = self.stall or (self.variant.stall if isinstance(self.variant, Variant) else "draw")
        bases = [
            each if isinstance(each, Variant) else load_variant(each, ini, stall) for each in self.variants
        ]
        bases = list(dict.fromkeys(bases)) or [self.choice.variant()]
        for base in bases:
            refuse_chance(base, "Fairy-Stockfish")
        if len(dict(self.vary)) < len(self.vary):
            raise OptionError("{vary} names a key twice. Give all its values at once.")
        found: dict[Variant, SurveyEntry] = {}
        for base, values in product(bases, islice(product(*dict(self.vary).values()), MAX_RULE_SETS + 1)):
            if len(found) == MAX_RULE_SETS:
                raise InputError(f"that makes more than the limit of {MAX_RULE_SETS} rule sets")
            settings = dict(zip(dict(self.vary), values, strict=True))
            variant = _varied(base, settings, {each.name for each in found}) if settings else base
            found[variant] = SurveyEntry(rules_hash(variant), base.name if settings else "", settings)
        return found

    def check(self) -> None:
        own_net = self.eval_file or (self.player and self.player.path)
        if (self.vary and self.is_learned) or (own_net and (self.vary or len(self._rule_sets) > 1)):
            raise OptionError("a net knows one rule set, so {player} can survey only that one")
        for variant in self._rule_sets:
            self.check_player(variant)
            try:
                chained = self.unless_chain and walk_chain(variant)
            except UnsupportedError:
                continue
            if chained:
                raise UnsupportedError(f"{variant.name} has an opening chain, which a sweep studies")

    def outline(self, jobs: int) -> tuple[str, float]:
        searches = estimates.SEARCHES_IN_A_LONG_GAME * self.games * len(self._rule_sets)
        work = estimates.searching(1.6 * searches, self._nodes)
        work += estimates.searching(3 * searches, low_budget(self._nodes))
        games = plural((3 + ODDS_PER_GAME) * self.games, "game")
        return f"{games} for each of {plural(len(self._rule_sets), 'rule set')}", work / jobs


def _varied(base: Variant, settings: dict[str, str], taken: set[str]) -> Variant:
    """A child of the variant, named after the values of its keys."""
    words = (word for pair in settings.items() for word in pair)
    name = "-".join([base.name, *(re.sub(r"[^A-Za-z0-9]+", "_", word.replace("*", "all")) for word in words)])
    name = name[: MAX_NAME_LENGTH - 3]
    name = f"{name}-{len(taken)}" if name in taken else name
    entries = [Entry(key, value, "--vary") for key, value in settings.items()]
    stanza = Stanza(name, base.name, "--vary", entries)
    own = read_ini(Path(base.ini)) if base.ini else {}
    return Catalog({**own, name: stanza}).load_and_warn(name, base.stall)
