"""The engine's known faults in judging a chase.

Each makes it misjudge one move: it sees a chase of some piece, or misses one. A fault is named if the
referee's own ruling, with just those pieces misjudged, turns into the engine's.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations

from harness.engine.known_fault import KnownFault
from harness.rules import DRAW, Reason, Side, Value
from harness.rules.general.endings.chase import Capture, always_among
from harness.rules.general.geometry import DIAGONAL, EMPTY, put
from harness.rules.general.paths import lines_from
from harness.rules.general.pieces import squares_of
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.pieces import ELEPHANT, HORSE, KING

#: How many faults may come together in one ruling.
MOST_AT_ONCE = 2


class _Ply:
    """The position after one move of a repetition, and what the referee makes of it."""

    def __init__(self, referee: GeneralReferee, after: Position) -> None:
        assert after.earlier and after.move
        self._referee, self._movement, self._geometry = referee, referee.movement, referee.geometry
        self._chase = referee.endings.stalls.repetition.chase
        self.before, self.after, self.board = after.earlier, after, after.board
        self.defender, self.chaser = after.turn, after.turn.other
        self.move = after.move
        self.threats = self._chase.new_threats(after)

    # What the engine takes for a chase

    def by_pinned_attackers(self) -> set[Capture]:
        return self._winning(self._new_attacks - self._chase.captures(self.after, self.chaser))

    def across_the_river(self) -> set[Capture]:
        eye, pieces = self.move.origin, self._movement.pieces
        uncovered = {
            Capture(elephant, victim)
            for elephant in squares_of(self.board, pieces.of(self.chaser, [ELEPHANT]))
            for victim in self._reach_without_regions(elephant) - self._movement.region(self.board[elephant])
            if self._geometry.between(elephant, victim) == [eye]
            and self.board[victim] in pieces.army[self.defender]
        }
        return self._winning(self._restricted(self.after, uncovered))

    def with_protectors_on_the_file(self) -> set[Capture]:
        return self._defended_only_by(lambda square: self._on_the_generals_file() == [square])

    def with_pinned_protectors(self) -> set[Capture]:
        return self._defended_only_by(lambda square: self._is_pinned(self.board, square))

    def after_any_new_pin(self) -> set[Capture]:
        army = squares_of(self.board, self._movement.pieces.army[self.defender])
        pinned = [at for at in army if self._pinners(self.board, at) - self._pinners(self.before.board, at)]
        guarded = {at for square in pinned for at in self._reach_without_regions(square)}
        return {attack for attack in self._all_attacks(self.after) if attack.victim in guarded}

    def by_any_new_battery(self) -> set[Capture]:
        def is_new(square: int) -> bool:
            return square == self.move.target or not self._is_pinned(self.before.board, square)

        pinned = (at for at in self._all_attacks(self.after) if self._is_pinned(self.board, at.attacker))
        return {attack for attack in pinned if is_new(attack.attacker)}

    # What it misses

    def with_the_general_behind(self) -> set[Capture]:
        general = self.board.find(self._referee.maker.kings.codes[self.defender])
        return {threat for threat in self._plain_threats if general in self._barred_protectors(threat)}

    def with_pins_by_the_capture(self) -> set[Capture]:
        return {
            threat
            for threat in self._plain_threats
            for square in self._barred_protectors(threat)
            if self._kind(square) != KING and not self._is_pinned(self.board, square)
        }

    def with_a_piece_behind_the_general(self) -> set[Capture]:
        on_file, kings = self._on_the_generals_file(), self._referee.maker.kings
        pinned = {at for at in on_file if len(on_file) > 1 and kings.facing(put(self.board, at, EMPTY))}
        return {threat for threat in self._plain_threats if pinned & set(self._barred_protectors(threat))}

    def on_pinned_horses(self) -> set[Capture]:
        return {
            threat
            for threat in self.threats
            if self._kind(threat.attacker) == self._kind(threat.victim) == HORSE
            and threat.victim in self._movement.attackers(self.board, self.defender, threat.attacker)
            and any(self.board[at] != EMPTY for at in self._geometry.steps(threat.attacker, DIAGONAL))
        }

    def by_freed_attackers(self) -> set[Capture]:
        legal = self._chase.captures(self.before, self.chaser)
        old_attacks = self.threats - self._new_attacks
        return {threat for threat in old_attacks if self._chase.as_before(self.after, threat) not in legal}

    # Facts about the position

    def _kind(self, square: int) -> str:
        return self._movement.pieces[self.board[square]].kind

    def _all_attacks(self, state: Position) -> set[Capture]:
        """The chaser's captures, legal or not."""
        texts = self._movement.moves(state.board, self.chaser)[0]
        return {Capture(*self._movement.spellings[text][:2]) for text in texts}

    def _restricted(self, state: Position, attacks: set[Capture]) -> set[Capture]:
        """Those that the rule concerns."""
        return {attack for attack in attacks if self._chase.is_restricted(state, attack)}

    def _winning(self, attacks: set[Capture]) -> set[Capture]:
        return {attack for attack in attacks if self._chase.wins(self.after, attack)}

    @cached_property
    def _new_attacks(self) -> set[Capture]:
        old, now = (self._restricted(state, self._all_attacks(state)) for state in (self.before, self.after))
        return {attack for attack in now if self._chase.as_before(self.after, attack) not in old}

    @cached_property
    def _plain_threats(self) -> set[Capture]:
        """Those that depend on the piece being unprotected."""
        return {threat for threat in self.threats if not self._chase.takes_dearer(self.after, threat)}

    def _defended_only_by(self, is_discounted: Callable[[int], bool]) -> set[Capture]:
        """The new attacks that would win a piece if such defenders did not count."""
        chase, after = self._chase, self.after
        return {
            attack
            for attack in self._new_attacks
            if not chase.wins(after, attack)
            and (not chase.offers_exchange(after, attack) or is_discounted(attack.victim))
            and all(map(is_discounted, chase.protectors(after, attack)))
        }

    def _barred_protectors(self, threat: Capture) -> list[int]:
        board = self._chase.played(self.after, threat).board
        return self._movement.attackers(board, self.defender, threat.victim)

    def _is_pinned(self, board: str, square: int) -> bool:
        """Whether the piece, of either side, is all that shields the defender's general from something."""
        return bool(self._pinners(board, square))

    def _pinners(self, board: str, square: int) -> set[int]:
        """The pieces that would attack or face the defender's general, if this one were gone."""
        kings, lifted = self._referee.maker.kings, put(board, square, EMPTY)
        facing = {board.find(kings.codes[self.chaser])} if kings.facing(lifted) else set()
        return facing | set(kings.checkers(lifted, self.defender)) - set(kings.checkers(board, self.defender))

    def _on_the_generals_file(self) -> list[int]:
        """The defender's other pieces on a file that both generals stand on."""
        geometry, army = self._geometry, self._movement.pieces.army[self.defender]
        red, black = (self.board.find(code) for code in self._referee.maker.kings.codes.values())
        file = geometry.all[red % geometry.files :: geometry.files]
        return [at for at in file if black in file and self.board[at] in army and at not in (red, black)]

    def _reach_without_regions(self, square: int) -> set[int]:
        """What the piece would attack if neither river nor palace held it."""
        piece, rules = self._movement.pieces[self.board[square]], self._movement.rules
        free = replace(rules, regions={}, soldier_promotion_rank=1)
        lines = lines_from(free, self._geometry, piece.side, piece.kind, square, "")
        paths = (path for line in lines for path in line)
        return {path.target for path in paths if path.stride.captures and path.is_open(self.board)}


