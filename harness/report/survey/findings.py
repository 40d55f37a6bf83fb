"""What a survey has found of one rule set, in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from harness.analysis.faults import SETTLED, Fault, SolvedStart
from harness.analysis.statistics import share
from harness.analysis.unwinnable import BY_THE_RULES
from harness.counts import plural
from harness.game import Game
from harness.proof.outcomes import BY_PROOF, BY_SOLVER, COMPUTED
from harness.report.survey.figures import FIGURES, PERCENT, SIGNED, estimate_text
from harness.report.text.games import line_text
from harness.rules import DRAW, Side, Variant

if TYPE_CHECKING:
    from harness.analysis.survey import SurveyFigures

FAIR_SCORE = 0.55
#: The most plies of a solved start's line that are written out.
LINE_PLIES = 20
#: Each follows the name of a rule set.
FAULT_WORDS = {
    Fault.UNWINNABLE: "cannot be won",
    Fault.WON_BY_FORCE: "is won by force",
    Fault.SOLVED_DRAW: "is solved as a draw",
    Fault.NEVER_WON: "was never won",
    Fault.FEW_LINES: "has few sound lines",
    Fault.UNBALANCED: "is unbalanced",
    Fault.DRAWISH: "is drawish",
    Fault.SHORT: "is over too soon",
    Fault.NO_SKILL: "does not reward skill",
}
_BASES = {BY_PROOF: "proven", COMPUTED: "computed, not proven", BY_SOLVER: "the solver's word, not proof"}


def solved_text(solved: SolvedStart, variant: Variant) -> str:
    """A clause with its basis, and its line."""
    if outcome := Game(variant).outcome():
        return f"the game is over before the first move: {outcome}"
    if solved.basis == BY_THE_RULES:
        return "nothing can win, since every ending that the rules have is a draw"
    if solved.is_unwinnable:
        return f"nothing can win, since no position that can arise is won ({_BASES[solved.basis]})"
    line = f", as in {line_text(Game(variant), solved.line, LINE_PLIES)}" if solved.line else ""
    if solved.value == DRAW:
        return f"neither side can force a win ({_BASES[solved.basis]}){line}"
    length = f" within {plural(len(solved.line), 'ply', 'plies')}" if solved.line else ""
    return f"{variant.sides.value(solved.value)}{length} ({_BASES[solved.basis]}){line}"


def fault_evidence(survey: "SurveyFigures", fault: Fault) -> str:
    """A clause that says what shows it."""

    def figure(key: str) -> str:
        estimate = survey.estimates[key]
        return estimate_text(estimate, FIGURES[key].spell) if estimate else ""

    if survey.solved and fault in SETTLED:
        return solved_text(survey.solved, survey.variant)
    tally, sides = survey.contender.tally, survey.variant.sides
    results = {f"won by {sides.red}": tally.red, f"won by {sides.black}": tally.black, "drawn": tally.draws}
    alike = "".join(f", and all were {result}" for result, count in results.items() if count == tally.games)
    lines = plural(tally.games, "different one")
    return {
        Fault.NEVER_WON: "every game was drawn, even against ten times the nodes",
        Fault.FEW_LINES: f"its {survey.contender.played:,} games came down to {lines}{alike}",
        Fault.UNBALANCED: _advantage(survey) if tally.games else "",
        Fault.DRAWISH: f"{figure('draw_rate')} of games are drawn",
        Fault.SHORT: f"a game lasts {figure('plies')} plies",
        Fault.NO_SKILL: f"ten times the nodes gain {figure('skill')} Elo",
    }[fault]


def _advantage(survey: "SurveyFigures") -> str:
    """The score of the side that is ahead."""
    tally = survey.contender.tally
    side = Side.RED if tally.red >= tally.black else Side.BLACK
    score = share(
        {(1, 1): max(tally.red, tally.black), (0.5, 1): tally.draws, (0, 1): min(tally.red, tally.black)}, 1
    )
    return f"{survey.variant.sides[side]} scores {estimate_text(score, PERCENT)}"


def full_stop(text: str) -> str:
    """A line of moves that was cut short has its own."""
    return text if text.endswith(".") else f"{text}."


def favoured_side(survey: "SurveyFigures") -> Side | None:
    """The side that surely scores more than the first mover does in chess."""
    score = survey.estimates["red_score"]
    if score and (score.low or 0) > FAIR_SCORE:
        return Side.RED
    return Side.BLACK if score and score.high is not None and score.high < 1 - FAIR_SCORE else None


def findings(survey: "SurveyFigures") -> list[str]:
    """Each is said only if the interval bears it out."""
    if survey.solved:
        solved = full_stop(f"The start is solved: {solved_text(survey.solved, survey.variant)}")
        return [solved, *misplayed(survey)]
    return [*_balance(survey), *_play(survey), *_caveats(survey)]


def misplayed(survey: "SurveyFigures") -> Iterator[str]:
    """A warning, if most games of a solved rule set do not end as they should."""
    if not survey.solved:
        return
    tally = survey.contender.tally
    wins = tally.red if survey.solved.value == Side.RED else tally.black
    right = tally.draws if survey.solved.value == DRAW else wins
    if 2 * right < tally.games:
        games = plural(tally.games, "different game")
        yield f"The players miss the solution: {right} of their {games} had its result."


def _balance(survey: "SurveyFigures") -> Iterator[str]:
    score, draws, earlier = (survey.estimates[key] for key in ("red_score", "draw_rate", "draw_rate_low"))
    if not (score and draws):
        yield "No game between equals has finished."
        return
    sides = survey.variant.sides
    start = [letter for letter in survey.variant.rules.start_fen.split()[0] if letter.isalpha()]
    alike = sorted(start) == sorted(map(str.swapcase, start))
    scores = f"{sides.red} scores {estimate_text(score, PERCENT)}"
    if side := favoured_side(survey):
        moves_first = side == Game(survey.variant).turn
        cause = "the first move is worth much" if moves_first else "moving first is a burden"
        cause = cause if alike else "the armies differ"
        is_fault = Fault.UNBALANCED in survey.contender.faults
        judgement = "the game is unbalanced" if is_fault else "that is a clear edge"
        yield f"{_advantage(survey)}: {judgement}, and {cause}."
    elif Fault.FEW_LINES in survey.contender.faults:
        yield f"{scores}: more games would only repeat these few."
    elif (score.low or 0) > 0.35 and (score.high or 1) < 0.65:
        yield f"{scores}: neither side has a large advantage."
    else:
        yield f"{scores}: it takes more games to tell whether that is fair."
    if (draws.low or 0) > 0.5:
        yield f"Most games are drawn: {draws.value:.0%}."
    if earlier and (draws.low or 0) > (earlier.high or 1):
        rise = f"from {earlier.value:.0%} to {draws.value:.0%}"
        yield f"Draws rise with the budget, {rise}, so best play may be a draw."


def _play(survey: "SurveyFigures") -> Iterator[str]:
    skill, forced, decided = (survey.estimates[key] for key in ("skill", "forced_share", "decided_at"))
    if skill and (skill.low or 0) > 0:
        gain = f"{skill.value:.0f}" if skill.high else f"over {skill.low:.0f}"
        yield f"Skill counts: ten times the nodes gain {gain} Elo."
    elif skill:
        yield f"Ten times the nodes bring no clear gain: {estimate_text(skill, SIGNED)} Elo."
    if forced and (forced.low or 0) > 0.2:
        yield f"In {forced.value:.0%} of plies there is only one legal move."
    if decided and (decided.high or 1) < 0.4:
        yield f"The winner is known early, {decided.value:.0%} of the way through a decisive game."
    values = survey.piece_values.elo
    if burdens := [survey.piece_names[letter] for letter, each in values.items() if (each.high or 0) < 0]:
        yield f"These pieces are a burden: {', '.join(burdens)}."


def _caveats(survey: "SurveyFigures") -> Iterator[str]:
    if (games := survey.figures["plies"]).is_thin:
        yield f"That rests on only {plural(games.games, 'different game')}."
    if survey.repeated_games:
        repeats = plural(survey.repeated_games, "game")
        yield f"{repeats} repeated or transposed into another, and did not count."
    if not survey.piece_values.elo:
        yield "There is too little to fit piece values to."
