"""Why a position cannot stand. Unusual material is no fault."""

from collections.abc import Iterator
from dataclasses import replace

from harness.rules.general.endings import Endings
from harness.rules.general.geometry import WALL
from harness.rules.general.making import MoveMaker
from harness.rules.general.pieces import coloured, count, kind_name, squares_of
from harness.rules.general.placing import can_capture_while_placing
from harness.rules.general.position import Position
from harness.rules.protocol import Reason, Side
from harness.rules.stanza.pieces import KING, PAWN
from harness.rules.stanza.support import has_two_duties

_GOALS = (Reason.KING_ON_HILL, Reason.RACE, Reason.THIRD_CHECK)


def faults(maker: MoveMaker, start: Position, state: Position) -> list[str]:
    """Each cause, in words. `start` is the variant's start position."""
    found = [*_strays(maker, start, state), *_kings(maker, start, state)]
    rules, waiter = maker.rules, state.turn.other
    # A side may pass to accept bikjang, even in check.
    accepted = rules.bikjang_rule and rules.passing[waiter] and maker.kings.facing(state.board)
    if not found and not accepted and maker.kings.exposed(state.board, waiter):
        king = kind_name(rules, KING)
        facing = f" or faces the other {king}" if rules.flying_general else ""
        sides = rules.sides
        found.append(f"{sides[waiter]}'s {king} is in check{facing}, with {sides[state.turn]} to move")
    if has_two_duties(rules) and state is not start and can_capture_while_placing(maker, state):
        found.append("a capture could fall due while pieces must still be dropped, which crashes the engine")
    return found


def orthodox_faults(maker: MoveMaker, endings: Endings, start: Position, state: Position) -> Iterator[str]:
    """What other programs refuse in the well-known games, and so can only be a slip."""
    geometry, pieces, sides = maker.movement.geometry, maker.movement.pieces, maker.rules.sides
    mover = sides[state.turn]
    for side in Side:
        pawns = pieces.of(side, [PAWN])
        ranks = (geometry.rank(side, at) for at in squares_of(start.board, pawns))
        lowest = min(ranks, default=geometry.ranks)
        for square in squares_of(state.board, pawns):
            if pieces[state.board[square]].once_a_pawn:
                yield f"the pawn on {geometry.names[square]} cannot be a promoted piece"
            if not lowest <= geometry.rank(side, square) < geometry.ranks:
                yield f"{sides[side]}'s pawn cannot stand on {geometry.names[square]}"
        kings, has_moved = count(state.board, coloured(side, "k")), side is not state.turn
        if maker.rules.blast_on_capture and not has_moved <= kings <= 1:
            yield f"{sides[side]} must have one king, not {kings}"
        if has_moved and not count(state.board, pieces.army[side]):
            yield f"{sides[side]} has no pieces, so it must be {sides[side]}'s turn"
    if strays := [right for right in state.castling if right not in start.castling]:
        yield (
            f"the castling right {strays[0].letter} needs its king and rook where they start. "
            "For Chess960, add 960 to the variant's name"
        )
    if pieces.both([KING]) and not set(pieces.both([KING])).isdisjoint(state.hand):
        yield "a king cannot be in hand"
    if not maker.rules.checking and maker.kings.in_check(state):
        yield f"{mover} is in check, and these rules allow no checks"
    # In the race, Red's king waits on the last rank for Black's answer.
    if not (maker.rules.flag_move and state.turn is Side.RED) and _has_ended_before(endings, state):
        yield f"the game was over before the last move, so it cannot be {mover}'s turn"


def _has_ended_before(endings: Endings, state: Position) -> bool:
    """Whether the side to move has already reached its goal."""
    outcome = endings.at_once(replace(state, turn=state.turn.other))
    return bool(outcome and outcome.reason in _GOALS and outcome.winner is not state.turn.other)


def _strays(maker: MoveMaker, start: Position, state: Position) -> Iterator[str]:
    """A piece may also stand where it starts, or where a promotion, castling or a flip can put it."""
    rules, movement = maker.rules, maker.movement
    if not rules.regions or rules.flip_enclosed_pieces or rules.piece_demotion:
        return
    may_castle = start.castling or rules.castling_dropped_piece
    for square, code in enumerate(state.board):
        piece = movement.pieces.get(code)
        if piece and square not in movement.region(code) and start.board[square] != code:
            castles = may_castle and square in maker.castling.ranks[piece.side]
            if not (piece.unpromoted or piece.kind in rules.promotion_piece_types[piece.side] or castles):
                where = movement.geometry.names[square]
                yield f"{movement.pieces.name(code)} on {where} is outside its region"


def _kings(maker: MoveMaker, start: Position, state: Position) -> Iterator[str]:
    for side in Side if KING in maker.rules.letters else ():
        found, due = (count(at.board + at.hand, maker.kings.line[side]) for at in (state, start))
        petrified = not found and KING in maker.rules.petrify_on_capture_types and WALL in state.board
        if found != (due := min(due, 1)) and not petrified:
            name = kind_name(maker.rules, KING)
            yield f"{maker.rules.sides[side]} must have {'one' if due else 'no'} {name}, not {found}"
