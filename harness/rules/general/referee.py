"""What is legal under a rule set, and who has won.

>>> from harness.rules.stanza.resolve import built_in_rules
>>> referee = GeneralReferee(built_in_rules("gardner"))
>>> referee.fen(referee.play(referee.start(), "b1c3"))
'rnbqk/ppppp/2N2/PPPPP/R1BQK b - - 1 1'
"""

import re
from collections.abc import Sequence
from itertools import islice

from harness.errors import InputError, MalformedMoveError, located, quoted
from harness.rules.general.castling_field import NO_CASTLING, DroppedRightsWarning
from harness.rules.general.diagram import diagram
from harness.rules.general.endings import Endings
from harness.rules.general.endings.reasons import reasons
from harness.rules.general.faults import faults, orthodox_faults
from harness.rules.general.fen import Fens
from harness.rules.general.legality import Legality
from harness.rules.general.making import MoveMaker
from harness.rules.general.movement import Movement
from harness.rules.general.orthodox import is_orthodox, orthodox_game
from harness.rules.general.position import Action, Move, Position
from harness.rules.general.sfen import as_fen
from harness.rules.protocol import Outcome, Reason, Side
from harness.rules.stanza.ruleset import RuleSet


class GeneralReferee:
    """With `fewer_pieces`, a game that stalls goes to the smaller army, and a dead position ends it."""

    def __init__(self, rules: RuleSet, *, fewer_pieces: bool = False) -> None:
        self.rules = rules
        self.movement = Movement(rules)
        self.geometry, self.pieces = self.movement.geometry, self.movement.pieces
        self.maker = MoveMaker(self.movement)
        self.legality = Legality(self.maker)
        self.judges_singly = self.legality.judges_singly
        game = orthodox_game(rules)
        self.endings = Endings(self.maker, self.legality, fewer_pieces=fewer_pieces, game=game)
        self.fens = Fens(self.maker)
        self.is_orthodox = bool(game) and is_orthodox(rules)
        #: What the start position's text claims that cannot be so, such as castling with no rook.
        self.start_doubts: list[str]
        self._start, self.start_doubts = self._parsed(rules.start_fen)
        self._require_possible(rules.start_fen, self.faults(self._start))
        self._warn_of_rights = DroppedRightsWarning()

    def start(self) -> Position:
        return self._start

    def turn(self, state: Position) -> Side:
        return state.turn

    def legal_moves(self, state: Position) -> tuple[str, ...]:
        if state.moves is None:
            state.moves = () if self.endings.at_once(state) else tuple(self.legality.moves(state))
        return state.moves

    def is_legal(self, state: Position, move: str) -> bool:
        """The same as looking in `legal_moves`, but an ordinary move is judged on its own."""
        if move in state.known:
            return True
        if self.judges_singly and state.moves is None:
            spellings = self.movement.spellings
            if (spelled := spellings.get(move) or spellings.find(move)) is None:
                return False
            if move in self._piece_moves(state, [spelled.origin], spelled.target):
                return True
        return move in self.legal_moves(state)

    def moves_to(self, state: Position, target: int, origins: list[int]) -> Sequence[str]:
        """The legal moves to a square by the mover's pieces on `origins`, other than castling."""
        is_a_pass = state.board[target] in self.pieces.army[state.turn]
        if self.judges_singly and not is_a_pass and target not in state.en_passant:
            return self._piece_moves(state, origins, target)
        name = self.geometry.names[target]
        moves = ((text, self.decode(state, text)) for text in self.legal_moves(state) if name in text)
        ordinary = ((text, move) for text, move in moves if move.action is not Action.CASTLING)
        return [text for text, move in ordinary if move.target == target and move.origin in origins]

    def captures_and_more(self, state: Position) -> Sequence[str]:
        """Every legal capture, and of the other moves at least two, or all."""
        if self.judges_singly and state.known and state.moves is None:
            return self.legality.moves(state, few_quiet=True)
        return self.legal_moves(state)

    def _piece_moves(self, state: Position, origins: list[int], target: int) -> list[str]:
        moves = self.legality.piece_moves(state, origins, target)
        if not moves or (not state.known and self.endings.at_once(state)):
            return []
        state.known = moves
        return moves

    def decode(self, state: Position, move: str) -> Move:
        """What a legal move does."""
        return self.maker.decode(state, move)

    def is_capture(self, state: Position, move: str) -> bool:
        if state.en_passant:
            return self.maker.is_capture(state, self.maker.decode(state, move))
        return state.board[self.movement.spellings[move].target] in self.pieces.army[state.turn.other]

    def in_check(self, state: Position) -> bool:
        """Whether the mover's king, or a pseudo-royal piece, is attacked."""
        return self.endings.in_check(state)

    def play(self, state: Position, move: str) -> Position:
        return self.maker.play(state, move)

    def outcome(self, state: Position) -> Outcome | None:
        """Endings on the board are judged first, and then those by the clock, repetition and counting."""
        if state.known or self.legal_moves(state):
            outcome = self.endings.stalls.outcome(state)
        else:
            outcome = self.endings.at_once(state) or self.endings.without_moves(state)
        return outcome and Outcome(outcome.winner, outcome.reason, outcome.caveat, self.rules.sides)

    def reasons(self) -> list[Reason]:
        usual, found = self.endings.usual_names, reasons(self.rules, self.pieces, self._start)
        if self.endings.stalls.drawn_as:
            found.append(Reason.INSUFFICIENT_MATERIAL)
        return [usual.get(reason, reason) for reason in found]

    def history_needed(self, state: Position) -> int:
        """The move that began a quiet stretch may be a chase, and shatar's checks may begin anywhere."""
        whole = self.rules.shatar_mate_rule and not self.legal_moves(state)
        return state.ply if whole else min(self.endings.stalls.repetition.span(state) + 2, state.ply)

    def nearly_drawn(self, state: Position) -> bool:
        is_counted_out = state.count and state.count.plies + 2 > state.count.limit
        late = 0 < self.rules.n_move_rule <= state.clock // 2 + 1 or is_counted_out
        earlier = islice(state.history(), 2, self.endings.stalls.repetition.span(state) + 1, 2)
        return bool(late) or any(at.board == state.board for at in earlier)

    def parse_move(self, text: str) -> str:
        """A drop, a wall or a suffix is malformed where the rules have no use for one."""
        rules, spellings = self.rules, self.movement.spellings
        move = spellings[text := spellings.normalised(text)]
        forms = {
            "drops": (move.action is Action.DROP, rules.piece_drops),
            "walls": (move.wall is not None, rules.walling_rule),
            "promotion": (
                move.action in (Action.PROMOTION, Action.TURN_OVER, Action.TURN_BACK),
                self.maker.promotion.promoters or rules.seirawan_gating,
            ),
        }
        for name, (written, in_force) in forms.items():
            if written and not in_force:
                raise MalformedMoveError(f"{quoted(text)} is not a move, since this variant has no {name}.")
        return text

    def parse_fen(self, text: str) -> Position:
        """A FEN, or in shogi's family an SFEN."""
        with located(f"the position {quoted(text)}"):
            fen = as_fen(text, self.rules)
        state, doubts = self._parsed(fen)
        if max(self._start.checks, default=0) > 1 and not re.search(r"\d\+\d", fen):
            example = "w - - {}+{} 0 1".format(*self._start.checks)
            doubts.append(f"it lacks the checks still to give, as in `{example}`. The engine assumes 1+1")
        if NO_CASTLING in doubts:
            doubts.remove(NO_CASTLING)
            self._warn_of_rights(text)
        self._require_possible(text, doubts + self.faults(state))
        return state

    def _parsed(self, text: str) -> tuple[Position, list[str]]:
        try:
            return self.fens.parse(text)
        except InputError as error:
            raise InputError(f"malformed FEN {quoted(text)}: {error}") from None

    @staticmethod
    def _require_possible(text: str, causes: list[str]) -> None:
        if causes:
            raise InputError(f"impossible FEN {quoted(text)}: {'; '.join(causes)}")

    def faults(self, state: Position) -> list[str]:
        """Each reason why the position cannot stand."""
        found = faults(self.maker, self._start, state)
        if self.is_orthodox:
            found += orthodox_faults(self.maker, self.endings, self._start, state)
        return found

    def fen(self, state: Position) -> str:
        return self.fens.format(state)

    def diagram(self, state: Position) -> str:
        return diagram(self.movement, state)
