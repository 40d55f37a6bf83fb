"""What a rule set's positions are built from: its pieces, where a game can bring them, and their routes."""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from harness.rules import Side, Variant, general_referee
from harness.rules.general.geometry import WALL
from harness.rules.general.paths import Path, quiet_targets
from harness.rules.general.pieces import squares_of
from harness.rules.general.placement import Placer
from harness.rules.stanza.pieces import ANY, KING


class Route(NamedTuple):
    """One way for one piece to go from one square."""

    code: str
    origin: int
    path: Path

    @property
    def target(self) -> int:
        return self.path.target


class Kit:
    """Other people's code may refuse what no game can have, so material and squares are kept possible."""

    def __init__(self, variant: Variant) -> None:
        self.variant, self.referee = variant, (referee := general_referee(variant))
        self.rules, self.maker, self.start = referee.rules, referee.maker, referee.start()
        self.geometry, self.pieces = referee.geometry, referee.pieces
        self._placer = Placer(referee)
        #: By side, the pieces that a game can come to have.
        self.stock = {side: "".join(self._placer.stock[side]) for side in Side}
        pseudo = self.rules.extinction_piece_types - {ANY} if self.rules.extinction_pseudo_royal else set()
        #: By side, the pieces that must not be left in check.
        self.royals = {side: self.of_kinds(side, {KING, *pseudo}) for side in Side}
        self.has_royals = any(self.royals.values())
        self.has_checks = self.has_royals and self.rules.checking
        self.has_leaders = any(self.stocked(side, "Kk") for side in Side)
        self.king_word = "general" if self.rules.has_generals else "king"
        self._changes_sides = self.rules.captures_to_hand or bool(self.rules.flip_enclosed_pieces)
        at_the_start = [code for code in self.start.board + self.start.hand if code in self.pieces]
        self.supply = Counter(self.sources(code)[0] for code in at_the_start)

    def stocked(self, side: Side, codes: str) -> str:
        return "".join(code for code in self.stock[side] if code in codes)

    def of_kinds(self, side: Side, kinds: Collection[str]) -> str:
        return self.stocked(side, self.pieces.of(side, kinds))

    def commoners(self, side: Side) -> str:
        """The pieces that are not royal, unless all are."""
        return "".join(code for code in self.stock[side] if code not in self.royals[side]) or self.stock[side]

    def anyone(self, side: Side) -> str:
        """The pieces of both sides that may stand in the way, this side's first."""
        return self.commoners(side) + self.commoners(side.other)

    def holdable(self, side: Side) -> str:
        """The pieces that can come to be in the side's hand."""
        rules = self.rules
        codes = [code for code in self.commoners(side) if code.isascii() and rules.has_hands]
        is_fed = rules.captures_to_hand or rules.two_boards
        return "".join(code for code in codes if is_fed or code in self.start.hand)

    def sources(self, code: str) -> list[str]:
        """The pieces of the start position that this one may once have been."""
        piece = self.pieces[code]
        pawns = self.stocked(piece.side, self.maker.promotion.like_pawns)[:1]
        codes = [] if piece.once_a_pawn else [piece.unpromoted or code]
        if piece.kind in self.rules.promotion_piece_types[piece.side]:
            codes += pawns
        return [each.lower() if self._changes_sides else each for each in codes or [code]]

    @cached_property
    def homes(self) -> dict[str, list[int]]:
        """The squares that each piece can come to."""
        return {code: self._home(code) for side in Side for code in self.stock[side]}

    def _home(self, code: str) -> list[int]:
        rules, piece, start = self.rules, self.pieces[code], self.start
        allowed = {at for at in self._placer.home(code) if not self._is_stranded(code, at)}
        arrives = code in start.hand or rules.free_drops or rules.two_boards or self._changes_sides
        if arrives or piece.kind in rules.promotion_piece_types[piece.side] or code not in start.board:
            return sorted(allowed)
        found = squares_of(start.board, code)
        for square in found:
            targets = {path.target for path in self.referee.movement.reaches[square][code].paths}
            found += (targets & allowed).difference(found)
        return sorted(found)

    def _is_stranded(self, code: str, square: int) -> bool:
        piece = self.pieces[code]
        moves = self.rules.moves_of(piece.kind)
        return self.rules.immobility_illegal and not quiet_targets(self.geometry, moves, piece.side, square)

    @cached_property
    def routes(self) -> dict[str, list[Route]]:
        """By piece."""
        reaches, walls = self.referee.movement.reaches, set(squares_of(self.start.board, WALL))
        return {
            code: [
                Route(code, origin, path)
                for origin in home
                for path in reaches[origin][code].paths
                if path.target not in walls
            ]
            for code, home in self.homes.items()
        }

    @cached_property
    def onto(self) -> dict[tuple[Side, int], list[Route]]:
        """A side's routes that end on a square."""
        found = defaultdict(list)
        for code, routes in self.routes.items():
            for route in routes:
                found[self.pieces[code].side, route.target].append(route)
        return found

    @cached_property
    def over(self) -> dict[tuple[Side, int], list[Route]]:
        """A side's captures that pass over a square."""
        found = defaultdict(list)
        for code, routes in self.routes.items():
            for route in routes:
                for square in route.path.between if route.path.stride.captures else ():
                    found[self.pieces[code].side, square].append(route)
        return found

    def capturers(self, side: Side, *, from_afar: bool = False) -> str:
        """One piece for each way of capturing. With `from_afar`, only those that can be blocked."""

        def captures(path: Path) -> bool:
            return path.stride.captures and bool(path.between or not from_afar)

        able = [code for code in self.commoners(side) if any(captures(way.path) for way in self.routes[code])]
        by_moves = {self.pieces[code].kind: code for code in reversed(able)}
        return "".join(reversed(by_moves.values()))
