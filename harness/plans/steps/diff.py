"""The differential test."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness import defaults
from harness.arena.setup import Setup
from harness.counts import MAX_DEPTH, plural
from harness.diff.compare import Diff, Scope, run_diff
from harness.diff.examiner import Parties
from harness.diff.positions import standard_positions
from harness.diff.summary import diff_json, regression_text
from harness.errors import InputError, UnsupportedError, located
from harness.notation.linefile import MAX_FILE_BYTES, format_lines, parse_line, read_lines
from harness.plans import estimates
from harness.plans.steps import Result, Step
from harness.report.text.diff import diff_text
from harness.rules.catalog import Catalog
from harness.rules.lines import Line
from harness.rules.stanza.ini import read_ini
from harness.rules.variant import refuse_chance
from harness.store.disk import write_json, write_whole
from harness.store.folders import claimed
from harness.store.header import RunHeader
from harness.textfile import decode, extended, read_bytes

RESULT_FILE = "diff.json"
REGRESSION_FILE = "disagreements.txt"


@dataclass(frozen=True)
class DiffStep(Step):
    name = "diff"

    positions: Path | None = None
    fen: str | None = None
    depth: int = 1
    fuzz: int = 0
    #: A user's own rules, or their address.
    referee: object = None
    against: str | None = None
    engine_ini: Path | None = None
    shrink: bool = True
    limit: int = defaults.DIFF_LIMIT

    def _lines(self, setup: Setup) -> list[Line]:
        if self.fen is not None and self.positions:
            raise InputError("give either --fen or --positions, not both")
        if self.fen is not None:
            with located("--fen"):
                return [parse_line(self.fen, setup.variant, play_on=True)]
        if self.positions:
            return read_lines(self.positions, setup.variant, play_on=True)
        return [] if self.fuzz else standard_positions(setup.variant, setup.seed)

    def _prepared(self, setup: Setup) -> tuple[Parties, Scope]:
        if not 1 <= self.depth <= MAX_DEPTH:
            raise InputError(f"depth must be from 1 to {MAX_DEPTH}, not {self.depth}")
        refuse_chance(setup.variant, "Fairy-Stockfish")
        if setup.variant.missing_keys and self.referee is None and self.against is None:
            raise UnsupportedError(
                f"the diff would compare the engine with itself, since {setup.variant.name} is refereed "
                f"by the engine, because of: {'; '.join(setup.variant.missing_keys)}",
                "Bring the other party with --referee or --against.",
            )
        # Neither the engine nor pyffish knows the other stall rule, so there is nothing to compare it with.
        variant = engine_variant = setup.variant.as_the_engine_knows_it
        if self.engine_ini:
            engine_variant = Catalog(read_ini(self.engine_ini)).load_for_engine(variant.name)
        return (
            Parties(variant, setup.engine, engine_variant, self.referee, self.against),
            Scope(self._lines(setup), self.fuzz, setup.seed, self.depth, self.shrink, self.limit),
        )

    def check(self, setup: Setup) -> None:
        self._prepared(setup)

    def outline(self, setup: Setup) -> tuple[str, float]:
        size = self._prepared(setup)[1].size
        return plural(size, "position"), size * 30 ** max(
            self.depth - 2, 0
        ) / estimates.FUZZED_POSITIONS_PER_SECOND

    def compare(self, setup: Setup) -> Diff:
        return run_diff(*self._prepared(setup), setup.workers)

    def run(self, setup: Setup) -> Result:
        parties, scope = self._prepared(setup)
        header = self._header(parties, scope)
        folder = setup.destination.folder(header, "fuzz" if self.fuzz else "")
        # A clean pass over a list of positions is quick to repeat, and leaves no folder unless asked to.
        if self.fuzz or setup.destination.exact:
            with claimed(folder, header):
                return self._saved(run_diff(parties, scope, setup.workers), folder)
        diff = run_diff(parties, scope, setup.workers)
        if not diff.evidence.findings:
            return self._result(diff)
        with claimed(folder, header):
            return self._saved(diff, folder)

    def _header(self, parties: Parties, scope: Scope) -> RunHeader:
        settings: dict[str, Any] = {
            "positions": hashlib.sha256(format_lines(scope.lines).encode()).hexdigest()[:16]
            if scope.lines
            else None,
            "fuzz": scope.fuzz,
            "seed": scope.seed,
            "depth": scope.depth,
            "referee": Path(str(self.referee)).name if self.referee else None,
            "against": Path(self.against).name if self.against else None,
            "engine": Path(parties.engine.path).name if parties.engine.path else None,
            "engine_stanza": parties.engine_variant.stanza if self.engine_ini else None,
        }
        return RunHeader("diff", parties.variant, settings)

    def _result(self, diff: Diff) -> Result:
        found, size = len(diff.evidence.findings), diff.evidence.positions
        headline = f"{plural(found, 'disagreement')} with the engine in {plural(size, 'position')}."
        smallest = [group[0].shrunk for group in diff.groups().values()]
        options = {"--referee": self.referee, "--against": self.against, "--engine-ini": self.engine_ini}
        parties = tuple(word for flag, value in options.items() if value for word in (flag, str(value)))
        return Result(
            diff_json(diff),
            diff_text(diff),
            failed=bool(smallest),
            headline=headline,
            disagreements=smallest,
            parties=parties,
        )

    def _saved(self, diff: Diff, folder: Path) -> Result:
        result = replace(self._result(diff), folder=folder).saved()
        write_json(folder / RESULT_FILE, result.data)
        if not result.failed:
            return result
        path = folder / REGRESSION_FILE
        kept = read_bytes(path, MAX_FILE_BYTES) if path.exists() else b""
        write_whole(path, extended(kept, regression_text(diff, decode(kept, path))))
        text = f"{result.text}\nThe cases are saved as a position file: {path}"
        return replace(result, text=text, data={**result.data, "positions_file": str(path)})
