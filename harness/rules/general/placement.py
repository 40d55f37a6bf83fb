"""Random positions of a rule set, whether or not a game could reach them.

Each mechanism that the rules use adds a theme, since random games seldom come to castling through check, a
pinned en passant capture or a full file of pawns.
"""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from harness.errors import InputError
from harness.rules.general.geometry import EMPTY, STRAIGHT, WALL
from harness.rules.general.pieces import coloured, count, squares_of
from harness.rules.general.position import Count, Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import ANY, KING, PAWN
from harness.rules.stanza.values import FILE_LETTERS

ATTEMPTS = 200
#: The most pieces beyond the vital ones, for the mover and for the other side. Mostly few, so that a
#: compulsory capture does not hide every quiet move.
_SIZES = [(1, 6), (2, 6), (3, 3), (3, 3), (6, 6), (6, 6), (18, 18)]
#: The share of positions whose clock or count is about to run out.
_LATE = 0.04


class Placer:
    def __init__(self, referee: GeneralReferee) -> None:
        self.referee, self.rules = referee, referee.rules
        #: By side, the pieces that a game can come to have.
        codes = obtainable(referee)
        self.stock = {side: [code for code in codes if code in referee.pieces.army[side]] for side in Side}
        self._homes = {code: self._find_home(code) for codes in self.stock.values() for code in codes}

    def _find_home(self, code: str) -> list[int]:
        """Where the piece may stand. A pawn keeps off the ranks that it could not reach unpromoted."""
        referee, rules, piece = self.referee, self.rules, self.referee.pieces[code]
        start, promotion = referee.start().board, referee.maker.promotion
        squares = {
            at for at in referee.movement.region(code) if start[at] != WALL or rules.walling_rule == "duck"
        }
        if code in promotion.like_pawns and rules.mandatory_pawn_promotion and not rules.sittuyin_promotion:
            squares -= set() if rules.promotion_zone_pawn_drops else promotion.zones[piece.side]
        if piece.kind == PAWN and not rules.first_rank_pawn_drops:
            squares -= set(referee.geometry.on_rank(piece.side, 1))
        return sorted(squares.union(squares_of(start, code)))

    def home(self, code: str) -> list[int]:
        return self._homes.get(code, [])

    def position(
        self, rng: Random, sizes: tuple[int, int] | None = None, huddle: float | None = None
    ) -> Position:
        """Armies of about these sizes beyond the vital pieces, the mover's first.

        `huddle` is the chance that a piece stands next to an earlier one, or in line with it. That is where
        legs and eyes get blocked, and where screens, pins and stalemates come from.
        """
        for _ in range(ATTEMPTS):
            most = rng.choice(_SIZES)
            sketch = _Sketch(self, rng, rng.choice((0, 0.5, 0.9)) if huddle is None else huddle)
            try:
                state = sketch.draw(sizes or (rng.randrange(most[0]), rng.randrange(most[1])))
            except InputError:
                continue
            if not self.referee.faults(state) and not self.referee.endings.in_check(_handed_over(state)):
                return state
        return self.referee.start()


def _handed_over(state: Position) -> Position:
    return Position(state.board, state.turn.other)


def obtainable(referee: GeneralReferee) -> list[str]:
    """The pieces of the start position, and all that promotion, capture and flipping make of them."""
    rules, pieces, start = referee.rules, referee.pieces, referee.start()
    found = dict.fromkeys(
        code for code in pieces if code in start.board + start.hand or (rules.free_drops and code.isascii())
    )
    while True:
        more: list[str] = []
        for code in found:
            piece = pieces[code]
            more += filter(None, [pieces.promoted.get(code), piece.unpromoted])
            if code in referee.maker.promotion.like_pawns:
                more += (
                    pieces.from_a_pawn[pieces.code(piece.side, kind)]
                    for kind in sorted(rules.promotion_piece_types[piece.side])
                )
            if (rules.captures_to_hand or rules.flip_enclosed_pieces) and piece.kind != KING:
                more += referee.maker.drops.hand_after_taking("", code)
        if found.keys() >= set(more):
            return list(found)
        found |= dict.fromkeys(more)


