"""A position's text form, as the engine reads and writes it. `faults` says whether it can stand.

    placement[hand] side castling-and-gates en-passant-or-count-limit [checks] clock move-number

All after the placement may be missing. A hand may also be written as one more rank.
"""

import re

from harness.errors import InputError, quoted
from harness.rules.general.castling_field import format_castling, parse_castling
from harness.rules.general.geometry import EMPTY, WALL
from harness.rules.general.making import MoveMaker
from harness.rules.general.pieces import coloured
from harness.rules.general.position import Count, Position
from harness.rules.protocol import Side

MAX_COUNTER = 9999
MAX_HAND = 1000

_SIDES = {**dict.fromkeys(("w", "r", "white", "red"), Side.RED), **dict.fromkeys(("b", "black"), Side.BLACK)}
_TOKEN = re.compile(r"1[0-2]|[1-9]|\+?[A-Za-z]~?|.", re.DOTALL)
_SQUARE = re.compile(r"[a-l](?:10|[1-9])")
#: What lichess counts up from, in its `+1+0`.
_LICHESS_CHECKS = 3
#: A Cambodian count never runs past the limit for the board's honour, whatever a FEN says.
_LONGEST_COUNTS = {"cambodian": 126}


class Fens:
    def __init__(self, maker: MoveMaker) -> None:
        self._maker, self._rules = maker, maker.rules
        self._geometry, self._pieces = maker.movement.geometry, maker.movement.pieces
        self._gaps = [(EMPTY * length, str(length)) for length in range(self._geometry.files, 0, -1)]
        self._spelled = {ord(code): piece.fen for code, piece in self._pieces.items() if piece.fen != code}
        synonyms = {
            coloured(side, letter): self._pieces.code(side, kind)
            for kind, letter in self._rules.synonyms.items()
            for side in Side
        }
        codes = synonyms | {piece.fen: code for code, piece in self._pieces.items()}
        #: The squares that each token of a placement stands for. A `~` that changes nothing is let pass.
        self._tokens = {f"{fen}~": code for fen, code in codes.items()} | codes | {WALL: WALL}
        self._tokens |= {str(length): EMPTY * length for length in range(1, 13)}

    def format(self, state: Position) -> str:
        placement = "/".join(self._geometry.rows(state.board))
        for gap, digits in self._gaps:
            placement = placement.replace(gap, digits)
        passed = "".join(self._geometry.names[square] for square in state.en_passant)
        fields = [
            (placement.translate(self._spelled) if self._spelled else placement)
            + (f"[{state.hand}]" if self._rules.has_hands else ""),
            "w" if state.turn is Side.RED else "b",
            format_castling(self._maker, state) if state.castling or state.gates else "-",
            str(state.count.limit) if state.count else passed or "-",
            *(["{}+{}".format(*state.checks)] if state.checks else []),
            str(state.count.plies if state.count else state.clock),
            str(state.fullmove),
        ]
        return " ".join(fields)

    def parse(self, text: str) -> tuple[Position, list[str]]:
        """The position, and what the text claims that cannot be so, which the position leaves out."""
        placement, *fields = text.split() or [""]
        board, hand = self._parse_placement(placement)
        side = fields.pop(0) if fields else "w"
        if side.lower() not in _SIDES:
            raise InputError(f"the side to move is {quoted(side)}, but must be w (or r) or b")
        state, doubts = Position(board, _SIDES[side.lower()]), []
        if self._rules.has_hands:
            state.hand = self._pieces.in_order(hand)
        elif hand and not self._rules.free_drops:
            doubts.append("this variant has no pieces in hand")
        if self._rules.check_counting:
            state.checks = _take_checks(fields)
        limit = 0
        if fields and re.fullmatch("[A-Za-z]+|-", fields[0]):
            doubts += parse_castling(self._maker, state, fields.pop(0))
            if fields and self._rules.counting_rule and re.fullmatch("[0-9]{1,4}", fields[0]):
                limit = min(int(fields.pop(0)), _LONGEST_COUNTS.get(self._rules.counting_rule, MAX_COUNTER))
            elif fields and re.fullmatch(rf"-|({_SQUARE.pattern})+", fields[0]):
                doubts += self._set_en_passant(state, _SQUARE.findall(fields.pop(0)))
        if len(fields) > 2 or not all(re.fullmatch(r"[0-9]{1,4}", counter) for counter in fields):
            raise InputError(
                f"expected castling, en passant and two counters up to {MAX_COUNTER} after the side to move, "
                f"as in `- - 0 1`, but found {quoted(' '.join(fields))}"
            )
        clock, fullmove = [*map(int, fields), *(0, 1)[len(fields) :]]
        state.count, state.clock = (Count(limit, clock), 0) if limit else (None, clock)
        state.fullmove = max(fullmove, 1)
        return state, doubts

    def _parse_placement(self, text: str) -> tuple[str, str]:
        placement, bracket, hand = text.partition("[")
        ranks, due = placement.split("/"), self._geometry.ranks
        has_a_spare_rank = len(ranks) == due + 1 and not bracket and not re.search("[0-9]", ranks[-1])
        if self._rules.has_hands and has_a_spare_rank:
            hand = ranks.pop()
        if len(ranks) != due:
            raise InputError(f"this variant's board has {due} ranks, but this one has {len(ranks)}")
        hand = hand.removesuffix("]").strip("-")
        if len(hand) > MAX_HAND:
            raise InputError(f"the hands hold more than the limit of {MAX_HAND:,} pieces")
        for letter in hand:
            if not (letter.isascii() and letter in self._pieces):
                raise InputError(f"a hand holds {quoted(letter)}, which is no piece. Use {self._letters()}.")
        return "".join(self._parse_rank(rank, number) for number, rank in enumerate(reversed(ranks), 1)), hand

    def _parse_rank(self, text: str, number: int) -> str:
        files, squares = self._geometry.files, ""
        for token in _TOKEN.findall(text[: 3 * files + 1]):
            if token not in self._tokens:
                raise InputError(
                    f"rank {number} has {quoted(token)}, which is no piece. Use {self._letters()}."
                )
            # On a narrow board, `11` can only be two gaps.
            is_two_gaps = token in ("11", "12") and files < 11
            squares += EMPTY * sum(map(int, token)) if is_two_gaps else self._tokens[token]
        if len(squares) != files:
            raise InputError(f"rank {number}, {quoted(text)}, does not have {files} squares")
        return squares

    def _letters(self) -> str:
        synonyms = self._rules.synonyms
        letters = [
            f"{letter} (or {synonyms[kind]})" if kind in synonyms else letter
            for kind, letter in self._rules.letters.items()
        ]
        return ", ".join(sorted(letters)) or "a stanza that gives its pieces letters"

    def _set_en_passant(self, state: Position, names: list[str]) -> list[str]:
        """A square on which nothing could capture is left out without a word, as most FENs have one."""
        en_passant, board, turn = self._maker.en_passant, state.board, state.turn
        squares = sorted({self._geometry.squares.get(name, -1) for name in names})
        state.en_passant = tuple(square for square in squares if square >= 0)
        victims = {en_passant.victim(state, square) for square in state.en_passant}
        possible = len(state.en_passant) == len(squares) and len(victims) <= 1 and None not in victims
        for victim in victims if possible else ():
            assert victim is not None
            possible = board[victim] in en_passant.long_steppers and all(
                board[square] == EMPTY or square == victim for square in squares
            )
        if not possible:
            state.en_passant = ()
            return [f"no piece can just have stepped over en passant square {' '.join(names)}"]
        marked = not victims.isdisjoint(squares)
        inside = (square for square in squares if square in en_passant.regions[turn])
        state.en_passant = tuple(at for at in inside if marked or en_passant.is_recorded(board, turn, at))
        return []


def _take_checks(fields: list[str]) -> tuple[int, int]:
    """Remove the checks from `fields`. Without them, as in the engine, the next check wins."""
    for field in fields:
        if match := re.fullmatch(r"(\+?)([0-9])\+([0-9])", field):
            fields.remove(field)
            red, black = (max(_LICHESS_CHECKS - int(n), 0) if match[1] else int(n) for n in match.group(2, 3))
            return red, black
    return 1, 1
