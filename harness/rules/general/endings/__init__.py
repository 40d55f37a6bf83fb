"""Who has won. Each sort of ending has a file, and this one asks those that the rules use, in order."""

from collections.abc import Callable

from harness.rules.general.endings import goals
from harness.rules.general.endings.connection import Connections
from harness.rules.general.endings.extinction import Extinction
from harness.rules.general.endings.flags import Flags
from harness.rules.general.endings.mate import mate, stalemate
from harness.rules.general.endings.stalls import Stalls
from harness.rules.general.legality import Legality
from harness.rules.general.making import MoveMaker
from harness.rules.general.orthodox import usual_names
from harness.rules.general.position import Position
from harness.rules.protocol import Outcome

Judge = Callable[[Position], Outcome | None]


class Endings:
    def __init__(self, maker: MoveMaker, legality: Legality, *, fewer_pieces: bool, game: str | None) -> None:
        self._maker, self._pseudo_royals, rules = maker, legality.pseudo_royals, maker.rules
        self.stalls = Stalls(maker, legality, fewer_pieces=fewer_pieces, game=game)
        self.usual_names = usual_names(game, rules)
        judges: list[tuple[object, Judge]] = [
            (rules.can_run_out, Extinction(maker.movement).outcome),
            (any(rules.flag_region.values()), Flags(maker, legality).outcome),
            (rules.castling_wins, lambda state: goals.castled(rules, state)),
            (rules.check_counting, goals.checks_given),
            (rules.has_connections, Connections(maker.movement).outcome),
            (rules.bikjang_rule, lambda state: goals.bikjang(maker, state)),
            (rules.has_passes and not rules.wall_or_move, lambda state: goals.double_pass(maker, state)),
            (rules.adjudicate_full_board, lambda state: goals.full_board(maker, state)),
        ]
        self._judges = [judge for in_force, judge in judges if in_force]

    def at_once(self, state: Position) -> Outcome | None:
        """An ending by a rule of the variant, after which there are no moves."""
        for judge in self._judges:
            if outcome := judge(state):
                return Outcome(outcome.winner, self.usual_names.get(outcome.reason, outcome.reason))
        return None

    def in_check(self, state: Position) -> bool:
        royals = self._pseudo_royals
        return self._maker.kings.in_check(state) or bool(royals and royals.in_check(state.board, state.turn))

    def without_moves(self, state: Position) -> Outcome:
        return mate(self._maker, state) if self.in_check(state) else stalemate(self._maker, state)
