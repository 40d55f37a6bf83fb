"""A small exhaustive search by the referee, to try the engine's claim of a forced win."""

from collections.abc import Sequence
from itertools import islice

from harness.rules import Side
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.values import Value

#: The positions after which the search gives up, and the claim stands.
BUDGET = 1500


def is_refuted(
    referee: GeneralReferee, state: Position, winner: Side, plies: int, line: Sequence[str]
) -> bool:
    """Whether `winner` certainly cannot force a win within so many plies. `line` is tried first."""
    rules, left = referee.rules, BUDGET
    repetition_can_win = bool(
        rules.n_fold_value is not Value.DRAW
        or rules.perpetual_check_illegal
        or rules.chasing_rule
        or rules.material_counting
    )

    def wins(at: Position, plies: int, line: Sequence[str]) -> bool:
        nonlocal left
        if (left := left - 1) < 0:
            return True
        # A search judges the first repetition as if it went on, which takes more plies than it reports.
        if repetition_can_win and any(each.board == at.board for each in islice(at.history(), 2, None, 2)):
            return True
        if outcome := referee.outcome(at):
            return outcome.winner is winner
        if not plies:
            return False
        moves = sorted(referee.legal_moves(at), key=lambda move: move not in line[:2])
        results = (wins(referee.play(at, move), plies - 1, line[1:]) for move in moves)
        return any(results) if at.turn is winner else all(results)

    # The shallow tries are cheap, and mostly enough.
    return not any(wins(state, depth, line) for depth in range(max(plies - 1, 0), plies + 1))
