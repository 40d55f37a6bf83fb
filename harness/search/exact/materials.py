"""The materials of a rule set: their names, what each leads to, and the shape of its table."""

import math
import re
from collections import Counter
from functools import cache, lru_cache
from graphlib import TopologicalSorter
from itertools import accumulate
from operator import mul
from typing import NamedTuple

import numpy as np

from harness.errors import InputError, quoted
from harness.rules import Side, Variant
from harness.rules.general.endings.extinction import Extinction
from harness.rules.general.position import Position
from harness.search.core.encoder import encoder_of
from harness.search.core.layout import KINDS
from harness.search.exact.layout import MAX_ALIKE, MAX_GROUPS, OUTSIDE, TABLE
from harness.search.exact.symmetry import BoardView, Symmetries
from harness.search.records import Record

#: The pieces on a board, by the core's numbers, in order.
Material = tuple[int, ...]
#: The most materials that one ending may lead to.
MAX_MATERIALS = 1000


class Group(NamedTuple):
    piece: int
    alike: int
    squares: list[int]

    @property
    def size(self) -> int:
        return math.comb(len(self.squares), self.alike)


class Materials:
    def __init__(self, variant: Variant) -> None:
        self.encoder = encoder = encoder_of(variant)
        self.symmetries, self.groups = Symmetries(encoder), cache(self._groups)
        self.views, self.needed = cache(self.symmetries.views), cache(self._needed)
        rules, forms = variant.rules, self.symmetries.forms
        obstacles = {
            "captured pieces come back": rules.captures_to_hand,
            "checks are counted": rules.check_counting,
            "a promoted piece can turn back": any(
                piece in self.symmetries.kin(forms(piece)) for piece in encoder.pieces.values()
            ),
        }
        #: Why these rules have no tables, if they have none.
        self.obstacle = next(filter(obstacles.get, obstacles), "")

    def of(self, state: Position) -> Material | None:
        """That of its table. None if none could hold it, even once its rights to castle are gone."""
        numbers = self.encoder.pieces
        men = [
            (numbers[code], at)
            for code, at in zip(state.board, self.encoder.squares, strict=True)
            if code in numbers
        ]
        position, start = self.encoder.position(state), self.encoder.position(self.encoder.referee.start())
        if self.obstacle or state.hand or (position["walls"] != start["walls"]).any():
            return None
        is_at_home = all(square in self.symmetries.homes(piece) for piece, square in men)
        return self.canonical(self.on_the_board(state)) if is_at_home else None

    def on_the_board(self, state: Position) -> Material:
        return tuple(sorted(filter(None, map(self.encoder.pieces.get, state.board))))

    def flip(self, material: Material) -> BoardView | None:
        """A view that exchanges the sides, if there is one."""
        return next((view for view in self.views(frozenset(material)) if view.swap), None)

    def canonical(self, material: Material) -> Material:
        """Where the sides can be exchanged, Red is the one with more."""
        if not self.flip(material):
            return material
        return min(
            material, flipped(material), key=lambda each: (-len(own := self._army(each, 0)), self._ranks(own))
        )

    def _ranks(self, pieces: list[int]) -> list[tuple[bool, int]]:
        """A king comes first, and then the pieces in the order in which the engine lists a hand."""
        codes, order = self.encoder.codes, list(self.encoder.referee.pieces)
        return [(codes[piece] not in "Kk", order.index(codes[piece])) for piece in pieces]

    def _army(self, material: Material, side: int) -> list[int]:
        return sorted(
            (piece for piece in material if piece >> 4 & 1 == side), key=lambda piece: self._ranks([piece])
        )

    def name(self, material: Material) -> str:
        """Such as KQvKR."""
        pieces, codes = self.encoder.referee.pieces, self.encoder.codes
        armies = (self._army(material, side) for side in range(2))
        return "v".join("".join(pieces[codes[piece]].fen.upper() for piece in army) for army in armies)

    def parse(self, name: str) -> Material:
        pieces = self.encoder.referee.pieces
        numbers = {
            pieces[code].fen: piece for code, piece in self.encoder.pieces.items() if not piece & KINDS
        }
        armies = name.split("v") if name.count("v") == 1 else re.split("(?i)v|(?<=[^v])(?=k)", name)
        letters = [re.findall(r"\+?.~?", army.strip().upper()) for army in armies]
        if len(armies) != 2 or len(name) > 100 or not all(set(army) <= numbers.keys() for army in letters):
            raise InputError(
                f"{quoted(name)} is not an ending. Write each side's pieces, with a small v between: KQvKR. "
                f"The pieces of {self.encoder.variant.name} are {' '.join(numbers)}."
            )
        material = tuple(
            sorted(numbers[letter] + KINDS * side for side in range(2) for letter in letters[side])
        )
        start, kings = self.encoder.referee.start().board, self.encoder.referee.maker.kings.codes.values()
        if any(
            material.count(self.encoder.pieces[king]) != start.count(king) for king in kings if king in pieces
        ):
            raise InputError(f"{quoted(name)} does not have the kings that the start has")
        return material

    def is_over(self, material: Material) -> bool:
        """Whether a side is extinct, whoever is to move."""
        board, extinction = (
            "".join(map(self.encoder.codes.__getitem__, material)),
            Extinction(self.encoder.referee.movement),
        )
        can_run_out = self.encoder.variant.rules.can_run_out
        return can_run_out and all(extinction.outcome(Position(board, side)) for side in Side)

    def _successors(self, material: Material) -> set[Material]:
        found = set()
        for place, piece in enumerate(material):
            rest = material[:place] + material[place + 1 :]
            found |= {tuple(sorted((*rest, form))) for form in self.symmetries.forms(piece)}
            found |= set() if self.encoder.rules["is_king"][piece] else {rest}
        return set(map(self.canonical, found))

    def _needed(self, material: Material) -> list[Material]:
        """It and all that it leads to, each after those that it needs. Nothing if they are too many."""
        graph, waiting = dict[Material, list[Material]](), [material]
        while waiting:
            counts = Counter(each := waiting.pop())
            if (
                len(graph) > MAX_MATERIALS
                or len(counts) > MAX_GROUPS
                or max(counts.values(), default=0) > MAX_ALIKE
            ):
                return []
            if each not in graph:
                graph[each] = sorted(self._successors(each))
                waiting += graph[each]
        found = TopologicalSorter(graph).static_order()
        return [each for each in found if not self.is_over(each) and self.size(each)]

    def _plain_views(self, material: Material) -> list[BoardView]:
        """They are of use only with a lone piece to lead."""
        views = [view for view in self.views(frozenset(material)) if not view.swap]
        return views if 1 in Counter(material).values() else views[:1]

    def _groups(self, material: Material) -> list[Group]:
        views, counts = (
            self._plain_views(material),
            Counter(self._army(material, 0) + self._army(material, 1)),
        )
        groups = [
            Group(piece, count, sorted(self.symmetries.homes(piece))) for piece, count in counts.items()
        ]

        def folded(group: Group) -> Group:
            firsts = [at for at in group.squares if at == min(view.squares[at] for view in views)]
            return group._replace(squares=firsts)

        if len(views) == 1:
            return groups
        lone = (group for group in groups if group.alike == 1)
        leader = min(lone, key=lambda group: folded(group).size / max(group.size, 1))
        return [folded(leader), *(group for group in groups if group is not leader)]

    def size(self, material: Material) -> int:
        """The entries of its table."""
        return 2 * math.prod(group.size for group in self.groups(material))

    def shape(self, material: Material, flip: BoardView | None = None) -> Record:
        """With `flip`, for reading the table from positions in which the sides are exchanged."""
        table, groups, views = np.zeros(1, TABLE)[0], self.groups(material), self._plain_views(material)
        swap, turned = (flip.swap, np.argsort(flip.squares)) if flip else (0, np.array(views[0].squares))
        table["walls"] = self.encoder.position(self.encoder.referee.start())["walls"]
        table["half"], table["flipped"] = self.size(material) // 2, bool(flip)
        table["view_count"], table["group_count"] = len(views), len(groups)
        table["leader"] = groups[0].piece ^ swap if len(views) > 1 else 0
        strides = list(accumulate((group.size for group in reversed(groups)), mul, initial=1))[-2::-1]
        for number, (piece, alike, squares) in enumerate(groups):
            table["group_of"][piece ^ swap] = number
            table["pieces"][number], table["counts"][number] = piece ^ swap, alike
            table["strides"][number], table["squares"][number, : len(squares)] = strides[number], squares
            places = np.full(len(turned), OUTSIDE)
            places[squares] = range(len(squares))
            table["places"][: len(views), number] = [places[np.array(view.squares)[turned]] for view in views]
        return table


def flipped(material: Material) -> Material:
    return tuple(sorted(piece ^ KINDS for piece in material))


materials_of = lru_cache(maxsize=4)(Materials)
