"""Standard algebraic notation for any rule set, as Fairy-Stockfish writes it.

Every piece but the pawn has a letter, and xiangqi's horse and elephant are H and E. A drop is `N@f3`, any
promotion `=Q`, a gated piece `/H` and a wall `,d5`. A pass is a move to the piece's own square.
Also read are a piece's FEN letter, `+P` for a promoted piece, `+` for a promotion where it can be no check,
`e.p.`, castling as the king's move, a null move for a pass, and any kind of pawn without its letter.
WinBoard's xiangqi also counts the ranks from 0.

>>> from harness import Game
>>> game = Game("seirawan")
>>> san(game.referee, game.state, "g1f3h")
'Nf3/H'
"""

import re
from collections.abc import Iterator

from harness.notation.matching import only
from harness.rules.general.position import Action, Move, Position, Right
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.pieces import PAWN, SHOGI_PAWN, SOLDIER

_SQUARE = "[a-l](?:10|[0-9])"
NULL_MOVES = ("--", "Z0", "0000", "@@@@", "pass")
PATTERN = re.compile(
    rf"(?:(?P<passing>{'|'.join(NULL_MOVES)})|(?P<castling>O-O(?:-O)?|0-0(?:-0)?|o-o(?:-o)?)"
    r"|(?P<piece>\+?[A-Z])?(?P<file>[a-l])?(?P<rank>10|[0-9])?(?P<mark>[-x:@*])?"
    rf"(?P<target>{_SQUARE})(?:=?(?P<promoted>[A-Z])|(?P<declined>=))?)"
    rf"(?:/(?P<gated>[A-Z])(?P<gate>{_SQUARE})?)?(?:,(?P<wall>{_SQUARE}))?"
    r"(?P<marks>[+#]*)(?P<en_passant> ?e\.?p\.?[+#]*)?"
)
_PROMOTIONS = (Action.PROMOTION, Action.TURN_OVER, Action.TURN_BACK)
_LETTERLESS = (PAWN, SOLDIER, SHOGI_PAWN)


def san(referee: GeneralReferee, state: Position, text: str) -> str:
    """A legal move in SAN: `Cxb10`, `exd8=Q+`, `O-O/He1`, `Qd4,g7`."""
    move, names = referee.decode(state, text), referee.geometry.names
    gated = f"/{move.gated[0].upper()}" if move.gated else ""
    if move.action is Action.CASTLING:
        body = _wing(move) + gated + (names[move.gated[1]] if move.gated else "")
    elif move.action is Action.DROP:
        body = f"{_dropped(referee, state, move)}@{names[move.target]}"
    else:
        kind, promoted = _kind(referee, state, move), _promoted(referee, state, move)
        captures = referee.is_capture(state, text)
        hint = _origin_hint(referee, state, move, captures=captures)
        letter = "" if kind == PAWN else _letters(referee, kind)[0]
        body = letter + hint + "x" * captures + names[move.target] + (promoted and f"={promoted}") + gated
    wall = "" if move.wall is None else f",{names[move.wall]}"
    return body + wall + _check_mark(referee, referee.play(state, text))


def read(referee: GeneralReferee, state: Position, match: re.Match[str], first_rank: int = 1) -> str:
    """The capture mark may be left out, but may not be false. Check marks and `e.p.` are not checked."""

    def square(name: str | None) -> int | None:
        return (
            referee.geometry.squares.get(f"{name[0]}{int(name[1:]) + 1 - first_rank}", -1) if name else None
        )

    target, wall, gate = map(square, match.group("target", "wall", "gate"))
    described = [
        (text, move)
        for text, move in _moves_to(referee, state, target)
        if _is_described(referee, state, move, match, first_rank)
    ] or list(_castlings_to(referee, state, target, match, first_rank))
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


def _is_described(
    referee: GeneralReferee, state: Position, move: Move, match: re.Match[str], first_rank: int
) -> bool:
    if match["passing"]:
        return move.action is Action.PASS
    if match["castling"]:
        return move.action is Action.CASTLING and _wing(move) == match["castling"].upper().replace("0", "O")
    return (
        move.action is not Action.CASTLING
        and (move.action is Action.DROP) == (match["mark"] in ("@", "*"))
        and _is_from(referee, move, match, first_rank)
        and (match["mark"] not in ("x", ":") or referee.maker.is_capture(state, move))
        and _is_named(referee, state, move, match)
    )


