"""Compare the referee's moves and results with the engine's."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness import defaults
from harness.arena.workers import LocalWorkers
from harness.commands import estimates
from harness.commands.base import Result, aside, omissible
from harness.commands.openings import given_position
from harness.commands.options import POSITION, PROGRAM, Type, choice, count, flag, option, source
from harness.commands.shared import Playing
from harness.counts import MAX_DEPTH, plural
from harness.diff.batches import ENDING_SAMPLE, Finding
from harness.diff.compare import Comparison, Scope, run_diff
from harness.diff.examiner import Parties
from harness.diff.fuzz import FROM_A_PLACEMENT, FROM_THE_START
from harness.diff.positions import standard_positions
from harness.diff.situations import situations_for
from harness.diff.summary import convention_rows, diff_json, regression_text, situation_counts
from harness.engine.agreement import Disagreement, DisagreementError
from harness.errors import OptionError, UnsupportedError
from harness.notation.linefile import MAX_FILE_BYTES, format_lines, read_lines
from harness.report.diffs import RESULT_FILE
from harness.report.text.games import wrapped
from harness.report.text.table import paragraphs, table
from harness.rules.catalog import Catalog
from harness.rules.lines import Line
from harness.rules.stanza.ini import read_ini
from harness.rules.variant import Variant, refuse_chance
from harness.store.disk import write_json, write_whole
from harness.store.folders import claimed
from harness.store.header import RunHeader
from harness.textfile import decode, extended, read_bytes

REGRESSION_FILE = "disagreements.txt"
GROUPS_DRAWN = 5
FIRST_RANKS = {"1-10": 1, "0-9": 0}


class DiffResult(Result):
    variant: str
    redefined: bool
    referee: str
    engine: str
    positions: int
    declined: int
    reachable: bool
    complete: bool
    depth: int
    seed: int
    endings: dict[str, Any]
    sources: dict[str, int]
    situations: dict[str, int]
    never_reached: list[str]
    conventions: list[dict[str, Any]]
    groups: list[dict[str, Any]]
    disagreements: list[dict[str, Any]]
    positions_file: Path | None = omissible()
    #: Each disagreement, cut down to its fewest pieces.
    shrunk: list[Disagreement] = aside()


class Diff(Playing[DiffResult]):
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

    def run(self) -> DiffResult:
        parties, scope = self._prepared()
        header = self._header(parties, scope)
        folder = self.setup.destination.folder(header, "fuzz" if self.fuzz else "")
        # A clean pass over a list of positions is quick to repeat, and leaves no folder unless asked to.
        diff = None if self.fuzz or self.out else self._compared(parties, scope)
        if diff and not diff.evidence.findings:
            return self._result(diff)
        with claimed(folder, header):
            diff = diff or self._compared(parties, scope)
            result = replace(self._result(diff), folder=folder).saved()
            write_json(folder / RESULT_FILE, replace(result, folder=None).to_json())
            if not result.error:
                return result
            path = folder / REGRESSION_FILE
            kept = read_bytes(path, MAX_FILE_BYTES) if path.exists() else b""
            write_whole(path, extended(kept, path, regression_text(diff, decode(kept, path))))
        text = f"{result.text}\nThe cases are saved as a position file: {path}"
        return replace(result, text=text, positions_file=path)

    def compare(self) -> DiffResult:
        """The same, writing nothing."""
        return self._result(self._compared(*self._prepared()))

    def _compared(self, parties: Parties, scope: Scope) -> Comparison:
        """Rules that have no address cannot be sent to a worker."""
        portable = self.referee is None or isinstance(self.referee, str)
        return run_diff(parties, scope, self.setup.workers if portable else LocalWorkers(1))

    def _lines(self, variant: Variant) -> list[Line]:
        if self.fen is not None and self.positions:
            raise OptionError("give either {fen} or {positions}, not both")
        if self.fen is not None:
            return [given_position(self.fen, variant, play_on=True)]
        if self.positions:
            return read_lines(self.positions, variant, play_on=True)
        return [] if self.fuzz else standard_positions(variant, self.setup.seed)

    def _prepared(self) -> tuple[Parties, Scope]:
        refuse_chance(self.rules, "Fairy-Stockfish")
        if self.rules.missing_keys and self.referee is None and self.against is None:
            raise UnsupportedError(
                f"the diff would compare the engine with itself, since {self.rules.name} is refereed "
                f"by the engine, because of: {'; '.join(self.rules.missing_keys)}",
                "Bring the other party with --referee or --against.",
            )
        # Neither the engine nor pyffish knows the other stall rule, so there is nothing to compare it with.
        variant = engine_variant = self.rules.as_the_engine_knows_it
        if self.engine_ini:
            engine_variant = Catalog(read_ini(self.engine_ini)).load_for_engine(variant.name)
        parties = Parties(variant, self.engine_spec, engine_variant, self.referee, self.against)
        parties = replace(parties, first_rank=FIRST_RANKS.get(self.ranks or ""), endings=self.endings)
        if not parties.has_own and (self.ranks or self.endings != "all"):
            raise OptionError("{ranks} and {endings} describe your own code, so give {referee} or {against}")
        reachable = parties.has_own and not self.any_position
        return parties, Scope(
            self._lines(variant), self.fuzz, self.setup.seed, self.depth, self.shrink, self.limit, reachable
        )

    def _header(self, parties: Parties, scope: Scope) -> RunHeader:
        settings: dict[str, Any] = {
            "positions": hashlib.sha256(format_lines(scope.lines).encode()).hexdigest()[:16]
            if scope.lines
            else None,
            "fuzz": scope.fuzz,
            "seed": scope.seed,
            "depth": scope.depth,
            "referee": Path(self.referee).name
            if isinstance(self.referee, str)
            else self.referee and "a Python object",
            "against": Path(self.against).name if self.against else None,
            "engine": Path(parties.engine.path).name if parties.engine.path else None,
            "engine_stanza": parties.engine_variant.stanza if self.engine_ini else None,
        }
        # A run holds these only where they are in use, so that other runs keep their identity.
        more = {
            "reachable": scope.reachable and bool(scope.fuzz),
            "ranks": self.ranks,
            "endings": self.endings,
        }
        settings |= {key: value for key, value in more.items() if value and value != "all"}
        return RunHeader("diff", parties.variant, settings)

    def _result(self, diff: Comparison) -> DiffResult:
        shrunk = [finding.shrunk for finding in diff.evidence.findings]
        others = {"--referee": self.referee, "--against": self.against, "--engine-ini": self.engine_ini}
        others |= {"--ranks": self.ranks, "--endings": self.endings != "all" and self.endings}
        parties = tuple(word for name, value in others.items() if value for word in (name, str(value)))
        size = plural(diff.evidence.positions, "position")
        return DiffResult(
            **diff_json(diff),
            shrunk=shrunk,
            text=_text(diff),
            headline=f"{plural(len(shrunk), 'disagreement')} with the engine in {size}.",
            error=next(
                (DisagreementError(group[0].shrunk, parties) for group in diff.groups().values()), None
            ),
        )

    def check(self) -> None:
        self._prepared()

    def outline(self, jobs: int) -> tuple[str, float]:
        size = self._prepared()[1].size
        work = size * 30 ** max(self.depth - 2, 0) / estimates.FUZZED_POSITIONS_PER_SECOND
        return plural(size, "position"), work / jobs


def _text(diff: Comparison) -> str:
    groups = list(diff.groups().items())
    undrawn = [[len(group), words, group[0].shrunk.line] for words, group in groups[GROUPS_DRAWN:]]
    return paragraphs(
        _coverage(diff),
        *(
            wrapped(f"Known convention {row['name']}, {plural(row['count'], 'time')}. {row['description']}")
            for row in convention_rows(diff)
        ),
        *(_group(words, group) for words, group in groups[:GROUPS_DRAWN]),
        table(["Cases", "Further groups", "Smallest case"], undrawn) if undrawn else "",
        _verdict(diff),
    )


def _group(words: str, group: list[Finding]) -> str:
    shrunk, found = group[0].shrunk, group[0].found
    origin = f"\n{'Cut down from:':<18}{found.fen}" if found.fen != shrunk.fen else ""
    return f"-- {plural(len(group), 'case')}. {words}\n\n{shrunk.describe()}{origin}"


def _coverage(diff: Comparison) -> str:
    if not diff.scope.fuzz:
        return ""
    counts, meanings = situation_counts(diff), situations_for(diff.parties.variant).possible
    rows = ([name, count, meanings.get(name, "")] for name, count in counts.items())
    never = ", ".join(name for name, count in counts.items() if not count) or "none"
    sources = diff.evidence.sources
    others = f", and {sources[FROM_A_PLACEMENT]:,} from random placements and play after them."
    return paragraphs(
        wrapped(
            f"Seed {diff.scope.seed} gave {plural(sources[FROM_THE_START], 'position')} from random games"
            + (". --any-position adds placements that no game reaches." if diff.scope.reachable else others)
        ),
        table(["Situation", "Positions", ""], rows),
        wrapped(f"Never reached: {never}."),
    )


def _verdict(diff: Comparison) -> str:
    evidence, scope, parties = diff.evidence, diff.scope, diff.parties
    depth = f" to depth {scope.depth}" if scope.depth > 1 else ""
    one, other = (name.removeprefix("the ").capitalize() for name in parties.names)
    lines = [f"{one}: {diff.referee_name}. {other}: {diff.engine_name}."]
    if parties.engine_variant != parties.variant:
        lines[0] += " The engine has a stanza of its own."
    if diff.judge:
        which = f" (ended, nearly drawn, and 1 in {ENDING_SAMPLE} of the rest)" if scope.fuzz else ""
        other = ", not by the engine under test" if parties.engine.path or parties.program else ""
        what = "Mates and stalemates" if parties.endings == "mates" else "Game ends"
        how = f"judged by pyffish{other}," if diff.judge == "pyffish" else "compared"
        lines.append(f"{what} were {how} in {plural(evidence.endings, 'position')}{which}.")
    else:
        lines.append(
            "Game ends were not compared"
            + ", since yours has no `outcome`" * (parties.endings != "none")
            + "."
        )
    if (
        parties.has_own
        and parties.endings == "all"
        and any(each.found.kind == "result" for each in evidence.findings)
    ):
        lines.append("If yours judges only mates and stalemates, add --endings mates.")
    if evidence.declined_endings:
        lines.append(
            f"Yours declined to give the outcome in {plural(evidence.declined_endings, 'position')}."
        )
    if evidence.declined:
        lines.append(
            f"Yours declined {plural(evidence.declined, 'position')}, such as {evidence.first_declined}"
        )
    if len(evidence.findings) >= scope.limit:
        lines.append(
            f"The test stopped at the limit of {plural(scope.limit, 'disagreement')}, which --limit raises."
        )
    lines.append(
        f"{parties.variant}: {plural(evidence.positions, 'position')} compared{depth}, "
        f"{plural(len(evidence.findings), 'disagreement')}."
    )
    return "\n".join(map(wrapped, lines))
