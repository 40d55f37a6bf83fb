"""The verdict on a rule set, how strong it is, and what it rests on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from harness.analysis.chain_values import ChainValues
from harness.analysis.game_pools import Pool, pools
from harness.analysis.scoring import MatchSummary
from harness.counts import format_count, plural
from harness.game import Game
from harness.report.diffs import DiffRun
from harness.report.games import game_value
from harness.report.openings import OpeningRow, OpeningTable
from harness.report.rulesets import VariantEvidence
from harness.report.skill import skill_grounds, skill_headline, widest_gap
from harness.report.survey.conclusion import verdict_alone
from harness.report.text.chain import dispute_text, firmness_text, solvers_word, verdict_text
from harness.report.text.games import engine_caveat
from harness.report.text.layout import sentences
from harness.report.text.match import elo_line, score_line
from harness.rules import DRAW, Side, SideNames, Value
from harness.store.specs import BUILT_IN, Evaluator, PuzzlesSpec, SelfplaySpec

#: The strengths of evidence, by the names that the style sheet knows.
STRENGTHS = {
    "proven": "Proven",
    "computed": "Computed, not proven",
    "solver": "The solver's word, not proof",
    "engine": "Engine evidence, not proof",
    "learned": "The learned player's evidence, not proof",
    "sample": "A sample, not proof",
    "open": "Not settled",
    "fault": "Rules in dispute",
}
#: More matches than this are only counted beside the verdict.
MATCHES_IN_WORDS = 3


@dataclass(frozen=True)
class Verdict:
    headline: str
    strength: str
    explanation: str
    #: Each sort of evidence, and what it shows.
    grounds: list[tuple[str, str]] = field(default_factory=list)
    value: Value = None

    @property
    def strength_words(self) -> str:
        return STRENGTHS[self.strength]


def verdict_on(rules: VariantEvidence, diffs: Sequence[DiffRun]) -> Verdict:
    own = [diff for diff in diffs if diff.variant == rules.variant.as_the_engine_knows_it]
    grounds = [
        ("How firm", _firmness(rules.table)),
        ("Proofs", _proofs(rules)),
        ("The solver's word", _refutations(rules)),
        ("Engine games", _games(rules, BUILT_IN)),
        *((f"The {each}", _other_games(rules, each)) for each in _other_evaluators(rules)),
        *(skill_grounds(rules.tournaments) if _asks_about_skill(rules) else ()),
        ("Matches", _matches(rules)),
        ("Rules check", agreement(own).explanation if own else ""),
        ("Caution", " ".join(note for run in rules.runs for note in run.index.notes)),
    ]
    finding = _finding(rules)
    engine_took_part = rules.variant.missing_keys or any(run.spec.engines for run in rules.runs)
    caveat = engine_caveat(rules.variant) if engine_took_part else ""
    shown = [(title, text) for title, text in grounds if text]
    return replace(finding, explanation=sentences(finding.explanation, caveat), grounds=shown)


def agreement(diffs: Sequence[DiffRun]) -> Verdict:
    """The verdict of differential tests."""
    # A longer test from one seed takes in a shorter one.
    finished = [diff for diff in diffs if diff.positions is not None]
    finished.sort(key=lambda diff: diff.positions or 0)
    done = list({(diff.variant, diff.stream): diff for diff in finished}.values())
    if not done:
        return Verdict("No result yet", "open", "The differential test has not finished.")
    found, variants = sum(diff.disagreements for diff in done), len({diff.variant for diff in done})
    cautions = dict.fromkeys(filter(None, (diff.variant.refereeing_note for diff in done)))
    has_another_party = cautions or any(diff.has_own_party for diff in done)
    parties = "two parties" if has_another_party else "referee and the engine"
    words = (
        f"{plural(found, 'disagreement')} between the {parties} in "
        f"{plural(sum(diff.positions or 0 for diff in done), 'position')}"
        f"{f' of {variants} variants' if variants > 1 else ''}."
    )
    words = sentences(words, *cautions) if variants == 1 else words
    if found:
        return Verdict(f"The {parties} disagree", "fault", words)
    return Verdict(f"The {parties} agree", "sample", words)


def _asks_about_skill(rules: VariantEvidence) -> bool:
    """A game of chance has no value to find."""
    return rules.variant.family.has_chance and bool(rules.tournaments)


def _finding(rules: VariantEvidence) -> Verdict:
    if _asks_about_skill(rules):
        return Verdict(skill_headline(rules.tournaments[0]), "sample", widest_gap(rules.tournaments[0]))
    table, openings = rules.table, rules.openings
    start = openings.rows.get(Game(rules.variant).line())
    if start and start.proof:
        words = "A certificate from the start position answers every defence, and has passed the checker."
        if start.proof.value == DRAW:
            words = "For each side, a certificate shows that it cannot win. Both have passed the checker."
        return Verdict(
            _headline(start.proof.value, rules.variant.sides), "proven", words, value=start.proof.value
        )
    if start and start.solvers_word and not (table and table.proven[table.chain.root]):
        value, words = (
            start.solvers_word.value,
            solvers_word(start.solvers_word.value, computed=start.solvers_word.is_computed),
        )
        return Verdict(
            _headline(value, rules.variant.sides),
            "computed" if start.solvers_word.is_computed else "solver",
            words,
            value=value,
        )
    if table and table.value:
        return _chain_verdict(table)
    if table:
        return Verdict("The start is still open", "open", verdict_text(table))
    if len(openings.rows) == 1 and (best := (row := next(iter(openings.rows.values()))).best):
        words = "This is the value of that opening, and not of the start."
        words = sentences(
            solvers_word(best.value, computed=best.is_computed) if row.solvers_word else "", words
        )
        return Verdict(
            f"After {row.text}: {rules.variant.sides.value(best.value)}", _strength(openings), words
        )
    if openings.rows:
        total, strength = len(openings.rows), _strength(openings)
        headline = (
            f"{plural(total, 'opening')}: {_split(_values(openings.rows.values()), rules.variant.sides)}"
        )
        budgets = sorted({row.best.nodes for row in openings.played if row.best})
        mixed = f"The games were played at unlike budgets: {', '.join(map(format_count, budgets))} nodes."
        words = "Each value is that of its own opening, and not of the start."
        headline += " (at unlike budgets)" if len(budgets) > 1 else ""
        return Verdict(headline, strength, sentences(words, mixed if len(budgets) > 1 else ""))
    if rules.surveyed:
        headline, words = verdict_alone(rules.surveyed)
        return Verdict(headline, "computed" if rules.surveyed.survey.solved else "sample", words)
    if not (runs := [run for run in rules.runs if not isinstance(run.spec, PuzzlesSpec)]):
        if not (found_puzzles := sum(len(run.puzzles) for run in rules.runs)):
            return Verdict("No puzzles", "open", "The search has found none, or has not finished.")
        words = "Each has a winning move with a checked proof. That it is the only one is the solver's word."
        return Verdict(plural(found_puzzles, "puzzle"), "solver", words)
    if len(runs) == 1 and (match := runs[0].match) and match.a != match.b:
        score = f"{match.wins + match.draws / 2:g} of {match.games:,}"
        return Verdict(f"{match.a} scores {score} against {match.b}", "sample", elo_line(match))
    if not (found := pools(rules.runs)):
        return Verdict("No result yet", "open", "No game or proof search has finished.")
    return _verdict_of_games(found, rules.variant.sides)


def _verdict_of_games(found: Sequence[Pool], sides: SideNames) -> Verdict:
    """The headline counts every game, but adds up only results that were reached under the same settings."""
    total, copies = sum(len(pool.games) for pool in found), sum(pool.copies for pool in found)
    largest, *others = sorted(found, key=lambda pool: -len(pool.games))
    words = sentences(
        "These games show how their players fare. They do not say who wins with best play.",
        f"{plural(copies, 'copy', 'copies')} of a game did not count." if copies else "",
        *(f"Apart from them: {_pool_line(pool, sides)}." for pool in others),
    )
    if others:
        return Verdict(f"{_pool_line(largest, sides)} ({total:,} games in all)", "sample", words)
    is_selfplay = isinstance(largest.runs[0].spec, SelfplaySpec)
    return Verdict(_pool_line(largest, sides, named=is_selfplay), "sample", words)


def _headline(value: Value, sides: SideNames) -> str:
    return "A draw" if value == DRAW else sides.value(value)


def _strength(openings: OpeningTable) -> str:
    """That of the weakest of their values."""
    if openings.played:
        return "engine"
    if openings.unknown:
        return "open"
    if not openings.unproven:
        return "proven"
    return "computed" if all(row.best and row.best.is_computed for row in openings.unproven) else "solver"


def _pool_line(pool: Pool, sides: SideNames, *, named: bool = True) -> str:
    counts = Counter(map(game_value, pool.games))
    players = f" of {pool.name}" if named else ""
    return f"{plural(len(pool.games), 'game')}{players}: {_split(counts, sides, 'unfinished')}"


def _chain_verdict(table: ChainValues) -> Verdict:
    ends, proven = len(table.chain.distinct_endpoints), sum(value != DRAW for value in table.proofs.values())
    chain = f"The game opens with compulsory captures, which can end in {plural(ends, 'way')}: its endpoints."
    if table.proven[table.chain.root]:
        words = f"{chain} Checked proofs alone decide the start, with no engine game."
        return Verdict(
            f"{table.words(table.value)} by force".capitalize(), "proven", words, value=table.value
        )
    if table.solved[table.chain.root]:
        return Verdict(
            _headline(table.value, table.chain.variant.sides),
            "solver",
            sentences(chain, solvers_word(table.value)),
            value=table.value,
        )
    words = sentences(
        chain,
        f"In {proven} of them, one side is proven to win." if proven else "",
        f"With the best captures on both sides, play reaches only {len(table.survivors)} of them."
        if table.survivors
        else "",
        f"The result is from games of the {table.evaluator} against itself, and better play could upset it.",
        "The engine used its built-in evaluation." if table.evaluator == BUILT_IN else "",
    )
    result = "a draw" if table.value == DRAW else f"a win for {table.chain.variant.sides[str(table.value)]}"
    firmness = "and more thought has not changed that" if table.is_firm else "but that is not yet firm"
    strength = "learned" if table.evaluator.learned else "engine"
    return Verdict(f"It looks like {result}, {firmness}", strength, words, value=table.value)


def _firmness(table: ChainValues | None) -> str:
    if not table or not table.rests_on:
        return ""
    basis = f"The value rests on the {table.basis(table.chain.root)}."
    return sentences(basis, firmness_text(table), dispute_text(table))


def _values(rows: Iterable[OpeningRow]) -> Counter[Value]:
    return Counter(row.best.value if row.best else None for row in rows)


def _split(counts: Counter[Value], sides: SideNames, rest: str = "unknown") -> str:
    names: dict[Value, str] = {side: f"won by {sides[side]}" for side in Side}
    names |= {DRAW: "drawn", None: rest}
    return ", ".join(f"{counts[value]:,} {name}" for value, name in names.items() if counts[value])


def _noun(rules: VariantEvidence) -> str:
    only_endpoints = rules.table and rules.openings.rows.keys() <= set(rules.table.chain.openings())
    return "endpoint" if only_endpoints else "opening"


def _proofs(rules: VariantEvidence) -> str:
    proven = rules.openings.proven
    if not proven:
        return "None." if rules.openings.rows else ""
    total = len(
        rules.table.chain.numbers if rules.table and _noun(rules) == "endpoint" else rules.openings.rows
    )
    return (
        f"{len(proven):,} of {plural(total, _noun(rules))}: {_split(_values(proven), rules.variant.sides)}. "
        "Each certificate was checked again for this report."
    )


def _refutations(rules: VariantEvidence) -> str:
    computed = [row for row in rules.openings.unproven if row.best and row.best.is_computed]
    drawn, noun = len(rules.openings.unproven) - len(computed), _noun(rules)
    return sentences(
        f"{plural(drawn, noun)} drawn: both sides are refuted, with no certificate to check."
        if drawn
        else "",
        f"{plural(len(computed), noun)} computed: {_split(_values(computed), rules.variant.sides)}."
        if computed
        else "",
    )


def _games(rules: VariantEvidence, evaluator: Evaluator) -> str:
    said = []
    if played := [cell for row in rules.openings.played if (cell := row.game(evaluator))]:
        values = Counter(cell.value for cell in played)
        said.append(
            f"{plural(len(played), _noun(rules))} with no proof: {_split(values, rules.variant.sides)}."
        )
    said += _reliability(rules.openings, evaluator)
    if selfplay := pools(run for run in rules.selfplay if run.evaluator == evaluator):
        games = (game for pool in selfplay for game in pool.games)
        results = (f"{game.result(rules.variant.sides)} with {game.players[Side.RED]}" for game in games)
        said.append(f"Self-play: {'; '.join(results)}.")
    return sentences(*said)


def _other_evaluators(rules: VariantEvidence) -> list[Evaluator]:
    return sorted({run.evaluator for run in rules.runs} - {BUILT_IN})


def _other_games(rules: VariantEvidence, evaluator: Evaluator) -> str:
    """They are kept apart from those by the engine's built-in evaluation, and set beside them."""
    sides = rules.variant.sides
    usual = "the built-in evaluation" if evaluator.eval_file else "the engine"
    both = [
        (row.number, own.value, other.value)
        for row in rules.openings.played
        if (own := row.game(evaluator)) and (other := row.game(BUILT_IN))
    ]
    differences = "; ".join(
        f"{_noun(rules)} {number} ({sides.value(own)}, and for {usual} {sides.value(other)})"
        for number, own, other in both
        if own != other
    )
    table = next((each for each in rules.other_tables if each.evaluator == evaluator), None)
    return sentences(
        _games(rules, evaluator),
        f"With both at their highest budgets, it differs from {usual} at {differences}."
        if differences
        else (f"It agrees with {usual} on each." if both else ""),
        f"By its games, the start is: {sides.value(table.value)}." if table and table.value else "",
    )


