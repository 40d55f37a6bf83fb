"""A royal king: check, pins, and kings that face each other."""

from collections.abc import Callable

from harness.rules.general.geometry import EMPTY, STRAIGHT, put
from harness.rules.general.movement import Movement, Reach, hitting
from harness.rules.general.paths import Path
from harness.rules.general.position import Position
from harness.rules.lazy import Lazy
from harness.rules.protocol import Side
from harness.rules.stanza.betza import Stride
from harness.rules.stanza.pieces import KING
from harness.rules.stanza.support import heirs


class Kings:
    def __init__(self, movement: Movement) -> None:
        self._movement, self._geometry = movement, movement.geometry
        #: Each side's king, or a character that no board has.
        self.codes = {side: movement.pieces.code(side, KING) or "?" for side in Side}
        #: Each side's king, and the pieces that can promote to one. A side has at most one of them.
        royal_line = {KING}.union(*heirs(movement.rules).values())
        self.line = {side: movement.pieces.of(side, royal_line) for side in Side}
        self._flying = movement.rules.flying_general
        self._sights = Lazy(self._sight)

    def checkers(self, board: str, side: Side) -> list[int]:
        """The squares of the pieces that attack `side`'s king."""
        king = board.find(self.codes[side])
        return self._movement.attackers(board, side.other, king) if king >= 0 else []

    def in_check(self, state: Position) -> bool:
        if state.check is None:
            king = state.board.find(self.codes[state.turn])
            state.check = bool(hitting(self._aimed(state, king), state.board, king))
        return state.check

    def _aimed(self, state: Position, king: int) -> list[Reach]:
        """The enemies that would attack the mover's king if the squares between were right for them."""
        if state.aimed is None:
            enemies = self._movement.army(state.board, state.turn.other)
            state.aimed = [enemy for enemy in enemies if king in enemy.attacks]
        return state.aimed

    def facing(self, board: str) -> bool:
        """Whether the kings see each other along a file or a rank."""
        red, black = board.find(self.codes[Side.RED]), board.find(self.codes[Side.BLACK])
        return min(red, black) >= 0 and bool(hitting([self._sights[red]], board, black))

    def exposed(self, board: str, side: Side) -> bool:
        """Whether `side` may not leave its king so."""
        return bool(self.checkers(board, side)) or (self._flying and self.facing(board))

    def leaves_safe(self, state: Position, origin: int, target: int) -> bool:
        """Whether the mover's king is safe after a piece has simply gone from one square to another."""
        board, king = state.board, state.board.find(self.codes[state.turn])
        any_may_strike = origin == king or self._flying
        if not (any_may_strike or self._aimed(state, king)):
            return True
        after = put(put(board, origin, EMPTY), target, board[origin])
        if any_may_strike:
            return not self.exposed(after, state.turn)
        return hitting(self._aimed(state, king), after, king) in ([], [target])

    def guard(
        self, state: Position, after: Callable[[Position, str], str]
    ) -> Callable[[list[str]], list[str]]:
        """A filter that keeps the moves which leave the king safe. `after` gives the board after a move.

        It is right for moves that change only their two squares. Most of those are safe unseen, since they
        neither move the king nor touch a line on which one piece more or less would give an enemy a shot.
        """
        board, own, ends = state.board, self.codes[state.turn], self._movement.spellings.ends
        side, king, rival = state.turn, board.find(own), board.find(self.codes[state.turn.other])
        if king < 0:
            return lambda moves: [
                move for move in moves if move[0] != own.upper() or not self.exposed(after(state, move), side)
            ]
        enemies = list(self._movement.army(board, state.turn.other))
        if rival >= 0 and (self._flying or (self._movement.rules.bikjang_rule and self.facing(board))):
            enemies.append(self._sights[rival])
        aimed = [enemy for enemy in enemies if king in enemy.attacks]
        # The squares that it is risky to leave, and those on which a piece could become a cannon's screen.
        names, pinned, screen_squares, cures = self._geometry.names, [king], set[int](), None
        for enemy in aimed:
            for path in enemy.attacks[king]:
                blockers = [square for square in path.between if board[square] != EMPTY]
                if len(blockers) == path.screens + 1:
                    pinned += blockers
                elif len(blockers) == path.screens and path.is_open(board):
                    cures = {king, enemy.origin, *path.between}
                elif len(blockers) <= path.screens:
                    screen_squares.update(path.between)
        origins = tuple([names[square] for square in pinned])

        def is_safe(move: str) -> bool:
            origin, target = ends[move]
            square, threats = (target, enemies) if origin == king else (king, aimed)
            return hitting(threats, after(state, move), square) in ([], [target])

        def safe_moves(moves: list[str]) -> list[str]:
            if cures:
                return [move for move in moves if not cures.isdisjoint(ends[move]) and is_safe(move)]
            if screen_squares:
                risky = screen_squares.union(pinned)
                return [move for move in moves if risky.isdisjoint(ends[move]) or is_safe(move)]
            return [move for move in moves if not move.startswith(origins) or is_safe(move)]

        return safe_moves

    def _sight(self, king: int) -> Reach:
        """A king's view along its file and its rank."""
        rays = [(Stride(way), list(self._geometry.ray(king, *way))) for way in STRAIGHT]
        attacks = {
            target: [Path(target, tuple(ray[:distance]), stride)]
            for stride, ray in rays
            for distance, target in enumerate(ray)
        }
        return Reach(king, attacks=attacks)
