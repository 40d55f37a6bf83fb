"""From a position to a checked certificate, or to the reason why there is none."""

from harness.counts import format_count
from harness.proof.certificate import Certificate
from harness.proof.checker import check
from harness.proof.outcomes import PROVEN, REFUTED, UNKNOWN, Attempt
from harness.rules.game import Game
from harness.rules.protocol import Side
from harness.solver.extract import ExtractionError, Extractor
from harness.solver.search import Search


def prove(game: Game, attacker: Side, budget: int, memory: int) -> tuple[Attempt, Certificate | None]:
    """A first search gives up on hopeless-looking lines. If it fails, an exact one gets the budget left."""
    if outcome := game.outcome():
        if outcome.winner is not attacker:
            return Attempt(attacker, REFUTED, 0, f"the game is over: {outcome}"), None
        if game.legal_moves():
            return Attempt(attacker, UNKNOWN, 0, "a certificate cannot end in a repetition"), None
        return Attempt(attacker, PROVEN, 0), _checked(Certificate(game.variant, game.line(), attacker, []))
    spent = 0
    for cut in (True, False):
        search = Search(game, attacker, memory, budget, cut=cut)
        won = search.solve(game.state.clock, budget - spent)
        spent += search.nodes
        if won is None:
            return Attempt(attacker, UNKNOWN, spent, f"the budget of {format_count(budget)} ran out"), None
        if won:
            try:
                nodes = Extractor(search, budget).nodes(game.state.clock)
            except ExtractionError as error:
                return Attempt(attacker, UNKNOWN, spent, f"the search found a proof, but {error}"), None
            del search
            return Attempt(attacker, PROVEN, spent), _checked(
                Certificate(game.variant, game.line(), attacker, nodes)
            )
        if search.is_exact:
            return Attempt(attacker, REFUTED, spent), None
        del search  # Its table goes before the next is made, to keep within `memory`.
    return Attempt(attacker, UNKNOWN, spent, "some lines are too long, or could be won by repetition"), None


def _checked(certificate: Certificate) -> Certificate:
    check(certificate)
    return certificate
