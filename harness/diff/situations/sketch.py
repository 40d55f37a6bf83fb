"""A position being built. Each step picks at random among the ways that fit, or gives up on the attempt."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import TypeVar

from harness.diff.situations.kit import Kit, Route
from harness.errors import InputError
from harness.game import Game
from harness.rules import Side
from harness.rules.general.geometry import EMPTY, WALL
from harness.rules.general.position import Count, Position
from harness.rules.stanza.betza import Gait
from harness.rules.stanza.pieces import ANY

T = TypeVar("T")


class Unbuilt(Exception):
    """This attempt has failed. Another may not."""


def require(condition: object) -> None:
    if not condition:
        raise Unbuilt


class Sketch:
    """`us` is the side to which the situation happens, and `them` the other."""

    def __init__(self, kit: Kit, us: Side, rng: Random) -> None:
        self.kit, self.rules, self.referee, self.rng = kit, kit.rules, kit.referee, rng
        self.us, self.them = us, us.other
        is_fixed = kit.rules.walling_rule != "duck"
        self.board = [WALL if code == WALL and is_fixed else EMPTY for code in kit.start.board]
        #: Squares that must stay empty.
        self.clear: set[int] = set()
        self.anyone = kit.anyone(us)
        self.hand = self.rights = ""
        self.clock = 0
        self.checks = tuple(rng.randint(min(2, most), most) for most in kit.start.checks)
        self.count: Count | None = None
        self._used: Counter[str] = Counter()

    def choose(self, options: Iterable[T]) -> T:
        require(listed := list(options))
        return self.rng.choice(listed)

    # Pieces

    def _source(self, code: str) -> str | None:
        """The piece of the start position that is left over to become this one."""
        line = self.kit.maker.kings.line[self.kit.pieces[code].side]
        if code in line and any(each in self.board for each in line):
            return None
        left = (each for each in self.kit.sources(code) if self._used[each] < self.kit.supply[each])
        return code if self.rules.free_drops else next(left, None)

    def is_free(self, square: int) -> bool:
        return self.board[square] == EMPTY and square not in self.clear

    def put(self, codes: str, among: Collection[int] | None = None) -> int:
        """One of the pieces, on one of the squares."""
        for code in self.rng.sample(codes, len(codes)):
            home = self.kit.homes.get(code, ())
            free = [at for at in home if (among is None or at in among) and self.is_free(at)]
            if free and (source := self._source(code)):
                self._used[source] += 1
                self.board[square := self.rng.choice(free)] = code
                return square
        raise Unbuilt

    def hold(self, codes: str) -> None:
        """One of the pieces, in hand."""
        if not (source := self._source(code := self.choose(codes))):
            raise Unbuilt
        self._used[source] += 1
        self.hand += code

    def leaders(self, side: Side) -> str:
        """The royal pieces, or else those that have the king's letter."""
        return self.kit.royals[side] or self.kit.stocked(side, "Kk")

    def king(self, side: Side, among: Collection[int] | None = None) -> int:
        """Its square. It is put there unless it stands already."""
        codes = self.leaders(side)
        standing = [at for at, code in enumerate(self.board) if code in codes]
        if not standing:
            return self.put("".join(code for code in codes if code.isascii()), among)
        require(among is None or standing[0] in among)
        return standing[0]

    def around(self, square: int) -> set[int]:
        """The squares within two steps."""
        neighbours = self.kit.geometry.neighbours
        return {far for near in neighbours[square] for far in neighbours[near]}

    # Routes

    def lay(self, routes: Iterable[Route], over: Collection[int] = (), *, screened: bool = True) -> Route:
        """Put the piece of one of the routes in place, with its way open but for the squares `over`."""
        by_piece: dict[str, list[Route]] = {}
        for route in routes:
            way = (at for at in route.path.between if at not in over)
            if self.is_free(route.origin) and all(self.board[at] == EMPTY for at in way):
                by_piece.setdefault(route.code, []).append(route)
        route = self.rng.choice(by_piece[self.choose(filter(self._source, by_piece))])
        self.put(route.code, [route.origin])
        if route.path.screens and screened:
            self.screen(route, over)
        self.clear.update(route.path.between)
        return route

    def screen(self, route: Route, over: Collection[int] = ()) -> None:
        """A piece for a hopper to hop."""
        path = route.path
        squares = path.between[-1:] if path.stride.gait is Gait.GRASSHOPPER else path.between
        self.put("".join(c for c in self.anyone if c not in path.barred), set(squares).difference(over))

    def attack(self, side: Side, square: int, codes: str = "") -> Route:
        """A piece of the side that could capture on the square."""
        codes, routes = codes or self.kit.commoners(side), self.kit.onto[side, square]
        return self.lay(way for way in routes if way.code in codes and way.path.stride.captures)

    def capture(self, codes: str = "") -> Route:
        """One of our pieces can take one of theirs."""
        return self.attack(self.us, self.put(self.kit.commoners(self.them)), codes)

    def reach(self, side: Side, square: int, codes: str = "") -> Route:
        """A piece of the side that can move to the square, which stays empty."""
        require(self.board[square] == EMPTY)
        self.clear.add(square)
        codes, routes = codes or self.kit.commoners(side), self.kit.onto[side, square]
        return self.lay(way for way in routes if way.code in codes and way.path.stride.moves)

    def pin(self, side: Side, squares: Sequence[int], codes: str = "") -> Route:
        """A piece of the side that would attack the other's king, but for what stands on the squares."""
        codes, leaders = codes or self.kit.commoners(side), self.leaders(side.other)
        thrones = {at for at, code in enumerate(self.board) if code in leaders} or {
            at for code in leaders for at in self.kit.homes[code] if self.is_free(at)
        }
        routes = (
            way
            for way in self.kit.over[side, squares[0]]
            if way.code in codes and way.target in thrones and set(squares) <= set(way.path.between)
        )
        route = self.lay(routes, over=squares)
        self.king(side.other, [route.target])
        return route

    def perhaps(self, step: Callable[[], object], chance: float = 0.5) -> None:
        """A step that adds variety, and may fail."""
        if self.rng.random() < chance:
            with suppress(Unbuilt):
                step()

    # The game

    def game(self, turn: Side | None = None, *, extras: int = 3) -> Game:
        """A game that goes on from here, once each side has what it needs, and up to `extras` pieces more."""
        for side in Side:
            self._fill(side, self.rng.randint(0, min(extras, 1) if self.rules.must_capture else extras))
        game = self.as_it_stands(turn or self.us)
        require(not game.outcome())
        # Kings that face each other would leave few of the moves that the position is built for.
        require(not (self.rules.bikjang_rule and self.kit.maker.kings.facing(game.state.board)))
        return game

    def _fill(self, side: Side, extras: int) -> None:
        kit, rules = self.kit, self.rules
        self.add_vital_pieces(side)
        for _ in range(extras):
            self.perhaps(lambda: self.put(kit.commoners(side)), 1)
        if extras and rules.piece_drops and not rules.must_drop:
            self.perhaps(lambda: self.hold(kit.holdable(side)), 0.3 if rules.captures_to_hand else 1)

    def add_vital_pieces(self, *sides: Side) -> None:
        """The king, on a safe square, and enough of each kind to stay clear of extinction."""
        kit, enough = self.kit, self.rules.extinction_piece_count + 1
        kinds = sorted(self.rules.extinction_piece_types, key=lambda kind: (kind == ANY, kind))
        for side in sides:
            groups = [(kit.pieces.of(side, [kind]), enough) for kind in kinds]
            for codes, least in [(kit.maker.kings.line[side], 1), *groups, (kit.stock[side], 1)]:
                stocked = "".join(code for code in kit.stocked(side, codes) if code.isascii())
                # A count beyond the whole army only makes each of the pieces pseudo-royal.
                due = least if least <= kit.supply.total() else 1
                for _ in range(due - sum(code in codes for code in self.board) if stocked else 0):
                    self.put(stocked, self._unattacked(side))

    def _unattacked(self, side: Side) -> set[int]:
        board, movement = "".join(self.board), self.referee.movement
        army = movement.army(board, side.other)
        attacked = (movement.attacked(board, board[at.origin], at.origin) for at in army)
        return set(self.kit.geometry.all).difference(*attacked)

    def as_it_stands(self, turn: Side) -> Game:
        """The game from this very position, which must be one that the last move could have left."""
        referee, rules = self.referee, self.rules
        if rules.walling_rule == "duck" and WALL not in self.board:
            self.board[self.choose(filter(self.is_free, self.kit.geometry.all))] = WALL
        hand = self.kit.pieces.in_order(self.hand)
        state = Position("".join(self.board), turn, self.clock, self.clock // 2 + 2, hand)
        state.checks, state.count = self.checks, self.count
        placement, side, _, rest = referee.fen(state).split(" ", 3)
        return possible_game(self.kit, " ".join([placement, side, self.rights or "-", rest]))


def possible_game(kit: Kit, fen: str) -> Game:
    """The side that has just moved is not in check, and had a game left to move in."""
    try:
        game = Game(kit.variant, fen)
    except InputError:
        raise Unbuilt from None
    before = replace(game.state, turn=game.state.turn.other)
    require(not kit.referee.in_check(before) and not kit.referee.endings.at_once(before))
    return game
