"""The opening chain: the tree of compulsory captures from the start.

>>> from harness import load_variant
>>> chain = walk_chain(load_variant("losersxiangqi"))
>>> len(chain.nodes), len(chain.endpoints), len(chain.distinct_endpoints)
(95, 32, 16)
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any

from harness.errors import UnsupportedError
from harness.game import any_referee
from harness.rules import Line, Outcome, Side, Variant, general_referee, refuse_chance
from harness.rules.general.referee import GeneralReferee
from harness.rules.general.symmetry import is_symmetric
from harness.rules.stanza.values import FILE_LETTERS

MAX_CHAIN_POSITIONS = 100_000

_REMEDY = "Choose the openings yourself with --openings FILE."

Opening = tuple[str, ...]


@dataclass(eq=False)
class Node:
    opening: Opening
    fen: str
    turn: Side
    outcome: Outcome | None
    #: The opening that stands for this one in sweeps and proofs: itself, or its mirror image.
    twin: Opening
    children: list["Node"] = field(default_factory=list)

    @property
    def mirror(self) -> bool:
        return self.twin != self.opening


@dataclass(frozen=True)
class Chain:
    variant: Variant
    #: Depth first, so that a node comes before its children.
    nodes: list[Node]

    @property
    def root(self) -> Node:
        return self.nodes[0]

    @cached_property
    def endpoints(self) -> list[Node]:
        return [node for node in self.nodes if not node.children]

    @cached_property
    def distinct_endpoints(self) -> list[Node]:
        """The endpoints without mirror images. An endpoint's number is its place in this list."""
        return [node for node in self.endpoints if not node.mirror]

    @cached_property
    def numbers(self) -> dict[Opening, int]:
        return {node.opening: number for number, node in enumerate(self.distinct_endpoints)}

    def openings(self) -> list[Line]:
        return [Line(self.root.fen, node.opening) for node in self.distinct_endpoints]


def walk_chain(variant: Variant) -> Chain:
    refuse_chance(variant, "the opening chain, and so the engine's sweep,")
    nodes = _walk(variant, MAX_CHAIN_POSITIONS)
    if nodes is None:
        raise UnsupportedError(
            f"the opening chain of {variant.name} passes the limit of {MAX_CHAIN_POSITIONS:,} positions",
            _REMEDY,
        )
    if len(nodes) == 1:
        raise UnsupportedError(
            f"{variant.name} has no opening chain, since no capture is compulsory at the start", _REMEDY
        )
    return Chain(variant, nodes)


@lru_cache(maxsize=8)
def _walk(variant: Variant, limit: int) -> list[Node] | None:
    """None past the limit. Finding that out takes seconds, and every step of a study asks."""
    referee, general = any_referee(variant), general_referee(variant)
    mirror = _mirror(general)
    nodes: list[Node] = []
    stack: list[tuple[Node | None, Opening, Any]] = [(None, (), referee.start())]
    while stack:
        parent, opening, state = stack.pop()
        twin = min(opening, tuple(map(mirror, opening))) if mirror else opening
        node = Node(opening, referee.fen(state), Side(referee.turn(state)), referee.outcome(state), twin)
        nodes.append(node)
        if parent:
            parent.children.append(node)
        if len(nodes) > limit:
            return None
        moves = () if node.outcome else referee.legal_moves(state)
        if all(referee.is_capture(state, move) for move in moves):
            for move in sorted(moves, key=partial(_order, general), reverse=True):
                stack.append((node, (*opening, move), referee.play(state, move)))
    return nodes


def _order(referee: GeneralReferee, move: str) -> tuple[int, int, str]:
    """Stored runs number the endpoints in this order, which is also the published study's."""
    origin, target = referee.movement.spellings[move][:2]
    return origin, -target, move


def _mirror(referee: GeneralReferee) -> Callable[[str], str] | None:
    """What a mirror makes of a move, if the rules and the start position look the same in one."""
    if not is_symmetric(referee):
        return None
    files = FILE_LETTERS[: referee.geometry.files]
    return partial(re.compile(r"[a-l](?=\d)").sub, lambda file: files[-1 - files.index(file[0])])
