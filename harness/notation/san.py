"""Standard algebraic notation for any rule set, as Fairy-Stockfish writes it.

Every piece but the pawn has a letter, and xiangqi's horse and elephant are H and E. A drop is `N@f3`, any
promotion `=Q`, a gated piece `/H` and a wall `,d5`. A pass is a move to the piece's own square.
Also read are a piece's FEN letter, `+P` for a promoted piece, `=+P` or `+` for a promotion where it can be no
check, `e.p.`, castling as the king's move, a null move for a pass, and any kind of pawn without its letter.
WinBoard's xiangqi also counts the ranks from 0.

>>> from harness import Game
>>> game = Game("seirawan")
>>> san(game.referee, game.state, "g1f3h")
'Nf3/H'
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from harness.notation.matching import only
from harness.rules import Side
from harness.rules.general.pieces import Piece, squares_of
from harness.rules.general.position import CASTLING, DROP, Action, Move, Position, Right
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.pieces import PAWN, SHOGI_PAWN, SOLDIER

_SQUARE = "[a-l](?:10|[0-9])"
NULL_MOVES = ("--", "Z0", "0000", "@@@@", "pass")
PATTERN = re.compile(
    rf"(?:(?P<passing>{'|'.join(NULL_MOVES)})|(?P<castling>O-O(?:-O)?|0-0(?:-0)?|o-o(?:-o)?)"
    r"|(?P<piece>\+?[A-Z])?(?P<file>[a-l])?(?P<rank>10|[0-9])?(?P<mark>[-x:@*])?"
    rf"(?P<target>{_SQUARE})(?:=?(?P<promoted>(?:(?<==)\+)?[A-Z])|(?P<declined>=))?)"
    rf"(?:/(?P<gated>[A-Z])(?P<gate>{_SQUARE})?)?(?:,(?P<wall>{_SQUARE}))?"
    r"(?P<marks>[+#]*)(?P<en_passant> ?e\.?p\.?[+#]*)?"
)
_PROMOTIONS = (Action.PROMOTION, Action.TURN_OVER, Action.TURN_BACK)
_LETTERLESS = (PAWN, SOLDIER, SHOGI_PAWN)

#: A legal move's text, and what it does.
Spelled = tuple[str, Move]


def san(
    referee: GeneralReferee,
    state: Position,
    text: str,
    after: Position | None = None,
    as_on_board: bool = False,
) -> str:
    """A legal move in SAN: `Cxb10`, `exd8=Q+`, `O-O/He1`, `Qd4,g7`. `after` spares making it again.

    The engine calls a piece that is promoted as in shogi by what it moves like, `G`. `as_on_board` has `+P`.
    """
    move, names = referee.decode(state, text), referee.geometry.names
    gated = f"/{move.gated[0].upper()}" if move.gated else ""
    if move.action is CASTLING:
        body = _wing(move) + gated + (names[move.gated[1]] if move.gated else "")
    elif move.action is DROP:
        is_turned_over = as_on_board and move.letter.startswith("+")
        letter = move.letter.upper() if is_turned_over else _dropped(referee, state, move)
        body = f"{letter}@{names[move.target]}"
    else:
        piece = referee.pieces[state.board[move.origin]]
        promoted = _promoted(referee, state, move, as_on_board)
        kind, captures = piece.kind, referee.maker.is_capture(state, move)
        letter = "" if kind == PAWN else _letters(referee, kind)[0]
        if as_on_board and piece.unpromoted:
            letter = piece.fen.upper()
        hint = _origin_hint(referee, state, move, kind, captures=captures)
        mark = "x" if captures else ""
        body = letter + hint + mark + names[move.target] + (promoted and f"={promoted}") + gated
    wall = "" if move.wall is None else f",{names[move.wall]}"
    return body + wall + _check_mark(referee, after or referee.play(state, text))


def read(referee: GeneralReferee, state: Position, match: re.Match[str], first_rank: int = 1) -> str:
    """The capture mark may be left out, but may not be false. Check marks and `e.p.` are not checked."""
    target, wall, gate = _squares(referee, first_rank, *match.group("target", "wall", "gate"))
    if target is not None:
        described = _arriving(referee, state, target, match, first_rank)
    elif match["passing"]:
        described = _moves_of(referee, state, Action.PASS)
    else:
        wing = match["castling"].upper().replace("0", "O")
        described = [each for each in _moves_of(referee, state, CASTLING) if _wing(each[1]) == wing]
    fitting = [
        (text, move)
        for text, move in described
        if (move.gated[0].upper() if move.gated else None) == match["gated"]
        and (not move.gated or move.gated[1] == (move.origin if gate is None else gate))
        # Where a turn is a wall or a move, the engine writes a wall on a1 after every move.
        and (move.wall == wall or (move.wall is None and wall == 0 and referee.rules.wall_or_move))
    ]
    if match["passing"]:  # It is all one which piece stands still.
        return only(match[0], sorted(text for text, _ in fitting)[:1])
    fitting = _by_promotion(referee, state, match, fitting)
    # `R@a1` is a rook if the hand has one, and otherwise a piece that is dropped promoted to a rook.
    plain = [text for text, move in fitting if not move.letter.startswith("+")]
    return only(match[0], plain or [text for text, _ in fitting])


@lru_cache(maxsize=1024)
def _squares(referee: GeneralReferee, first_rank: int, *names: str | None) -> list[int | None]:
    """A name that is off the board gives -1."""
    squares = referee.geometry.squares
    return [squares.get(f"{name[0]}{int(name[1:]) + 1 - first_rank}", -1) if name else None for name in names]


def _arriving(
    referee: GeneralReferee, state: Position, target: int, match: re.Match[str], first_rank: int
) -> list[Spelled]:
    """The moves to a square by the piece that the text names, from where it says."""
    file, rank, mark = match.group("file", "rank", "mark")
    codes, captures = _named(referee, state.turn, match["piece"], bool(file and rank)), mark in ("x", ":")

    def fitting(moves: list[Spelled]) -> list[Spelled]:
        if not (file or rank):
            return moves
        return [each for each in moves if _is_from(referee, each[1], file, rank, first_rank)]

    if target < 0:
        return []
    if mark in ("@", "*"):
        drops = _moves_of(referee, state, DROP, target)
        return fitting([each for each in drops if referee.maker.landing_piece(state, each[1]) in codes])
    texts = referee.moves_to(state, target, squares_of(state.board, codes))
    moves = [(text, referee.decode(state, text)) for text in texts]
    if captures:
        moves = [each for each in moves if referee.maker.is_capture(state, each[1])]
    return fitting(moves) or fitting(list(_castlings_to(referee, state, target, codes, captures=captures)))


def _castlings_to(
    referee: GeneralReferee, state: Position, target: int, codes: str, *, captures: bool
) -> Iterator[Spelled]:
    """Castling as the king's move, to where it lands or onto its rook. Janus chess is written so."""
    for text, move in _moves_of(referee, state, CASTLING):
        landing, _ = referee.maker.castling.landings(Right(state.turn, move.origin, move.target))
        if state.board[move.origin] in codes and (
            target == move.target or (target == landing and not captures)
        ):
            yield text, move


