"""A survey's tables. Rule sets are rows, in the order in which they were given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from harness.analysis.key_effects import Effect
from harness.analysis.statistics import Estimate
from harness.counts import format_count, plural
from harness.report.survey.figures import (
    EFFECT_WORDS,
    EFFECTS,
    FIGURES,
    PERCENT,
    SIGNED,
    TENTHS,
    Spelling,
    interval_text,
)
from harness.report.surveys import Comparison, Surveyed
from harness.rules.words.phrases import listed

if TYPE_CHECKING:
    from harness.analysis.survey import Endgame

MAIN_FIGURES = ("weaker_side_wins", "red_score", "draw_rate", "plies", "skill")
#: The sets of final material that are shown.
ENDGAMES = 3


@dataclass(frozen=True)
class Cell:
    label: str
    value: str = ""
    #: Its interval, or whatever else follows the value.
    detail: str = ""
    link: str = ""
    estimate: Estimate | None = None

    @property
    def text(self) -> str:
        return f"{self.value} {self.detail}".strip()


@dataclass(frozen=True)
class Row:
    name: str
    cells: list[Cell]
    rank: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    #: What a row is.
    heading: str
    rows: list[Row]
    note: str = ""

    @property
    def labels(self) -> list[str]:
        return [cell.label for cell in self.rows[0].cells]

    def place(self, column: int, value: float | None, *, high: bool = False) -> float:
        """Where a value lies on the column's own axis, in percent. An open end reaches the edge."""
        estimates = filter(None, (row.cells[column].estimate for row in self.rows))
        known = [0, *(each for e in estimates for each in (e.value, e.low, e.high) if each is not None)]
        least, span = min(known), max(known) - min(known)
        return 100.0 * high if value is None else round(100 * (value - least) / (span or 1), 1)


@dataclass(frozen=True)
class Details:
    """What differs in kind from one rule set to the next, so that it makes no columns."""

    #: By heading: the piece values in pawns or in the weakest piece, and in Elo.
    pieces: dict[str, list[Cell]]
    #: A cell for each run that they rest on.
    piece_games: list[Cell]
    endings: list[Cell]
    endgames: list[Cell]


def figure_tables(comparison: Comparison) -> list[Table]:
    """The figures that the verdict rests on, and then the others."""
    ranks = [standing.rank for standing in comparison.standings.values()]
    words, main, others = _label_words(comparison), [], []
    for each, rank in zip(comparison.rule_sets, ranks, strict=True):
        cells = {key: _figure(each, key, style.label.format(**words)) for key, style in FIGURES.items()}
        ids = each.survey.figures["plies"].ids
        games = Cell("Games", f"{len(ids):,}", link=each.link("equal", ids))
        shown = "" if len(ranks) == 1 else f"{rank}=" if ranks.count(rank) > 1 else str(rank)
        main.append(Row(each.name, [games, *map(cells.pop, MAIN_FIGURES)], shown))
        others.append(Row(each.name, list(cells.values())))
    return [Table(f"At {words['high']} a move", "Rule set", main), Table("More figures", "Rule set", others)]


def effect_tables(comparison: Comparison) -> list[Table]:
    """Each key's own effects, and those interactions that stand out."""
    if not comparison.effects:
        return []
    words = _label_words(comparison)
    together = [_effect_row(each, words) for each in comparison.interactions if each.clear]
    note = (
        "Each row is averaged over the rule sets that differ in that key alone. "
        "Scores and draws are in percentage points."
    )
    note += f" {_clear_effects(comparison.effects, words)}"
    if comparison.interactions and not together:
        note += " No two keys clearly act together."
    tables = [
        Table("What each key does", "Change", [_effect_row(each, words) for each in comparison.effects], note)
    ]
    if together:
        note = "This is what the two changes do together, beyond the sum of what each does alone."
        note += f" {_clear_effects(comparison.interactions, words)}"
        tables.append(Table("Keys that act together", "Changes", together, note))
    return tables


