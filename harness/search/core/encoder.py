"""Translating between the referee's positions and moves, and the records of `layout`."""

from collections import Counter
from functools import lru_cache
from itertools import islice

import numpy as np

from harness.errors import UnsupportedError
from harness.rules import Side, Variant
from harness.rules.general.geometry import EMPTY, WALL
from harness.rules.general.pieces import squares_of
from harness.rules.general.position import Action, Position
from harness.search.core import layout
from harness.search.core.layout import ARMY, BANK, FILES, HALF, KINDS, NAMES, NOWHERE, SIDES, halves
from harness.search.core.support import core_referee, red_codes
from harness.search.core.tabulating import Tabulator
from harness.search.records import Record

KEYS_KEPT = 2000


class Encoder:
    """`rules` is the record for compiled code, and `boxed_rules` the same in an array of one."""

    def __init__(self, variant: Variant) -> None:
        self.variant, self.referee = variant, (referee := core_referee(variant))
        geometry, pieces = referee.geometry, referee.pieces
        #: By the referee's number for a square, and its code for a piece.
        self.squares = [at // geometry.files * FILES + at % geometry.files for at in geometry.all]
        self.pieces: dict[str, int] = {}
        by_fen = {piece.fen: code for code, piece in pieces.items()}
        for index, code in enumerate(red_codes(referee)):
            bank, kind = divmod(index, KINDS - 1)
            self.pieces[code] = number = BANK * bank + kind + 1
            self.pieces[by_fen[pieces[code].fen.lower()]] = number + KINDS
        #: By the core's number for what may stand on a square.
        self.codes = {0: EMPTY, layout.WALL: WALL} | {number: code for code, number in self.pieces.items()}
        tabulator = Tabulator(referee, self.squares, self.pieces)
        self.rules, self._most_moves = tabulator.rules, tabulator.most_moves
        self.boxed_rules = self.rules.base
        #: A game asks for the keys of its earlier positions again at every move.
        self.key = lru_cache(maxsize=KEYS_KEPT)(lambda state: int(self.position(state)["key"]))

    def position(self, state: Position) -> Record:
        """`state` is the general referee's."""
        self._require_room(state)
        position = np.zeros(1, layout.POSITION)[0]
        position["turn"], position["king"] = SIDES.index(state.turn), NOWHERE
        position["dropped"] = self.rules["no_pawn_drop_mate"] and state.came_by(Action.DROP)
        key = layout.BLACK_TO_MOVE * SIDES.index(state.turn)
        position["key"] = key ^ self._set_rights(position, state) ^ self._set_pieces(position, state)
        return position

    def _set_rights(self, position: Record, state: Position) -> int:
        """Returns their part of the key."""
        passing, castling = self.referee.maker.en_passant, self.referee.maker.castling
        if targets := {self.referee.decode(state, move).target for move in passing.moves(state)}:
            if (victim := passing.victim(state, min(targets))) is None or len(targets) > 1:
                raise UnsupportedError("the solver cannot take this position's en passant squares")
            position["en_passant"], position["victim"] = self.squares[min(targets)], self.squares[victim]
        for right in state.castling:
            landings = castling.landings(right)
            # A right whose pieces would land off their rank can never be used, but it tells positions apart.
            is_usable = set(landings) <= set(castling.ranks[right.side])
            position["rights"] |= 1 << (number := "KQkq".index(right.letter))
            ends = [self.squares[at] for at in landings] if is_usable else [NOWHERE] * 2
            position["castlers"][number] = self.squares[right.king], self.squares[right.rook], *ends
        key = layout.EN_PASSANT_KEYS[position["en_passant"]] ^ layout.RIGHTS_KEYS[position["rights"]]
        return int(key ^ layout.VICTIM_KEYS[(position["victim"] - position["en_passant"]) % FILES])

    def _set_pieces(self, position: Record, state: Position) -> int:
        """Returns their part of the key."""
        rules, board, key = self.rules, position["board"], 0
        for square, code in zip(self.squares, state.board, strict=True):
            if code == WALL:
                board[square] = layout.WALL
                position["walls"] |= halves({square})
            elif code != EMPTY:
                board[square] = piece = self.pieces[code]
                key ^= layout.KEYS[piece, square]
                position["occupied"][piece >> 4 & 1, square // HALF] |= 1 << square % HALF
                if rules["is_king"][piece]:
                    position["king"][piece >> 4 & 1] = square
        held = Counter(map(self.pieces.__getitem__, state.hand))
        checks = {layout.CHECKS + KINDS * side: left for side, left in enumerate(state.checks)}
        for piece, count in {**held, **checks}.items():
            position["hand"][piece] = count
            key ^= layout.HAND_KEYS[piece, count]
        everyone = Counter(self.pieces[code] for code in state.board + state.hand if code in self.pieces)
        for piece, count in everyone.items():
            position["count"][[rules["like"][piece], (piece & KINDS) + ARMY]] += count
            position["roamers"][piece >> 4 & 1] += count * int(rules["roams"][piece])
            position["held"][piece >> 4 & 1] += held[piece]
        position["extinct"] = (position["count"] <= rules["floor"]).reshape(2, 2, KINDS).sum(axis=(0, 2))
        return int(key)

    def blank(self) -> Record:
        """The start's board, with no hands and no rights, as a place on which to arrange others."""
        return self.position(Position(self.referee.start().board, Side.RED))

    def state(self, position: Record) -> Position:
        """The board and the turn alone, for the referee."""
        board = "".join(map(self.codes.__getitem__, position["board"][self.squares].tolist()))
        return Position(board, SIDES[position["turn"]])

    def earlier_states(self, state: Position) -> list[Position]:
        """The positions before this one that could come again, in the order of the game."""
        span = self.referee.endings.stalls.repetition.span(state)
        return list(islice(state.history(), 1, span + 1))[::-1]

    def barred_states(self, state: Position) -> list[Position]:
        """Those that would end the game by repetition if they came once more."""
        repetition = self.referee.endings.stalls.repetition
        states = list(map(repetition.counted_as, self.earlier_states(state)))
        by_key, counts = {self.key(each): each for each in states}, Counter(map(self.key, states))
        return [by_key[key] for key, count in counts.items() if count + 1 == self.referee.rules.n_fold_rule]

    def _require_room(self, state: Position) -> None:
        referee, rules, men = self.referee, self.referee.rules, state.board + state.hand
        kings = "".join(referee.maker.kings.codes.values())
        walls = [squares_of(board, WALL) for board in (state.board, referee.start().board)]
        faults = {
            "such a promoted piece": set(men) - self.pieces.keys() - {EMPTY, WALL},
            "a king in hand": set(state.hand) & set(kings),
            "other walls than the start's, with immobilityIllegal": rules.immobility_illegal
            and walls[0] != walls[1],
            f"more than {layout.MAX_HELD} pieces or checks in hand": max(
                (*state.checks, sum(map(str.isalpha, men)) if rules.captures_to_hand else 0),
            )
            > layout.MAX_HELD
            or any(count > layout.MAX_HELD for count in Counter(state.hand).values()),
        }
        for fault in filter(faults.get, faults):
            raise UnsupportedError(f"the solver cannot take a position with {fault}")
        if any(self._most(men, side) > layout.MAX_MOVES - 2 for side in Side):
            raise UnsupportedError(
                f"the solver has room for {layout.MAX_MOVES:,} moves, and this army could have more"
            )

    def _most(self, men: str, side: Side) -> int:
        """The most moves that the side could come to have, however its pieces promote."""
        referee, rules, most = self.referee, self.referee.rules, self._most_moves
        own = [
            code
            for code in men
            if code in most and (rules.captures_to_hand or code in referee.pieces.army[side])
        ]
        pawns, higher = referee.maker.promotion.like_pawns, referee.pieces.promoted
        steps = sum(
            max(most.values()) if code in pawns else max(most[code], most[higher.get(code, code)])
            for code in own
        )
        kinds = len({referee.pieces[code].fen[-1].lower() for code in own}) if rules.piece_drops else 0
        return steps + kinds * len(self.squares) * (1 + rules.drop_promoted)

    def text(self, move: int) -> str:
        origin, target = NAMES[move >> 7 & 127], NAMES[move & 127]
        if not (lands := move >> 14 & 31 | move >> 18 & BANK):
            return origin + target
        fen = self.referee.pieces[self.codes[lands]].fen
        if move & layout.DROP:
            return f"{fen.upper()}@{target}"
        suffix = "+" if move & layout.TURN_OVER else "-" if move & layout.TURN_BACK else fen[0].lower()
        return origin + target + suffix


encoder_of = lru_cache(maxsize=4)(Encoder)
