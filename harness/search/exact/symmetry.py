"""Where each piece can stand, what it can become, and the turns of the board that leave its game the same."""

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

from harness.rules.general.geometry import WALL
from harness.rules.general.pieces import squares_of
from harness.rules.stanza.betza import Gait
from harness.rules.stanza.pieces import PAWN, SOLDIER
from harness.search.core.encoder import Encoder
from harness.search.core.layout import HALF, KINDS, SQUARES
from harness.search.records import Array

_FACTS = """
    is_king is_pawn promotes promotes_as_pawn takes_en_passant is_runner connects must_drop floor ceiling
"""


class BoardView(NamedTuple):
    #: By square: its image.
    squares: tuple[int, ...]
    #: KINDS if the sides are exchanged, and otherwise 0.
    swap: int


class Symmetries:
    """Pieces and squares have the core's numbers."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._referee, self._rules = encoder, encoder.referee, encoder.rules
        self.forms, self.homes, self._keeps = cache(self._forms), cache(self._homes), cache(self._keeps_piece)
        self._profile = cache(self._profile_of)
        self._walls = squares_of(self._referee.start().board, WALL)
        self._views = list(self._candidates())

    def _forms(self, piece: int) -> frozenset[int]:
        """What it can become in one move."""
        rules, side = self._rules, piece >> 4 & 1
        choices = rules["choices"][side].tolist() if rules["promotes_as_pawn"][piece] else []
        forms = {*choices, int(rules["higher"][piece]), int(rules["lower"][piece])} - {0}
        return frozenset(forms if rules["promotion_zone"][side].any() else ())

    def kin(self, pieces: Iterable[int]) -> frozenset[int]:
        """Those, and all that can come of them."""
        rules, found = self._rules, list(set(pieces))
        for piece in found:
            more = set(self.forms(piece))
            more |= {int(rules["captured_as"][piece])} if rules["recycles"] else set()
            more |= {int(rules["higher"][piece])} if rules["drops_promoted"] else set()
            found += more - {0, *found}
        return frozenset(found)

    def _homes(self, piece: int) -> frozenset[int]:
        """A confined piece can stand where it can get to from the start, and any other piece anywhere."""
        referee, code = self._referee, self._encoder.codes[piece]
        side, kind, geometry = referee.pieces[code].side, referee.pieces[code].kind, referee.geometry
        region, found = referee.movement.region(code), squares_of(referee.start().board, code)
        is_confined = kind in (PAWN, SOLDIER) or len(region) < len(geometry.all)
        if any(piece in self.forms(other) for other in self._encoder.pieces.values()):
            found = list(geometry.all)
        elif referee.rules.piece_drops or not (is_confined and found):
            found = list(region.union(found))
        elif kind == PAWN:
            ranks = {at // geometry.files for at in found}
            found = list({at for at in region if at // geometry.files in ranks}.union(found))
        must_promote = referee.rules.mandatory_pawn_promotion and self._rules["promotes_as_pawn"][piece]
        barred = set(referee.maker.promotion.zones[side] if must_promote else ())
        for at in found:
            found += {path.target for path in referee.movement.reaches[at][code].paths}.difference(
                found, barred
            )
        return frozenset(self._encoder.squares[at] for at in set(found).difference(self._walls, barred))

    def views(self, pieces: Iterable[int]) -> list[BoardView]:
        """Those that hold wherever only these pieces and their kin are left. The first changes nothing."""
        kin = sorted(self.kin(pieces))
        return [view for view in self._views if all(self._keeps(piece, view) for piece in kin)]

    def _candidates(self) -> Iterable[BoardView]:
        """Those that the board and the rules allow, whatever the pieces."""
        given, geometry, squares = self._referee.rules, self._referee.geometry, self._encoder.squares
        has_lopsided_lines = self._rules["line_ways"] and given.connect_horizontal != given.connect_vertical
        minds_files = self._rules["file_limit"].any()
        may_turn = geometry.files == geometry.ranks and not (minds_files or has_lopsided_lines)
        may_swap = not (given.flag_move or given.material_counting)
        for swap, turned, upside_down, mirrored in product((0, KINDS), *[(False, True)] * 3):
            if (swap and not may_swap) or (turned and not may_turn):
                continue
            if given.enclosing_drop and (turned or upside_down):
                continue
            images = list(range(SQUARES))
            for at in geometry.all:
                rank, file = divmod(geometry.mirrored(at) if mirrored else at, geometry.files)
                rank = geometry.ranks - 1 - rank if upside_down else rank
                rank, file = (file, rank) if turned else (rank, file)
                images[squares[at]] = squares[rank * geometry.files + file]
            walls = {squares[at] for at in self._walls}
            if walls == {images[square] for square in walls}:
                yield BoardView(tuple(images), swap)

    def _keeps_piece(self, piece: int, view: BoardView) -> bool:
        return view is self._views[0] or self._profile(piece, view) == self._profile(
            piece ^ view.swap, self._views[0]
        )

    def _profile_of(self, piece: int, view: BoardView) -> Hashable:
        """All that the rules say of the piece, as it looks in the view."""
        rules, side, image = self._rules, piece >> 4 & 1, view.squares
        numbers = [image[square] for square in self._encoder.squares]

        def seen(halves: Array) -> frozenset[int]:
            bits = int(halves[0]) | int(halves[1]) << HALF
            return frozenset(image[square] for square in self._encoder.squares if bits >> square & 1)

        paths = {
            (
                *(numbers[origin], numbers[path.target], frozenset(numbers[at] for at in path.between)),
                *(path.screens, path.stride.moves, path.stride.captures),
                numbers[path.between[-1]] if path.stride.gait is Gait.GRASSHOPPER else None,
            )
            for origin in self._referee.geometry.all
            for path in self._referee.movement.reaches[origin][self._encoder.codes[piece]].paths
        }
        progress, passed = rules["reach"]["progress"][piece], rules["passed"][piece]
        return (
            frozenset(paths),
            frozenset(
                (image[square], seen(progress[square])) for square in progress.any(axis=1).nonzero()[0]
            ),
            frozenset(
                (image[a], image[b], image[passed[a, b]]) for a, b in zip(*passed.nonzero(), strict=True)
            ),
            frozenset(image[square] for square in self.homes(piece)),
            frozenset(form ^ view.swap for form in self.forms(piece)),
            seen(rules["promotion_zone"][side]) if self.forms(piece) or rules["promotes"][piece] else None,
            seen(rules["drop_region"][piece]) if self._referee.rules.piece_drops else None,
            int(rules["captured_as"][piece]) ^ view.swap,
            seen(rules["flag"][side]),
            seen(rules["dead_ends"][piece]),
            tuple(int(rules[name][piece]) for name in _FACTS.split()),
        )
