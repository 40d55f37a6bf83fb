"""Recognising the engine's known faults in pseudo-royal pieces, repetition and chases.

A fault is named only where the position has its cause, and the engine's answer is the one that follows from
it.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache

from harness.engine.chase_faults import fault_in_chase
from harness.engine.known_fault import KnownFault
from harness.rules import DRAW, Line, Reason, RefereedGame, Side, Value
from harness.rules.general.endings.repetition import SHUTTLE_MOVES
from harness.rules.general.geometry import EMPTY, WALL, put
from harness.rules.general.pieces import squares_of
from harness.rules.general.position import Action, Move, Position, Right
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.pieces import PAWN
from harness.rules.stanza.ruleset import RuleSet

_REPEATED = (Reason.REPETITION, Reason.PERPETUAL_CHASE)


def fault_in_moves(
    game: RefereedGame, only_referee: Collection[str], only_engine: Collection[str]
) -> KnownFault | None:
    """The fault that accounts for the moves that only one party lists, if known ones account for them all."""
    referee, state = game.referee, game.state
    if not isinstance(referee, GeneralReferee) or not referee.legality.pseudo_royals:
        return None
    legal = set(referee.legal_moves(state))
    if not legal.issuperset(only_referee) or not legal.isdisjoint(only_engine):
        return None
    faults = [_why_missed(referee, state, referee.decode(state, text)) for text in sorted(only_referee)]
    faults += [_why_added(referee, state, text) for text in only_engine]
    return faults[0] if faults and all(faults) else None


def may_add_moves(rules: RuleSet) -> bool:
    """Whether a known fault can make the engine choose an illegal move."""
    return rules.extinction_pseudo_royal and rules.duple_check and rules.blast_on_capture


def fault_in_result(game: RefereedGame, engine_value: Value) -> KnownFault | None:
    """The fault that makes the engine give this result where the referee gives another, if there is one."""
    referee, state, outcome = game.referee, game.state, game.outcome()
    if not isinstance(referee, GeneralReferee) or engine_value == (outcome and outcome.value):
        return None
    if referee.rules.chasing_rule and outcome and outcome.reason in _REPEATED:
        return fault_in_chase(referee, state, engine_value)
    if engine_value == state.turn and _is_early_shuttle(referee, state):
        return KnownFault.EARLY_SHUTTLE
    if not outcome and engine_value and engine_value == _ruling_without_en_passant(referee, state):
        return KnownFault.SIDESTEP
    return _fault_in_mate(referee, state, engine_value)


def line_for_engine(game: RefereedGame) -> Line:
    """The game, from after the last move that a known fault hides from the engine, which would drop it."""
    referee = game.referee
    if isinstance(referee, GeneralReferee) and referee.legality.pseudo_royals:
        for plies, state in enumerate(game.state.history()):
            if _came_unseen(referee, state):
                return game.line(last=plies)
    return game.line()


# Repetition


def _is_early_shuttle(referee: GeneralReferee, state: Position) -> bool:
    if not (referee.rules.move_repetition_illegal and state.move and state.move.target == 0):
        return False
    turns = referee.endings.stalls.repetition.shuttle(state)
    return len(turns) == SHUTTLE_MOVES and not turns[-1].earlier


def _ruling_without_en_passant(referee: GeneralReferee, state: Position) -> Value:
    """The result if this position, when it last had a capture en passant of a custom pawn, had had none."""
    history = list(state.history())
    for plies, at in enumerate(history):
        steppers = (at.board[square] for square in at.en_passant if at.board[square] in referee.pieces)
        if at.board == state.board and any(referee.pieces[code].kind != PAWN for code in steppers):
            changed = replace(at, en_passant=())
            for later in reversed(history[:plies]):
                changed = replace(later, earlier=changed)
            outcome = referee.outcome(changed)
            return outcome.value if outcome else None
    return None


# Pseudo-royal pieces


@lru_cache(maxsize=2048)  # Each ply of a game asks about all the earlier ones.
def _came_unseen(referee: GeneralReferee, state: Position) -> bool:
    return bool(state.earlier and state.move and _why_missed(referee, state.earlier, state.move))


def _fault_in_mate(referee: GeneralReferee, state: Position, engine_value: Value) -> KnownFault | None:
    """The engine finds no move, and so a mate or a stalemate, or it takes a stalemate for a mate."""
    royals, rules = referee.legality.pseudo_royals, referee.rules
    if not royals or referee.endings.at_once(state):
        return None
    missed = [_why_missed(referee, state, referee.decode(state, text)) for text in referee.legal_moves(state)]
    if not all(missed):
        return None
    own = royals.squares(state.board, state.turn)
    false_check = _false_check(referee, state.board, state.turn, own, stones=True)
    value = rules.checkmate_value if false_check or referee.in_check(state) else rules.stalemate_value
    if engine_value != (value.winner(state.turn) or DRAW):
        return None
    return missed[0] if missed else false_check


def _false_check(
    referee: GeneralReferee, board: str, side: Side, squares: Iterable[int], *, stones: bool
) -> KnownFault | None:
    """Whether one of the squares is attacked by a piece that would not survive capturing."""
    royals, rules = referee.legality.pseudo_royals, referee.rules
    assert royals
    theirs = royals.squares(board, side.other)
    turning_to_stone = rules.petrify_on_capture_types & rules.extinction_piece_types
    for square in squares:
        if rules.blast_on_capture and not theirs.isdisjoint(referee.geometry.neighbours[square]):
            continue  # The engine knows that there is no check beside a pseudo-royal piece.
        for attacker in referee.movement.attackers(board, side.other, square):
            if referee.pieces[board[attacker]].kind in turning_to_stone:
                if stones:
                    return KnownFault.STONE_CHECK
            elif rules.blast_on_capture and attacker in theirs:
                return KnownFault.BLAST_CHECK
    return None


def _ghosts_in_check(referee: GeneralReferee, state: Position, move: Move) -> bool:
    """Whether all the mover's counted pieces are attacked after the move, even those that it blows up."""
    royals, side = referee.legality.pseudo_royals, state.turn
    assert royals
    codes = referee.pieces.of(side, referee.rules.extinction_piece_types)
    counted = squares_of(referee.maker.moved(state, move), codes)
    board, theirs = referee.maker.board_after(state, move)[0], royals.squares(state.board, side.other)
    return bool(counted) and all(royals.can_be_taken(board, at, side.other, theirs) for at in counted)


