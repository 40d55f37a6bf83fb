"""A differential test's result as JSON, and as a position file."""

from typing import Any

from harness.diff.batches import ENDING_SAMPLE
from harness.diff.compare import Comparison
from harness.diff.conventions import conventions_for
from harness.diff.situations import situations_for
from harness.notation.linefile import format_lines
from harness.rules.lines import Line


def situation_counts(diff: Comparison) -> dict[str, int]:
    """Every situation that the variant allows, with how often fuzzing reached it."""
    possible = situations_for(diff.parties.variant).possible if diff.scope.fuzz else {}
    return dict.fromkeys(possible, 0) | diff.evidence.situations


def convention_rows(diff: Comparison) -> list[dict[str, Any]]:
    evidence = diff.evidence
    return [
        {
            "name": convention.name,
            "count": evidence.conventions[convention.name],
            "description": convention.description,
            "example": str(evidence.examples[convention.name]),
        }
        for convention in conventions_for(diff.parties.variant)
        if convention.name in evidence.conventions
    ]


def diff_json(diff: Comparison) -> dict[str, Any]:
    evidence, situations = diff.evidence, situation_counts(diff)
    return {
        "variant": diff.parties.variant.name,
        "redefined": diff.parties.variant.is_redefined,
        "referee": diff.referee_name,
        "engine": diff.engine_name,
        "positions": evidence.positions,
        "declined": evidence.declined,
        "reachable": diff.scope.reachable,
        "complete": evidence.positions + evidence.declined == diff.scope.size
        and len(evidence.findings) < diff.scope.limit,
        "depth": diff.scope.depth,
        "seed": diff.scope.seed,
        "endings": {
            "judge": diff.judge or "pyffish",
            "compared": evidence.endings,
            "declined": evidence.declined_endings,
            "sample": ENDING_SAMPLE,
        },
        "sources": dict(evidence.sources),
        "situations": situations,
        "never_reached": [name for name, count in situations.items() if not count],
        "conventions": convention_rows(diff),
        "groups": [{"group": words, "count": len(group)} for words, group in diff.groups().items()],
        "disagreements": [
            {**finding.shrunk.to_json(), "group": finding.likeness, "found": finding.found.to_json()}
            for finding in evidence.findings
        ],
    }


def regression_text(diff: Comparison, existing: str) -> str:
    """What to add to the position file `existing`: the shrunk cases that it lacks, by group."""
    held = {row.rpartition(": ")[2] for row in existing.splitlines()}
    heading = f"# Disagreements in {diff.parties.variant}. Check them again with --positions.\n"
    parts = [] if existing else [heading]
    for words, group in diff.groups().items():
        lines: dict[Line, None] = dict.fromkeys(finding.shrunk.line for finding in group)
        if fresh := [line for line in lines if str(line) not in held]:
            parts.append(f"\n# {' '.join(words.split())}\n{format_lines(fresh)}")
    return "".join(parts)
