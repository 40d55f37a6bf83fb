"""A differential test, and its folder."""

from dataclasses import dataclass
from pathlib import Path

from harness.diff.batches import DiffScope
from harness.diff.compare import Comparison, grouped, run_diff
from harness.diff.parties import Parties
from harness.diff.positions import positions_in_play
from harness.diff.summary import diff_json, regression_text
from harness.engine.agreement import DisagreementError
from harness.experiments.setup import Setup
from harness.rules import Variant
from harness.store.disk import write_json, write_whole
from harness.store.folders import claimed
from harness.store.linefile import MAX_FILE_BYTES, format_lines
from harness.store.specs import DiffSpec, short_hash
from harness.textfile import decode, extended, read_bytes

RESULT_FILE, REGRESSION_FILE = "diff.json", "disagreements.txt"


@dataclass(frozen=True)
class StoredDiff:
    comparison: Comparison
    #: A clean pass over a list of positions is quick to repeat, and has none unless one is asked for.
    folder: Path | None = None


def diff_spec(parties: Parties, scope: DiffScope, ranks: str | None = None) -> DiffSpec:
    def name(path: object) -> str | None:
        return Path(path).name if isinstance(path, str) else "a Python object" if path else None

    return DiffSpec(
        variant=parties.variant,
        positions=short_hash(format_lines(scope.lines)) if scope.lines else None,
        fuzz=scope.fuzz,
        seed=scope.seed,
        depth=scope.depth,
        referee=name(parties.rules),
        against=name(parties.program),
        engine=name(parties.engine.path),
        engine_stanza=None if parties.engine_variant is parties.variant else parties.engine_variant.stanza,
        baseline=name(parties.baseline and parties.baseline.path),
        reachable=scope.reachable and bool(scope.fuzz),
        ranks=ranks,
        endings=parties.endings,
    )


def diff(
    spec: DiffSpec, setup: Setup, parties: Parties, scope: DiffScope, *, keep: bool = False
) -> StoredDiff:
    folder = setup.destination.folder(spec)
    found = None if spec.fuzz or setup.destination.exact else run_diff(parties, scope, setup.workers)
    # An earlier result of the same run must not outlive the fault that it shows.
    if found and not (found.evidence.findings or keep or setup.destination.stored(spec)):
        return StoredDiff(found)
    with claimed(folder, spec):
        found = found or run_diff(parties, scope, setup.workers)
        write_json(folder / RESULT_FILE, diff_json(found))
        if found.evidence.findings:
            path = folder / REGRESSION_FILE
            kept = read_bytes(path, MAX_FILE_BYTES) if path.exists() else b""
            write_whole(path, extended(kept, path, regression_text(found, decode(kept, path))))
    return StoredDiff(found, folder)


def first_disagreement(found: Comparison, parties: tuple[str, ...] = ()) -> DisagreementError | None:
    groups = grouped(found.evidence.findings).values()
    return next((DisagreementError(group[0].shrunk, parties) for group in groups), None)


def require_gate(variant: Variant, setup: Setup, seed: int) -> None:
    """Before games are played: the engine must agree on positions such as games meet."""
    if (variant := variant.as_the_engine_knows_it).missing_keys:
        return
    parties = Parties(variant, setup.engine, variant)
    scope = DiffScope(positions_in_play(variant, seed), seed=seed)
    if error := first_disagreement(diff(diff_spec(parties, scope), setup, parties, scope).comparison):
        raise error