def details(each: Surveyed) -> Details:
    survey, values = each.survey, each.survey.piece_values
    letters = sorted(values.elo, key=lambda letter: values.elo[letter].value)
    pieces = {}
    if others := [letter for letter in letters if values.unit not in (None, letter)]:
        relative = [_relative(survey.piece_names[letter], values.relative[letter]) for letter in others]
        pieces[f"Piece values, where the {survey.piece_names[values.unit or '']} is 1"] = relative
    if letters:
        in_elo = [_cell(survey.piece_names[letter], values.elo[letter], SIGNED) for letter in letters]
        pieces["Piece values in Elo"] = in_elo
    runs = {"odds": "at odds", "equal": "between equals", "equal-low": "at a tenth of the nodes"}
    return Details(
        pieces=pieces,
        piece_games=[
            Cell(words, plural(len(ids), "game"), link=each.link(part, ids))
            for part, words in runs.items()
            if (ids := survey.piece_games[part])
        ],
        endings=[
            Cell(reason, PERCENT(len(ids) / survey.contender.tally.games), link=each.link("equal", ids))
            for reason, ids in survey.endings.items()
        ],
        endgames=[_endgame(each, found) for found in survey.endgames[:ENDGAMES]],
    )


def _relative(name: str, value: Estimate) -> Cell:
    is_unbounded = value.low is None and value.high is None
    return Cell(name, TENTHS(value.value), "?" if is_unbounded else interval_text(value, TENTHS))


def _endgame(each: Surveyed, found: "Endgame") -> Cell:
    sides, tally = each.survey.variant.sides, found.tally
    counts = {f"won by {sides.red}": tally.red, f"won by {sides.black}": tally.black, "drawn": tally.draws}
    results = ", ".join(f"{count} {result}" for result, count in counts.items() if count)
    return Cell(found.material, plural(tally.games, "game"), f"({results})", each.link("equal", found.ids))


def _label_words(comparison: Comparison) -> dict[str, str]:
    names = dict.fromkeys(each.survey.variant.sides.red for each in comparison.rule_sets)
    budget, *other_budgets = {each.survey.nodes for each in comparison.rule_sets}
    return {
        "red": listed([f"{name}'s" for name in names], "or"),
        "high": "each one's own nodes" if other_budgets else f"{format_count(budget)} nodes",
        "low": "a tenth" if other_budgets else f"{format_count(budget // 10)} nodes",
    }


def _cell(label: str, estimate: Estimate | None, spell: Spelling, link: str = "", mark: str = "") -> Cell:
    if not estimate:
        return Cell(label, "?")
    return Cell(label, spell(estimate.value), interval_text(estimate, spell) + mark, link, estimate)


def _figure(each: Surveyed, key: str, label: str) -> Cell:
    style, figure = FIGURES[key], each.survey.figures[key]
    link = each.link(style.part, figure.ids)
    return _cell(label, figure.estimate, style.spell, link, " ?" if figure.is_thin else "")


def _changes(effect: Effect) -> str:
    return ", with ".join(f"{each.key} {each.before} to {each.after}" for each in effect.changes)


def _clear_effects(effects: Sequence[Effect], words: dict[str, str]) -> str:
    def consequence(effect: Effect, measure: str) -> str:
        estimate = effect.estimates[measure]
        verb = "raises" if estimate and estimate.value > 0 else "lowers"
        return f"{verb} {EFFECT_WORDS[measure].format(**words)}"

    clear = [
        f"{_changes(each)} {listed([consequence(each, measure) for measure in each.clear])}"
        for each in effects
        if each.clear
    ]
    return f"Beyond luck: {'; '.join(clear)}." if clear else "No effect stands out from luck yet."


def _effect_row(effect: Effect, words: dict[str, str]) -> Row:
    cells = [
        _cell(style.label.format(**words), effect.estimates[measure], style.spell)
        for measure, style in EFFECTS.items()
    ]
    return Row(_changes(effect), cells)
