"""Proof runs, and the checking of certificates."""

from collections import Counter
from collections.abc import Sequence

from harness.analysis.proving import ProofRun
from harness.analysis.verifying import INVALID, SKIPPED, STATUSES, VALID, Verification, distinct_claims
from harness.counts import format_count, plural
from harness.proof.outcomes import PROVEN, REFUTED, RESULTS, ProofOutcome
from harness.report.text.games import clipped, opening_text, wrapped
from harness.report.text.table import paragraphs, sentences, table
from harness.textfile import printable


def proof_run_text(run: ProofRun) -> str:
    variant, outcomes = run.header.variant, run.outcomes
    rows = (
        [
            each.id,
            outcome_words(each),
            each.nodes,
            "" if each.size is None else each.size,
            clipped(opening_text(variant, each.line), 36),
        ]
        for each in outcomes
    )
    results = Counter(outcome.headline.result for outcome in outcomes)
    attempts = [attempt for outcome in outcomes if not outcome.proven for attempt in outcome.attempts]
    reasons = dict.fromkeys(attempt.why for attempt in attempts if attempt.result != REFUTED)
    notes = [
        f"{', '.join(f'{results[result]} {result}' for result in RESULTS)}.",
        "Each proof has a certificate that passed the checker." * bool(results[PROVEN]),
        "`refuted` means that the side has no win. That is the solver's word, with no certificate."
        * any(attempt.result == REFUTED for attempt in attempts),
        f"`unknown` is no verdict: {'; or '.join(reasons)}." * bool(reasons),
    ]
    return paragraphs(
        f"Proof search in {variant}, with {format_count(run.header.settings['budget'])} nodes for each side",
        table(["Id", "Result", "Nodes", "Proof moves", "Opening"], rows),
        wrapped(printable(sentences(*notes))),
    )


def outcome_words(outcome: ProofOutcome) -> str:
    if outcome.proven:
        return f"proven: {outcome.headline.attacker.title()} wins"
    return ", ".join(f"{attempt.attacker.title()} {attempt.result}" for attempt in outcome.attempts)


def verification_text(results: Sequence[Verification], with_engine: bool) -> str:
    counts = Counter(result.status for result in results)
    valid = [[result.label, result.size or 0, result.detail] for result in results if result.status == VALID]
    skipped = Counter(result.detail for result in results if result.status == SKIPPED)
    reasons = "; ".join(f"{count}: {reason}" for reason, count in skipped.items())
    checkers = "the referee, with the engine as a second witness" if with_engine else "the referee"
    repeats = counts[VALID] - distinct_claims(results)
    return paragraphs(
        table(["Certificate", "Moves", "Proves"], valid) if valid else "",
        "\n".join(
            printable(f"INVALID {each.label}: {each.detail}") for each in results if each.status == INVALID
        ),
        f"{plural(counts[VALID] + counts[INVALID], 'certificate')} checked by {checkers}.\n"
        + ", ".join(f"{counts[status]} {status}" for status in STATUSES)
        + (f" ({reasons})." if reasons else ".")
        + f"\nOf the valid ones, {repeats:,} only repeated another's claim." * bool(repeats),
    )
