"""Anti-xiangqi, written with nothing from the harness. docs/your-rules.md shows how to test it.

A square is (file, rank), from (0, 1) for a1 to (8, 10) for i10. A board maps squares to FEN letters.
"""

STRAIGHT = [(0, 1), (0, -1), (1, 0), (-1, 0)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
OTHER = {"red": "black", "black": "red"}


def read(fen):
    """The board, the side to move and the plies since the last capture."""
    placement, turn, _, _, clock, _ = fen.split()
    board = {}
    for rank, row in zip(range(10, 0, -1), placement.split("/"), strict=True):
        squares = "".join("." * int(char) if char.isdigit() else char for char in row)
        board.update({(file, rank): piece for file, piece in enumerate(squares) if piece != "."})
    return board, "red" if turn == "w" else "black", int(clock)


def owner(piece):
    return "red" if piece.isupper() else "black"


def step(square, way, times=1):
    return square[0] + way[0] * times, square[1] + way[1] * times


def on_board(square):
    return 0 <= square[0] <= 8 and 1 <= square[1] <= 10


def ray(square, way):
    while on_board(square := step(square, way)):
        yield square


def uci(move):
    return "".join(f"{'abcdefghi'[file]}{rank}" for file, rank in move)


class AntiXiangqi:
    """Captures are compulsory, the general is an ordinary piece, and a side with no move wins."""

    clock_limit = 60
    occurrences = 3

    # The two methods that the harness calls

    def legal_moves(self, fen):
        board, side, _ = read(fen)
        return [] if self.finished(board, side) else [uci(move) for move in self.moves(board, side)]

    def outcome(self, fen, history):
        board, side, clock = read(fen)
        if not self.legal_moves(fen):
            return self.finished(board, side) or self.winner_without_moves(board, side)
        seen = 1 + [self.identity(earlier) for earlier in history].count(self.identity(fen))
        return "draw" if clock >= self.clock_limit or seen >= self.occurrences else None

    # Endings

    def finished(self, board, side):
        """The side that has won by running out of pieces. If both have, it is the one that just moved."""
        return next((each for each in (OTHER[side], side) if self.ran_out(board, each)), None)

    def ran_out(self, board, side):
        return side not in map(owner, board.values())

    def winner_without_moves(self, board, side):
        return side

    def identity(self, fen):
        """What must be the same for a position to count as repeated: the board and the side to move."""
        return fen.split()[:2]

    # Moves

    def moves(self, board, side):
        return self.compelled(board, self.candidates(board, side))

    def compelled(self, board, moves):
        return [(origin, target) for origin, target in moves if target in board] or moves

    def candidates(self, board, side):
        kinds = {"k": self.general, "a": self.advisor, "b": self.elephant, "n": self.horse}
        kinds |= {"r": self.chariot, "c": self.cannon, "p": self.soldier}
        return [
            (origin, target)
            for origin, piece in board.items()
            if owner(piece) == side
            for target in kinds[piece.lower()](board, origin, side)
            if on_board(target) and self.may_land(board, target, side)
        ]

    def may_land(self, board, target, side):
        return target not in board or owner(board[target]) != side

    def at_home(self, square, side):
        return (square[1] <= 5) == (side == "red")

    def in_palace(self, square, side):
        return 3 <= square[0] <= 5 and (square[1] <= 3 if side == "red" else square[1] >= 8)

    def general(self, board, at, side):
        return [step(at, way) for way in STRAIGHT if self.in_palace(step(at, way), side)]

    def advisor(self, board, at, side):
        return [step(at, way) for way in DIAGONAL if self.in_palace(step(at, way), side)]

    def elephant(self, board, at, side):
        leaps = [step(at, way, 2) for way in DIAGONAL if step(at, way) not in board]
        return [target for target in leaps if self.at_home(target, side)]

    def horse(self, board, at, side):
        for x, y in STRAIGHT:
            if step(at, (x, y)) not in board:
                yield step(at, (2 * x + y, 2 * y + x))
                yield step(at, (2 * x - y, 2 * y - x))

    def chariot(self, board, at, side):
        for way in STRAIGHT:
            for square in ray(at, way):
                yield square
                if square in board:
                    break

    def cannon(self, board, at, side):
        yield from (square for square in self.chariot(board, at, side) if square not in board)
        for way in STRAIGHT:
            yield from [square for square in ray(at, way) if square in board][1:2]

    def soldier(self, board, at, side):
        yield step(at, (0, 1 if side == "red" else -1))
        if not self.at_home(at, side):
            yield from (step(at, (1, 0)), step(at, (-1, 0)))


class JumpingHorse(AntiXiangqi):
    """The same rules with a mistake, to show what a disagreement looks like."""

    def horse(self, board, at, side):
        return super().horse({}, at, side)
