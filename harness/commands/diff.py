"""Hold an engine, or your own rules code, to the referee: moves, FENs, endings, hash keys and searches.

--variant also takes names with commas between, or `all`: the built-in variants, or with --ini its stanzas.
"""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness import defaults
from harness.commands import estimates
from harness.commands.base import Result, aside, omissible
from harness.commands.openings import given_position
from harness.commands.options import POSITION, PROGRAM, Type, choice, count, flag, option, source, target
from harness.commands.shared import Playing
from harness.counts import MAX_DEPTH, plural
from harness.diff.batches import DiffScope, appoint_referee
from harness.diff.compare import Comparison, run_diff
from harness.diff.junit import junit_xml
from harness.diff.parties import Parties
from harness.diff.positions import (
    SET_SIZE,
    added_positions,
    further_positions,
    positions_in_play,
    standard_positions,
)
from harness.diff.summary import diff_json
from harness.engine.agreement import Disagreement
from harness.engine.spec import EngineSpec
from harness.errors import HarnessError, InputError, OptionError, UnsupportedError
from harness.experiments.diff import REGRESSION_FILE, diff, diff_spec, first_disagreement
from harness.report.text.diff import diff_text, diffs_headline, diffs_text
from harness.rules import Line, Variant, refuse_chance
from harness.rules.catalog import Catalog
from harness.rules.stanza.ini import read_ini
from harness.rules.stanza.resolve import built_in_stanzas
from harness.store.disk import write_whole
from harness.store.folders import Destination, require_ours
from harness.store.linefile import read_lines
from harness.store.protection import require_expendable
from harness.workers.local import LocalWorkers, Workers
from harness.workers.progress import tracked

FIRST_RANKS = {"1-10": 1, "0-9": 0}
ALL = "all"
#: A listed position gets every check, which takes as long as so many fuzzed ones.
LISTED_COST = 40


class DiffResult(Result):
    variant: str
    redefined: bool
    referee: str
    engine: str
    positions: int
    added: int
    declined: int
    reachable: bool
    complete: bool
    depth: int
    seed: int
    checks: list[dict[str, Any]]
    endings: dict[str, Any]
    sources: dict[str, int]
    situations: dict[str, int]
    never_reached: list[str]
    conventions: list[dict[str, Any]]
    groups: list[dict[str, Any]]
    disagreements: list[dict[str, Any]]
    known: list[dict[str, Any]]
    mended: list[dict[str, Any]]
    baseline: dict[str, Any] | None
    positions_file: Path | None = omissible()
    #: Each disagreement, cut down to its fewest pieces.
    shrunk: list[Disagreement] = aside()
    comparison: Comparison = aside()


class DiffsResult(Result):
    """For several variants."""

    variants: list[DiffResult]
    positions: int
    disagreements: list[dict[str, Any]]
    #: The variants that could not be tested, each with its `variant` and `error`.
    errors: list[dict[str, str]]