def _why_added(referee: GeneralReferee, state: Position, text: str) -> KnownFault | None:
    """The fault that makes the engine allow an illegal move, if one does."""
    royals, side = referee.legality.pseudo_royals, state.turn
    if not (royals and may_add_moves(referee.rules)):
        return None
    captures = referee.movement.moves(state.board, side)[0]
    if text not in referee.maker.promotion.applied(state.board, side, captures):
        return None
    move = referee.decode(state, text)
    if royals.squares(referee.maker.moved(state, move), side):
        return None
    is_duple_check = royals.in_check(referee.maker.board_after(state, move)[0], side)
    return KnownFault.DUPLE_GHOST if is_duple_check and not _ghosts_in_check(referee, state, move) else None


def _why_missed(referee: GeneralReferee, state: Position, move: Move) -> KnownFault | None:
    """The fault that hides a legal move from the engine, if one does."""
    royals, rules, side = referee.legality.pseudo_royals, referee.rules, state.turn
    if not royals:
        return None
    if move.action is Action.CASTLING:
        own = royals.squares(state.board, side)
        path = referee.maker.castling.king_path(Right(side, move.origin, move.target))[:-1]
        lifted = put(state.board, move.origin, EMPTY)
        if move.origin in own and (fault := _false_check(referee, lifted, side, path, stones=True)):
            return fault
        if move.target in own:
            return KnownFault.ROYAL_ROOK
    board, destroyed = referee.maker.board_after(state, move)
    if rules.blast_on_capture and not royals.squares(state.board, side.other).isdisjoint(destroyed):
        is_forbidden = rules.duple_check and _ghosts_in_check(referee, state, move)
        return KnownFault.DUPLE_BLAST if is_forbidden else None
    if destroyed and may_add_moves(referee.rules) and _ghosts_in_check(referee, state, move):
        return KnownFault.DUPLE_GHOST
    if fault := _false_check(referee, board, side, royals.squares(board, side), stones=False):
        return fault
    if not referee.maker.is_capture(state, move):
        return None
    if move.wall is not None and state.board[move.wall] not in (EMPTY, WALL):
        return KnownFault.DUCK_SHIELD if royals.in_check(put(board, move.wall, EMPTY), side) else None
    stones = [square for square in destroyed if board[square] == WALL]
    for square in stones:
        board = put(board, square, EMPTY)
    is_shielded = stones and rules.blast_on_capture and royals.in_check(board, side)
    return KnownFault.STONE_SHIELD if is_shielded else None
