"""From a position to a checked certificate, or to the reason why there is none."""

from harness.counts import format_count
from harness.proof.certificate import Certificate
from harness.proof.checker import check
from harness.proof.outcomes import PROVEN, REFUTED, UNKNOWN, Attempt
from harness.rules import RefereedGame, Side
from harness.search.solver.extract import ExtractionError, Extractor, Nodes, certificate_nodes
from harness.search.solver.search import ProofSearch

#: The longest runs of quiet plies to try, in turn. Only the clock ends a line that goes round in circles, so
#: with a long one or none the search would lose itself. A win under a short clock is a win under any longer.
HORIZONS = (100, 300)


def prove(game: RefereedGame, attacker: Side, budget: int, memory: int) -> tuple[Attempt, Certificate | None]:
    """A first search gives up on hopeless-looking lines. If it fails, an exact one gets the budget left."""
    if outcome := game.outcome():
        if outcome.winner is not attacker:
            return Attempt(attacker, REFUTED, 0, f"the game is over: {outcome}"), None
        if game.legal_moves():
            return Attempt(attacker, UNKNOWN, 0, "a certificate cannot end in a repetition"), None
        return _proven(game, attacker, 0, [])
    spent = 0
    clock = 2 * game.variant.rules.n_move_rule
    horizons = HORIZONS[:1] if 0 < clock <= HORIZONS[0] else HORIZONS
    for cut, horizon in [(True, HORIZONS[0]), *((False, horizon) for horizon in horizons)]:
        search = ProofSearch(game, attacker, memory, budget, horizon, cut=cut)
        won = search.solve(search.root_clock, budget - spent)
        spent += search.nodes
        if won is None:
            return Attempt(attacker, UNKNOWN, spent, f"the budget of {format_count(budget)} ran out"), None
        if won:
            try:
                nodes = _extracted(search, budget)
            except ExtractionError as error:
                return Attempt(attacker, UNKNOWN, spent, f"the search found a proof, but {error}"), None
            del search
            return _proven(game, attacker, spent, nodes)
        if search.is_exact:
            return Attempt(attacker, REFUTED, spent), None
        del search  # Its table goes before the next is made, to keep within `memory`.
    return Attempt(attacker, UNKNOWN, spent, "some lines are too long, or could be won by repetition"), None


def _extracted(search: ProofSearch, budget: int) -> Nodes:
    (extractor := Extractor(search, budget, {})).extract(search.root_clock)
    return certificate_nodes(extractor.proofs, search.key, search.encoder)


def _proven(game: RefereedGame, side: Side, cost: int, nodes: Nodes) -> tuple[Attempt, Certificate]:
    check(certificate := Certificate(game.variant, game.line(), side, nodes))
    return Attempt(side, PROVEN, cost), certificate