def _by_promotion(
    referee: GeneralReferee, state: Position, match: re.Match[str], moves: list[Spelled]
) -> list[Spelled]:
    """Those that promote as written. A `+` turns the piece over, if it cannot stand for a check."""
    letter = match["promoted"] or ""
    written = [each for each in moves if _promoted(referee, state, each[1], letter.startswith("+")) == letter]
    if not match["marks"].startswith("+") or match["promoted"] or match["declined"]:
        return written
    if not (turning := [each for each in moves if each[1].action is Action.TURN_OVER]):
        return written
    is_check = match["marks"] == "+" and any(gives_check(referee, state, text) for text, _ in written)
    return written if is_check else turning


def gives_check(referee: GeneralReferee, state: Position, move: str) -> bool:
    return referee.in_check(referee.play(state, move))


def _is_from(
    referee: GeneralReferee, move: Move, file: str | None, rank: str | None, first_rank: int
) -> bool:
    origin = referee.geometry.names[move.origin]
    return file in (None, origin[0]) and rank in (None, str(int(origin[1:]) - 1 + first_rank))


@lru_cache(maxsize=1024)
def _named(referee: GeneralReferee, side: Side, letter: str | None, has_origin: bool) -> str:
    """The pieces that a letter stands for. With a whole origin and no letter, as in `g1-f3`, any will do."""

    def is_named(piece: Piece) -> bool:
        if letter:
            return letter in (*_letters(referee, piece.kind), piece.fen.upper())
        return has_origin or piece.kind == _pawn(referee)

    return "".join(code for code in referee.pieces.army[side] if is_named(referee.pieces[code]))


