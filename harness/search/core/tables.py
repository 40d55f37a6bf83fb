"""A rule set and a position as the records of `layout`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from harness.errors import UnsupportedError
from harness.rules import RefereedGame, Side, Variant, general_states
from harness.rules.general.geometry import EMPTY
from harness.rules.general.paths import Path, quiet_targets
from harness.rules.general.position import Position
from harness.rules.stanza.betza import Gait
from harness.rules.stanza.pieces import ANY, KING, PAWN
from harness.rules.stanza.values import Value
from harness.search.core import layout
from harness.search.core.layout import ARMY, FILES, HALF, KINDS, LEAPS, NAMES, NOWHERE, SIDES, halves
from harness.search.core.support import core_referee
from harness.search.jit import Record

KEYS_KEPT = 2000
RESULTS = {Value.LOSS: layout.LOSS, Value.DRAW: layout.DRAW, Value.WIN: layout.WIN, None: layout.DRAW}
#: By a stride's gait, and whether it is diagonal.
_ALONG_LINES = {
    (Gait.RIDER, False): layout.SLIDES,
    (Gait.HOPPER, False): layout.HOPS,
    (Gait.RIDER, True): layout.SLIDES_DIAGONALLY,
    (Gait.HOPPER, True): layout.HOPS_DIAGONALLY,
}


class Tables:
    """`rules` is the record for compiled code. The rest translates between it and the referee."""

    def __init__(self, variant: Variant) -> None:
        self.variant, self.referee = variant, (referee := core_referee(variant))
        given, geometry = referee.rules, referee.geometry
        #: By the referee's number for a square, and its code for a piece.
        self.squares = [at // geometry.files * FILES + at % geometry.files for at in geometry.all]
        self.letters = ["", *sorted({code.lower() for code in referee.pieces})]
        self.pieces = {
            code: KINDS * code.islower() + self.letters.index(code.lower()) for code in referee.pieces
        }
        self.rules = rules = np.zeros(1, layout.RULES)[0]
        #: A game asks for the keys of its earlier positions again at every move.
        self.key = lru_cache(maxsize=KEYS_KEPT)(lambda state: int(self.position(state)["key"]))
        #: By piece: the most moves that it can have.
        self._most = dict.fromkeys(referee.pieces, 0)
        rules["royal"], rules["has_flags"] = KING in given.letters, any(given.flag_region.values())
        rules["flying_general"], rules["must_capture"] = given.flying_general, given.must_capture
        rules["must_promote"] = given.mandatory_pawn_promotion
        rules["extinction_claim"] = given.extinction_claim
        rules["flag_needs"], rules["blocked_flag_wins"] = given.flag_piece_count, given.flag_piece_blocked_win
        rules["extinction_needs"], rules["floor"] = given.extinction_opponent_piece_count, -1
        for name in ("extinction", "checkmate", "stalemate"):
            rules[f"{name}_result"] = RESULTS[getattr(given, f"{name}_value")]
        regions = {
            "promotion_zone": given.promotion_region,
            "en_passant_zone": given.en_passant_region,
            "flag": given.flag_region,
        }
        for (name, region), (number, side) in product(regions.items(), enumerate(SIDES)):
            rules[name][number] = self._set(geometry.area(region[side]))
        if given.extinction_value and ANY in given.extinction_piece_types:
            rules["floor"][[ARMY, KINDS + ARMY]] = given.extinction_piece_count
        for code in referee.pieces:
            self._describe(code)
            for origin in geometry.all:
                self._tabulate(code, origin)
        rules["has_specials"] = rules["promotes"].any() or rules["reach"]["progress"].any() or given.castling
        rules["chess960"], rules["lines"] = given.chess960, layout.LINES
        for king in geometry.all if given.flying_general else ():
            in_line = self._set(at for at in geometry.all if geometry.in_line(at, king))
            rules["shields"][:, self.squares[king]] |= in_line

    def _set(self, squares: Iterable[int]) -> tuple[int, int]:
        return halves({self.squares[at] for at in squares})

    def _describe(self, code: str) -> None:
        referee, rules, number = self.referee, self.rules, self.pieces[code]
        given, side, kind = referee.rules, referee.pieces[code].side, referee.pieces[code].kind
        rules["is_king"][number], rules["is_pawn"][number] = kind == KING, kind == PAWN
        rules["promotes"][number] = code in referee.maker.promotion.like_pawns
        rules["is_runner"][number] = given.flag_piece[side] in (kind, ANY)
        rules["roams"][number] = not referee.endings.stalls.is_dead(Position(code, side))
        if given.extinction_value and kind in given.extinction_piece_types:
            rules["floor"][number] = given.extinction_piece_count
        if kind in given.promotion_piece_types[side]:
            rules["ceiling"][number] = given.promotion_limit.get(kind) or layout.SQUARES

    def _tabulate(self, code: str, origin: int) -> None:
        referee, rules, piece, square = self.referee, self.rules, self.pieces[code], self.squares[origin]
        paths, reach = referee.movement.reaches[origin][code].paths, rules["reach"][piece, square]
        by_way, gates = _sorted_by_way(paths)
        reach["gates"] = [self.squares[gate] for gate in gates] + [NOWHERE] * (layout.GATES - len(gates))
        for way, own in by_way.items():
            rules["ways"][piece] |= 1 << way
            if way < LEAPS:
                reach["lines"][way] = self._targets(own)
        for blocked in range(1 << len(gates)):
            closed = {gate for bit, gate in enumerate(gates) if blocked >> bit & 1}
            open_paths = [path for path in by_way[LEAPS] if closed.isdisjoint(path.between)]
            reach["leaps"][blocked] = self._targets(open_paths)
        if len(odd := by_way[layout.ODD_PATHS]) > layout.MAX_ODD_PATHS:
            raise UnsupportedError(
                f"the solver cannot take {self.variant.name}: {referee.pieces.name(code)} has too many paths"
            )
        reach["odd_count"] = len(odd)
        for place, path in enumerate(odd):
            hurdle = self.squares[path.between[-1]] if path.stride.gait is Gait.GRASSHOPPER else NOWHERE
            shape = self._set(path.between), self.squares[path.target], path.screens, hurdle
            rules["odd_paths"][piece, square, place] = *shape, path.stride.moves, path.stride.captures
        attacks = [path for path in paths if path.stride.captures]
        reach["attacks"] = self._set(path.target for path in attacks)
        side, target_squares = referee.pieces[code].side, [path.target for path in paths]
        reach["progress"] = self._set(at for at in target_squares if self._is_progress(code, origin, at))
        for path in attacks if rules["royal"] else ():
            attacked = piece // KINDS, self.squares[path.target]
            rules["origins"][attacked] |= self._set([origin])
            rules["shields"][attacked] |= self._set([path.target, *path.between])
        promotions = referee.rules.promotion_piece_types[side] if rules["promotes"][piece] else ()
        self._most[code] = max(self._most[code], len(paths) * (1 + len(promotions)))

    def _targets(self, paths: Sequence[Path]) -> tuple[tuple[int, int], tuple[int, int]]:
        empty = {path.target for path in paths if path.stride.moves}
        return self._set(empty), self._set(empty ^ {path.target for path in paths if path.stride.captures})

    def _is_progress(self, code: str, origin: int, target: int) -> bool:
        rules, piece = self.referee.rules, self.referee.pieces[code]
        return piece.kind in rules.n_move_rule_types[piece.side] and origin not in quiet_targets(
            self.referee.geometry, rules.moves_of(piece.kind), piece.side, target
        )

    def position(self, state: Position) -> Record:
        """`state` is the general referee's."""
        rules, position = self.rules, np.zeros(1, layout.POSITION)[0]
        turn, passing = SIDES.index(state.turn), self.referee.maker.en_passant.moves(state)
        position["turn"], position["king"] = turn, NOWHERE
        position["en_passant"] = self.squares[self.referee.decode(state, passing[0]).target] if passing else 0
        key = layout.BLACK_TO_MOVE * turn ^ layout.EN_PASSANT_KEYS[position["en_passant"]]
        for right in state.castling:
            landings = self.referee.maker.castling.landings(right)
            # A right whose pieces would land off their rank can never be used, but it tells positions apart.
            is_usable = set(landings) <= set(self.referee.maker.castling.ranks[right.side])
            position["rights"] |= 1 << (number := "KQkq".index(right.letter))
            ends = [self.squares[at] for at in landings] if is_usable else [NOWHERE] * 2
            position["castlers"][number] = self.squares[right.king], self.squares[right.rook], *ends
        key ^= layout.RIGHTS_KEYS[position["rights"]]
        for square, code in zip(self.squares, state.board, strict=True):
            if code != EMPTY:
                side = (piece := self.pieces[code]) // KINDS
                position["board"][square], key = piece, key ^ layout.KEYS[piece, square]
                position["occupied"][side, square // HALF] |= 1 << square % HALF
                position["count"][piece] += 1
                if rules["is_king"][piece]:
                    position["king"][side] = square
        counts = position["count"].reshape(2, KINDS)
        position["key"], position["roamers"] = key, (counts * rules["roams"].reshape(2, KINDS)).sum(axis=1)
        counts[:, ARMY] = counts.sum(axis=1)
        position["extinct"] = (counts <= rules["floor"].reshape(2, KINDS)).sum(axis=1)
        self._require_room(state.board)
        return position

    def earlier_keys(self, game: RefereedGame) -> list[int]:
        """Those of the positions before the present one, since the clock was last reset."""
        return [self.key(state) for state in general_states(game)[-game.state.clock - 1 : -1]]

    def _require_room(self, board: str) -> None:
        """However its pawns promote, no side may come to have more moves than there is room for."""
        pieces, pawns = self.referee.pieces, self.referee.maker.promotion.like_pawns
        most = self._most | dict.fromkeys(pawns, max(self._most.values()))
        for side in Side:
            if sum(most[code] for code in board if code in pieces.army[side]) > layout.MAX_MOVES:
                raise UnsupportedError(
                    f"the solver has room for {layout.MAX_MOVES:,} moves, and this army could have more"
                )

    def text(self, move: int) -> str:
        return NAMES[move >> 7 & 127] + NAMES[move & 127] + self.letters[move >> 14 & KINDS - 1]


tables_of = lru_cache(maxsize=4)(Tables)


def _sorted_by_way(paths: Sequence[Path]) -> tuple[dict[int, list[Path]], list[int]]:
    """The paths by the way that covers each, and the gates of those that leap."""
    by_way: defaultdict[int, list[Path]] = defaultdict(list)
    gates: list[int] = []
    for path in paths:
        stride, (files, ranks) = path.stride, path.stride.step
        way = _ALONG_LINES.get((stride.gait, bool(files and ranks)))
        if way is None or max(abs(files), abs(ranks)) > 1 or stride.reach == 1:
            more = [square for square in path.between if square not in gates]
            way = layout.ODD_PATHS if path.screens or len(gates) + len(more) > layout.GATES else LEAPS
            gates += more if way == LEAPS else []
        by_way[way].append(path)
    slides, hops = by_way[layout.SLIDES], by_way[layout.HOPS]
    is_mixed = any(path.stride.captures for path in slides) or any(path.stride.moves for path in hops)
    if hops and not is_mixed:
        by_way[layout.CANNON] = by_way.pop(layout.SLIDES) + by_way.pop(layout.HOPS)
    return defaultdict(list, {way: own for way, own in by_way.items() if own}), gates
