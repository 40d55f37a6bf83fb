"""Filling in the record of a rule set, from the referee's own tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from harness.errors import UnsupportedError
from harness.proof.harassment import harassment
from harness.rules import Reason
from harness.rules.general.geometry import WALL
from harness.rules.general.paths import Path, quiet_targets
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.betza import Gait
from harness.rules.stanza.pieces import ANY, KING, PAWN, SHOGI_PAWN
from harness.rules.stanza.values import Value
from harness.search.core import layout
from harness.search.core.layout import ARMY, KINDS, LEAPS, NOWHERE, SIDES, halves
from harness.search.core.support import DRAW_ODDS, long_steps

RESULTS = {Value.LOSS: layout.LOSS, Value.DRAW: layout.DRAW, Value.WIN: layout.WIN, None: layout.DRAW}
#: By a stride's gait, and whether it is diagonal.
_ALONG_LINES = {
    (Gait.RIDER, False): layout.SLIDES,
    (Gait.HOPPER, False): layout.HOPS,
    (Gait.RIDER, True): layout.SLIDES_DIAGONALLY,
    (Gait.HOPPER, True): layout.HOPS_DIAGONALLY,
}
_HARASSMENTS = {
    None: layout.NO_MOVES,
    Reason.PERPETUAL_CHECK: layout.CHECKING_MOVES,
    Reason.PERPETUAL_CHASE: layout.ATTACKING_MOVES,
    Reason.REPETITION: layout.ALL_MOVES,
}
#: The record's fields that are a rule set's, with the name there.
_COPIED = {
    **{
        name: name for name in ("flying_general", "must_capture", "chess960", "flag_move", "extinction_claim")
    },
    "flag_must_be_safe": "flag_piece_safe",
    "blocked_flag_wins": "flag_piece_blocked_win",
    "flag_needs": "flag_piece_count",
    "extinction_needs": "extinction_opponent_piece_count",
    "stalemate_by_count": "stalemate_piece_count",
    "must_promote": "mandatory_pawn_promotion",
    "must_turn": "mandatory_piece_promotion",
    "turns_on_capture": "piece_promotion_on_capture",
    "demotes": "piece_demotion",
    "recycles": "captures_to_hand",
    "drops_promoted": "drop_promoted",
    "no_pawn_drop_mate": "shogi_pawn_drop_mate_illegal",
    "blasts": "blast_on_capture",
    "counts_checks": "check_counting",
    "pseudo_royal": "extinction_pseudo_royal",
    "duple_check": "duple_check",
    "makpong": "makpong_rule",
    "bars_perpetual_check": "perpetual_check_illegal",
    "row_needs": "connect_n",
    "line_needs": "collinear_n",
}


class Tabulator:
    """`squares` and `pieces` give the core's numbers, by the referee's number for a square and its codes."""

    def __init__(self, referee: GeneralReferee, squares: list[int], pieces: dict[str, int]) -> None:
        self._referee, self._squares, self._pieces = referee, squares, pieces
        self.rules = rules = np.zeros(1, layout.RULES)[0]
        #: By piece: the most moves that it can have.
        self.most_moves = dict.fromkeys(pieces, 0)
        self._copy_settings()
        self._map_board()
        for code in pieces:
            self._describe(code)
            self._relate(code)
            self._mark_squares(code)
            for origin in referee.geometry.all:
                self._tabulate(code, origin)
        rules["has_goals"] = rules["has_flags"] or rules["counts_checks"] or rules["line_ways"]
        rules["has_effects"] = referee.rules.has_hands or rules["blasts"] or rules["counts_checks"]
        special = rules["has_effects"], rules["promotes"], rules["passed"], referee.rules.castling
        rules["has_specials"] = any(map(np.any, (*special, rules["reach"]["progress"])))
        bans = "is_immune", "dead_ends", "makpong", "no_checks", "no_drop_checks", "pseudo_royal"
        rules["has_bans"] = any(rules[name].any() for name in bans)

    def _set(self, squares: Iterable[int]) -> tuple[int, int]:
        return halves({self._squares[at] for at in squares})

    def _copy_settings(self) -> None:
        rules, given = self.rules, self._referee.rules
        for name, field in _COPIED.items():
            rules[name] = getattr(given, field)
        for name in ("extinction", "checkmate", "stalemate"):
            rules[f"{name}_result"] = RESULTS[getattr(given, f"{name}_value")]
        rules["line_result"], rules["draw_odds"] = (
            RESULTS[given.connect_value],
            DRAW_ODDS[given.material_counting],
        )
        rules["royal"], rules["has_flags"] = KING in given.letters, any(given.flag_region.values())
        rules["no_checks"], rules["no_drop_checks"] = not given.checking, not given.drop_checks
        rules["drops_on_top"] = given.enclosing_drop == "top"
        rules["royal_count"], rules["floor"] = given.extinction_piece_count + 1, -1
        if given.can_run_out and ANY in given.extinction_piece_types:
            rules["floor"][[ARMY, KINDS + ARMY]] = given.extinction_piece_count
        if given.connect_n or given.collinear_n:
            ways = given.connect_horizontal, given.connect_vertical, *[given.connect_diagonal] * 2
            rules["line_ways"] = sum(counts << way for way, counts in enumerate(ways))
        rules["harassment"] = _HARASSMENTS[harassment(given)]
        rules["lines"], rules["hand_keys"] = layout.LINES, layout.HAND_KEYS

    def _map_board(self) -> None:
        rules, given, geometry = self.rules, self._referee.rules, self._referee.geometry
        pieces = self._referee.pieces
        for number, side in enumerate(SIDES):
            rules["promotion_zone"][number] = self._set(geometry.area(given.promotion_region[side]))
            rules["flag"][number] = self._set(geometry.area(given.flag_region[side]))
            kinds = given.promotion_piece_types[side] & given.letters.keys()
            promoted = (pieces.from_a_pawn[pieces.code(side, kind)] for kind in kinds)
            choices = sorted(self._pieces[code] for code in promoted if code in self._pieces)
            ordinary = [self._pieces[pieces.code(side, kind)] for kind in given.letters]
            droppable = sorted(ordinary) if given.piece_drops else []
            rules["choices"][number, : len(choices)] = choices
            rules["droppable"][number, : len(droppable)] = droppable
        rules["neighbours"] = NOWHERE
        for at, (way, step) in product(geometry.all, enumerate(layout.COMPASS)):
            if (near := geometry.shifted(at, *step)) is not None:
                rules["neighbours"][self._squares[at], way] = self._squares[near]
        for king in geometry.all if given.flying_general else ():
            in_line = self._set(at for at in geometry.all if geometry.in_line(at, king))
            rules["shields"][:, self._squares[king]] |= in_line

    def _describe(self, code: str) -> None:
        referee, rules, number = self._referee, self.rules, self._pieces[code]
        given, maker, side, kind = (
            referee.rules,
            referee.maker,
            referee.pieces[code].side,
            referee.pieces[code].kind,
        )
        facts = {
            "is_king": kind == KING,
            "is_pawn": kind == PAWN,
            "is_shogi_pawn": kind == SHOGI_PAWN,
            "promotes": code in maker.promotion.promoters,
            "promotes_as_pawn": code in maker.promotion.like_pawns,
            "takes_en_passant": code in maker.en_passant.capturers[side],
            "is_runner": given.flag_piece[side] in (kind, ANY),
            "is_vital": kind in given.extinction_piece_types,
            "connects": given.connect_piece_types is None or kind in given.connect_piece_types,
            "must_drop": given.must_drop and given.must_drop_type in (kind, ANY),
            "is_immune": kind in given.mutually_immune_types,
            "survives_blast": code in referee.pieces.both(given.blast_immune_types),
            "roams": not referee.endings.stalls.is_dead(Position(code, side)),
            "ceiling": given.promotion_limit.get(kind) or layout.SQUARES,
            "file_limit": given.drop_no_doubled_count if kind == given.drop_no_doubled else 0,
        }
        for name, fact in facts.items():
            rules[name][number] = fact
        if given.can_run_out and kind in given.extinction_piece_types and code == referee.pieces.plain(code):
            rules["floor"][number] = given.extinction_piece_count

    def _relate(self, code: str) -> None:
        pieces, given = self._referee.pieces, self._referee.rules
        relatives = {
            "like": pieces.plain(code),
            "higher": pieces.promoted.get(code),
            "lower": pieces[code].unpromoted if given.piece_demotion else None,
            "captured_as": self._referee.maker.drops.hand_after_taking("", code),
            "dropped_as": pieces[code].unpromoted or code,
        }
        for name, relative in relatives.items():
            self.rules[name][self._pieces[code]] = self._pieces[relative] if relative else 0

    def _mark_squares(self, code: str) -> None:
        referee, rules, number = self._referee, self.rules, self._pieces[code]
        piece, geometry, start = referee.pieces[code], referee.geometry, referee.start().board
        dead_ends = set()
        for at in geometry.all if referee.rules.immobility_illegal and piece.kind != KING else ():
            exits = quiet_targets(geometry, referee.rules.moves_of(piece.kind), piece.side, at)
            if all(start[square] == WALL for square in exits):
                dead_ends.add(at)
        rules["dead_ends"][number] = self._set(dead_ends)
        if not piece.once_a_pawn:
            region = referee.maker.drops.regions[piece.unpromoted or code]
            rules["drop_region"][number] = self._set(set(region) - dead_ends)
        for origin, target, passed, _ in long_steps(referee, code):
            rules["passed"][number, self._squares[origin], self._squares[target]] = self._squares[passed[0]]

    def _tabulate(self, code: str, origin: int) -> None:
        referee, rules, piece, square = self._referee, self.rules, self._pieces[code], self._squares[origin]
        paths, reach = (
            referee.movement.reaches[origin][referee.pieces.plain(code)].paths,
            rules["reach"][piece, square],
        )
        by_way, gates = _sorted_by_way(paths)
        reach["gates"] = [self._squares[gate] for gate in gates] + [NOWHERE] * (layout.GATES - len(gates))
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
                f"the solver cannot take {referee.pieces.name(code)}: it has too many paths"
            )
        reach["odd_count"] = len(odd)
        for place, path in enumerate(odd):
            hurdle = self._squares[path.between[-1]] if path.stride.gait is Gait.GRASSHOPPER else NOWHERE
            shape = self._set(path.between), self._squares[path.target], path.screens, hurdle
            rules["odd_paths"][piece, square, place] = *shape, path.stride.moves, path.stride.captures
        attacks, side = [path for path in paths if path.stride.captures], piece >> 4 & 1
        reach["attacks"] = self._set(path.target for path in attacks)
        reach["progress"] = self._set(
            path.target for path in paths if self._is_progress(code, origin, path.target)
        )
        rules["origins"][side, [self._squares[path.target] for path in attacks]] |= self._set([origin])
        for path in attacks if rules["royal"] else ():
            rules["shields"][side, self._squares[path.target]] |= self._set([path.target, *path.between])
        forms = 1 + np.count_nonzero(rules["choices"][side]) * int(rules["promotes_as_pawn"][piece])
        forms += bool(rules["higher"][piece] or rules["lower"][piece])
        self.most_moves[code] = max(self.most_moves[code], len(paths) * int(forms))

    def _targets(self, paths: Sequence[Path]) -> tuple[tuple[int, int], tuple[int, int]]:
        empty = {path.target for path in paths if path.stride.moves}
        return self._set(empty), self._set(empty ^ {path.target for path in paths if path.stride.captures})

    def _is_progress(self, code: str, origin: int, target: int) -> bool:
        rules, piece = self._referee.rules, self._referee.pieces[code]
        return piece.kind in rules.n_move_rule_types[piece.side] and origin not in quiet_targets(
            self._referee.geometry, rules.moves_of(piece.kind), piece.side, target
        )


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