def _pawn(referee: GeneralReferee) -> str | None:
    """The kind that moves when a text has no letter. Failing the usual ones, it is whatever is called P."""
    letters = referee.rules.letters
    called_p = (kind for kind, letter in letters.items() if letter == "p")
    return next((kind for kind in (*_LETTERLESS, *called_p) if kind in letters), None)


def _moves_of(
    referee: GeneralReferee, state: Position, action: Action, target: int | None = None
) -> list[Spelled]:
    """The legal moves of one sort, to one square or to any."""
    name = "" if target is None else referee.geometry.names[target]
    moves = ((text, referee.decode(state, text)) for text in referee.legal_moves(state) if name in text)
    return [(text, move) for text, move in moves if move.action is action and target in (None, move.target)]


def _wing(castling: Move) -> str:
    return "O-O" if castling.target > castling.origin else "O-O-O"


@lru_cache(maxsize=1024)
def _letters(referee: GeneralReferee, kind: str) -> list[str]:
    """The letter that is written, and then any other that is read."""
    rules = referee.rules
    return [letters[kind].upper() for letters in (rules.synonyms, rules.letters) if kind in letters]


def _promoted(referee: GeneralReferee, state: Position, move: Move, as_on_board: bool = False) -> str:
    """The letter of what the piece becomes, if it changes."""
    if move.action not in _PROMOTIONS:
        return ""
    pieces, code = referee.pieces, referee.maker.landing_piece(state, move)
    return (pieces[code].fen if as_on_board and pieces[code].unpromoted else pieces.plain(code)).upper()


def _dropped(referee: GeneralReferee, state: Position, move: Move) -> str:
    """A promoted drop goes by what it moves like, unless another drop does too."""

    def kind(drop: Move) -> str:
        return referee.pieces[referee.maker.landing_piece(state, drop)].kind

    drops = _moves_of(referee, state, DROP, move.target)
    alike = {other.letter for _, other in drops if kind(other) == kind(move)}
    return move.letter.upper() if len(alike) > 1 else _letters(referee, kind(move))[0]


def _origin_hint(referee: GeneralReferee, state: Position, move: Move, kind: str, *, captures: bool) -> str:
    """As much of the origin's name as tells the piece from others of its kind that could do the same."""

    def effect(of: Move) -> tuple[object, ...]:
        return _promoted(referee, state, of), of.gated and of.gated[0], of.wall

    names, rivals = referee.geometry.names, []
    others = squares_of(state.board, referee.pieces.alike[state.board[move.origin]])
    others.remove(move.origin)
    for text in referee.moves_to(state, move.target, others) if others else ():
        if effect(other := referee.decode(state, text)) == effect(move):
            rivals.append(names[other.origin])
    file, rank = names[move.origin][0], names[move.origin][1:]
    steps_to_promote = referee.rules.sittuyin_promotion and move.letter and move.origin != move.target
    if kind == PAWN and steps_to_promote and not captures:
        return file + rank
    if not rivals and not (kind == PAWN and captures):
        return ""
    if all(rival[0] != file for rival in rivals):
        return file
    return rank if kind != PAWN and all(rival[1:] != rank for rival in rivals) else file + rank


def _check_mark(referee: GeneralReferee, after: Position) -> str:
    """A check that leaves no move is `#`, whoever wins by it. Other wins have no mark."""
    if not referee.in_check(after):
        return ""
    return "+" if after.known or referee.legal_moves(after) else "#"
