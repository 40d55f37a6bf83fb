"""Surveys side by side: the rows of their table, and their findings in words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from harness.analysis.statistics import Estimate
from harness.counts import format_count, plural
from harness.game import Game
from harness.report.runs import ShownRun, of_kind
from harness.store.specs import Evaluator, Spec, SurveySpec

if TYPE_CHECKING:
    from harness.analysis.survey import SurveyFigures

FAIR_SCORE = 0.55
THIN_NOTE = (
    "In brackets are 95% intervals. "
    "A figure with ? has too few games behind it, and ... is an end that they do not bound."
)

_PERCENT, _WHOLE, _TENTHS, _SIGNED = "{:.0%}".format, "{:.0f}".format, "{:.1f}".format, "{:+z.0f}".format
#: By key: the label, the format, the part of the survey that it comes from, and the games of that to show.
_FIGURES: dict[str, tuple[str, Callable[[float], str], str, dict[str, str]]] = {
    "draw_rate_low": ("Draws at {low}", _PERCENT, "equal-low", {"Result": "Draw"}),
    "draw_rate": ("Draws at {high}", _PERCENT, "equal", {"Result": "Draw"}),
    "red_score_low": ("Red's score at {low}", _PERCENT, "equal-low", {}),
    "red_score": ("Red's score at {high}", _PERCENT, "equal", {}),
    "skill": ("Elo for 10x nodes", _SIGNED, "skill", {}),
    "plies": ("Plies", _WHOLE, "equal", {}),
    "branching": ("Legal moves", _TENTHS, "equal", {}),
    "forced_share": ("Forced moves", _PERCENT, "equal", {}),
    "decided_at": ("Winner known at", _PERCENT, "equal", {}),
    "comebacks": ("Lead changes", _TENTHS, "equal", {}),
}


@dataclass(frozen=True)
class Surveyed:
    name: str
    survey: "SurveyFigures"
    #: By part.
    runs: dict[str, ShownRun[SurveySpec]]

    @property
    def evaluator(self) -> Evaluator:
        return max(run.evaluator for run in self.runs.values())

    @property
    def player(self) -> str:
        return f"the {self.evaluator}"

    def link(self, part: str, **filters: str) -> str:
        """The address within the page of the list of those games."""
        run = self.runs.get(part)
        return f"#{urlencode({'games': '', 'Run': run.key, **filters})}" if run else ""


@dataclass(frozen=True)
class Cell:
    text: str = ""
    link: str = ""
    estimate: Estimate | None = None


@dataclass(frozen=True)
class Row:
    label: str
    cells: list[Cell]

    def place(self, value: float | None, *, high: bool = False) -> float:
        """Where a value lies on the row's own axis, in percent. An open end reaches the edge."""
        estimates = filter(None, (cell.estimate for cell in self.cells))
        known = [0, *(each for e in estimates for each in (e.value, e.low, e.high) if each is not None)]
        least, most = min(known), max([*known, 1])
        return 100.0 * high if value is None else round(100 * (value - least) / (most - least), 1)


def surveyed(name: str, runs: Sequence[ShownRun[Spec]]) -> Surveyed | None:
    """A rule set's survey at its highest budget."""
    own = [run for run in of_kind(runs, SurveySpec) if run.games]
    if not own:
        return None
    from harness.analysis.survey import EQUAL, survey_of  # It brings SciPy with it.

    first = max(own, key=lambda run: (run.budget, len(run.games) if run.spec.part == EQUAL else 0))
    alike = (run for run in own if (run.budget, run.spec.seed) == (first.budget, first.spec.seed))
    searcher = first.spec.net, first.builds
    parts = {run.spec.part: run for run in alike if (run.spec.net, run.builds) == searcher}
    games = {part: run.games for part, run in parts.items()}
    return Surveyed(name, survey_of(first.variant, first.budget, games), parts)


def _words(estimate: Estimate, spell: Callable[[float], str]) -> str:
    low, high = ("..." if each is None else spell(each).rstrip("%") for each in (estimate.low, estimate.high))
    return f"{spell(estimate.value)} ({low} to {high})"


