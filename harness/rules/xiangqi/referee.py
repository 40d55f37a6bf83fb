"""What is legal on the xiangqi board, and who has won.

>>> referee = XiangqiReferee(Switches(must_capture=True))
>>> referee.legal_moves(referee.start())
('b3b10', 'h3h10')
"""

from harness.errors import InputError, quoted
from harness.rules.protocol import Outcome, Reason, Side
from harness.rules.xiangqi import board as boards
from harness.rules.xiangqi.board import EMPTY, GENERAL, MOVES, NAMES, ROAMING_KINDS, army_size, letter
from harness.rules.xiangqi.fen import Position, format_fen, parse_fen
from harness.rules.xiangqi.movement import Movement
from harness.rules.xiangqi.switches import ALL_PIECES, Switches, Value

CHASING_CAVEAT = "the engine's chasing rule, which the referee does not apply, could change the result"


class XiangqiReferee:
    """With `fewer_pieces`, a game that stalls goes to the smaller army, and a dead position ends it."""

    def __init__(self, switches: Switches, *, fewer_pieces: bool = False) -> None:
        self.switches = switches
        self.movement = Movement(switches)
        self._fewer_pieces = fewer_pieces
        self._can_die = switches.guards_stay_home
        self._start = parse_fen(switches.start_fen)

    def start(self) -> Position:
        return self._start

    def turn(self, state: Position) -> Side:
        return state.turn

    # Moves

    def legal_moves(self, state: Position) -> tuple[str, ...]:
        if state.moves is None:
            state.moves = () if self._extinction(state) else tuple(self._list_moves(state))
        return state.moves

    def _list_moves(self, state: Position) -> list[str]:
        captures, quiet = self.movement.moves(state.board, state.turn)
        if not self.switches.must_capture:
            return self._safe(state, captures + quiet)
        return self._safe(state, captures) or self._safe(state, quiet)

    def _safe(self, state: Position, moves: list[str]) -> list[str]:
        """Those of `moves` that do not leave a royal general exposed."""
        if not self.switches.royal or not moves:
            return moves
        board, side, movement = state.board, state.turn, self.movement
        delicate = boards.EVERYWHERE if self.in_check(state) else movement.delicate_squares(board, side)
        return [
            move
            for move in moves
            if delicate.isdisjoint(MOVES[move]) or not movement.exposed(movement.after(board, move), side)
        ]

    def in_check(self, state: Position) -> bool:
        return self.switches.royal and self.movement.exposed(state.board, state.turn)

    def is_capture(self, state: Position, move: str) -> bool:
        return state.board[MOVES[move][1]] != EMPTY

    def play(self, state: Position, move: str) -> Position:
        board = self.movement.after(state.board, move)
        fullmove = state.fullmove + (state.turn is Side.BLACK)
        if self.is_capture(state, move):
            return Position(board, state.turn.other, 0, fullmove)
        return Position(board, state.turn.other, state.clock + 1, fullmove, earlier=state)

    # Endings

    def outcome(self, state: Position) -> Outcome | None:
        """Endings on the board are judged first, then a dead position, the clock and repetition."""
        if not self.legal_moves(state):
            return self._extinction(state) or self._no_moves(state)
        if self._fewer_pieces and self.is_dead(state):
            return self._stalled(state, Reason.DEAD_POSITION)
        if 0 < 2 * self.switches.move_limit <= state.clock:
            return self._stalled(state, Reason.PROGRESS_CLOCK)
        return self._repetition(state)

    def _extinction(self, state: Position) -> Outcome | None:
        rules = self.switches
        if rules.extinction_value is None:
            return None
        # When both sides are extinct at once, the rule befalls the one that just moved.
        for side in (state.turn.other, state.turn):
            for kind in rules.extinction_kinds:
                whole_army = kind == ALL_PIECES
                left = army_size(state.board, side) if whole_army else state.board.count(letter(side, kind))
                if left > rules.extinction_count:
                    continue
                reason = Reason.GENERAL_LOST if kind == GENERAL and not left else Reason.EXTINCTION
                if whole_army and left == 1 and rules.royal and letter(side, GENERAL) in state.board:
                    reason = Reason.BARE_GENERAL
                return Outcome(rules.extinction_value.winner(side), reason)
        return None

    def _no_moves(self, state: Position) -> Outcome:
        if self.in_check(state):
            return Outcome(self.switches.checkmate_value.winner(state.turn), Reason.CHECKMATE)
        side = _smaller_army(state) if self.switches.stalemate_by_count else state.turn
        return Outcome(side and self.switches.stalemate_value.winner(side), Reason.STALEMATE)

    def is_dead(self, state: Position) -> bool:
        """Whether the armies can never meet again, because every piece left stays on its own side."""
        pieces = state.board.lower()
        return self._can_die and not any(kind in pieces for kind in ROAMING_KINDS)

    def _stalled(self, state: Position, reason: Reason, value: Value = Value.DRAW) -> Outcome:
        winner = _smaller_army(state) if self._fewer_pieces else value.winner(state.turn)
        # The chasing rule awards some repetitions, and it also holds back the clock for checks.
        in_doubt = self.switches.chasing and reason is not Reason.DEAD_POSITION
        return Outcome(winner, reason, CHASING_CAVEAT if in_doubt else "")

    def _repetition(self, state: Position) -> Outcome | None:
        cycle = self._repeated_stretch(state)
        if not cycle:
            return None
        if self.switches.perpetual_check_loses:
            hounded = [side for side in Side if all(self.in_check(at) for at in cycle if at.turn is side)]
            if len(hounded) == 1:
                return Outcome(hounded[0], Reason.PERPETUAL_CHECK)
            if hounded:
                return self._stalled(state, Reason.REPETITION)
        return self._stalled(state, Reason.REPETITION, self.switches.repetition_value)

    def _repeated_stretch(self, state: Position) -> list[Position]:
        """If this occurrence of the position ends the game: every position back to the first occurrence."""
        limit = self.switches.repetition_limit
        stretch: list[Position] = []
        occurrences = 0
        at: Position | None = state
        while limit and at:
            stretch.append(at)
            if at.board == state.board and at.turn is state.turn:
                occurrences += 1
                if occurrences == limit:
                    return stretch
            at = at.earlier
        return []

    # Text

    def parse_move(self, text: str) -> str:
        return boards.parse_move(text)

    def parse_fen(self, text: str) -> Position:
        try:
            state = parse_fen(text)
        except InputError as error:
            raise InputError(f"malformed FEN {quoted(text)}: {error}") from None
        if faults := self.faults(state):
            raise InputError(f"impossible FEN {quoted(text)}: {'; '.join(faults)}")
        return state

    def faults(self, state: Position) -> list[str]:
        """Each reason why the position cannot stand. Unusual material is not one."""
        faults = [
            f"{boards.piece_name(piece)} on {NAMES[square]} is outside its region"
            for square, piece in enumerate(state.board)
            if piece != EMPTY and square not in self.switches.region(piece)
        ]
        if self.switches.royal:
            for side in Side:
                general = letter(side, GENERAL)
                found, due = state.board.count(general), min(self._start.board.count(general), 1)
                if found != due:
                    faults.append(f"{side.title()} must have {'one' if due else 'no'} general, not {found}")
            if not faults and self.movement.exposed(state.board, state.turn.other):
                faults.append(
                    f"{state.turn.other.title()}'s general is in check or faces the other general, "
                    f"with {state.turn.title()} to move"
                )
        return faults

    def fen(self, state: Position) -> str:
        return format_fen(state)

    def diagram(self, state: Position) -> str:
        return boards.diagram(state.board)


def _smaller_army(state: Position) -> Side | None:
    red, black = (army_size(state.board, side) for side in Side)
    return None if red == black else Side.RED if red < black else Side.BLACK
