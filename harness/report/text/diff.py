"""The result of a diff, for a terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence

from harness.counts import plural
from harness.diff.batches import FULL_SAMPLE, Finding
from harness.diff.checks import CHECKS
from harness.diff.compare import Comparison, grouped
from harness.diff.fuzz import FROM_A_PLACEMENT, FROM_THE_START
from harness.diff.situations import situations_for
from harness.diff.summary import check_rows, convention_rows, situation_counts
from harness.engine.known_fault import KnownFault
from harness.report.text.layout import paragraphs, table, wrapped

GROUPS_DRAWN = 5


def diff_text(diff: Comparison) -> str:
    conventions = (
        wrapped(f"Known convention {row['name']}, {plural(row['count'], 'time')}. {row['description']}")
        for row in convention_rows(diff)
    )
    return paragraphs(
        _fuzzing(diff),
        *conventions,
        _listed("The baseline has this too" if diff.baseline_name else "No failure", diff.evidence.known),
        _listed("Mended", diff.evidence.mended),
        _findings(diff),
        _beside_the_baseline(diff),
        _checks(diff),
        _verdict(diff),
    )


def _findings(diff: Comparison, drawn: int = GROUPS_DRAWN) -> str:
    groups = list(grouped(diff.evidence.findings).items())
    undrawn = [[len(group), words, group[0].shrunk.line] for words, group in groups[drawn:]]
    return paragraphs(
        *(_group(words, group) for words, group in groups[:drawn]),
        table(["Cases", "Further groups", "Smallest case"], undrawn) if undrawn else "",
    )


def _group(words: str, group: list[Finding]) -> str:
    shrunk, found = group[0].shrunk, group[0].found
    lines = [f"-- {plural(len(group), 'case')}. {words}", "", shrunk.describe()]
    if found.fen != shrunk.fen:
        lines.append(f"{'Cut down from:':<18}{found.fen}")
    return "\n".join(lines)


def _fuzzing(diff: Comparison) -> str:
    if not diff.scope.fuzz:
        return ""
    meanings, sources = situations_for(diff.parties.variant).possible, diff.evidence.sources
    rows = ([name, count, meanings.get(name, "")] for name, count in situation_counts(diff).items())
    ending = f", and {sources[FROM_A_PLACEMENT]:,} from built or random placements and play after them."
    if diff.scope.reachable:
        ending = ". --any-position adds placements that no game reaches."
    from_games = f"{plural(sources[FROM_THE_START], 'position')} from random games"
    seed = f"Seed {diff.scope.seed} gave {from_games}{ending} One in {FULL_SAMPLE} got every check."
    return paragraphs(wrapped(seed), table(["Situation", "Positions", ""], rows))


def _listed(title: str, findings: Sequence[Finding]) -> str:
    return "\n\n".join(
        wrapped(f"{title}, in {plural(len(group), 'position')}. {words}") + f"\n  {group[0].shrunk.line}"
        for words, group in grouped(findings).items()
    )


def _beside_the_baseline(diff: Comparison) -> str:
    if diff.baseline_obstacle:
        return wrapped(f"The baseline was not compared. {diff.baseline_obstacle}")
    if not diff.baseline_name:
        return ""
    evidence, rivalry = diff.evidence, diff.evidence.rivalry
    searches = f"Their searches are identical in all {plural(rivalry.searches, 'position')}."
    if not rivalry.searches:
        searches = "Their searches were not compared, since no position could be searched."
    elif rivalry.searches_differing:
        share = f"{rivalry.searches_differing:,} of {rivalry.searches:,}"
        searches = f"Their searches differ in {share}, such as {rivalry.example}"
    perfts = f"{rivalry.perfts_differing:,} of {plural(rivalry.perfts, 'position')}"
    lines = [
        f"Baseline: {diff.baseline_name}. {len(evidence.known):,} known, {len(evidence.mended):,} mended.",
        f"The two builds' perft differs in {perfts}.",
        searches,
        f"Speed against the baseline: {_speed(diff)}." if diff.speed else "",
    ]
    return "\n".join(filter(None, lines))


def _speed(diff: Comparison) -> str:
    speed = diff.speed
    return f"{speed.ratio:.2f} times (95% interval {speed.low:.2f} to {speed.high:.2f})" if speed else ""


def _checks(diff: Comparison) -> str:
    counts = {check.name: check.counts for check in CHECKS}
    rows = []
    for row in check_rows(diff):
        declined = f"; yours declined {row['declined']:,}" if row["declined"] else ""
        words = f"not made: {row['not_made']}" if row["not_made"] else counts[row["name"]] + declined
        rows.append([row["name"], "" if row["not_made"] else f"{row['count']:,}", words])
    return table(["Check", "Count", ""], rows)


def _reach(diff: Comparison) -> str:
    """One position of a user's is not expected to show every situation."""
    counts = situation_counts(diff)
    if diff.scope.size == 1 or not counts:
        return ""
    never = [name for name, count in counts.items() if not count]
    reached = f"{len(counts) - len(never)} of the rules' {len(counts)} situations were reached."
    return f"{reached} Never reached: {', '.join(never) or 'none'}."


