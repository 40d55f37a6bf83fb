"""The inputs of Fairy-Stockfish's net for one rule set, worked out as that engine numbers them.

A side's view has a plane of squares for each kind of piece, its own and then the enemy's, and after them some
slots for each kind in hand. Where the variant has a king, the engine repeats all that for each square of the
side's own, and keeps both kings in one plane. Our net is the same wherever the king stands, and has a plane
for each king. `engine_rows` says which of our rows stands for each of the engine's inputs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from harness.errors import UnsupportedError
from harness.rules import Side, Variant, general_referee, refuse_chance
from harness.rules.general.geometry import EMPTY, WALL
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.general.symmetry import moves_are_symmetric
from harness.rules.stanza.pieces import COMMONER, KINDS, KING
from harness.rules.stanza.ruleset import RuleSet
from harness.search.core.layout import PIECES, SQUARES
from harness.search.learned.samples import SAMPLE, UNSEEN, Design
from harness.search.learned.weights import HIDDEN
from harness.search.records import Array

#: The engine's room for inputs, and for those that are on at once.
MOST_INPUTS, MOST_ACTIVE = 19 * SQUARES * SQUARES, 128
#: The engine picks one of so many stacks of layers, by the number of pieces on the board.
STACKS = 8
#: A hidden weight is one signed byte, in 64ths.
LIMIT = 127 / 64
#: More passes or more decay gave weaker nets in anti-xiangqi.
REUSE, INPUT_DECAY = 6, 0.3


@dataclass(frozen=True)
class NnueInputs:
    """A sample's square is the referee's, and its piece is `1 + 2 * kind + side`, by the order of `kinds`."""

    referee: GeneralReferee
    #: In the engine's order, but with the king last.
    kinds: tuple[str, ...]
    king: str | None
    #: For each kind and side.
    hand_slots: int
    #: For `str.translate`: from the referee's pieces to a sample's.
    numbers: dict[int, int]

    @property
    def squares(self) -> int:
        return len(self.referee.geometry.all)

    @property
    def pieces(self) -> int:
        """How many there are at the start, with those in hand."""
        start = self.referee.start()
        return sum(char in self.referee.pieces for char in start.board + start.hand)

    @property
    def _held_kinds(self) -> int:
        return len(self.kinds) - bool(self.king)

    @property
    def rows(self) -> int:
        """How many our net has."""
        return 2 * len(self.kinds) * self.squares + 2 * self._held_kinds * self.hand_slots

    @property
    def count(self) -> int:
        """How many inputs the engine's has."""
        return (self.rows - self.squares) * len(self._king_squares()) if self.king else self.rows

    def _king_squares(self) -> list[int]:
        """Those that either king can reach, as its own side sees them."""
        geometry, regions = self.referee.geometry, self.referee.rules.regions
        red, black = (geometry.area(regions.get((side, self.king or ""), frozenset())) for side in Side)
        if not (red and black):
            return list(geometry.all)
        return sorted(red | {int(square) for square in self._upside_down()[list(black)]})

    def _upside_down(self) -> Array:
        return np.arange(self.squares).reshape(self.referee.rules.ranks, -1)[::-1].ravel()

    def engine_rows(self) -> list[Array]:
        """For each square of the king: the row of our net for each of the engine's inputs."""
        if not self.king:
            return [np.arange(self.rows)]
        own_king, found = 2 * self._held_kinds * self.squares, []
        for square in self._king_squares():
            found.append(np.delete(np.arange(self.rows), slice(own_king, own_king + self.squares)))
            found[-1][own_king + square] = own_king + square
        return found

    def design(self) -> Design:
        planes, held = 2 * len(self.kinds), 2 * self._held_kinds
        on_board = np.zeros((2, 2, PIECES, SQUARES), int)
        in_hand = np.full((2, PIECES, MOST_ACTIVE), UNSEEN)
        for side, squares in enumerate(self._views()):
            seen = np.arange(planes) ^ side
            on_board[side, :, 1 : planes + 1, : self.squares] = (
                seen[:, None] * self.squares + squares[:, None]
            )
            if self.hand_slots:
                # The engine lets a hand that is too large run on into the slots of the next.
                slots = planes * self.squares + seen[:held, None] * self.hand_slots + np.arange(MOST_ACTIVE)
                in_hand[side, 1 : held + 1] = np.where(slots < self.rows, slots, UNSEEN)
        groups = np.repeat(np.arange(planes + held), [self.squares] * planes + [self.hand_slots] * held)
        floors, ceilings = np.zeros(HIDDEN), np.ones(HIDDEN)
        return Design(
            on_board,
            in_hand,
            groups,
            floors,
            ceilings,
            LIMIT,
            REUSE,
            INPUT_DECAY,
            has_extras=False,
            has_direct=True,
        )

    def _views(self) -> Array:
        """By side, and whether it is mirrored: where each square lies in that view."""
        geometry, plain = self.referee.geometry, np.arange(self.squares)
        mirror = list(map(geometry.mirrored, geometry.all)) if moves_are_symmetric(self.referee) else plain
        # Where Black has a goal on the eighth rank, the engine takes it that both sides run the same way.
        goal = geometry.area(self.referee.rules.flag_region[Side.BLACK])
        black = plain if goal.intersection(geometry.on_rank(Side.RED, 8)) else self._upside_down()
        return np.array([[view, view[mirror]] for view in (plain, black)])

    def samples(self, states: Sequence[Position]) -> Array:
        """With nothing filled in but the positions."""
        samples = np.zeros(len(states), SAMPLE)
        boards = "".join(state.board for state in states).translate(self.numbers).encode()
        samples["board"][:, : self.squares] = np.frombuffer(boards, np.uint8).reshape(-1, self.squares)
        samples["turn"] = [state.turn is Side.BLACK for state in states]
        for hand, state in zip(samples["hand"], states, strict=True):
            for piece in set(state.hand):
                hand[self.numbers[ord(piece)]] += min(state.hand.count(piece), MOST_ACTIVE)
        return samples

    def is_used(self, state: Position) -> bool:
        """Whether the engine asks the net here. It does not in check, while setting up, or without a king."""
        referee = self.referee
        if referee.maker.kings.in_check(state):
            return False
        if state.hand and referee.rules.must_drop and not self.hand_slots:
            return False
        kings = (referee.pieces.of(side, [self.king]) for side in Side if self.king)
        return all(sum(map(state.board.count, codes)) == 1 for codes in kings)


