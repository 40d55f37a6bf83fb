"""Exact values."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from harness.counts import plural
from harness.game import Game
from harness.proof.outcomes import BY_PROOF, BY_SOLVER, COMPUTED
from harness.report.text.games import clipped, line_text
from harness.report.text.layout import paragraphs, sentences, table, wrapped
from harness.rules import DRAW, Line, Reason, Side, SideNames, Value

if TYPE_CHECKING:  # They bring Numba with them.
    from harness.experiments.solution import Solution
    from harness.search.exact.history import ExactValue

_RULES: dict[str, str] = {
    Reason.PROGRESS_CLOCK: "the clock",
    Reason.COUNTING: "the counting rule",
    Reason.REPETITION: "repetition",
    Reason.TURN_LIMIT: "the limit on a game's length",
    Reason.PERPETUAL_CHECK: "the rule against perpetual check",
    Reason.PERPETUAL_CHASE: "the rule against perpetual check and chase",
}
_BASES = {
    COMPUTED: "This is computed, not proven.",
    BY_PROOF: "The result is proven: its certificate has passed the checker. The rest is the solver's word.",
    BY_SOLVER: "This is the solver's word, and has no certificate.",
}


def exact_text(value: Value, plies: int | None, sides: SideNames) -> str:
    if not isinstance(value, Side):
        return "Draw" if value == DRAW else "Unknown"
    return sides.value(value) + (f" in {plural(plies, 'ply', 'plies')}" if plies else "")


def rule_text(exact: "ExactValue", sides: SideNames) -> str:
    """Why a win is a draw, or a value unknown."""
    if not exact.rule:
        return ""
    if not (words := _RULES.get(exact.rule)):
        return "the game stalls, and the rules give draws to one side"
    if not exact.otherwise:
        return f"a draw, unless by {words}"
    winner, plies = exact.otherwise
    verb = "takes" if exact.value else "may take"
    return f"{words} {verb} away {sides[winner]}'s win in {plural(plies, 'ply', 'plies')}"


def verdict_text(solution: "Solution", sides: SideNames) -> str:
    own, note = solution.own, rule_text(solution.own, sides)
    if not (own.value or note):
        return "Unknown: the prover has found no proof. A larger --budget may."
    verdict = exact_text(own.value, own.plies, sides) + (f": {note}." if note else ".")
    return sentences(verdict, _BASES.get(solution.basis, ""))


def position_text(game: Game, solution: "Solution") -> str:
    if outcome := game.outcome():
        return paragraphs(game.diagram(), game.fen(), f"The game is over: {outcome}.")
    moves, sides = solution.moves, game.variant.sides
    rows = [
        [game.san(move), exact_text(each.value, each.plies, sides), rule_text(each, sides)]
        for move, each in moves.items()
    ]
    heading = ["Move", "Value", *(["Note"] if any(each.rule for each in moves.values()) else [])]
    has_values = any(each.value or each.rule for each in moves.values())
    size = solution.positions
    return paragraphs(
        game.diagram(),
        game.fen(),
        wrapped(verdict_text(solution, sides)),
        wrapped(f"Best play: {line_text(game, solution.line)}") if solution.line else "",
        table(heading, (row[: len(heading)] for row in rows)) if has_values else "",
        f"Its graph has {plural(size, 'position')}, with symmetric ones counted once." if size else "",
    )


def positions_text(lines: Sequence[Line], games: Sequence[Game], found: Sequence["Solution"]) -> str:
    rows = []
    for number, (line, game, solution) in enumerate(zip(lines, games, found, strict=True)):
        own, name, sides = solution.own, clipped(line.name or str(line), 60), game.variant.sides
        best = game.san(next(iter(solution.moves))) if own.value and solution.moves else ""
        rows.append(
            [
                number,
                name,
                exact_text(own.value, own.plies, sides),
                solution.basis,
                best,
                rule_text(own, sides),
            ]
        )
    return table(["No.", "Position", "Value", "Basis", "Best move", "Note"], rows)