def _reliability(openings: OpeningTable, evaluator: Evaluator) -> Iterator[str]:
    if tested := [budget for budget in openings.budgets if budget.proven and budget.evaluator == evaluator]:
        best = tested[-1]
        share = f"{len(best.overruled)} of {plural(best.proven, 'game')}"
        yield f"Where there is a proof, it overrules {share} at {best.nodes} nodes."
    for change in (each for each in openings.changes if each.low.evaluator == evaluator):
        yield (
            f"From {change.low.nodes} to {change.high.nodes} nodes"
            f"{'' if change.low.net == change.high.net else ' and another net'}, "
            f"{len(change.rows)} of {plural(change.compared, 'result')} changed."
        )


def _matches(rules: VariantEvidence) -> str:
    if len(rules.matches) > MATCHES_IN_WORDS:
        games = sum(len(pool.games) for pool in pools(rules.matches))
        return f"{len(rules.matches)} matches, of {games:,} games in all."
    matches = {run.key: run.match for run in rules.matches if run.match}
    pairings = Counter((match.a, match.b) for match in matches.values())
    # Only their runs' names tell two matches of the same players apart.
    return " ".join(
        (f"({key}) " if pairings[match.a, match.b] > 1 else "") + _match_line(match, rules.variant.sides)
        for key, match in matches.items()
    )


def _match_line(match: MatchSummary, sides: SideNames) -> str:
    """Between equal players, only the colours matter."""
    if match.a != match.b:
        return score_line(match)
    counts = Counter[Value]({Side.RED: match.red, Side.BLACK: match.black, DRAW: match.draws})
    return f"With {match.a} on both sides: {_split(counts, sides)}."
