"""From a position to a checked certificate, or to the reason why there is none."""

from contextlib import suppress

from harness.counts import format_count
from harness.proof.certificate import Certificate
from harness.proof.checker import check
from harness.proof.outcomes import PROVEN, REFUTED, UNKNOWN, Attempt
from harness.proof.walking import HistoryError
from harness.rules import RefereedGame, Side, general_referee, general_states
from harness.search.exact.history import safe_plies
from harness.search.exact.shelf import search_shelf
from harness.search.solver.extract import ExtractionError, Extractor, Nodes, certificate_nodes
from harness.search.solver.search import ProofSearch
from harness.store.tables import NO_TABLES, StoredTables

#: The longest runs of quiet plies to try, in turn. Only the clock ends a line that goes round in circles, so
#: with a long one or none the search would lose itself. A win under a short clock is a win under any longer.
HORIZONS = (100, 300)
QUICK_PLIES = 30


def prove(
    game: RefereedGame, attacker: Side, budget: int, memory: int, tables: StoredTables = NO_TABLES
) -> tuple[Attempt, Certificate | None]:
    """A first search gives up on hopeless-looking lines. If it fails, an exact one gets the budget left."""
    if outcome := game.outcome():
        if outcome.winner is not attacker:
            return Attempt(attacker, REFUTED, 0, f"the game is over: {outcome}"), None
        if game.legal_moves():
            return Attempt(attacker, UNKNOWN, 0, "a certificate cannot end in a repetition"), None
        return _proven(game, attacker, 0, [])
    spent, shelf = 0, search_shelf(game.variant, tables) if tables else None
    clock = 2 * game.variant.rules.n_move_rule
    horizons = HORIZONS[:1] if 0 < clock <= HORIZONS[0] else HORIZONS
    for cut, horizon in [(True, HORIZONS[0]), *((False, horizon) for horizon in horizons)]:
        search = ProofSearch(game, attacker, memory, budget, horizon, cut=cut, shelf=shelf)
        won = search.solve(search.root_clock, budget - spent)
        spent += search.nodes
        if won is None:
            return Attempt(attacker, UNKNOWN, spent, f"the budget of {format_count(budget)} ran out"), None
        if won:
            try:
                nodes = _extracted(search, budget, search.root_clock)
            except ExtractionError as error:
                return Attempt(attacker, UNKNOWN, spent, f"the search found a proof, but {error}"), None
            del search
            return _proven(game, attacker, spent, nodes)
        if search.is_exact:
            return Attempt(attacker, REFUTED, spent), None
        del search  # Its table goes before the next is made, to keep within `memory`.
    return Attempt(attacker, UNKNOWN, spent, "some lines are too long, or could be won by repetition"), None


def _extracted(search: ProofSearch, budget: int, clock: int) -> Nodes:
    (extractor := Extractor(search, budget, {})).extract(clock)
    return certificate_nodes(extractor.proofs, search.key, search.encoder)


def _proven(game: RefereedGame, side: Side, cost: int, nodes: Nodes) -> tuple[Attempt, Certificate | None]:
    try:
        check(certificate := Certificate(game.variant, game.line(), side, nodes))
    except HistoryError as error:  # The search does not follow every count and limit.
        return Attempt(side, UNKNOWN, cost, f"the search found a win, but {error.args[0]}"), None
    return Attempt(side, PROVEN, cost), certificate


def quickest_proof(
    game: RefereedGame, attacker: Side, budget: int, memory: int, most: int = QUICK_PLIES
) -> Certificate | None:
    """Of the quickest win, in up to `most` plies. It tries ply after ply, within the clock and the count."""
    most = int(min(most, safe_plies(general_referee(game.variant), general_states(game)[-1])))
    search = ProofSearch(game, attacker, memory, budget, most, cut=False, every_ply=True)
    for clock in reversed(range(most)):
        if (won := search.solve(clock, budget - search.nodes)) is None:
            break
        if won:
            with suppress(ExtractionError):
                return _proven(game, attacker, search.nodes, _extracted(search, budget, clock))[1]
            break
    return None