@lru_cache(maxsize=8)
def nnue_inputs(variant: Variant) -> NnueInputs:
    """Raises UnsupportedError if the engine cannot play the variant with a net."""
    refuse_chance(variant, "Fairy-Stockfish")
    referee, rules = general_referee(variant), variant.rules
    king = _king(rules)
    kinds = sorted((kind for kind in KINDS if kind in rules.letters), key=lambda kind: kind == king)
    numbers = {ord(EMPTY): 0, ord(WALL): 0}
    for code, piece in referee.pieces.items():
        numbers[ord(code)] = 1 + 2 * kinds.index(piece.kind) + (piece.side is Side.BLACK)
    has_choice = rules.captures_to_hand or (not rules.must_drop and len(kinds) != 1)
    sees_hands = (rules.piece_drops and has_choice) or rules.seirawan_gating
    inputs = NnueInputs(referee, tuple(kinds), king, 2 * rules.files * sees_hands, numbers)
    if cause := _obstacle(inputs):
        raise UnsupportedError(f"Fairy-Stockfish cannot play {variant.name} with a net: {cause}")
    return inputs


def _king(rules: RuleSet) -> str | None:
    """The kind by whose square the engine picks its weights. Each side must have just one, all game long."""
    is_vital = COMMONER in rules.extinction_piece_types and not rules.extinction_piece_count
    kind = KING if KING in rules.letters else COMMONER if is_vital else None
    if kind is None or kind in rules.promoted_types.values():
        return None
    if any(kind in (*rules.promotion_pawn_types[side], *rules.promotion_piece_types[side]) for side in Side):
        return None
    letter, start = rules.letters[kind], rules.start_fen.split()[0]
    return kind if start.count(letter) == start.count(letter.upper()) == 1 else None


def _obstacle(inputs: NnueInputs) -> str:
    rules, start, pieces = inputs.referee.rules, inputs.referee.start(), inputs.pieces
    if inputs.count > MOST_INPUTS:
        return f"the net would have {inputs.count:,} inputs, and the engine has room for {MOST_INPUTS:,}"
    if inputs.hand_slots and pieces > MOST_ACTIVE:
        return f"it has {pieces} pieces, and the engine's net can see {MOST_ACTIVE}"
    if len(start.hand) == pieces <= STACKS // (1 + rules.two_boards) and inputs.is_used(start):
        return (
            f"the board starts empty, on which the engine's net fails unless there are over {STACKS} pieces"
        )
    return ""
