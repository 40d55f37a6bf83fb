"""The rule situations of the xiangqi board, by which a fuzz run shows what it has tested.

A situation counts only where it shows in the move list: a blocked leg is not tested while a compulsory
capture elsewhere forbids the horse's quiet moves anyway.
"""

from collections.abc import Iterator

from harness.rules.protocol import Reason, Side
from harness.rules.xiangqi.board import (
    ADVISOR,
    ARMIES,
    CANNON,
    ELEPHANT,
    EMPTY,
    EVERYWHERE,
    GENERAL,
    HORSE,
    MOVES,
    OWN_HALF,
    SOLDIER,
    letter,
    put,
    shifted,
)
from harness.rules.xiangqi.fen import Position
from harness.rules.xiangqi.movement import NEIGHBOURS, SIGHTS, Movement
from harness.rules.xiangqi.referee import XiangqiReferee
from harness.rules.xiangqi.switches import ALL_PIECES, Switches

#: How the pieces would leap if no region held them.
_UNFENCED = Movement(Switches(regions={}))
_FENCES = {GENERAL: "palace-edge", ADVISOR: "palace-edge", ELEPHANT: "elephant-at-river"}


def possible_situations(referee: XiangqiReferee) -> dict[str, str]:
    rules = referee.switches
    fenced = {piece.lower() for piece, region in rules.regions.items() if region != EVERYWHERE}
    counted = rules.extinction_kinds if rules.extinction_value else ()
    both_generals = rules.royal and all(letter(side, GENERAL) in referee.start().board for side in Side)
    bare = both_generals and ALL_PIECES in counted and rules.extinction_count == 1
    situations = [
        (True, "leg-block", "a horse's leg is blocked"),
        (True, "eye-block", "an elephant's eye is blocked"),
        (True, "no-screen", "a cannon faces an enemy with nothing between"),
        (True, "one-screen", "a cannon can take over a screen"),
        (True, "two-screens", "an enemy stands behind two screens"),
        (True, "soldier-before-river", "a soldier may not step sideways yet"),
        (True, "soldier-across-river", "a soldier may step sideways"),
        (True, "soldier-on-last-rank", "a soldier can go no further"),
        (fenced & {GENERAL, ADVISOR}, "palace-edge", "a general or advisor is at the edge of its region"),
        (ELEPHANT in fenced, "elephant-at-river", "an elephant is at the edge of its region"),
        (fenced - _FENCES.keys(), "region-edge", "another piece is at the edge of its region"),
        (rules.must_capture, "compulsion", "a capture rules out quiet moves"),
        (rules.must_capture, "choice-of-captures", "several captures are compulsory"),
        (rules.must_capture, "compelled-general", "only the general can capture, and must"),
        (not rules.royal, "general-en-prise", "a general can be captured"),
        (rules.royal, "check", "the general is in check"),
        (rules.royal, "pin", "a move would expose the general"),
        (both_generals and rules.flying_general, "facing", "a move would leave the generals facing"),
        (rules.royal and rules.must_capture, "check-against-compulsion", "every capture exposes the general"),
        (rules.blast, "blast", "a capture would blow up a bystander"),
        (set(counted) - {GENERAL} and not bare, Reason.EXTINCTION, "ending"),
        (GENERAL in counted and not rules.royal, Reason.GENERAL_LOST, "ending"),
        (bare, Reason.BARE_GENERAL, "ending"),
        (rules.royal, Reason.CHECKMATE, "ending"),
        (True, Reason.STALEMATE, "ending"),
        (rules.move_limit, Reason.PROGRESS_CLOCK, "ending"),
        (rules.repetition_limit, Reason.REPETITION, "ending"),
        (
            rules.repetition_limit and rules.royal and rules.perpetual_check_loses,
            Reason.PERPETUAL_CHECK,
            "ending",
        ),
    ]
    return {str(name): words for possible, name, words in situations if possible}


def situations_in(referee: XiangqiReferee, state: Position) -> set[str]:
    legal = referee.legal_moves(state)
    if not legal:
        return set()
    compelled = referee.switches.must_capture and referee.is_capture(state, legal[0])
    return {*_of_pieces(referee, state, compelled), *_of_the_move_list(referee, state, compelled)}


def _of_pieces(referee: XiangqiReferee, state: Position, compelled: bool) -> Iterator[str]:
    board, own, enemy = state.board, ARMIES[state.turn], ARMIES[state.turn.other]
    reachable = enemy if compelled else enemy + EMPTY
    for origin, piece in enumerate(board):
        if piece not in own:
            continue
        kind, region = piece.lower(), referee.switches.region(piece)
        if piece in _UNFENCED.leaps:
            for target, gate, _ in _UNFENCED.leaps[piece][origin]:
                blocked = gate is not None and board[gate] != EMPTY
                if board[target] in reachable and blocked != (target not in region):
                    block = "leg-block" if kind == HORSE else "eye-block"
                    yield block if blocked else _FENCES.get(kind, "region-edge")
        elif not compelled and not region.issuperset(NEIGHBOURS[origin]):
            yield "region-edge"
        if kind == CANNON:
            for sight, _ in SIGHTS[origin]:
                seen = zip(
                    ("no-screen", "one-screen", "two-screens"), board[sight].replace(EMPTY, ""), strict=False
                )
                yield from (name for name, other in seen if other in enemy)
        elif kind == SOLDIER and not compelled:
            if origin in OWN_HALF[state.turn]:
                yield "soldier-before-river"
            elif shifted(origin, 0, 1 if state.turn is Side.RED else -1) is None:
                yield "soldier-on-last-rank"
            else:
                yield "soldier-across-river"


def _of_the_move_list(referee: XiangqiReferee, state: Position, compelled: bool) -> Iterator[str]:
    board, legal, movement = state.board, referee.legal_moves(state), referee.movement
    captures, quiet = movement.moves(board, state.turn)
    if compelled and quiet:
        yield "compulsion"
    if compelled and len(legal) > 1:
        yield "choice-of-captures"
    if compelled and all(board[MOVES[move][0]].lower() == GENERAL for move in legal):
        yield "compelled-general"
    if referee.switches.blast and any(
        board[near] != EMPTY and near != origin
        for origin, target in map(MOVES.__getitem__, captures)
        for near in NEIGHBOURS[target]
    ):
        yield "blast"
    if not referee.switches.royal:
        if any(board[MOVES[move][1]].lower() == GENERAL for move in captures):
            yield "general-en-prise"
        return
    if referee.switches.must_capture and captures and not compelled:
        yield "check-against-compulsion"
    if referee.in_check(state):
        yield "check"
        return
    for move in set(captures if compelled else captures + quiet).difference(legal):
        after = movement.after(board, move)
        rival = after.find(letter(state.turn.other, GENERAL))
        if rival >= 0 and not movement.exposed(put(after, rival, letter(state.turn, ADVISOR)), state.turn):
            yield "facing"
        elif board[MOVES[move][0]].lower() != GENERAL:
            yield "pin"
