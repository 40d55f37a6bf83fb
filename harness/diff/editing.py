"""Taking a FEN apart, for shrinking and for grouping. It works from the rule set, whoever referees."""

from collections.abc import Iterable
from dataclasses import replace

from harness.errors import InputError
from harness.rules.general.geometry import EMPTY, put
from harness.rules.general.pieces import kind_name
from harness.rules.general.position import Action
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.pieces import KING

SPECIAL_MOVES = {
    Action.DROP: "drop",
    Action.CASTLING: "castling",
    Action.EN_PASSANT: "en passant",
    Action.PASS: "pass",
    Action.PROMOTION: "promotion",
    Action.TURN_OVER: "promotion",
    Action.TURN_BACK: "demotion",
}


def removable(referee: GeneralReferee, fen: str) -> list[int]:
    """A number for each piece and wall that can go: its square, or after those its place in hand."""
    state, kings = referee.fens.parse(fen)[0], referee.pieces.both([KING])
    return [place for place, code in enumerate(state.board + state.hand) if code not in EMPTY + kings]


def without(referee: GeneralReferee, fen: str, gone: Iterable[int]) -> str:
    """The FEN with those gone, and the rights that depended on them. The referee may refuse it."""
    state = referee.fens.parse(fen)[0]
    size, squares = len(state.board), state.board + state.hand
    for number in gone:
        squares = put(squares, number, EMPTY)
    rights = tuple(each for each in state.castling if EMPTY not in (squares[each.king], squares[each.rook]))
    state = replace(state, board=squares[:size], hand=squares[size:].replace(EMPTY, ""), castling=rights)
    return referee.fen(referee.fens.parse(referee.fen(state))[0])


def unmarked(referee: GeneralReferee, board: str) -> str:
    """The board with no piece marked as promoted."""
    return "".join(code if code.isascii() else referee.pieces.plain(code) for code in board)


def describe_move(referee: GeneralReferee, fen: str, text: str) -> str:
    """The sort of move, legal or not: `horse move`, `cannon capture`, `castling`."""
    state = referee.fens.parse(fen)[0]
    try:
        move = referee.decode(state, text)
        if referee.parse_move(text) != text:
            return "text that is no move"
        if move.action is Action.DROP:
            return f"{kind_name(referee.rules, referee.rules.scope.kind(move.letter[-1]))} drop"
    except InputError:
        return "text that is no move"
    if state.board[move.origin] not in referee.pieces:
        return "move from an empty square"
    name = kind_name(referee.rules, referee.pieces[state.board[move.origin]].kind)
    plain = f"{name} {'move' if state.board[move.target] == EMPTY else 'capture'}"
    return "gating" if move.gated else SPECIAL_MOVES.get(move.action, plain)
