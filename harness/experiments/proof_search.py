"""A proof search as a task for a worker."""

from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from harness import defaults
from harness.errors import InputError
from harness.game import Game
from harness.proof import native
from harness.proof.certificate import Certificate
from harness.proof.outcomes import REFUTED, Attempt, ProofOutcome
from harness.rules import Line, Side, Variant, general_states
from harness.store.disk import write_whole
from harness.store.tables import NO_TABLES, StoredTables

#: A refutation gets a certificate if its pieces have no more arrangements, and that needs no more moves.
HOLD_POSITIONS, HOLD_MOVES = 1_000_000, 200_000

#: An outcome, and the file of each of its certificates. Each has passed the checker.
Solved = tuple[ProofOutcome, dict[Side | None, bytes]]


@dataclass(frozen=True)
class SearchLimits:
    """What each search may spend, and for whom. With no `attacker`, the side to move goes first."""

    budget: int = defaults.PROOF_BUDGET
    memory: int = defaults.PROOF_MEMORY
    attacker: Side | None = None
    tables: StoredTables = NO_TABLES


@dataclass(frozen=True)
class Problem:
    id: int
    variant: Variant
    line: Line
    limits: SearchLimits


def solve(problem: Problem) -> Solved:
    from harness.search.solver.prover import prove  # Only workers need Numba.

    game, limits = Game.from_line(problem.variant, problem.line), problem.limits
    mover, attempts = Side(game.turn), []
    for attacker in [limits.attacker] if limits.attacker else [mover, mover.other]:
        try:
            attempt, certificate = prove(game, attacker, limits.budget, limits.memory, limits.tables)
        except MemoryError:
            raise InputError("this machine cannot give a search so much memory. Lower --memory.") from None
        attempts.append(structs.replace(attempt, tables=limits.tables.digest))
        if certificate:
            outcome = ProofOutcome.of(problem.id, problem.line, attempts, certificate.size)
            return outcome, {None: native.to_bytes(certificate)}
    holds = _holds(game, [attempt.attacker for attempt in attempts if attempt.result == REFUTED], limits)
    return with_holds(problem, attempts, holds)


def with_holds(problem: Problem, attempts: list[Attempt], holds: list[Certificate]) -> Solved:
    sizes = {certificate.attacker: certificate.size for certificate in holds}
    attempts = [structs.replace(attempt, size=sizes.get(attempt.attacker)) for attempt in attempts]
    files: dict[Side | None, bytes] = {each.attacker: native.to_bytes(each) for each in holds}
    return ProofOutcome.of(problem.id, problem.line, attempts, None), files


def _holds(game: Game, refuted: list[Side], limits: SearchLimits) -> list[Certificate]:
    """The certificates that those sides cannot win, where the position is small enough to be solved."""
    from harness.search.exact.certifying import certificate_of
    from harness.search.exact.graph import Graph, OutOfRoomError
    from harness.search.exact.layout import DECISIVE
    from harness.search.exact.packing import arrangements
    from harness.search.exact.shelf import search_shelf

    if not refuted:
        return []
    shelf, state = search_shelf(game.variant, limits.tables), general_states(game)[-1]
    if not shelf.cover(limits.tables, state) and arrangements(shelf.materials, state) > HOLD_POSITIONS:
        return []
    try:
        (graph := Graph(shelf, [state], limits.memory, 1, lambda status: None)).solve()
    except OutOfRoomError:
        return []
    # A side may be refuted by the clock alone, and such a draw has no certificate.
    value = graph.value(shelf.materials.encoder.position(state).base)
    winner = state.turn if value >= DECISIVE else state.turn.other if value <= -DECISIVE else None
    found = (
        certificate_of(game, graph, side, HOLD_MOVES, wins=False) for side in refuted if side is not winner
    )
    return list(filter(None, found))


def store(folder: Path, solved: Solved) -> ProofOutcome:
    """Write its certificates."""
    outcome, files = solved
    for held, content in files.items():
        write_whole(outcome.certificate_path(folder, held), content)
    return outcome


def has_its_files(folder: Path, outcome: ProofOutcome) -> bool:
    return all(outcome.certificate_path(folder, held).exists() for held in outcome.certificates())
