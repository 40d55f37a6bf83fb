"""The outcome of a differential test."""

from harness.counts import plural
from harness.diff.compare import Diff
from harness.report.text.table import paragraphs

SHOWN = 3


def diff_text(diff: Diff) -> str:
    found = diff.disagreements
    verdict = (
        f"{diff.variant.name}: {plural(diff.positions, 'position')} compared with {diff.engine_name}, "
        f"{plural(len(found), 'disagreement')}."
    )
    more = f" The first {SHOWN} are shown, and --json lists them all." if len(found) > SHOWN else ""
    return paragraphs(*(disagreement.describe() for disagreement in found[:SHOWN]), verdict + more)
