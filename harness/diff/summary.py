"""A differential test's result as JSON, and as a position file."""

from dataclasses import asdict
from typing import Any

from harness.diff.batches import FULL_SAMPLE, Finding
from harness.diff.checks import CHECKS
from harness.diff.compare import Comparison, grouped
from harness.diff.conventions import CONVENTIONS
from harness.diff.situations import situations_for
from harness.engine.agreement import Disagreement, DisagreementError
from harness.errors import HarnessError
from harness.store.linefile import format_lines


def situation_counts(diff: Comparison) -> dict[str, int]:
    """Every situation that the variant's rules allow for, with the positions that showed it."""
    variant = diff.parties.variant
    possible = {} if variant.missing_keys else situations_for(variant).possible
    return dict.fromkeys(possible, 0) | diff.evidence.situations


def convention_rows(diff: Comparison) -> list[dict[str, Any]]:
    coverage = diff.evidence.coverage
    return [
        {
            "name": convention.name,
            "count": coverage.conventions[convention.name],
            "description": convention.description,
            "example": str(coverage.examples[convention.name]),
        }
        for convention in CONVENTIONS
        if convention.name in coverage.conventions
    ]


def check_rows(diff: Comparison) -> list[dict[str, Any]]:
    evidence = diff.evidence
    return [
        {
            "name": check.name,
            "count": evidence.coverage.compared[check.name],
            "declined": evidence.coverage.declined[check.name],
            "disagreements": sum(finding.check == check.name for finding in evidence.findings),
            "not_made": diff.obstacles[check.name] or None,
        }
        for check in CHECKS
    ]


def case_json(found: Disagreement) -> dict[str, Any]:
    return {
        "kind": "result" if found.kind == "result" else "moves",
        "check": found.kind,
        "variant": found.variant.name,
        "name": found.line.name,
        "fen": found.fen,
        "only_referee": list(found.only_referee),
        "only_engine": list(found.only_engine),
        "start": found.line.fen,
        "moves": list(found.line.moves),
        "detail": found.detail,
        "rule": found.rule,
        "engine_fault": found.fault and found.fault.name,
    }


def error_json(error: HarnessError) -> dict[str, Any]:
    found = [error.disagreement] if isinstance(error, DisagreementError) else []
    return {"error": str(error), "disagreements": [case_json(each) for each in found]}


def _finding_row(finding: Finding) -> dict[str, Any]:
    return {**case_json(finding.shrunk), "group": finding.likeness, "found": case_json(finding.found)}


def _baseline_json(diff: Comparison) -> dict[str, Any] | None:
    if not (diff.baseline_name or diff.baseline_obstacle):
        return None
    rivalry = diff.evidence.rivalry
    return {
        "engine": diff.baseline_name or None,
        "not_compared": diff.baseline_obstacle or None,
        "perft": {"compared": rivalry.perfts, "differing": rivalry.perfts_differing},
        "searches": {
            "compared": rivalry.searches,
            "differing": rivalry.searches_differing,
            "identical": not rivalry.searches_differing if rivalry.searches else None,
            "example": rivalry.example or None,
        },
        "speed": diff.speed and asdict(diff.speed),
    }


def diff_json(diff: Comparison) -> dict[str, Any]:
    evidence, situations, coverage = diff.evidence, situation_counts(diff), diff.evidence.coverage
    groups = grouped(evidence.findings)
    is_whole = evidence.positions + evidence.declined == diff.scope.size
    return {
        "variant": diff.parties.variant.name,
        "redefined": diff.parties.variant.is_redefined,
        "referee": diff.referee_name,
        "engine": diff.engine_name,
        "positions": evidence.positions,
        "added": evidence.added,
        "declined": evidence.declined,
        "reachable": diff.scope.reachable,
        "complete": is_whole and len(evidence.findings) < diff.scope.limit,
        "depth": diff.scope.depth,
        "seed": diff.scope.seed,
        "checks": check_rows(diff),
        "endings": {
            "judge": diff.parties.names[1],
            "compared": coverage.compared["ending"],
            "declined": coverage.declined["ending"],
            "sample": FULL_SAMPLE,
        },
        "sources": dict(evidence.sources),
        "situations": situations,
        "never_reached": [name for name, count in situations.items() if not count],
        "conventions": convention_rows(diff),
        "groups": [{"group": words, "count": len(group)} for words, group in groups.items()],
        "disagreements": list(map(_finding_row, evidence.findings)),
        "known": list(map(_finding_row, evidence.known)),
        "mended": list(map(_finding_row, evidence.mended)),
        "baseline": _baseline_json(diff),
    }


def regression_text(diff: Comparison, existing: str) -> str:
    """What to add to the position file `existing`: the shrunk cases that it lacks, by group."""
    held = {row.rpartition(": ")[2] for row in existing.splitlines()}
    heading = f"# Disagreements in {diff.parties.variant}. Check them again with --positions.\n"
    parts = [] if existing else [heading]
    for words, group in grouped(diff.evidence.findings).items():
        lines = dict.fromkeys(finding.shrunk.line for finding in group)
        if fresh := [line for line in lines if str(line) not in held]:
            parts.append(f"\n# {' '.join(words.split())}\n{format_lines(fresh)}")
    return "".join(parts)