class Diff(Playing[DiffResult | DiffsResult]):
    positions: Path | None = option(source("FILE"), "Your own positions.  [default: 209 for the variant]")
    fen: str | None = option(POSITION, "Just this position.")
    fuzz: int = option(count(0), "This many seeded positions, steered toward rare situations.", "0")
    depth: int = option(count(1, MAX_DEPTH), "Compare perft to this depth, and descend to the cause.", "1")
    #: In Python, also the rules themselves.
    referee: object = option(
        Type("MODULE:NAME", str, ready=object), "Test your own Python rules in the referee's place."
    )
    against: str | None = option(PROGRAM, "Test a program that answers `go perft`, in the engine's place.")
    any_position: bool = flag("Fuzz your own code with placements that no game reaches, too.")
    ranks: str | None = option(
        choice("numbering", *FIRST_RANKS), "How your code counts ranks.  [default: detected]"
    )
    endings: str = option(
        choice("choice of endings", "all", "mates", "none"), "Which of your outcomes to compare.", "all"
    )
    engine_ini: Path | None = option(source("FILE"), "Give the engine its stanza from this file.")
    shrink: bool = flag("Cut each case down to its fewest pieces.  [default: shrink]", default=True)
    limit: int = option(count(1, 100_000), "Stop at this many disagreements.", str(defaults.DIFF_LIMIT))
    baseline: str | None = option(PROGRAM, "An earlier build. A disagreement that it has too is no failure.")
    junit: Path | None = option(target("FILE"), "Write a test case for each variant and check, as JUnit XML.")
    #: Before games are played: only what games meet matters, and games cope with the known engine faults.
    is_a_gate: bool = False
    is_one_of_several: bool = False
    #: Even after a clean pass, as each variant does below the --out of several.
    keeps_a_folder: bool = False

    def run(self) -> DiffResult | DiffsResult:
        if self.junit:
            require_expendable(self.junit, "--junit", [self.ini, self.positions, self.engine_ini])
        if names := self._several():
            return self._run_several(names)
        try:
            result = self.run_one()
        except HarnessError as error:
            if self.junit:  # Or an earlier run's file would stand for this one.
                name = self.variant if isinstance(self.variant, str) else self.rules.name
                write_whole(self.junit, junit_xml([], {name: str(error)}))
            raise
        if self.junit:
            write_whole(self.junit, junit_xml([result.comparison], {}))
        return result

    def _several(self) -> list[str]:
        if not isinstance(self.variant, str):
            return []
        if self.variant.lower() == ALL:
            if not (names := list(read_ini(self.ini) if self.ini else built_in_stanzas())):
                raise InputError(f"{self.ini} has no stanza")
            return names
        names = list(dict.fromkeys(filter(None, map(str.strip, self.variant.split(",")))))
        return names if "," in self.variant else []

    def _run_several(self, names: list[str]) -> DiffsResult:
        """Each variant is one task. One that cannot be tested does not stop the others."""
        if self.fen is not None or self.positions or self.engine_ini:
            raise OptionError("{fen}, {positions} and {engine_ini} are for one variant")
        self._require_fitting_parties()
        for spec in filter(None, (self.engine_spec, self._baseline)):
            spec.command()
        destination = self.destination
        if self.out:
            require_ours(self.out, ())
            destination = Destination(parent=self.out, digest=False)
        one = replace(self, junit=None, out=None, destination=destination, jobs=1, scheduler=None)
        one = replace(one, is_one_of_several=True, keeps_a_folder=bool(self.out))
        workers = self._workers.local()
        tasks = (replace(one, variant=name) for name in names)
        results = tracked("diff", "variant", workers, _tested, tasks, len(names))
        return self._several_result(dict(zip(names, results, strict=True)))

    def _several_result(self, results: dict[str, DiffResult | HarnessError]) -> DiffsResult:
        tested = [each for each in results.values() if isinstance(each, DiffResult)]
        failures = {name: each for name, each in results.items() if isinstance(each, HarnessError)}
        diffs = [each.comparison for each in tested]
        errors = {name: str(each) for name, each in failures.items()}
        if self.junit:
            write_whole(self.junit, junit_xml(diffs, errors))
        untested = (error.within(name) for name, error in failures.items())
        return DiffsResult(
            variants=tested,
            positions=sum(each.positions for each in tested),
            disagreements=[case for each in tested for case in each.disagreements],
            errors=[{"variant": name, "error": error} for name, error in errors.items()],
            text=diffs_text(diffs, errors),
            headline=diffs_headline(diffs, errors),
            error=next(filter(None, [*(each.error for each in tested), *untested]), None),
        )

    def run_one(self) -> DiffResult:
        parties, scope = self._prepared()
        spec, setup = diff_spec(parties, scope, self.ranks), replace(self.setup, workers=self._workers)
        stored = diff(spec, setup, parties, scope, keep=self.keeps_a_folder)
        result = replace(self._result(stored.comparison), folder=stored.folder).saved()
        if not (stored.folder and result.error):
            return result
        path = stored.folder / REGRESSION_FILE
        text = f"{result.text}\nThe cases are saved as a position file: {path}"
        return replace(result, text=text, positions_file=path)

    def compare(self) -> DiffResult:
        """The same, writing nothing."""
        return self._result(run_diff(*self._prepared(), self._workers))

    @property
    def _workers(self) -> Workers:
        """Rules that have no address cannot be sent to a worker."""
        has_address = self.referee is None or isinstance(self.referee, str)
        return self.setup.workers if has_address else LocalWorkers(1)

    @property
    def _baseline(self) -> EngineSpec | None:
        return replace(self.engine_spec, path=self.baseline) if self.baseline else None

    def _require_fitting_parties(self) -> None:
        has_own = self.referee is not None or self.against is not None
        if self.against and self.engine and self.engine != os.environ.get("HARNESS_ENGINE"):
            raise OptionError("{against} takes the engine's place, so leave out {engine}")
        if self.baseline and has_own:
            raise OptionError("{baseline} is for a build of the engine, so leave out {referee} and {against}")
        if not has_own and (self.ranks or self.endings != "all"):
            raise OptionError("{ranks} and {endings} describe your own code, so give {referee} or {against}")

    def _parties(self) -> Parties:
        refuse_chance(self.rules, "Fairy-Stockfish")
        self._require_fitting_parties()
        # No engine knows the other stall rule, so there is nothing to compare it with.
        variant = engine_variant = self.rules.as_the_engine_knows_it
        if self.engine_ini:
            engine_variant = Catalog(read_ini(self.engine_ini)).load_for_engine(variant.name)
        parties = Parties(variant, self.engine_spec, engine_variant, self.referee, self.against)
        is_a_test_of_a_build = (self.engine or self.baseline or self.is_one_of_several) and not self.is_a_gate
        if variant.missing_keys and not (parties.has_own or is_a_test_of_a_build):
            raise UnsupportedError(
                f"the diff would compare the engine with itself, since {variant.name} is refereed "
                f"by the engine, because of: {'; '.join(variant.missing_keys)}",
                "Bring the other party with --referee, --against or --baseline.",
            )
        first_rank = FIRST_RANKS.get(self.ranks or "")
        return replace(parties, first_rank=first_rank, endings=self.endings, baseline=self._baseline)

    def _given_lines(self, variant: Variant) -> list[Line]:
        if self.fen is not None and self.positions:
            raise OptionError("give either {fen} or {positions}, not both")
        if self.fen is not None:
            return [given_position(self.fen, variant, play_on=True)]
        return read_lines(self.positions, variant, play_on=True) if self.positions else []

    def _prepared(self) -> tuple[Parties, DiffScope]:
        appoint_referee(parties := self._parties())
        variant, seed, reachable = parties.variant, self.seed or 0, parties.has_own and not self.any_position
        lines = self._given_lines(variant)
        scope = DiffScope(lines, self.fuzz, seed, self.depth, self.shrink, self.limit, reachable)
        if scope.size:
            return parties, replace(scope, named=not self.is_a_gate)
        if self.is_a_gate:
            return parties, replace(scope, lines=positions_in_play(variant, seed))
        scope = replace(scope, lines=standard_positions(variant, seed))
        if parties.has_own:
            return parties, scope
        added, further = added_positions(variant, seed), further_positions(variant, seed)
        return parties, replace(scope, added=added, further=further)

    def _result(self, diff: Comparison) -> DiffResult:
        shrunk = [finding.shrunk for finding in diff.evidence.findings]
        others = {"--referee": self.referee, "--against": self.against, "--engine-ini": self.engine_ini}
        others |= {"--ranks": self.ranks, "--endings": self.endings != "all" and self.endings}
        others |= {"--baseline": self.baseline}
        parties = tuple(word for name, value in others.items() if value for word in (name, str(value)))
        size = plural(diff.evidence.positions, "position")
        return DiffResult(
            **diff_json(diff),
            shrunk=shrunk,
            comparison=diff,
            text=diff_text(diff),
            headline=f"{plural(len(shrunk), 'disagreement')} with the engine in {size}.",
            error=first_disagreement(diff, parties),
        )

    def check(self) -> None:
        self._given_lines(self._parties().variant)

    def outline(self, jobs: int) -> tuple[str, float]:
        listed = len(self._given_lines(self._parties().variant)) or (0 if self.fuzz else SET_SIZE)
        work = (LISTED_COST * listed + self.fuzz) * 30 ** max(self.depth - 2, 0)
        return plural(listed + self.fuzz, "position"), work / estimates.FUZZED_POSITIONS_PER_SECOND / jobs


def _tested(diff: Diff) -> DiffResult | HarnessError:
    try:
        with diff.reading():
            return diff.run_one()
    except HarnessError as error:
        return error