Finder = Callable[[_Ply], set[Capture]]

#: The faults that make a chase of what is none.
IMAGINED: dict[KnownFault, Finder] = {
    KnownFault.PINNED_ATTACKER: _Ply.by_pinned_attackers,
    KnownFault.RIVER_ELEPHANT: _Ply.across_the_river,
    KnownFault.PINNED_PROTECTOR: _Ply.with_pinned_protectors,
    KnownFault.CROWDED_FILE: _Ply.with_protectors_on_the_file,
    KnownFault.IDLE_PIN: _Ply.after_any_new_pin,
    KnownFault.IDLE_DISCOVERY: _Ply.by_any_new_battery,
}
#: Those that hide a chase.
MISSED: dict[KnownFault, Finder] = {
    KnownFault.GENERAL_PROTECTS: _Ply.with_the_general_behind,
    KnownFault.LATE_PIN: _Ply.with_pins_by_the_capture,
    KnownFault.REAR_GUARD: _Ply.with_a_piece_behind_the_general,
    KnownFault.PINNED_HORSE: _Ply.on_pinned_horses,
    KnownFault.FREED_ATTACKER: _Ply.by_freed_attackers,
}


def fault_in_chase(referee: GeneralReferee, state: Position, engine_value: Value) -> KnownFault | None:
    """`state` ends a repetition, and the engine's result is not the referee's."""
    repetition = referee.endings.stalls.repetition
    cycle = repetition.cycle(state)
    if repetition.victims(cycle)[0] is Reason.PERPETUAL_CHECK:
        return None
    scenes = {after: _Ply(referee, after) for after in cycle if after.earlier}
    found = {
        fault: {after: find(scene) for after, scene in scenes.items()}
        for fault, find in (IMAGINED | MISSED).items()
    }

    def ruling(faults: Sequence[KnownFault]) -> Value:
        def chased(after: Position) -> set[int]:
            missed = [found[fault][after] for fault in faults if fault in MISSED]
            imagined = [found[fault][after] for fault in faults if fault in IMAGINED]
            return {each.victim for each in scenes[after].threats.difference(*missed).union(*imagined)}

        lead_in = cycle[0].earlier if KnownFault.LEAD_IN in faults else None
        judged = [lead_in, *cycle] if lead_in else cycle
        victims = [side for side in Side if always_among(judged, side, chased)]
        return victims[0] if len(victims) == 1 else DRAW

    if ruling(()) == engine_value:  # No fault of the engine is needed to come to that.
        return None
    present = [fault for fault in found if any(found[fault].values())] + [KnownFault.LEAD_IN]
    groups = (group for size in range(MOST_AT_ONCE) for group in combinations(present, size + 1))
    return next((group[0] for group in groups if ruling(group) == engine_value), None)