class _Sketch:
    """A board being filled in. The result may be impossible."""

    def __init__(self, placer: Placer, rng: Random, huddle: float) -> None:
        self.placer, self.rng, self.huddle = placer, rng, huddle
        self.referee = referee = placer.referee
        self.rules, self.geometry, self.pieces = referee.rules, referee.geometry, referee.pieces
        self.start = referee.start()
        fixed = self.rules.walling_rule != "duck"
        self.board = [WALL if code == WALL and fixed else EMPTY for code in self.start.board]
        self.turn = rng.choice(list(Side))
        self.taken: list[int] = []
        self.kept_clear: set[int] = set()
        self.hand = self.rights = ""
        self.long_step: str | None = None

    def draw(self, sizes: tuple[int, int]) -> Position:
        rules, rng, start = self.rules, self.rng, self.start
        maker, waiters = self.referee.maker, self.placer.stock[self.turn.other]
        fills_up = rules.flip_enclosed_pieces or rules.enclosing_drop or rules.adjudicate_full_board
        themes: list[tuple[object, Callable[[], None]]] = [
            (start.castling or start.gates or rules.castling_dropped_piece, self._back_ranks),
            (any(code in maker.en_passant.long_steppers for code in waiters), self._long_step),
            (any(rules.flag_region.values()), self._near_the_flags),
            (maker.promotion.promoters, self._near_promotion),
            (True, self._cornered),
            (fills_up, self._crowded),
        ]
        if rng.random() < 0.6 or rules.castling_wins:
            fitting = [theme for in_use, theme in themes[: 1 if rules.castling_wins else None] if in_use]
            rng.choice(fitting or [self._cornered])()
        for side, size in zip((self.turn, self.turn.other), sizes, strict=True):
            self._army(side, size)
        self._walls()
        self._hands()
        return self._finished()

    def put(self, code: str, among: Sequence[int] | None = None) -> int | None:
        """Add a piece, if there is room for it and it is not one king too many."""
        rng, home = self.rng, self.placer.home(code)
        line = self.referee.maker.kings.line[self.pieces[code].side] if home else ""
        if not home or (code in line and any(each in self.board for each in line)):
            return None
        if among is None and self.taken and rng.random() < self.huddle:
            anchor = rng.choice(self.taken)
            in_line = list(self.geometry.ray(anchor, *rng.choice(self._ways())))
            near = self.geometry.neighbours[anchor] if rng.random() < 0.7 else in_line
            among = [at for at in near if at in home] or None
        squares = home if among is None else [at for at in among if at in home]
        if not (free := [at for at in squares if self._is_free(at)]):
            return None
        self.board[square := rng.choice(free)] = code
        self.taken.append(square)
        return square

    def _is_free(self, square: int) -> bool:
        return self.board[square] == EMPTY and square not in self.kept_clear

    def _around(self, squares: Iterable[int]) -> list[int]:
        return sorted({near for square in squares for near in self.geometry.neighbours[square]})

    def _ways(self) -> Sequence[tuple[int, int]]:
        return STRAIGHT if self.rules.has_generals else (*STRAIGHT, (1, 1), (1, -1), (-1, 1), (-1, -1))

    def _pick(self, side: Side, codes: str) -> str | None:
        fitting = [code for code in self.placer.stock[side] if code in codes]
        return self.rng.choice(fitting) if fitting else None

    def _army(self, side: Side, size: int) -> None:
        """The king, mostly enough of each kind to stay clear of extinction, and `size` more."""
        rules, rng, king = self.rules, self.rng, self._pick(side, self.referee.maker.kings.line[side]) or "?"
        if king in self.start.hand and king not in self.board and rng.random() < 0.2:
            self.hand += king
        elif self.put(king) is None:
            self.put(king, self.placer.home(king))
        others = "".join(code for code in self.placer.stock[side] if code != king)
        for kind in sorted(rules.extinction_piece_types):
            like = self.pieces.of(side, [kind])
            at_the_start = max(count(self.start.board + self.start.hand, like), 1)
            due = min(rules.extinction_piece_count + (rng.random() < 0.97), at_the_start, self.geometry.files)
            for _ in range(due - sum(code in like for code in self.board)):
                if code := self._pick(side, others if kind == ANY else like):
                    self.put(code)
        is_bare = not any(code in self.pieces.army[side] for code in self.board)
        for _ in range(size + (is_bare and rng.random() < 0.9)):
            if code := self._pick(side, others):
                self.put(code)

    # Themes

    def _back_ranks(self) -> None:
        """Kings and rooks as they start, or anywhere on the rank in Chess960, and some pieces between."""
        castling, rng = self.referee.maker.castling, self.rng
        for side in Side:
            rank = castling.ranks[side]
            rights = [right for right in self.start.castling if right.side is side]
            if rank and (self.rules.chess960 or self.rules.castling_dropped_piece):
                squares = sorted(rng.sample(rank, min(3, len(rank))))
                if not self.rules.chess960:
                    squares = [rank[0], rank.start + self.rules.castling_king_file - 1, rank[-1]]
                for square, codes in zip(
                    squares, (castling.rooks, castling.kings, castling.rooks), strict=False
                ):
                    if square in rank and (code := self._pick(side, codes[side])):
                        self.put(code, [square])
                self.rights += coloured(side, "".join(rng.sample("kq", rng.randint(1, 2))))
            for right in [] if self.rules.chess960 else rights:
                if rng.random() < 0.8:
                    for square in (right.king, right.rook):
                        self.put(self.start.board[square], [square])
                    self.rights += right.letter
            for square in sorted(self.start.gates.intersection(rank)):
                if rng.random() < 0.4 and self.put(self.start.board[square], [square]) is not None:
                    self.rights += coloured(side, FILE_LETTERS[square - rank.start])

    def _long_step(self) -> None:
        """A long first step beside enemy pieces, which is then made. Often there is a pin to go with it."""
        rng, stepper, en_passant = self.rng, self.turn.other, self.referee.maker.en_passant
        code = self._pick(stepper, en_passant.long_steppers)
        steps = self.rules.double_step_region[stepper] | self.rules.triple_step_region[stepper]
        region = self.geometry.area(steps)
        if not code or (origin := self.put(code, sorted(region))) is None:
            return
        paths = self.referee.movement.reaches[origin][code].paths
        if paths := [path for path in paths if path.stride.initial]:
            path = rng.choice(paths)
            self.kept_clear = {path.target, *path.between}
            for _ in range(rng.randint(1, 3)):
                if capturer := self._pick(self.turn, en_passant.capturers[self.turn]):
                    beside = self.geometry.steps(path.target, ((1, 0), (-1, 0)))
                    squares = beside if rng.random() < 0.8 else self.geometry.neighbours[path.target]
                    self.put(capturer, squares)
            if rng.random() < 0.5:
                self._line_up(rng.choice([path.target, *self.taken]))
            self.long_step = self.geometry.names[origin] + self.geometry.names[path.target]
            self.turn = stepper

    def _line_up(self, square: int) -> None:
        """The mover's king on one side of the square, and some enemy on the other."""
        x, y = self.rng.choice(self._ways())
        if king := self._pick(self.turn, self._leaders(self.turn)):
            self.put(king, list(self.geometry.ray(square, x, y)))
        self.put(self.rng.choice(self.placer.stock[self.turn.other]), list(self.geometry.ray(square, -x, -y)))

    def _leaders(self, side: Side) -> str:
        return self.pieces.of(side, {KING, *self.rules.extinction_piece_types} - {ANY})

    def _near_the_flags(self) -> None:
        """The mover's pieces stand beside the region or in it, and the other side's too."""
        for side in Side:
            region = sorted(self.geometry.area(self.rules.flag_region[side]))
            for number in range(self.rules.flag_piece_count, 0, -1):
                if code := self._pick(side, self.pieces.of(side, [self.rules.flag_piece[side]])):
                    self.put(code, region if number > 1 else self._around(region))

    def _near_promotion(self) -> None:
        promotion = self.referee.maker.promotion
        for side in Side:
            for _ in range(self.rng.randint(1, 2)):
                if code := self._pick(side, promotion.promoters):
                    self.put(code, self._around(promotion.zones[side]))

    def _cornered(self) -> None:
        """One side's leader at the edge of its region with enemies about, for mates and stalemates."""
        rng, side = self.rng, self.rng.choice(list(Side))
        code = self._pick(side, self._leaders(side) or self.pieces.army[side])
        home = self.placer.home(code or "")
        exits = {at: sum(near in home for near in self.geometry.neighbours[at]) for at in home}
        most = min(exits.values(), default=0) + rng.choice((0, 2))
        if code and (square := self.put(code, [at for at in home if exits[at] <= most])) is not None:
            patch = self._around(self.geometry.neighbours[square])
            for _ in range(rng.randint(1, 4) if self.placer.stock[side.other] else 0):
                self.put(rng.choice(self.placer.stock[side.other]), patch)

    def _crowded(self) -> None:
        stock = [code for side in Side for code in self.placer.stock[side]]
        left_empty = self.rng.choice((1, 2, 5, len(self.board) // 2))
        for _ in range(len(self.board) - left_empty - self.board.count(WALL)):
            code = self.rng.choice(stock)
            self.put(code, self.placer.home(code))

    # The rest of the position

    def _walls(self) -> None:
        rules, rng = self.rules, self.rng
        free = list(filter(self._is_free, self.geometry.all))
        stones = 0.1 if rules.petrify_on_capture_types else 0
        share = rng.choice((0.1, 0.5, 0.9)) if rules.walling_rule else stones
        walls = 1 if rules.walling_rule == "duck" else int(len(free) * share * rng.random() ** 0.3)
        for square in rng.sample(free, min(walls, len(free))):
            self.board[square] = WALL

    def _hands(self) -> None:
        rules, rng = self.rules, self.rng
        for side in Side if rules.has_hands else ():
            ordinary = (code for code in self.placer.stock[side] if code.isascii())
            codes = [code for code in ordinary if self.pieces[code].kind != KING]
            if not (rules.captures_to_hand or rules.two_boards):
                codes = [code for code in codes if code in self.start.hand]
            self.hand += "".join(rng.choices(codes, k=rng.choice((0, 0, 1, 2, 4)))) if codes else ""

    def _finished(self) -> Position:
        """Through a FEN, which settles the castling rights and the gates."""
        referee, rng = self.referee, self.rng
        state = Position("".join(self.board), self.turn, hand=self.pieces.in_order(self.hand))
        state.checks = tuple(rng.randint(1, max(most, 1)) for most in self.start.checks)
        if rng.random() < _LATE and self.rules.n_move_rule:
            state.clock = max(2 * self.rules.n_move_rule - rng.randint(0, 3), 0)
            state.fullmove = state.clock + 1
        elif rng.random() < 2 * _LATE and self.rules.counting_rule:
            state.count = Count(limit := rng.choice((16, 32, 128)), limit + 1 - rng.randint(0, 3))
        placement, side, _, rest = referee.fen(state).split(" ", 3)
        state, _ = referee.fens.parse(" ".join([placement, side, self.rights or "-", rest]))
        if self.long_step and rng.random() < 0.6 and not referee.faults(state):
            made = [move for move in referee.legal_moves(state) if move.partition(",")[0] == self.long_step]
            if made:
                state, _ = referee.fens.parse(referee.fen(referee.play(state, rng.choice(made))))
        return state
