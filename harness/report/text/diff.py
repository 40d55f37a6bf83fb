"""The outcome of a differential test."""

from harness.counts import plural
from harness.diff.batches import ENDING_SAMPLE, Finding
from harness.diff.compare import Diff
from harness.diff.fuzz import FROM_A_PLACEMENT, FROM_THE_START
from harness.diff.situations import situations_for
from harness.diff.summary import convention_rows, situation_counts
from harness.report.text.games import wrapped
from harness.report.text.table import paragraphs, table

GROUPS_DRAWN = 5


def diff_text(diff: Diff) -> str:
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


def _coverage(diff: Diff) -> str:
    if not diff.scope.fuzz:
        return ""
    counts, meanings = situation_counts(diff), situations_for(diff.parties.variant).possible
    rows = ([name, count, meanings.get(name, "")] for name, count in counts.items())
    never = ", ".join(name for name, count in counts.items() if not count) or "none"
    sources = diff.evidence.sources
    return paragraphs(
        f"Seed {diff.scope.seed} gave {plural(sources[FROM_THE_START], 'position')} from random games, "
        f"and {sources[FROM_A_PLACEMENT]:,} from random placements and play after them.",
        table(["Situation", "Positions", ""], rows),
        wrapped(f"Never reached: {never}."),
    )


def _verdict(diff: Diff) -> str:
    evidence, scope, parties = diff.evidence, diff.scope, diff.parties
    depth = f" to depth {scope.depth}" if scope.depth > 1 else ""
    lines = [f"Referee: {diff.referee_name}. Engine: {diff.engine_name}."]
    if parties.engine_variant != parties.variant:
        lines[0] += " The engine has a stanza of its own."
    if diff.endings_compared:
        which = f" (ended, nearly drawn, and 1 in {ENDING_SAMPLE} of the rest)" if scope.fuzz else ""
        other = ", not by the engine under test" if parties.engine.path or parties.program else ""
        lines.append(
            f"Game ends were judged by pyffish{other}, in {plural(evidence.endings, 'position')}{which}."
        )
    else:
        lines.append("Game ends were not compared, since the referee has no `outcome`.")
    if len(evidence.findings) >= scope.limit:
        lines.append(
            f"The test stopped at the limit of {plural(scope.limit, 'disagreement')}, which --limit raises."
        )
    lines.append(
        f"{parties.variant}: {plural(evidence.positions, 'position')} compared{depth}, "
        f"{plural(len(evidence.findings), 'disagreement')}."
    )
    return "\n".join(map(wrapped, lines))
