"""Listing the legal moves: what the pieces could do, and then each rule that adds to that or forbids it."""

from collections.abc import Callable

from harness.rules.general.geometry import EMPTY, put
from harness.rules.general.making import MoveMaker
from harness.rules.general.pieces import squares_of
from harness.rules.general.position import Action, Position, Right
from harness.rules.general.pseudo_royals import PseudoRoyals
from harness.rules.general.stranding import Stranding
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import KING

Filter = Callable[[list[str]], list[str]]


class Legality:
    def __init__(self, maker: MoveMaker) -> None:
        self._maker, self._movement, self._kings = maker, maker.movement, maker.kings
        self._rules = rules = maker.rules
        self._pieces, self._names = maker.movement.pieces, maker.movement.geometry.names
        self.pseudo_royals = PseudoRoyals(maker) if rules.extinction_pseudo_royal else None
        self._royal = KING in rules.letters
        self._may_pass = {side: rules.passing[side] or rules.pass_on_stalemate[side] for side in Side}
        bars_checks = not (rules.checking and rules.drop_checks) or rules.sittuyin_promotion
        #: In order, the rules in force that reshape a list of moves which leave the king safe.
        steps: list[tuple[object, Callable[[Position, list[str]], list[str]]]] = [
            (rules.mutually_immune_types, self._without_immune_captures),
            (rules.makpong_rule, self._without_flights),
            (rules.immobility_illegal, Stranding(maker).allow),
            (rules.seirawan_gating, self._with_gated_pieces),
            (rules.walling_rule, self._with_walls),
            (self.pseudo_royals, self._keeping_pseudo_royals),
            (bars_checks, self._without_barred_checks),
        ]
        self._steps = [step for in_force, step in steps if in_force]
        #: Whether `piece_moves` holds: no move is barred for the sake of another or has no table.
        has_duties = rules.must_capture or rules.must_drop or rules.bikjang_rule
        self.judges_singly = not (has_duties or rules.sittuyin_promotion or rules.cambodian_moves)

    def moves(self, state: Position, *, few_quiet: bool = False) -> list[str]:
        """Captures first. A compulsory capture or drop binds only if it is legal itself.

        With `few_quiet`, the list may stop once it has two moves that capture nothing.
        """
        rules = self._rules
        guard = self._kings.guard(state, self._moved) if self._royal else list
        captures, quiet = self._movement.moves(state.board, state.turn)
        drops = self._finished(state, guard(self._maker.drops.moves(state))) if rules.piece_drops else []
        if drops and self._maker.drops.compulsory(state):
            return drops
        moves = self._finished(state, self._promoting(state, guard(captures))) if captures else []
        if state.en_passant:
            moves += self.captures_en_passant(state)
        if moves and rules.must_capture:
            return moves
        if few_quiet and len(few := self._finished(state, self._promoting(state, guard(quiet[:3])))) > 1:
            return moves + few
        quiet = self._promoting(state, guard(quiet)) + self._special_moves(state, guard)
        moves += self._finished(state, quiet)
        moves += drops
        if self._may_pass[state.turn] or rules.wall_or_move:
            moves += self._passes(state, guard, stalemated=not moves)
        return moves

    def piece_moves(self, state: Position, origins: list[int], target: int) -> list[str]:
        """The moves from these squares to that one, other than castling, en passant and passes."""
        board, side, promotion, moves = state.board, state.turn, self._maker.promotion, []
        for origin in self._movement.comers(board, side, origins, target):
            if not self._royal or self._kings.leaves_safe(state, origin, target):
                move = [self._names[origin] + self._names[target]]
                may_promote = board[origin] in promotion.promoters
                moves += promotion.applied(board, side, move) if may_promote else move
        return self._finished(state, moves) if moves and self._steps else moves

    def captures_en_passant(self, state: Position) -> list[str]:
        return self._finished(state, self._safe(state, self._maker.en_passant.moves(state)))

    def _moved(self, state: Position, text: str) -> str:
        return self._maker.moved(state, self._movement.spellings[text])

    def _safe(self, state: Position, moves: list[str]) -> list[str]:
        """The slow test of the king's safety, for moves that change more than their two squares."""
        maker = self._maker
        boards = ((move, maker.moved(state, maker.decode(state, move))) for move in moves)
        return [move for move, board in boards if not self._kings.exposed(board, state.turn)]

    def _promoting(self, state: Position, moves: list[str]) -> list[str]:
        promotion = self._maker.promotion
        return promotion.applied(state.board, state.turn, moves) if promotion.promoters else moves

    def _finished(self, state: Position, moves: list[str]) -> list[str]:
        for step in self._steps:
            moves = step(state, moves)
        return moves

    # Moves that no piece's table holds

    def _special_moves(self, state: Position, guard: Filter) -> list[str]:
        maker, moves = self._maker, []
        if state.castling:
            rights = [right for right in maker.castling.unobstructed(state) if self._may_castle(state, right)]
            moves += [maker.castling.text(state.board, right) for right in rights]
        if self._rules.sittuyin_promotion:
            moves += guard(list(maker.promotion.sittuyin_moves(state.board, state.turn)))
        if self._rules.cambodian_moves and state.gates:
            moves += guard(list(maker.gating.cambodian_leaps(state, in_check=self._kings.in_check(state))))
        return moves

    def _may_castle(self, state: Position, right: Right) -> bool:
        """A royal king may not castle out of, through or into check."""
        board, side, castling = state.board, state.turn, self._maker.castling
        if self._pieces[board[right.king]].kind != KING:
            return True
        path, lifted = castling.king_path(right), put(board, right.king, EMPTY)
        attacked = any(self._movement.attackers(board, side.other, square) for square in path)
        faced = self._rules.flying_general and any(
            self._kings.facing(put(lifted, at, board[right.king])) for at in path[1:]
        )
        return not (attacked or faced or self._kings.exposed(castling.board_after(board, right), side))

    def _passes(self, state: Position, guard: Filter, *, stalemated: bool) -> list[str]:
        """A pass is written as a move on the spot: of the king, or else of the side's first piece."""
        board, side, rules = state.board, state.turn, self._rules
        own = squares_of(board, self._pieces.army[side])
        if not own or (rules.pass_on_stalemate[side] and not stalemated):
            return []
        passes = []
        if self._may_pass[side]:
            move = self._names[max(board.find(self._kings.codes[side]), own[0])] * 2
            # A pass accepts bikjang, which ends the game, so it is open even to a king in check.
            passes = [move] if rules.bikjang_rule and self._kings.facing(board) else guard([move])
            passes = self._keeping_pseudo_royals(state, passes)
        if rules.wall_or_move:
            passes += self._finished(state, guard([self._names[own[0]] * 2]))
        return passes

    # Rules that reshape a list of moves

    def _without_immune_captures(self, state: Position, moves: list[str]) -> list[str]:
        def is_barred(text: str) -> bool:
            mover, victim = (self._pieces.get(state.board[at]) for at in self._movement.spellings[text][:2])
            if not (mover and victim) or mover.side is victim.side:
                return False
            return mover.kind == victim.kind and mover.kind in self._rules.mutually_immune_types

        return [move for move in moves if not is_barred(move)]

    def _without_flights(self, state: Position, moves: list[str]) -> list[str]:
        """Makpong's rule."""
        if not self._kings.in_check(state):
            return moves
        king = state.board.find(self._kings.codes[state.turn])
        checkers = self._kings.checkers(state.board, state.turn)
        spelled = ((text, self._movement.spellings[text]) for text in moves)
        return [text for text, move in spelled if move.origin != king or checkers == [move.target]]

    def _with_gated_pieces(self, state: Position, moves: list[str]) -> list[str]:
        """The move must be legal without the piece that enters."""
        maker, found = self._maker, list(moves)
        for text in moves if state.gates else ():
            move = maker.decode(state, text)
            if move.action in (Action.STEP, Action.CASTLING) and (after := maker.moved(state, move)):
                forms = {move.origin: text, move.target: self._names[move.target] + self._names[move.origin]}
                for square, form in forms.items():
                    if after[square] == EMPTY:
                        found += [form + letter for letter in maker.gating.entrants(state, square)]
        return found

    def _with_walls(self, state: Position, moves: list[str]) -> list[str]:
        """A king's safety is judged without the wall."""
        maker, found = self._maker, []
        for text in moves:
            move = maker.decode(state, text)
            found += maker.walls.completed(text, move, state.board, maker.moved(state, move), state.turn)
        return found

    def _keeping_pseudo_royals(self, state: Position, moves: list[str]) -> list[str]:
        return self.pseudo_royals.allow(state, moves) if self.pseudo_royals and moves else moves

    def _without_barred_checks(self, state: Position, moves: list[str]) -> list[str]:
        rules, maker = self._rules, self._maker
        barred = {Action.DROP: not rules.drop_checks, Action.PROMOTION: rules.sittuyin_promotion}

        def is_barred(text: str) -> bool:
            move = maker.decode(state, text)
            if rules.checking and not barred.get(move.action):
                return False
            after, _ = maker.board_after(state, move._replace(wall=None))
            return bool(self._kings.checkers(after, state.turn.other))

        return [move for move in moves if not is_barred(move)]