def _verdict(diff: Comparison) -> str:
    evidence, scope, parties = diff.evidence, diff.scope, diff.parties
    one, other = (name.removeprefix("the ").capitalize() for name in parties.names)
    lines = [_reach(diff), f"{one}: {diff.referee_name}. {other}: {diff.engine_name}."]
    if parties.engine_variant != parties.variant:
        lines[-1] += " The engine has a stanza of its own."
    if evidence.added:
        checked = "had their moves compared" if scope.further else "got every check"
        lines.append(f"Besides the listed ones, {plural(evidence.added, 'built position')} {checked}.")
    if parties.endings == "mates":
        lines.append("Of the endings, only mates and stalemates were held against yours.")
    elif parties.has_own and any(each.found.kind == "result" for each in evidence.findings):
        lines.append("If yours judges only mates and stalemates, add --endings mates.")
    if not (diff.with_history or diff.obstacles["ending"]):
        lines.append("Your `outcome` takes no history, so repetition was not tested.")
    if evidence.declined:
        declined = plural(evidence.declined, "position")
        lines.append(f"Yours declined {declined}, such as {evidence.first_declined}")
    if evidence.has_crashed:
        lines.append("The test stopped where the engine died or hung.")
    elif len(evidence.findings) >= scope.limit:
        limit = plural(scope.limit, "disagreement")
        lines.append(f"The test stopped at the limit of {limit}, which --limit raises.")
    depth = f" to depth {scope.depth}" if scope.depth > 1 else ""
    known = f", besides {len(evidence.known):,} known" if evidence.known else ""
    compared, found = plural(evidence.positions, "position"), plural(len(evidence.findings), "disagreement")
    lines.append(f"{parties.variant}: {compared} compared{depth}, {found}{known}.")
    return "\n".join(map(wrapped, filter(None, lines)))


def diffs_text(diffs: Sequence[Comparison], errors: Mapping[str, str]) -> str:
    """For several variants: the smallest case of each that fails, a row for each, and the totals."""
    failed = [diff for diff in diffs if diff.evidence.findings]
    return paragraphs(
        *(_findings(diff, drawn=1) for diff in failed),
        *(_changes(diff) for diff in diffs),
        _variant_table(diffs) if diffs else "",
        _known_faults(diffs),
        "\n".join(wrapped(f"{name} could not be tested: {error}") for name, error in errors.items()),
        _totals(diffs) if diffs else "",
        wrapped(diffs_headline(diffs, errors)),
    )


def _changes(diff: Comparison) -> str:
    """What was mended, and what the baseline has too that is no documented fault."""
    evidence, name = diff.evidence, diff.parties.variant.name
    shared = [finding for finding in evidence.known if not finding.found.fault]
    return paragraphs(
        _listed(f"The baseline has this too in {name}", shared), _listed(f"Mended in {name}", evidence.mended)
    )


def _variant_table(diffs: Sequence[Comparison]) -> str:
    head = ["Variant", "Positions", "Disagreements", "Known"]
    has_baseline = any(diff.baseline_name for diff in diffs)
    head += ["Mended", "Perft", "Searches", "Speed"] if has_baseline else []
    rows = []
    for diff in diffs:
        evidence, rivalry = diff.evidence, diff.evidence.rivalry
        row: list[object] = [diff.parties.variant.name, evidence.positions, len(evidence.findings)]
        row.append(len(evidence.known))
        if diff.baseline_name:
            perft = "differs" if rivalry.perfts_differing else "same"
            searches = "differ" if rivalry.searches_differing else "identical"
            alike = [perft if rivalry.perfts else "", searches if rivalry.searches else ""]
            row += [len(evidence.mended), *alike, _speed(diff)]
        elif has_baseline:
            row += ["", "", "", "the baseline cannot play it"]
        rows.append([*row, ", ".join(name for name, count in situation_counts(diff).items() if not count)])
    return table([*head, "Never reached"], rows)


def _known_faults(diffs: Sequence[Comparison]) -> str:
    variants: dict[KnownFault, dict[str, None]] = {}
    for diff in diffs:
        for fault in filter(None, (finding.found.fault for finding in diff.evidence.known)):
            variants.setdefault(fault, {})[diff.parties.variant.name] = None
    return "\n".join(
        wrapped(f"The known engine fault {fault.name}, in {', '.join(names)}. {fault.words}")
        for fault, names in variants.items()
    )


def _totals(diffs: Sequence[Comparison]) -> str:
    rows = []
    for check in CHECKS:
        count = sum(diff.evidence.coverage.compared[check.name] for diff in diffs)
        obstacles = Counter(filter(None, (diff.obstacles[check.name] for diff in diffs)))
        words = [check.counts] if count else []
        words += [f"not made in {plural(times, 'variant')}: {why}" for why, times in obstacles.items()]
        rows.append([check.name, f"{count:,}", "; ".join(words)])
    return table(["Check", "Count", ""], rows)


def diffs_headline(diffs: Sequence[Comparison], errors: Mapping[str, str]) -> str:
    failed = [diff.parties.variant.name for diff in diffs if diff.evidence.findings]
    positions = sum(diff.evidence.positions for diff in diffs)
    found = sum(len(diff.evidence.findings) for diff in diffs)
    text = f"{plural(len(diffs), 'variant')}: {plural(positions, 'position')} compared, "
    text += plural(found, "disagreement")
    text += f", in {', '.join(failed)}." if failed else "."
    return f"{text} {len(errors):,} could not be tested." if errors else text