def survey_rows(surveys: Sequence[Surveyed]) -> list[Row]:
    budgets = {each.survey.nodes for each in surveys}
    high, low = (
        ("the budget", "a tenth") if len(budgets) > 1 else (format_count(max(budgets) // n) for n in (1, 10))
    )

    def figure(each: Surveyed, key: str) -> Cell:
        (_, spell, part, filters), found = _FIGURES[key], each.survey.figures[key]
        words = _words(found.estimate, spell) if found.estimate else ""
        text = f"{words} ?".lstrip() if found.is_thin or not words else words
        return Cell(text, each.link(part, **filters), found.estimate)

    def ending(each: Surveyed, reason: str) -> Cell:
        count = each.survey.endings.get(reason)
        if not count:
            return Cell()
        return Cell(_PERCENT(count / sum(each.survey.endings.values())), each.link("equal", Ending=reason))

    def piece(each: Surveyed, name: str) -> Cell:
        names = each.survey.piece_names
        values = {names[letter]: value for letter, value in each.survey.piece_values.items()}
        value = values.get(name)
        return Cell(_words(value, _SIGNED), each.link("odds"), value) if value else Cell()

    def endgame(each: Surveyed, place: int) -> Cell:
        for found in each.survey.endgames[place : place + 1]:
            text = "{} +{red} -{black} ={draws}".format(found.material, **vars(found.tally))
            return Cell(text, each.link("equal", ids=",".join(map(str, found.ids))))
        return Cell()

    reasons = dict.fromkeys(reason for each in surveys for reason in each.survey.endings)
    pieces = dict.fromkeys(
        each.survey.piece_names[letter]
        for each in surveys
        for letter, _ in sorted(each.survey.piece_values.items(), key=lambda item: item[1].value)
    )
    return [
        Row(
            "Different games",
            [Cell(f"{each.survey.figures['plies'].games:,}", each.link("equal")) for each in surveys],
        ),
        *(
            Row(label.format(high=high, low=low), [figure(each, key) for each in surveys])
            for key, (label, *_) in _FIGURES.items()
        ),
        *(Row(f"Ends by {reason}", [ending(each, reason) for each in surveys]) for reason in reasons),
        *(
            Row(
                f"Elo for {'an' if name[0] in 'aeiou' else 'a'} {name}",
                [piece(each, name) for each in surveys],
            )
            for name in pieces
        ),
        *(
            Row(f"Final material {place + 1}", [endgame(each, place) for each in surveys])
            for place in range(3)
        ),
    ]


def favoured_side(survey: "SurveyFigures") -> str | None:
    """The side that surely scores more than the first mover does in chess."""
    score = survey.figures["red_score"].estimate
    if score and (score.low or 0) > FAIR_SCORE:
        return "red"
    return "black" if score and score.high is not None and score.high < 1 - FAIR_SCORE else None


def findings(survey: "SurveyFigures") -> list[str]:
    """Each is said only if the interval bears it out."""
    return [*_balance(survey), *_play(survey), *_caveats(survey)]


def _balance(survey: "SurveyFigures") -> Iterator[str]:
    keys = "red_score", "draw_rate", "draw_rate_low"
    score, draws, earlier = (survey.figures[key].estimate for key in keys)
    if not (score and draws):
        yield "No game between equals has finished."
        return
    start = [letter for letter in survey.variant.rules.start_fen.split()[0] if letter.isalpha()]
    alike = sorted(start) == sorted(map(str.swapcase, start))
    if side := favoured_side(survey):
        moves_first = side == Game(survey.variant).turn
        cause = "the first move is worth too much" if moves_first else "moving first is a burden"
        share = score.value if side == "red" else 1 - score.value
        cause = cause if alike else "the armies differ"
        yield f"{side.title()} scores {share:.0%}: the game is unbalanced, and {cause}."
    elif (score.low or 0) > 0.35 and (score.high or 1) < 0.65:
        yield f"Red scores {_words(score, _PERCENT)}: neither side has a large advantage."
    else:
        yield f"Red scores {_words(score, _PERCENT)}: it takes more games to tell whether that is fair."
    if (draws.low or 0) > 0.5:
        yield f"Most games are drawn: {draws.value:.0%}."
    if earlier and (draws.low or 0) > (earlier.high or 1):
        rise = f"from {earlier.value:.0%} to {draws.value:.0%}"
        yield f"Draws rise with the budget, {rise}, so best play may be a draw."


def _play(survey: "SurveyFigures") -> Iterator[str]:
    skill, forced, decided = (survey.figures[key].estimate for key in ("skill", "forced_share", "decided_at"))
    if skill and (skill.low or 0) > 0:
        gain = f"{skill.value:.0f}" if skill.high else f"over {skill.low:.0f}"
        yield f"Skill counts: ten times the nodes gain {gain} Elo."
    elif skill:
        yield f"Ten times the nodes bring no clear gain: {_words(skill, _SIGNED)} Elo."
    if forced and (forced.low or 0) > 0.2:
        yield f"In {forced.value:.0%} of plies there is only one legal move."
    if decided and (decided.high or 1) < 0.4:
        yield f"The winner is known early, {decided.value:.0%} of the way through a decisive game."
    if burdens := [
        survey.piece_names[letter] for letter, each in survey.piece_values.items() if (each.high or 0) < 0
    ]:
        yield f"These pieces are a burden: {', '.join(burdens)}."


def _caveats(survey: "SurveyFigures") -> Iterator[str]:
    if (games := survey.figures["plies"]).is_thin:
        yield f"That rests on only {plural(games.games, 'different game')}."
    if survey.repeated_games:
        yield f"{plural(survey.repeated_games, 'game')} repeated another, and did not count."
    if not survey.piece_values:
        yield "There is too little to fit piece values to."