def _castlings_to(
    referee: GeneralReferee, state: Position, target: int | None, match: re.Match[str], first_rank: int
) -> Iterator[tuple[str, Move]]:
    """Castling as the king's move, to where it lands or onto its rook. Janus chess is written so."""
    if target is None or not state.castling or match["mark"] in ("@", "*"):
        return
    for text, move in _moves_to(referee, state, None):
        if move.action is Action.CASTLING:
            landing, _ = referee.maker.castling.landings(Right(state.turn, move.origin, move.target))
            arrives = target == move.target or (target == landing and match["mark"] not in ("x", ":"))
            if (
                arrives
                and _is_from(referee, move, match, first_rank)
                and _is_named(referee, state, move, match)
            ):
                yield text, move


def _by_promotion(
    referee: GeneralReferee, state: Position, match: re.Match[str], moves: list[tuple[str, Move]]
) -> list[tuple[str, Move]]:
    """Those that promote as written. A `+` turns the piece over, if it cannot stand for a check."""
    written = [each for each in moves if _promoted(referee, state, each[1]) == (match["promoted"] or "")]
    turning = [each for each in moves if each[1].action is Action.TURN_OVER]
    if not (turning and match["marks"].startswith("+")) or match["promoted"] or match["declined"]:
        return written
    is_check = match["marks"] == "+" and any(gives_check(referee, state, text) for text, _ in written)
    return written if is_check else turning


def gives_check(referee: GeneralReferee, state: Position, move: str) -> bool:
    return referee.in_check(referee.play(state, move))


def _is_from(referee: GeneralReferee, move: Move, match: re.Match[str], first_rank: int) -> bool:
    origin = referee.geometry.names[move.origin]
    rank = str(int(origin[1:]) - 1 + first_rank)
    return match["file"] in (None, origin[0]) and match["rank"] in (None, rank)


def _is_named(referee: GeneralReferee, state: Position, move: Move, match: re.Match[str]) -> bool:
    """With a whole origin and no letter, as in `g1-f3`, any piece will do."""
    piece = referee.pieces[_mover(referee, state, move)]
    if match["piece"]:
        return match["piece"] in (*_letters(referee, piece.kind), piece.fen.upper())
    return piece.kind == _pawn(referee) or bool(match["file"] and match["rank"])


def _pawn(referee: GeneralReferee) -> str | None:
    """The kind that moves when a text has no letter. Failing the usual ones, it is whatever is called P."""
    letters = referee.rules.letters
    called_p = (kind for kind, letter in letters.items() if letter == "p")
    return next((kind for kind in (*_LETTERLESS, *called_p) if kind in letters), None)


def _moves_to(referee: GeneralReferee, state: Position, target: int | None) -> Iterator[tuple[str, Move]]:
    """The legal moves to a square, or with no square, all of them."""
    name = referee.geometry.names[target] if target is not None else ""
    for text in referee.legal_moves(state):
        if name in text and target in (None, (move := referee.decode(state, text)).target):
            yield text, move


def _wing(castling: Move) -> str:
    return "O-O" if castling.target > castling.origin else "O-O-O"


def _mover(referee: GeneralReferee, state: Position, move: Move) -> str:
    return (
        referee.maker.landing_piece(state, move) if move.action is Action.DROP else state.board[move.origin]
    )


def _kind(referee: GeneralReferee, state: Position, move: Move) -> str:
    return referee.pieces[_mover(referee, state, move)].kind


def _letters(referee: GeneralReferee, kind: str) -> list[str]:
    """The letter that is written, and then any other that is read."""
    rules = referee.rules
    return [letters[kind].upper() for letters in (rules.synonyms, rules.letters) if kind in letters]


def _promoted(referee: GeneralReferee, state: Position, move: Move) -> str:
    """The letter of what the piece becomes, if it changes."""
    if move.action not in _PROMOTIONS:
        return ""
    return referee.pieces.plain(referee.maker.landing_piece(state, move)).upper()


def _dropped(referee: GeneralReferee, state: Position, move: Move) -> str:
    """A promoted drop goes by what it moves like, unless another drop does too."""
    kind = _kind(referee, state, move)
    alike = {
        other.letter
        for _, other in _moves_to(referee, state, move.target)
        if other.action is Action.DROP and _kind(referee, state, other) == kind
    }
    return move.letter.upper() if len(alike) > 1 else _letters(referee, kind)[0]


def _origin_hint(referee: GeneralReferee, state: Position, move: Move, *, captures: bool) -> str:
    """As much of the origin's name as tells the piece from others of its kind that could do the same."""
    names, kind = referee.geometry.names, _kind(referee, state, move)

    def effect(of: Move) -> tuple[object, ...]:
        return _kind(referee, state, of), _promoted(referee, state, of), of.gated and of.gated[0], of.wall

    rivals = [
        names[other.origin]
        for _, other in _moves_to(referee, state, move.target)
        if other.origin != move.origin
        and other.action not in (Action.DROP, Action.CASTLING)
        and effect(other) == effect(move)
    ]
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
    return "+" if referee.legal_moves(after) else "#"
